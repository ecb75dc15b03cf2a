"""Removes the bands that a flickering lamp and a rolling shutter drift through the image."""

import cv2
import numpy as np

from vision.pictures import Array, Picture
from vision.tracking.config import TrackerConfig

_SAMPLE_SIZE = (24, 180)
_MIN_EXPLAINED_RATIO = 1.5
"""Mean change of whole rows, over the mean change within them, from which a frame shows bands."""
_MIN_BANDED_FRACTION = 0.6


class FlickerFilter:
    """A band changes a whole row by one gain, which a hand, a shadow or a moving camera does not."""

    def __init__(self, config: TrackerConfig) -> None:
        self._config = config
        self._previous: tuple[Array, float] | None = None
        self._row_logs: Array = np.zeros(_SAMPLE_SIZE[1], np.float32)
        """Each row's log gain, relative to its recent mean."""
        self._banded_fraction = self._elapsed_seconds = 0.0
        self._is_active = False

    def remove_bands(self, image: Picture, time: float) -> Picture:
        """Return `image` with each row at its recent mean gain; `image` itself unless bands persist."""
        logs = np.log(cv2.resize(image, _SAMPLE_SIZE).sum(axis=2, dtype=np.float32) + 8)
        previous, self._previous = self._previous, (logs, time)
        if previous is None or time <= previous[1]:
            return image
        change = cv2.blur(logs - previous[0], (1, 3))
        row_change = np.sort(change, axis=1)[:, _SAMPLE_SIZE[0] // 2]
        residual = float(np.abs(change - row_change[:, None]).mean())
        row_change = row_change - float(row_change.mean())
        is_banded = float(np.abs(row_change).mean()) > max(self._config.min_band_log, _MIN_EXPLAINED_RATIO * residual)
        interval = time - previous[1]
        self._elapsed_seconds += interval
        weight = interval / (interval + min(self._elapsed_seconds, self._config.band_mean_seconds))
        self._row_logs = (1 - weight) * (self._row_logs + row_change)
        self._banded_fraction += weight * (is_banded - self._banded_fraction)
        # A hand adds to the residual, so the filter stops at a lower fraction than it starts at.
        self._is_active = self._banded_fraction > _MIN_BANDED_FRACTION / (4 if self._is_active else 1)
        if not self._is_active:
            return image
        gains = cv2.resize(np.exp(-self._row_logs)[:, None], (1, len(image)))
        layer = np.broadcast_to(cv2.convertScaleAbs(gains, alpha=128)[..., None], image.shape).copy()
        return cv2.multiply(image, layer, scale=1 / 128)
