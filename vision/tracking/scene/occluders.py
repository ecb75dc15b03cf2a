"""Detects what lies over the board in one frame, by the pattern that it hides and never by its colour."""

import cv2
import numpy as np

from vision.pictures import Array
from vision.tracking.config import TrackerConfig
from vision.tracking.scene.board_pattern import ChequerPattern, DetailPattern
from vision.tracking.scene.cell_map import CellMap
from vision.tracking.scene.frame import (
    COARSE_PIXELS_PER_MM,
    RectifiedFrame,
    apply_morphology,
    compute_correlation,
    compute_difference,
    compute_log_image,
    dilate_mask,
    find_border,
    make_kernel,
)
from vision.tracking.scene.illumination import apply_gain, estimate_gain

_MIN_BORDER_CROSSING_MM = 30
_GHOST_OUTLINE_RATIO = 1.7
_MAX_SHADOW_SPREAD_LOG = 0.08
_STILL_FRACTION = 0.9


class OccluderDetector:
    """All frames and masks cover the board's rectifier."""

    def __init__(self, config: TrackerConfig, cell_map: CellMap, *, stand_ins: bool) -> None:
        self._config, self._cell_mask, self._stand_ins = config, cell_map.cell_mask, stand_ins
        self._pattern = ChequerPattern(cell_map) if cell_map.board.chequer else DetailPattern()

    def detect(
        self, frame: RectifiedFrame, background: RectifiedFrame, visible: Array, still: Array
    ) -> tuple[Array, Array]:
        """Return the masks of what surely occludes the board, and of what may be fingers at its edge.

        An occluder is a large changed region that illumination does not explain. One that is `still` and shows the
        board's pattern, or is as narrow as a stand-in, is the new background and is left out.
        """
        config, image = self._config, compute_log_image(frame.coarse)
        gain = estimate_gain(frame, background, config.new_edge_log)
        expected = compute_log_image(apply_gain(gain, background.coarse), frame.coarse)
        changed = ((compute_difference(image, expected) > config.occluded_pixel_log) & visible).view(np.uint8)
        closed = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, make_kernel(3))
        _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(closed, cv2.MORPH_OPEN, make_kernel(5)))
        areas = stats[:, cv2.CC_STAT_AREA] / COARSE_PIXELS_PER_MM**2
        border = find_border(visible)

        occluded, fingers = np.zeros(changed.shape, bool), np.zeros(changed.shape, bool)
        for label in 1 + np.flatnonzero(areas[1:] > config.min_fingers_mm2):
            region = labels == label
            is_still = still[region].mean() > _STILL_FRACTION
            if _is_ghost(region, frame, background) or (is_still and self._is_background(region, image, expected)):
                continue
            from_outside = bool(np.count_nonzero(region & border) > _MIN_BORDER_CROSSING_MM * COARSE_PIXELS_PER_MM)
            is_large = areas[label] > config.min_hand_mm2
            hidden = self._pattern.find_hidden(region, image, expected, from_outside=from_outside) if is_large else None
            if hidden is not None:
                occluded |= hidden
            elif from_outside and (region & self._cell_mask).any():
                is_light = _is_shadow((image - expected)[region]) or self._is_same_surface(region, frame, background)
                fingers |= region & (not is_light)
        return occluded, fingers

    def _is_background(self, region: Array, image: Array, expected: Array) -> bool:
        if self._stand_ins and not apply_morphology(region, cv2.MORPH_ERODE, self._config.max_stand_in_width_mm).any():
            return True
        return self._pattern.is_visible(region, image, expected)

    def _is_same_surface(self, region: Array, frame: RectifiedFrame, background: RectifiedFrame) -> bool:
        """Return whether `region` and its outline keep their detail, as when a camera switches to monochrome."""
        outlined = dilate_mask(region, 6)
        correlation = compute_correlation(frame.grey_detail[outlined], background.grey_detail[outlined])
        return correlation > self._config.same_surface_correlation


def _is_ghost(region: Array, frame: RectifiedFrame, background: RectifiedFrame) -> bool:
    """Return whether an object was removed from `region`: its outline has gone, and the table's pattern is back."""
    interior = cv2.erode(region.view(np.uint8), make_kernel(7))
    outline = cv2.morphologyEx(region.view(np.uint8), cv2.MORPH_GRADIENT, make_kernel(3))
    (old_interior, old_outline), (new_interior, new_outline) = (
        [cv2.norm(each.detail, cv2.NORM_L1, mask) for mask in (interior, outline)] for each in (background, frame)
    )
    return old_outline > _GHOST_OUTLINE_RATIO * new_outline and new_interior > old_interior


def _is_shadow(log_steps: Array) -> bool:
    """Return whether every pixel changed by nearly the same amount."""
    return bool(np.abs(log_steps - np.median(log_steps)).mean() < _MAX_SHADOW_SPREAD_LOG)
