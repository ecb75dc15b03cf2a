"""For games with cards or dominoes that the camera should read. Their names are those of `rules.reading.Card`."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from typing import ClassVar, NamedTuple

from rules.game.core import Action, Core
from rules.layout import Shift
from rules.pieces import Cell, Size
from rules.reading import CardPlaces


class Laid(NamedTuple):
    """A card or a domino and its cell. A `cell` of None is the discard pile."""

    name: str
    cell: Cell | None = None


class CardsSeen(NamedTuple):
    """The changes to the cards and dominoes since the last action."""

    played: Sequence[str] = ()
    laid: Sequence[Laid] = ()
    lifted: Sequence[Laid] = ()


class Cards[State: Hashable](Core[State]):
    card_places: ClassVar[CardPlaces | None] = None
    """Where the camera reads cards. If None, the card networks are not loaded."""

    def deck(self, state: State) -> Mapping[str, str]:
        """Return the description of each card that can appear in `state`, by name. Any other card is ignored."""
        return {}

    def lying(self, state: State) -> Mapping[Laid, Size | None]:
        """Return the cards that should lie in cells, each with the size of the pyramid on it if the cell does not
        determine that.
        """
        return {}

    def discarded(self, action: Action) -> Sequence[str]:
        """Return the names of the cards that `action` puts on the discard pile."""
        return ()

    def actions_discarding(self, state: State, names: Set[str]) -> Iterable[Action]:
        """Return the actions whose discards are all in `names`."""
        return (action for action in self.actions(state) if names >= set(self.discarded(action)))

    def card_attempt(self, state: State, seen: CardsSeen, changes: Sequence[Shift]) -> str | None:
        """Return the notation that `seen` and `changes` suggest, so that `read` can name the broken rule.

        May raise Illegal.
        """
        return None
