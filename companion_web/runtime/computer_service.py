"""Plays the computer's seats. The search runs on its own thread, and the worker applies the result."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from time import monotonic

from companion_web.play import computer
from companion_web.play.session import Session
from companion_web.runtime.search_checkpoint import SearchCheckpoint
from companion_web.storage.settings import Setting
from companion_web.storage.store import Store
from rules.opponent import Decision, decide, get_bot_level
from rules.position import Position

MIN_ACTION_SECONDS = 1.0
"""The minimum time that each of the computer's actions takes, so that people can follow them."""


class ComputerService:
    """Schedules the computer's searches. Only the worker may use it."""

    def __init__(self, store: Store, wake: Callable[[], None]) -> None:
        self._store, self._wake = store, wake
        self._executor, self._checkpoint = ThreadPoolExecutor(1, "computer"), SearchCheckpoint()
        self._position: Position | None = None
        self._decision: Future[Decision] | None = None
        self._pending_request: Decision | None = None
        self._reverted_position: Position | None = None

    @property
    def real_dice(self) -> bool:
        """Whether a person rolls the computer's dice."""
        return self._store.settings.get(Setting.REAL_DICE) == "yes"

    def use_real_dice(self, real: bool) -> None:
        self._store.settings.set(Setting.REAL_DICE, "yes" if real else "no")
        self._restart_search(None)

    def request(self, session: Session) -> Decision | None:
        """Return the roll or the draw that a person must make for the computer in `session`, if any."""
        return self._pending_request if session.position is self._position else None

    @contextmanager
    def guard_turn(self, session: Session) -> Iterator[None]:
        """Undo any move that the camera records for the computer's seat during the block."""
        before, following = session.position, session.following
        yield
        if following and session.position is not before and computer.revert_moves_for_computer(session, before):
            self._reverted_position = session.position

    def update(self, session: Session | None) -> bool:
        """Start, cancel or apply the search for `session`. Return whether a new snapshot is needed."""
        if not (session and self._may_act(session)):
            self._restart_search(None)
        elif session.position is not self._position:
            self._restart_search(session)
        elif (future := self._decision) and future.done():
            self._decision = None
            if computer.needs_person(session, decision := future.result(), real_dice=self.real_dice):
                self._pending_request = decision
            else:
                computer.make_move(session, decision)
                self._restart_search(None)
                self._wake()
            return True
        return False

    def close(self) -> None:
        self._checkpoint.stopped.set()
        self._executor.shutdown()

    def _may_act(self, session: Session) -> bool:
        """Return whether the computer is due and the table is in order.

        After a reverted move it need not wait, because it may choose that same move.
        """
        in_order = not session.standing.shown or self.request(session) or session.position is self._reverted_position
        return bool(in_order) and computer.is_due(session)

    def _restart_search(self, session: Session | None) -> None:
        self._checkpoint.stopped.set()
        self._position = self._decision = self._pending_request = None
        if not (session and (level := get_bot_level(session.position.game, session.position.turn))):
            return
        position, seed, checkpoint = session.position, computer.compute_seed(session), SearchCheckpoint()

        def think() -> Decision:
            deadline = monotonic() + MIN_ACTION_SECONDS
            decision = decide(position, level, seed, checkpoint)
            checkpoint.stopped.wait(deadline - monotonic())
            return decision

        self._position, self._checkpoint, self._decision = position, checkpoint, self._executor.submit(think)
        self._decision.add_done_callback(lambda _: self._wake())
