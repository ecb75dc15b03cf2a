"""Decides when each region of the table is read by the networks, and when the next camera frame is needed."""

from collections.abc import Callable
from math import inf

import numpy as np

from vision.pictures import Array
from vision.tracking.config import TrackerConfig
from vision.tracking.scene import Scene
from vision.tracking.scene.frame import compute_area_mm2, dilate_mask
from vision.tracking.scene.rectifier import Rectifier

_NEAR_BOARD_MM, _SLIDE_MARGIN_MM = 25, 20


class RegionSchedule:
    """A region is due once it has moved, and has then been still for `settle_seconds`."""

    def __init__(self, draw_mask: Callable[[Rectifier], Array], settle_seconds: float) -> None:
        self.due_time = -inf
        self._draw_mask, self._settle_seconds = draw_mask, settle_seconds
        self._epoch = 0
        self.mask = np.zeros((0, 0), bool)
        """The region, for the scene's rectifier."""

    @property
    def is_pending(self) -> bool:
        return self.due_time < inf

    def update(self, scene: Scene) -> None:
        if has_jumped := scene.epoch != self._epoch:
            self.mask, self._epoch = self._draw_mask(scene.rectifier), scene.epoch
        if has_jumped or (scene.motion.moving & self.mask).any():
            self.postpone(scene.time)

    def postpone(self, time: float) -> None:
        self.due_time = time + self._settle_seconds

    def finish(self) -> None:
        self.due_time = inf


class BoardSchedule:
    """The board is due when it has settled, when a hand has left it, or at a requested deadline."""

    def __init__(self, config: TrackerConfig, scene: Scene) -> None:
        self.departure_count = 0
        """How many times a hand has left the board."""
        self._config, self._scene = config, scene
        self._near_board = dilate_mask(scene.cell_map.board_mask, _NEAR_BOARD_MM)
        self._settle_time = self._deadline = self._recheck_time = inf
        self._epoch = 0
        self._slide_mask: Array | None = None
        """Round the change that was just read. Motion that continues there is a slide by a hand too dim to see."""
        self._slide_start = self._slide_motion_time = self._slide_end = self._departure_time = -inf

    @property
    def due_time(self) -> float:
        return max(min(self._settle_time, self._recheck_time, self._deadline), self._slide_end)

    @property
    def is_busy(self) -> bool:
        """A hand is at work, or something on the board has yet to settle."""
        return self._scene.occlusion.has_hand or self._settle_time < inf

    @property
    def is_resting(self) -> bool:
        """Something lies over the board, and nothing moves."""
        occlusion = self._scene.occlusion
        return (occlusion.has_hand or occlusion.has_obstacle) and self._settle_time == inf

    @property
    def has_deep_hand(self) -> bool:
        occlusion = self._scene.occlusion
        return occlusion.has_hand and compute_area_mm2(occlusion.mask & self._near_board) > self._config.deep_hand_mm2

    def request(self, deadline: float) -> None:
        self._deadline = min(self._deadline, deadline)

    def update(self) -> None:
        scene, config, occlusion = self._scene, self._config, self._scene.occlusion
        motion = scene.crop_to_board(scene.motion.moving)
        # A head that sways at a corner, or a cat beside the board, delays nothing.
        moving = motion & self._near_board & ~occlusion.obstacle_mask
        self._follow_slide(moving)
        if scene.epoch != self._epoch or moving.any() or (occlusion.has_hand and motion.any()):
            self._epoch, self._settle_time = scene.epoch, scene.time + config.settle_seconds
            self.request(scene.time + config.motion_timeout_seconds)
        if occlusion.has_hand_left:
            # One hand can break into parts that leave in turn.
            self.departure_count += scene.time > self._departure_time + config.min_visit_seconds
            self._departure_time = scene.time
            self.request(scene.time + config.settle_seconds)

    def poll(self) -> bool:
        """Return whether the board is to be read in this frame, after verifying its pose and its occluders."""
        scene, time = self._scene, self._scene.time
        if time < self.due_time:
            return False
        if scene.is_blurred():
            return False
        self._settle_time, self._recheck_time = inf if time >= self._settle_time else self._settle_time, inf
        if not scene.verify_pose():
            self._deadline = scene.locator.next_search_time if scene.locator.is_lost else inf
            self.update()
            return False
        scene.verify_occlusion()
        if scene.occlusion.has_hand and time < self._deadline:
            self.request(time + self._config.resting_hand_seconds)
            self._recheck_time = time + self._config.absorb_seconds
            return False
        return True

    def postpone(self, seconds: float) -> None:
        self._deadline = self._scene.time + seconds

    def finish(self, changed: Array, *, has_hidden_cells: bool) -> None:
        """Record that the board was read, and that the coarse board mask `changed` had changed."""
        config, occlusion = self._config, self._scene.occlusion
        retry_seconds = config.resting_hand_seconds if self.is_busy else config.motion_timeout_seconds
        self.postpone(retry_seconds if has_hidden_cells else inf)
        if occlusion.has_hand or occlusion.has_obstacle:
            self._slide_mask, self._slide_end = None, -inf
        elif changed.any():
            self._slide_mask = dilate_mask(changed, _SLIDE_MARGIN_MM)
            self._slide_start = self._slide_motion_time = self._scene.time

    def _follow_slide(self, moving: Array) -> None:
        config, time, occlusion = self._config, self._scene.time, self._scene.occlusion
        if occlusion.has_hand and occlusion.mask.any():
            self._slide_mask, self._slide_end = None, -inf
        is_recent = time < self._slide_motion_time + config.slide_seconds
        if self._slide_mask is not None and is_recent and (sliding := moving & self._slide_mask).any():
            self._slide_mask, self._slide_motion_time = self._slide_mask | dilate_mask(sliding, _SLIDE_MARGIN_MM), time
            self._slide_end = min(time + config.slide_seconds, self._slide_start + config.max_slide_seconds)


class InferenceScheduler:
    def __init__(self, config: TrackerConfig, scene: Scene) -> None:
        self.board = BoardSchedule(config, scene)
        self._config, self._scene = config, scene
        self._regions: list[RegionSchedule] = []
        self._requested_time, self._needs_every_frame = inf, False

    @property
    def due_time(self) -> float:
        """When a frame must be processed even if nothing moves."""
        return min(self._requested_time, self.board.due_time, *(region.due_time for region in self._regions))

    def add_region(self, draw_mask: Callable[[Rectifier], Array], settle_seconds: float) -> RegionSchedule:
        self._regions.append(RegionSchedule(draw_mask, settle_seconds))
        return self._regions[-1]

    def request_frame(self, time: float, *, urgent: bool = False) -> None:
        """Ask for a frame at `time`; if `urgent`, for the very next one. A request lasts until the next `update`."""
        self._requested_time = min(self._requested_time, time)
        self._needs_every_frame |= urgent

    def update(self) -> None:
        self._requested_time, self._needs_every_frame = inf, False
        self.board.update()
        for region in self._regions:
            region.update(self._scene)

    def compute_next_frame_time(self, time: float, change_time: float) -> float:
        """Return the time before which no frame is needed. `change_time` is when the image last changed at all."""
        config = self._config
        if self._needs_every_frame or not self._scene.has_pose:
            return time
        if self.board.has_deep_hand and not self._scene.stabilizer.is_active(time):
            return min(time + config.hand_interval_seconds, self.board.due_time)
        if self.board.is_busy or time < change_time + config.settle_seconds:
            return time
        return max(min(time + config.idle_interval_seconds, self.due_time), time)
