"""What the computer opponent and the hints may ask of a game. With none of it, they play for the score."""

from collections.abc import Hashable, Iterable, Sequence, Set

from rules.game.core import Action, Core
from rules.layout import Side


class Strategy[State: Hashable](Core[State]):
    def evaluate(self, state: State) -> Sequence[float]:
        """Return each side's heuristic value, from 0 to about 100. A capture or a point is worth about 1."""
        return [
            sum(tally.value for tally in row if tally.goal) or sum(tally.value for tally in row[:1])
            for row in self.score(state)
        ]

    def winning_turn(self, state: State, likely: Sequence[Action] = ()) -> Sequence[Action] | None:
        """Return actions with which the player to move wins in this turn: empty if there are none, None if unknown.

        It is for turns with too many forms for the opponent's search to try them all. `likely` won in a similar
        state, and is worth trying first.
        """
        return None

    def decided(self, action: Action) -> str:
        """Return the part of `action` that its player chooses.

        Chance selects among actions that share it, as with a drawn card.
        """
        return action.notation

    def unseen_cards(self, state: State) -> Sequence[str]:
        """Return the notation of each card that any player might hold, in a game with secret hands."""
        return ()

    def hand_size(self, state: State, side: Side) -> int:
        return 0

    def mark_discards_virtual(self, before: State, after: State) -> State:
        """Return `after` with the cards that were played since `before` still available as real cards."""
        return after

    def get_virtual_discards(self, state: State) -> Set[str]:
        """Return the cards that `mark_discards_virtual` has marked, which the computer must not be dealt again."""
        return frozenset()

    def actions_holding(self, state: State, hand: Set[str]) -> Iterable[Action]:
        """Return the actions of the side that is due, if its cards are `hand`."""
        others = set(self.unseen_cards(state)) - hand
        return (action for action in self.actions(state) if others.isdisjoint(action.notation.split()))
