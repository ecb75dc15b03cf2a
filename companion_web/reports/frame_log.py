"""Keeps the frames of the last few readings in memory. A still table gives no readings, and costs nothing."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2

from companion_web.play.camera_link import JudgedReading
from companion_web.play.session import Session
from companion_web.reports.summary import ReadingSummary, summarize_reading
from rules.boards import Polygon
from rules.pieces import Table
from rules.position import Position
from rules.reading import Reading
from rules.seating import Orientation
from vision.pictures import Picture
from vision.veil import veiled

MAX_LOGGED_FRAMES = 8
"""Enough to reach back past a hand in view, and past the players' corrections."""


@dataclass(frozen=True)
class LoggedFrame:
    """A frame, and the game's state when it was taken. Tables and readings use the tracker's cell names."""

    jpeg: bytes
    corners: Polygon | None
    position: Position
    seating: Orientation

    confirmed: Table | None
    """None during set-up."""

    reading: Reading | None = None
    summary: ReadingSummary = field(default_factory=ReadingSummary)

    told: Sequence[Table] = ()
    """All that was confirmed to the tracker since the picture before, a correction that was undone again included."""

    ahead: int = 0
    """How many tapped actions the table had yet to follow."""

    stand_ins: bool = False


class FrameLog:
    def __init__(self) -> None:
        self._frames: deque[LoggedFrame] = deque(maxlen=MAX_LOGGED_FRAMES - 1)
        self._last_logged: JudgedReading | None = None

    def clear(self) -> None:
        self._frames.clear()

    def add_frame(self, session: Session, image: Picture) -> None:
        """Log `image` if it gave `session` a new reading. Call it after each frame."""
        if session.camera and (judged := session.camera.judged) and judged is not self._last_logged:
            self._last_logged = judged
            summary = summarize_reading(judged.reading, judged.confirmed, judged.seating, judged.verdicts)
            context = _get_corners(session), judged.position, judged.seating, judged.confirmed
            judgement = judged.reading, summary, judged.told, judged.ahead
            self._frames.append(LoggedFrame(_encode_jpeg(session, image), *context, *judgement, session.stand_ins))

    def get_frames(self, session: Session, newest: Picture | None) -> list[LoggedFrame]:
        """Return the logged frames, followed by `newest`, whose fault may be that it gave no reading."""
        if newest is None:
            return list(self._frames)
        confirmed = session.camera.confirmed if session.camera else None
        now = LoggedFrame(
            _encode_jpeg(session, newest), _get_corners(session), session.position, session.seating, confirmed
        )
        told = tuple(session.camera.told) if session.camera else ()
        ahead = session.referee.pending_action_count
        return [*self._frames, replace(now, told=told, ahead=ahead, stand_ins=session.stand_ins)]


def _get_corners(session: Session) -> Polygon | None:
    return session.camera.tracker.view.corners if session.camera else None


def _encode_jpeg(session: Session, image: Picture) -> bytes:
    image = veiled(image, session.camera.tracker.view) if session.camera else image
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()
