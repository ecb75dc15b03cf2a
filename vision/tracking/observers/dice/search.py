"""Reads the scene's motion history for dice: where one may be rolling, and where one may have stopped."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from vision.pictures import Array
from vision.tracking.config import TrackerConfig
from vision.tracking.observers.dice.corners import DIE_MM, compute_corner_strength
from vision.tracking.scene import Scene
from vision.tracking.scene.frame import COARSE_PIXELS_PER_MM, apply_morphology, compute_local_correlation, dilate_mask

type Window = tuple[slice, slice]

_REFERENCE_SECONDS, _MAX_REFERENCE_AGE_SECONDS = 1, 4
_SWEEP_SECONDS = 0.4
_RESTLESS_SECONDS = 5
"""What has moved in one place for this long is a candle or a screen."""
_SCATTER_MM = 6 * DIE_MM
_MIN_BLOB_AREA, _MAX_BLOB_AREA = 2.5, 50
"""In faces of a die, with a margin. A rolling die moves more than the first, and a hand more than the second."""
_MIN_CHANGED_FRACTION = 0.15
_CORE_MM = 0.55 * DIE_MM


@dataclass(frozen=True)
class MovingBlob:
    """Something of about a die's size that moved."""

    time: float
    position: Array
    corner_strength: float
    is_near_arm: bool
    """An arm has just moved here, so it may be a finger."""


