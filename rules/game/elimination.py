"""For games in which players drop out."""

from collections.abc import Hashable, Iterable
from typing import ClassVar

from rules.errors import Illegal
from rules.game.core import Core
from rules.layout import Bags, Side
from rules.pieces import Cell


class Elimination[State: Hashable](Core[State]):
    ruins: ClassVar[frozenset[Cell]] = frozenset()
    """The cells in which a `fallen` player's pieces stay, unowned. They are removed from all other cells."""

    def still_in(self, state: State) -> Iterable[Side]:
        """Return the sides that have not been eliminated or withdrawn."""
        return range(len(self.players))

    def fallen(self, state: State, seen: Bags) -> frozenset[Side]:
        """Return the sides that are eliminated in `state`, or that the table `seen` shows to be."""
        return frozenset()

    def team(self, side: Side) -> tuple[Side, ...]:
        """Return `side` and its partners, who resign together."""
        return (side,)

    def withdrawn(self, state: State, side: Side) -> State:
        """Return the state after `side` leaves while at least two play on. `still_in` and `turn` must then skip it."""
        raise Illegal(f"{self.about.title} cannot go on without a player. Agree a draw, or resign in turn.")

    def find_next_active_side(self, state: State, side: Side) -> Side:
        """Return `side` if it is still in, and otherwise the next side in turn order that is."""
        return min(self.still_in(state), key=lambda other: (other - side) % len(self.players))

    def get_eliminated_sides(self, state: State) -> frozenset[Side]:
        """Return the sides that are not `still_in`."""
        return frozenset(range(len(self.players))).difference(self.still_in(state))
