"""Runs the current game's clock, and stores it with that game."""

from time import monotonic

import msgspec

from companion_web.json_types import Json
from companion_web.play.clock import Clock, TimeControl, get_running_side
from companion_web.play.session import Session
from companion_web.storage.settings import Setting
from companion_web.storage.store import Store

_METADATA_KEY = "clock"

_CHECKPOINT_SECONDS = 2.0
"""The interval at which a running clock is saved and published, and so the most time that a crash can lose."""


class ClockService:
    """Owns the clock. Only the worker may use it."""

    def __init__(self, store: Store) -> None:
        self.snapshot: Json | None = None
        """The clock's part of the snapshot."""
        self._store = store
        self._game_id = ""
        self._clock: Clock | None = None
        self._checkpoint: tuple[object, ...] = ()

    def set_time_control(self, session: Session, control: TimeControl | None) -> None:
        """Apply `control` to `session` and to later games. None removes the clock."""
        self._store.settings.set(Setting.CLOCK, msgspec.json.encode(control).decode())
        if control and self._clock:
            self._clock.set_control(control)
        else:
            self._clock = _create_clock(session, control)
        if not control and session.position.length:
            self._store.extras.set(session.id, _METADATA_KEY, None)

    def update(self, session: Session | None, *, blind: bool) -> None:
        """Advance the clock of `session`. While `blind`, the camera cannot see a move, so nobody's time runs."""
        if session is None or session.id != self._game_id:
            self._game_id, self._clock = (session.id, self._load_clock(session)) if session else ("", None)
        if not (session and self._clock):
            self.snapshot, self._checkpoint = None, ()
            return
        position, now = session.position, monotonic()
        if len(self._clock.used) != len(position.game.players):  # The table has shown how many play.
            self._clock = Clock(self._clock.control, [0.0] * len(position.game.players))
        clock = self._clock
        clock.advance(position, None if blind else get_running_side(session), now)
        tick = clock.running is not None and now // _CHECKPOINT_SECONDS
        if (checkpoint := (position, clock.control, clock.running, len(clock.flagged), tick)) != self._checkpoint:
            self._checkpoint, self.snapshot = checkpoint, _serialize_clock(clock)
            if position.length:
                self._store.extras.set(session.id, _METADATA_KEY, msgspec.to_builtins(clock))

    def _load_clock(self, session: Session) -> Clock | None:
        try:
            if session.position.length:
                return msgspec.convert(self._store.extras.get(session.id, _METADATA_KEY), Clock)
            return _create_clock(
                session, msgspec.json.decode(self._store.settings.get(Setting.CLOCK), type=TimeControl)
            )
        except msgspec.MsgspecError:  # There is none.
            return None


def _create_clock(session: Session, control: TimeControl | None) -> Clock | None:
    position = session.position
    return Clock(control, [0.0] * len(position.game.players), position.length) if control else None


def _serialize_clock(clock: Clock) -> Json:
    return {
        "minutes": clock.control.minutes,
        "increment": clock.control.increment,
        "seconds": [round(clock.get_seconds(side), 2) for side in range(len(clock.used))],
        "running": clock.running,
        "flagged": sorted(clock.flagged),
    }
