"""The players' clock. The caller supplies the time, so tests can control it."""

from dataclasses import dataclass, field
from itertools import pairwise

from companion_web.play.session import Session
from rules.actions.rearranging import Rearrangement
from rules.layout import Side
from rules.position import Position
from rules.referee import Kind

MAX_MINUTES = 600
MAX_INCREMENT_SECONDS = 600

_MAX_GAP_SECONDS = 30.0
"""A longer interval between updates means that the computer was asleep, and is not charged."""


@dataclass(frozen=True)
class TimeControl:
    minutes: int = 0
    """Each player's time. With 0, the clock counts the time used."""

    increment: int = 0
    """Seconds added for each finished turn."""


@dataclass
class Clock:
    control: TimeControl
    used: list[float]
    """The seconds used, by side."""

    first_move: int = 0
    """The game's length when the clock was started. Earlier turns earn no increment."""

    flagged: set[Side] = field(default_factory=set)
    """The sides that have run out of time. A later increment does not clear this."""

    past_increments: list[tuple[int, int]] = field(default_factory=list)
    """For each change of the increment, oldest first: the game's length then, and the seconds until then."""

    def __post_init__(self) -> None:
        self.running: Side | None = None
        self._now = 0.0
        self._position: Position | None = None
        self._earned_seconds = [0] * len(self.used)

    def advance(self, position: Position, running: Side | None, now: float) -> None:
        """Charge the time up to `now` to the side that was running, and start the clock of `running`."""
        if self.running is not None and now - self._now < _MAX_GAP_SECONDS:
            self.used[self.running] += now - self._now
            if self.control.minutes and self.get_seconds(self.running) <= 0:
                self.flagged.add(self.running)
        if position is not self._position:
            self.first_move = min(self.first_move, position.length)
            self.past_increments = [(min(end, position.length), seconds) for end, seconds in self.past_increments]
            self._position, self._earned_seconds = position, self._sum_increments(position)
        self.running, self._now = running, now

    def set_control(self, control: TimeControl) -> None:
        """Apply `control`. The time used still counts, and a new increment applies only to later turns."""
        if self._position and control.increment != self.control.increment:
            self.past_increments.append((self._position.length, self.control.increment))
        has_more_time, self.control = control.minutes > self.control.minutes, control
        self.flagged = {
            side for side in self.flagged if control.minutes and not (has_more_time and self.get_seconds(side) > 0)
        }

    def get_seconds(self, side: Side) -> float:
        """Return the seconds that `side` has left, which may be negative, or those used if there is no limit."""
        if not self.control.minutes:
            return self.used[side]
        return 60 * self.control.minutes + self._earned_seconds[side] - self.used[side]

    def _sum_increments(self, position: Position) -> list[int]:
        """Return the seconds that each side has earned, summed from the record so that a take-back returns them."""
        totals = [0] * len(position.game.players)
        for after, before in pairwise(position.back()):
            action = after.last.action if after.last else None
            edited = isinstance(action, Rearrangement) and action.turn is not None
            if before.length >= self.first_move and after.turn != before.turn and not edited:
                increments = (seconds for end, seconds in self.past_increments if before.length < end)
                totals[before.turn] += next(increments, self.control.increment)
        return totals


def get_running_side(session: Session) -> Side | None:
    """Return the side whose clock runs, or None before the first move and while play is held up."""
    position, verdict = session.position, session.verdict
    if not position.length or position.outcome or session.anyone_may_start:
        return None
    if session.paused or session.setting_up or session.referee.is_guiding:
        return None
    if verdict and (verdict.choices or verdict.kind in (Kind.UNSURE, Kind.LOST)):
        return None
    return position.turn
