"""Remembers how far a video file has been played for each game, so that it is not played again from its start."""

from companion_web.play.session import Session
from companion_web.storage.store import Store
from rules.position import Position

_KEY = "video progress"


class VideoProgress:
    """Only the worker may use it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._saved_position: Position | None = None

    def save(self, session: Session, spec: str, seconds: float) -> None:
        """Note that the video `spec` showed the position of `session` at `seconds`, unless that was noted before."""
        if session.following and session.position.length and session.position is not self._saved_position:
            self._saved_position = session.position
            self._store.extras.set(session.id, _KEY, {"source": spec, "seconds": seconds})

    def load_seconds(self, session: Session, spec: str) -> float:
        """Return the time from which the video `spec` continues the game of `session`, or else 0."""
        saved = self._store.extras.get(session.id, _KEY) if session.position.length else None
        return float(saved["seconds"]) if saved and saved["source"] == spec else 0.0
