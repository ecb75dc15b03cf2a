"""Selects which of a source's frames are converted, which is most of the cost of watching a still table."""

import cv2

from vision.pictures import Picture
from vision.sources.frames import Frame

MAX_FPS = 15
STILL_FPS = 4
"""Enough to see any hand before it reaches the board."""
_STILL_TIMEOUT_SECONDS = 3.0

_JITTER_SECONDS = 0.1 / MAX_FPS
_THUMBNAIL_SIZE = (320, 180)
_MIN_RELATIVE_CHANGE = 0.07
"""Of the image's mean brightness. Noise above it keeps the full rate, which costs CPU but never a move."""


class Pacer:
    """Selects `MAX_FPS` from a faster source, and every frame of a slower one, despite timestamp jitter."""

    def __init__(self) -> None:
        self.next_frame_time = 0.0
        self.resting_until = 0.0
        """The time before which the consumer needs no frame."""
        self._thumbnail: Picture | None = None
        self._last_change_time = 0.0

    def accept_frame(self, time: float) -> bool:
        """Return whether the frame at `time` is used, and if so schedule the next."""
        if time < self.next_frame_time - _JITTER_SECONDS or self.is_resting(time):
            return False
        self.next_frame_time = max(self.next_frame_time + 1 / MAX_FPS, time + 0.5 / MAX_FPS)
        return True

    def is_resting(self, time: float) -> bool:
        return time < self.resting_until - _JITTER_SECONDS

    def slow_if_still(self, frame: Frame) -> bool:
        """Return whether the image has been unchanged for some seconds, and if so delay the next frame."""
        thumbnail, previous = cv2.pyrDown(cv2.resize(frame.picture, _THUMBNAIL_SIZE)), self._thumbnail
        if (
            previous is None
            or cv2.norm(thumbnail, previous, cv2.NORM_INF) > _MIN_RELATIVE_CHANGE * max(cv2.mean(thumbnail)) + 1
        ):
            self._thumbnail, self._last_change_time = thumbnail, frame.time
        still = frame.time - self._last_change_time > _STILL_TIMEOUT_SECONDS
        if still:
            self.next_frame_time = frame.time + 1 / STILL_FPS
        return still
