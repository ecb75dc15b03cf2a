"""For games whose turns have several actions."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

from rules.game.core import Action, Core
from rules.layout import Bags, Shift
from rules.pieces import Face


@dataclass(frozen=True)
class Step:
    """One of the actions that a roll grants, for the page to tick off."""

    label: str

    face: Face | None = None
    """The die that grants it."""

    wild: str = ""
    """The reason why the step may be any action, or empty."""

    done: str = ""
    """The description of the action that used the step, or empty while it is unused."""


class MultiAction[State: Hashable](Core[State]):
    def steps(self, state: State) -> tuple[Step, ...]:
        """Return the steps that the last roll granted."""
        return ()

    def skip(self, state: State) -> Action | None:
        """Return an unlisted action that forfeits the rest of the turn, which is offered when dice are thrown early."""
        return None

    def guide(self, state: State, seen: Bags) -> Callable[[State], float] | None:
        """Return a heuristic for the number of actions from a later state to the table `seen`, or None to search in
        full.
        """
        return None

    def plans(self, state: State, seen: Bags) -> Iterable[Sequence[Action]] | None:
        """Return action sequences that may lead to the table `seen`, to be tried in place of a search, or None."""
        return None

    def charge(self, state: State, changes: Sequence[Shift]) -> tuple[str | None, str] | None:
        """Return the attempted notation and the broken rule for `changes`, if `attempt` cannot derive them from one
        shift.
        """
        return None

    def taken(self, state: State, shift: Shift) -> bool:
        """Return whether the pieces that `shift` removes were taken as an action, and not only lifted."""
        return False
