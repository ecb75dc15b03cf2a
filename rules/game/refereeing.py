"""The hooks that help the camera and the referee to follow a game, and to explain illegal moves."""

from collections.abc import Hashable, Iterable, Sequence
from typing import ClassVar

from rules.game.core import Action, Core
from rules.layout import Layout, Shift
from rules.pieces import Cell


class Refereeing[State: Hashable](Core[State]):
    turn_rule: ClassVar[str] = "A turn moves only one piece"
    """The rule that is quoted to a player who has moved several pieces."""

    mirrors: ClassVar[bool] = False
    """Whether the board's mirror image is equivalent to it."""

    stacks: ClassVar[bool] = False
    """Whether pyramids stand on one another, so that the camera must see them from the side."""

    @property
    def allows_stand_ins(self) -> bool:
        """Whether solid tokens can replace its pyramids. They cannot show a stack."""
        return not self.stacks

    def actions_near(self, state: State, cells: frozenset[Cell]) -> Iterable[Action]:
        """Return the actions for the referee to try when `cells` have changed."""
        return (
            action
            for action in self.actions(state)
            if action.implied or not cells.isdisjoint(action.cells + action.also)
        )

    def awaited(self, state: State, changes: Sequence[Shift]) -> str | None:
        """Return a prompt if `changes` may be legal after an action that the camera cannot see, or None."""
        return None

    def attempt(self, state: State, shift: Shift) -> str | None:
        """Return the notation that `shift` suggests, so that `read` can name the broken rule, or None."""
        return f"{shift.source}-{shift.target}" if shift.source and shift.target else None

    def objection(self, state: State, shift: Shift) -> str | None:
        """Return the rule that `shift` breaks, where notation cannot express it, or None. May raise Illegal instead."""
        return None

    def halfway(self, state: State, action: Action) -> Iterable[Layout]:
        """Return the layouts at which a player may pause during `action`, as between the hops of a jump.

        Lifted pieces need not be listed.
        """
        return ()

    def matters(self, one: State, other: State) -> bool:
        """Return whether players must be asked to choose between `one` and `other`, which have the same layout."""
        return any(get_value(one) != get_value(other) for get_value in (self.turn, self.score, self.outcome))
