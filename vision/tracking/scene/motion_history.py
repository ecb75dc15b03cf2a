"""When each point of the table last moved. Only fine detail counts, so a drifting shadow is not motion."""

import cv2
import numpy as np

from vision.pictures import Array
from vision.tracking.config import TrackerConfig
from vision.tracking.scene.frame import RectifiedFrame, compute_local_range, dilate_mask

_WINDOW, _MIN_MOVED_FRACTION = (5, 5), 0.3
_ANCHOR_RADIUS_MM = 20


class MotionHistory:
    """All arrays are coarse."""

    def __init__(self, config: TrackerConfig, frame: RectifiedFrame, time: float) -> None:
        self.times = np.full(frame.detail.shape[:2], time, float)
        """When each pixel last moved."""
        self.moving = np.zeros(self.times.shape, bool)
        """The pixels that moved in the newest frame."""
        self._config = config
        self._anchor, self._anchor_range = frame.detail.copy(), frame.detail_range

    def update(self, frame: RectifiedFrame, visible: Array, time: float) -> None:
        """Compare each `visible` pixel with its look when it last moved, so that slow motion accumulates."""
        changed = frame.find_changed_edges(self._anchor, self._anchor_range, self._config.motion_detail_log)
        self.moving = (cv2.blur(changed * visible, _WINDOW) > _MIN_MOVED_FRACTION * 255) & visible
        if self.moving.any():
            self.reset_anchor(frame, dilate_mask(self.moving, _ANCHOR_RADIUS_MM))
            self.times[self.moving] = time

    def reset_anchor(self, frame: RectifiedFrame, mask: Array) -> None:
        """Accept the look of `frame` in `mask` without recording motion."""
        cv2.copyTo(frame.detail, mask.view(np.uint8), self._anchor)
        self._anchor_range = compute_local_range(self._anchor)

    def find_moved_since(self, time: float) -> Array:
        return np.asarray(self.times > time)
