"""Says when a region where cards lie has changed, and has settled with no hand in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.frames import SQUARE, to_pixels
from vision.pictures import Array
from vision.tracking.config import TrackerConfig
from vision.tracking.scene import Scene
from vision.tracking.scene.frame import PIXELS_PER_MM, RectifiedFrame, apply_morphology, enlarge_mask, make_kernel
from vision.tracking.scene.illumination import compute_surface_change, estimate_gain
from vision.tracking.scene.rectifier import Rectifier
from vision.tracking.scheduler import InferenceScheduler

MARGIN_MM = 50
"""By which a card may stick out of its region."""
_MIN_CHANGED_PIXELS = 8
_ADJOINING_MM = 35
"""White on white shows no change, so one card's changes may lie this far apart."""
_SAMPLE_GRID = np.mgrid[-0.9:0.9:12j, -0.9:0.9:12j].reshape(2, -1).T


@dataclass(frozen=True)
class RegionChange:
    """Which pixels of a region differ from when it was last read. All frames are in the board's millimetres."""

    mask: Array
    rectifier: Rectifier

    def measure_fraction(self, frame: Array) -> float:
        """Return the fraction of `frame` that has changed."""
        points = np.rint(self.rectifier.to_pixels(to_pixels(frame, _SAMPLE_GRID))).astype(int)
        x, y = np.clip(points, 0, np.array(self.mask.shape[::-1]) - 1).T
        return float(self.mask[y, x].mean())

    def measure_area_outside(self, frames: Sequence[Array]) -> float:
        """Return the square millimetres of the changes that adjoin `frames`. Anything may be put down farther off."""
        inside = np.zeros(self.mask.shape, np.uint8)
        for frame in frames:
            cv2.fillConvexPoly(
                inside, np.rint(self.rectifier.to_pixels(to_pixels(frame, SQUARE))).astype(np.int32), (1,)
            )
        joined = cv2.dilate(self.mask.astype(np.uint8) | inside, make_kernel(round(_ADJOINING_MM * PIXELS_PER_MM)))
        labels: Array = cv2.connectedComponents(joined)[1]
        return np.count_nonzero(np.isin(labels, labels[inside > 0]) & (self.mask > inside)) / PIXELS_PER_MM**2


class RegionMonitor:
    def __init__(self, config: TrackerConfig, scheduler: InferenceScheduler, region: Array) -> None:
        self.region, corners = region, to_pixels(region, SQUARE)
        self.schedule = scheduler.add_region(lambda rectifier: rectifier.draw_mask(corners), config.card_settle_seconds)
        self._config, self._rectifier = config, Rectifier.enclose_points(corners, MARGIN_MM)
        self._reference: tuple[RectifiedFrame, Array] | None = None
        """The region when it was last read, and the mask of what the camera then showed."""

    def take_change(self, scene: Scene) -> RegionChange | None:
        """Return how the region differs from when it was last read, if it does, and make this the reference."""
        self.schedule.finish()
        frame = RectifiedFrame(self._rectifier.rectify(scene.image, scene.pose))
        visible = enlarge_mask(apply_morphology(self._rectifier.compute_visible_mask(scene.pose), cv2.MORPH_ERODE, 6))
        changed = np.ones_like(visible)
        if self._reference:
            reference, was_visible = self._reference
            new, old = (cv2.blur(each.image, (3, 3)) for each in (frame, reference))
            difference = compute_surface_change(new, old, estimate_gain(frame, reference, self._config.new_edge_log))
            changed = (difference > self._config.card_change_log) & visible & was_visible
        if np.count_nonzero(changed) < _MIN_CHANGED_PIXELS:
            return None
        self._reference = frame, visible
        return RegionChange(cv2.dilate(changed.view(np.uint8), make_kernel(3)), self._rectifier)