class DiceSearch:
    """For one epoch of the scene. All arrays are coarse."""

    def __init__(self, config: TrackerConfig, scene: Scene) -> None:
        shape = scene.rectifier.coarse_shape
        self.epoch = scene.epoch
        self.activity_times = np.full(shape, -np.inf)
        """When something new last moved at each pixel. Uncovering the table does not count."""
        self._config, self._scene, self._time = config, scene, -np.inf
        self._reference, self._reference_time = scene.background, scene.time
        """The table when every stop had last been searched."""
        self._unsearched, self._requested, self._new, self._moved = np.zeros((4, *shape), bool)
        self._sweep_times, self._motion_start_times, self._motion_times = np.full((3, *shape), -np.inf)

    @property
    def is_pending(self) -> bool:
        return bool(self._unsearched.any())

    def update(self) -> None:
        """Take in all motion since the previous call."""
        scene = self._scene
        moved, self._time = scene.motion.find_moved_since(self._time), scene.time
        self._motion_start_times[moved & (self._motion_times < scene.time - _REFERENCE_SECONDS)] = scene.time
        self._motion_times[moved] = scene.time
        self._unsearched |= moved
        if self.is_pending:
            if scene.time > self._reference_time + _MAX_REFERENCE_AGE_SECONDS:
                self._reference, self._reference_time = scene.background, scene.time
            reference, threshold = self._reference, self._config.motion_detail_log
            changed = scene.frame.find_changed_edges(reference.detail, reference.detail_range, threshold)
            # Defocus weakens edges, but leaves them where they were.
            is_same = (
                compute_local_correlation(scene.frame.detail, reference.detail) > self._config.same_pattern_correlation
            )
            self._new = (cv2.blur(changed, (5, 5)) > _MIN_CHANGED_FRACTION * 255) & ~is_same
        elif self._motion_times.max() < scene.time - _REFERENCE_SECONDS:
            self._reference, self._reference_time = scene.frame, scene.time
        self._moved = scene.motion.moving & self._new & (self._motion_start_times > scene.time - _RESTLESS_SECONDS)
        self.activity_times[self._moved] = scene.time

    def is_new(self, window: Window) -> bool:
        """Return whether anything in `window` differs from the reference."""
        return bool(self._new[window].any())

    def request_search(self, window: Window) -> None:
        self._unsearched[window] = self._requested[window] = True

    def request_search_if_moved(self, window: Window) -> None:
        """Search `window` once it has stopped, even if it then looks like the reference."""
        self._requested[window] |= self._unsearched[window]

    def request_retry(self, unexplained: Array) -> bool:
        """Search again what in `unexplained` stopped just now and is as large as a die. Return whether any is."""
        recent = self._scene.motion.find_moved_since(self._scene.time - self._config.die_retry_seconds)
        retried = apply_morphology(unexplained & self._new & recent, cv2.MORPH_OPEN, _CORE_MM)
        self._unsearched |= retried
        return bool(retried.any())

    def has_stopped(self, seconds: float) -> bool:
        """Return whether anything new and unsearched has been still for `seconds`."""
        return bool((self._find_stopped_mask(seconds) & self._new).any())

    def take_stopped_mask(self, min_corner_strength: float, seconds: float) -> Array:
        """Return where something new with such corners has been still for `seconds`. Each pixel is returned once."""
        stopped = self._find_stopped_mask(seconds)
        candidates = apply_morphology(stopped & self._new, cv2.MORPH_OPEN, _CORE_MM) | (stopped & self._requested)
        self._unsearched &= ~stopped
        self._requested &= ~stopped
        if not candidates.any():
            return np.asarray(candidates)
        # A die's corners and pips fill many pixels, and a speck or a fingertip few.
        strength = compute_corner_strength(self._scene.frame) * (self._new | candidates)
        strong, faint = (
            apply_morphology(strength > threshold, cv2.MORPH_OPEN, _CORE_MM)
            for threshold in (min_corner_strength, min_corner_strength / 2)
        )
        # Of dice much like the table, some only just show, so the rest of the handful gets a lower threshold.
        return np.asarray(candidates & faint & dilate_mask(strong, _SCATTER_MM))

    def find_moving_blobs(self, get_arms: Callable[[], Array]) -> list[MovingBlob]:
        """Return the things of about a die's size that are moving with no hand on them."""
        scene = self._scene
        if not self._moved.any() or self._is_shaken():
            return []
        count, components, stats, centres = cv2.connectedComponentsWithStats(
            dilate_mask(self._moved, DIE_MM / 2).view(np.uint8)
        )
        labels: Array = components
        areas = stats[:, cv2.CC_STAT_AREA] / (DIE_MM * COARSE_PIXELS_PER_MM) ** 2
        areas[0] = 0
        is_arm = (areas > _MAX_BLOB_AREA) & (np.bincount(labels[scene.border], minlength=count) > 0)
        if is_arm.any():
            self._sweep_times[apply_morphology(is_arm[labels], cv2.MORPH_CLOSE, 3 * DIE_MM)] = scene.time
        is_free = (areas > _MIN_BLOB_AREA) & (areas < _MAX_BLOB_AREA)
        if is_free.any():
            is_free[labels[get_arms()]] = False
        strengths, free = np.zeros(count), self._moved & is_free[labels]
        if free.any():
            np.maximum.at(strengths, labels[free], compute_corner_strength(scene.frame)[free])
        swept = labels[self._sweep_times > scene.time - _SWEEP_SECONDS]
        return [
            MovingBlob(scene.time, scene.rectifier.to_board(centres[label]), strengths[label], label in swept)
            for label in np.flatnonzero(strengths > self._config.min_die_corner_log)
        ]

    def was_swept(self, window: Window) -> bool:
        """Return whether an arm has lately moved over `window`."""
        return bool(self._sweep_times[window].max() > self._scene.time - _REFERENCE_SECONDS)

    def _find_stopped_mask(self, seconds: float) -> Array:
        moving = self._scene.motion.find_moved_since(self._scene.time - seconds)
        return np.asarray(self._unsearched & ~dilate_mask(moving, _CORE_MM / 2))

    def _is_shaken(self) -> bool:
        """Return whether most of the table's edges have moved, as when the camera is knocked."""
        edges = np.abs(self._scene.frame.grey_detail) > 2 * self._config.motion_detail_log
        return bool(2 * np.count_nonzero(self._moved & edges) > np.count_nonzero(edges))
