"""A thumbnail comparison that skips the other stages while nothing moves."""

import cv2
import numpy as np

from vision.pictures import Picture
from vision.tracking.config import TrackerConfig

_THUMBNAIL_WIDTH = 160
_NOISE_MULTIPLE, _MAX_THRESHOLD_RATIO = 7, 4


class MotionGate:
    def __init__(self, config: TrackerConfig) -> None:
        self.change_time = -np.inf
        """When a thumbnail last differed from the one before."""
        self._config = config
        self._thumbnail: Picture | None = None
        self._thumbnail_time = -np.inf

    def admit_frame(self, image: Picture, time: float) -> bool:
        """Return whether `image` differs from the last one admitted, or `max_sleep_seconds` have passed since."""
        height = max(_THUMBNAIL_WIDTH * image.shape[0] // image.shape[1], 1)
        thumbnail = cv2.pyrDown(cv2.resize(image, (_THUMBNAIL_WIDTH * 2, height * 2)))
        is_unchanged = self._is_unchanged(thumbnail)
        if is_unchanged and 0 <= time - self._thumbnail_time < self._config.max_sleep_seconds:
            return False
        self._thumbnail, self._thumbnail_time = thumbnail, time
        self.change_time = self.change_time if is_unchanged else time
        return True

    def _is_unchanged(self, thumbnail: Picture) -> bool:
        """Noise and flicker change every pixel a little, and raise the threshold accordingly."""
        previous = self._thumbnail
        if previous is None or previous.shape != thumbnail.shape:
            return False
        threshold = self._config.wake_fraction * max(cv2.mean(thumbnail)) + 1
        noise = _NOISE_MULTIPLE * cv2.norm(thumbnail, previous, cv2.NORM_L1) / thumbnail.size
        return cv2.norm(thumbnail, previous, cv2.NORM_INF) < min(
            max(threshold, noise), _MAX_THRESHOLD_RATIO * threshold
        )
