"""The hooks for what the page shows and offers, beyond the pyramids and the score."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from rules.boards import Art, Point
from rules.game.core import Action, Core
from rules.layout import Side
from rules.pieces import Cell, Size

Groups = Sequence[Sequence[Point]]


@dataclass(frozen=True)
class Contest:
    """A cell that players compete for."""

    cell: Cell

    strengths: tuple[tuple[Side, int], ...]
    """(side, strength) pairs, strongest first. `NOBODY` may occur more than once."""

    holder: Side | None


class Presentation[State: Hashable](Core[State]):
    def prompt(self, state: State) -> str:
        """Return an instruction for the side that is due, such as "Beat 7 to forge die 3.", or an empty string."""
        return ""

    def pick_prompt(self, state: State, picked: Sequence[str]) -> str:
        """Return the instruction for the button that follows `picked`."""
        return ("Tap the card's suit.", "Tap the card's rank.", "Choose what happens.")[min(len(picked), 2)]

    def step_numbers(self) -> Sequence[Mapping[Cell, int]]:
        """Return each side's numbering of the cells, if verdicts use it and the board does not show it."""
        return ()

    def territories(self) -> Sequence[Collection[Cell]]:
        """Return each side's own cells, in a game where sides own a part of the board.

        The diagram names their owners.
        """
        return ()

    def overlay_art(self) -> Sequence[Art]:
        """Return the art that the diagram draws for this game only, such as the borders between territories."""
        return ()

    def captions(self, state: State) -> Mapping[Cell, str]:
        """Return the text that the diagram writes on each cell, such as the cards that lie there."""
        return {}

    def bank(self, state: State, side: Side) -> Sequence[Size] | None:
        """Return the sizes that `side` has off the board, or None if the page should not show them."""
        return None

    def contests(self, state: State) -> tuple[Contest, ...]:
        """Return the part of the score that belongs to particular cells."""
        return ()

    def scene(self, state: State, *, interactive: bool = False) -> Mapping[str, object] | None:
        """Return JSON data for the page to draw in place of the board, in a game whose places come and go.

        If `interactive`, it includes the moves to offer. `rules.games.homeworlds.star_map` shows the format.
        """
        return None

    def actions_to_offer(self, state: State, picked: Sequence[str]) -> Iterable[Action]:
        """Return the actions with no `picks`, and up to two or more for each button that may follow `picked`."""
        return self.actions(state)

    def tapped_map(self, width: float, height: float, places: Sequence[Point], groups: Groups) -> str:
        """Return the value of the `About.own_map` option for the tapped `places` and `groups`, in millimetres.

        Raises BadInput.
        """
        raise NotImplementedError
