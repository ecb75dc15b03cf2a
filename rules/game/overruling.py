"""The hooks for allowing an illegal move, and for editing the position."""

from collections.abc import Hashable, Mapping
from typing import ClassVar

from rules.game.core import Core
from rules.layout import Bag, Bags, Side
from rules.pieces import Cell, Pose


class Overruling[State: Hashable](Core[State]):
    whole_stacks: ClassVar[bool] = False
    """Whether a move carries a player's whole stack, and not one pyramid of it."""

    captures: ClassVar[bool] = True
    """Whether landing on opposing pyramids removes them from the board."""

    def allowed(self, state: State, bags: Bags, mover: Side) -> State:
        """Return the state after an allowed move by `mover` that leaves `bags`. Raises Illegal as `arranged` does."""
        return self.arranged(state, bags, (mover + 1) % len(self.players))

    @property
    def lying_name(self) -> str | None:
        """The name of a lying piece, such as "king", in a game where its pose changes its kind.

        Edits may then use `posed`.
        """
        return None

    def posed(self, state: State, poses: Mapping[Cell, Pose]) -> State:
        """Return `state` with the pieces on the cells of `poses` laid down or stood up."""
        return state

    def scored(self, state: State) -> Bag | None:
        """Return the pyramids that have left the board by scoring, or None if the game has none.

        `arranged` gets them under `SCORED`.
        """
        return None
