"""Follows each hand over the board until it leaves, and tells it from a static occluder such as a mug or a head."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from vision.pictures import Array
from vision.tracking.config import TrackerConfig
from vision.tracking.scene.frame import compute_area_mm2, dilate_mask, label_components

_HAND_MARGIN_MM, _OBSTACLE_MARGIN_MM, _SWAY_MM = 16, 6, 12
_MIN_AREA_MM2 = 1000
_MAX_SWEPT_RATIO = 1.6
"""An occluder that sweeps over no more than this multiple of its own area is static."""
_MIN_REMAINING_FRACTION, _STATIC_FRACTION = 0.5, 0.9


@dataclass(eq=False)
class _HandTrack:
    mask: Array
    covered_times: Array
    """When each pixel was last under this hand."""


class Occlusion:
    """All masks are coarse, and cover the board's rectifier."""

    def __init__(self, config: TrackerConfig, shape: tuple[int, int]) -> None:
        self.mask, self.obstacle_mask = np.zeros(shape, bool), np.zeros(shape, bool)
        """What surely occludes the board; and the surroundings of the static occluders."""
        self.has_hand_left = False
        """A hand left or came to rest in the newest update."""
        self._config, self._mask_with_fingers = config, self.mask
        self._hands: list[_HandTrack] = []
        self._obstacles: list[Array] = []
        self._covered_since = np.full(shape, np.inf)

    @property
    def has_hand(self) -> bool:
        return bool(self._hands)

    @property
    def has_obstacle(self) -> bool:
        return bool(self._obstacles)

    def update(self, occluded: Array, fingers: Array, time: float) -> None:
        """Advance the tracks with the masks of `OccluderDetector.detect`."""
        self.mask, covered = occluded, occluded | fingers
        self._mask_with_fingers = covered
        self._covered_since = np.where(covered, np.minimum(self._covered_since, time), np.inf)
        resting = {hand: mask for hand in self._hands if (mask := self._find_resting_mask(hand, time)) is not None}
        obstacles = [*self._obstacles, *resting.values()]
        self._obstacles = [each for each in obstacles if covered[each].mean() > _MIN_REMAINING_FRACTION]
        self.obstacle_mask = dilate_mask(self._unite_masks(self._obstacles), _SWAY_MM)

        moving = covered & ~self.obstacle_mask
        count, labels = label_components(dilate_mask(moving, _HAND_MARGIN_MM))
        previous, self._hands = self._hands, []
        for region in (labels == label for label in range(1, count)):
            if compute_area_mm2(mask := region & moving) > _MIN_AREA_MM2:
                trails = [hand.covered_times for hand in previous if (hand.mask & region).any() and hand not in resting]
                self._hands.append(_HandTrack(mask, np.max([np.where(mask, time, -np.inf), *trails], axis=0)))
        near_hands = dilate_mask(self._unite_masks(hand.mask for hand in self._hands), _HAND_MARGIN_MM)
        has_obstacle_left = len(self._obstacles) < len(obstacles)
        self.has_hand_left = has_obstacle_left or any(not (near_hands & hand.mask).any() for hand in previous)

    def compute_hidden_mask(self, time: float) -> Array:
        """Return what is under any occluder, or on the recent trail of a hand that is still there."""
        trails = (self._get_trail(hand, time) for hand in self._hands)
        hands = self._unite_masks([self.mask & ~self.obstacle_mask, *trails])
        return dilate_mask(hands, _HAND_MARGIN_MM) | dilate_mask(self._mask_with_fingers, _OBSTACLE_MARGIN_MM)

    def _unite_masks(self, masks: Iterable[Array]) -> Array:
        return np.asarray(np.any([np.zeros_like(self.mask), *masks], axis=0))

    def _get_trail(self, hand: _HandTrack, time: float) -> Array:
        return np.asarray(hand.covered_times > time - self._config.resting_hand_seconds)

    def _find_resting_mask(self, hand: _HandTrack, time: float) -> Array | None:
        """Return where `hand` has come to rest, if it has. A mug that an arm passed over excludes the arm's trail."""
        static_mm2 = compute_area_mm2(hand.mask & (self._covered_since <= time - self._config.resting_hand_seconds))
        if compute_area_mm2(swept := self._get_trail(hand, time) | hand.mask) < _MAX_SWEPT_RATIO * static_mm2:
            return swept
        remaining = hand.mask & self._mask_with_fingers
        return remaining if static_mm2 > max(_STATIC_FRACTION * compute_area_mm2(remaining), _MIN_AREA_MM2) else None
