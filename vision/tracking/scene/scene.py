"""The state of the table under the camera, which every observer shares."""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from rules.boards import Board, Point
from rules.pieces import Cell
from vision.board.pose import BoardPose
from vision.pictures import Array, Picture
from vision.tracking.config import TrackerConfig
from vision.tracking.scene.arms import detect_arms
from vision.tracking.scene.board_locator import BoardLocator
from vision.tracking.scene.cell_map import CellMap
from vision.tracking.scene.focus import measure_relative_sharpness
from vision.tracking.scene.frame import RectifiedFrame, dilate_mask, enlarge_mask, find_border
from vision.tracking.scene.illumination import apply_gain, estimate_gain, match_exposure
from vision.tracking.scene.motion_history import MotionHistory
from vision.tracking.scene.occluders import OccluderDetector
from vision.tracking.scene.occlusion import Occlusion
from vision.tracking.scene.rectifier import Rectifier
from vision.tracking.scene.stabilizer import Stabilizer

_IMAGE_EDGE_MM = 15
"""Width of the band along the image's edge whose detail changes whenever the pose does."""
_MAX_DRIFT_MM = 15
"""A relocation by less than this, while the stabilizer follows the board, corrects drift and is no motion."""
_GHOST_DIFFERENCE_RATIO = 0.7


class Scene:
    """Attributes named `board_*` cover `cell_map.rectifier`, and all others `rectifier`.

    They exist once `update` has returned True.
    """

    image: Picture
    pose: BoardPose
    rectifier: Rectifier
    frame: RectifiedFrame
    visible: Array
    """Coarse mask of what is inside the camera's image."""
    motion: MotionHistory
    background: RectifiedFrame
    """Each point as it last looked with nothing over it, under the newest illumination."""
    board_background: RectifiedFrame

    def __init__(
        self, config: TrackerConfig, board: Board, *, whole_view: bool = False, stand_ins: bool = False
    ) -> None:
        """Model the board alone or, with `whole_view`, all of the table that the camera sees."""
        self.cell_map = CellMap(board)
        self.locator = BoardLocator(config, self.cell_map)
        self.occlusion = Occlusion(config, self.cell_map.rectifier.coarse_shape)
        self.stabilizer = Stabilizer(config, self.cell_map)
        self.time, self.image_size = -np.inf, (0, 0)
        self.epoch = 0
        """Incremented whenever the pose jumps, which restarts the motion history and may change `rectifier`."""
        self._config, self._whole_view = config, whole_view
        self._detector = OccluderDetector(config, self.cell_map, stand_ins=stand_ins)
        self._board_frame: RectifiedFrame | None = None
        self._has_background = self._is_background_settled = False
        self._background_time = self._history_time = -np.inf
        self._blur_times = -np.inf, -np.inf
        """When the newest blur was first seen, and last seen."""
        self._background_history: deque[RectifiedFrame] = deque(maxlen=3)
        """Earlier board backgrounds, spaced in time, in case a resting hand became part of the newest."""

    @property
    def has_pose(self) -> bool:
        return self.epoch > 0 and self.pose.size == self.image_size

    @property
    def board_frame(self) -> RectifiedFrame:
        if self._board_frame is None:
            self._board_frame = self._crop_frame(self.frame)
        return self._board_frame

    @property
    def border(self) -> Array:
        """Coarse mask of the edge of what is visible, across which an arm enters."""
        return find_border(self.visible)

    def crop_to_board(self, values: Array) -> Array:
        return self.cell_map.rectifier.crop(values, self.rectifier)

    def update(self, image: Picture, time: float) -> bool:
        """Advance to a new camera frame. Return whether the board's pose in it is known."""
        self.image, self.time, self.image_size = image, time, (image.shape[1], image.shape[0])
        self.occlusion.has_hand_left = False
        if not self.has_pose:
            if time >= self.locator.next_search_time:
                self._relocate_board()
            return self.has_pose
        old_pose = self.pose
        if self.stabilizer.is_active(time):
            self._follow_pose()
        if self.pose is old_pose:
            self._rectify_frame()
        self.motion.update(self.frame, self.visible, time)
        if self.crop_to_board(self.motion.moving).any():
            if not self.stabilizer.is_active(time) and self.stabilizer.is_displaced(
                self.board_frame, self.board_background
            ):
                self.stabilizer.activate(time)
            self._update_occlusion()
        if self._whole_view and time > self._background_time + self._config.resting_hand_seconds:
            self._blend_background(self.rectifier.crop(np.ones_like(self.cell_map.cell_mask), self.cell_map.rectifier))
        return True

    def verify_pose(self) -> bool:
        """Locate the board again if its pose is in doubt. Return whether it is where it was."""
        if self.locator.is_stale(self.time) or self.stabilizer.is_misaligned(self.board_frame, self.board_background):
            return self._relocate_board(is_followed=self._follow_pose() is not None)
        return True

    def verify_occlusion(self) -> None:
        """Test the occluders again without waiting for motion, and drop any that an earlier background explains."""
        if not (self.occlusion.has_hand or self.occlusion.has_obstacle):
            return
        covered, frame = self._update_occlusion(), self.board_frame

        def measure_difference(other: RectifiedFrame) -> float:
            difference = match_exposure(frame.log_intensity, other.log_intensity) - other.log_intensity
            return float(np.abs(difference)[covered].sum())

        limit = _GHOST_DIFFERENCE_RATIO * measure_difference(self.board_background)
        similar = (each for each in self._background_history if measure_difference(each) <= limit)
        if any(not np.any(self._detect_occluders(each)) for each in similar):
            self.occlusion = Occlusion(self._config, self.cell_map.rectifier.coarse_shape)

    def is_blurred(self) -> bool:
        """Return whether the image is blurred, and has been for so short a time that it may yet sharpen."""
        config, (start_time, check_time) = self._config, self._blur_times
        if measure_relative_sharpness(self.board_frame, self.board_background) > config.blurred_ratio:
            return False
        self._blur_times = start_time if self.time < check_time + config.max_sleep_seconds else self.time, self.time
        return self.time < self._blur_times[0] + config.blur_timeout_seconds

    def find_hidden_mask(self) -> Array:
        """Return the coarse board mask of what is occluded or still moving."""
        moving = self.crop_to_board(self.motion.find_moved_since(self.time - self._config.settle_seconds))
        return np.asarray(self.occlusion.compute_hidden_mask(self.time) | moving)

    def find_occluded_cells(self) -> frozenset[Cell]:
        mask = self.occlusion.compute_hidden_mask(self.time)
        return self.cell_map.find_cells(mask, self._config.occluded_cell_fraction)

    def find_arms(self, excluded: Array | None = None) -> Array:
        """Return the coarse mask of arms anywhere in the view, leaving out known objects in `excluded`."""
        visible = self.visible & self._background_visible
        excluded = np.zeros_like(visible) if excluded is None else excluded
        return detect_arms(self._config, self.frame, self.background, visible, excluded)

    def update_background(self, board_hidden: Array) -> None:
        """Accept the current frame as the background, except under the coarse board mask `board_hidden`."""
        self._blend_background(self.rectifier.crop(board_hidden, self.cell_map.rectifier))
        self.board_background, self._is_background_settled = self._crop_frame(self.background), True
        if board_hidden.any():
            self._update_occlusion()
        if not self.occlusion.has_hand and self.time > self._history_time + self._config.resting_hand_seconds:
            self._background_history.append(self.board_background)
            self._history_time = self.time

    def reset_background(self) -> None:
        """Accept whatever now lies on the table as part of it."""
        self.background, self.board_background, self._background_visible = self.frame, self.board_frame, self.visible
        self.occlusion = Occlusion(self._config, self.cell_map.rectifier.coarse_shape)
        self._has_background, self._background_time = True, self.time

    def fix_pixel_aspect(self, pixel_aspect: float) -> None:
        """Use `pixel_aspect` for every pose in images of the current size."""
        self.locator.pixel_aspects[self.pose.size] = pixel_aspect
        if pixel_aspect != self.pose.pixel_aspect:
            self.pose = self.pose.with_pixel_aspect(pixel_aspect)

    def set_corners(self, corners: Sequence[Point]) -> None:
        """Use the board corners that the players marked in the newest image."""
        self.locator.is_manual, self._is_background_settled = True, False
        self._jump_to(BoardPose(self.cell_map.board, corners, self.image_size))

    def _rectify_frame(self) -> None:
        self.frame, self._board_frame = RectifiedFrame(self.rectifier.rectify(self.image, self.pose)), None

    def _crop_frame(self, frame: RectifiedFrame) -> RectifiedFrame:
        return frame if self.rectifier == self.cell_map.rectifier else RectifiedFrame(self.crop_to_board(frame.image))

    def _follow_pose(self) -> BoardPose | None:
        """Let the stabilizer correct the pose, and rectify the frame if it does. Return None if it lost the board."""
        pose = self.stabilizer.follow_pose(self.image, self.pose, self.board_background, self.time)
        if pose is None or pose is self.pose:
            return pose
        was_visible, self.pose = self.visible, pose
        self.visible = self.rectifier.compute_visible_mask(pose)
        self._rectify_frame()
        self.motion.reset_anchor(self.frame, dilate_mask(~(was_visible & self.visible), _IMAGE_EDGE_MM))
        return pose

    def _relocate_board(self, *, is_followed: bool = False) -> bool:
        """Search for the board. Return whether it was found at the current pose."""
        old = self.pose if self.epoch else None
        # An arm over the board pulls the fit aside, and the stabilizer is more precise than the finder.
        tolerance_mm = self._config.pose_tolerance_mm * (5 if self.occlusion.has_hand else 3 if is_followed else 1)
        background = self.board_background if self._has_background else None
        found = self.locator.find_pose(self.image, old, background, self.time, tolerance_mm)
        if found is None or found is old:
            return found is not None
        if old and is_followed and old.size == found.size and found.shift_mm(old) < _MAX_DRIFT_MM:
            self.background = RectifiedFrame(self.rectifier.reproject(self.background.image, old, found))
        self._jump_to(found)
        return False

    def _jump_to(self, pose: BoardPose) -> None:
        old_rectifier = self.rectifier if self.epoch else None
        self.pose, self.epoch, self.rectifier = pose, self.epoch + 1, self.cell_map.rectifier
        if self._whole_view:
            self.rectifier = Rectifier.enclose_view(pose, self._config.table_margin_mm)
        self.visible = self.rectifier.compute_visible_mask(pose)
        self._rectify_frame()
        self.motion = MotionHistory(self._config, self.frame, self.time)
        if old_rectifier is None or not self._is_background_settled:
            self.reset_background()
            return
        self.background = RectifiedFrame(self.rectifier.crop(self.background.image, old_rectifier))
        self.board_background = self._crop_frame(self.background)
        self._background_visible = self.rectifier.crop(self._background_visible, old_rectifier)
        self._update_occlusion()

    def _detect_occluders(self, background: RectifiedFrame) -> tuple[Array, Array]:
        still = ~self.crop_to_board(self.motion.find_moved_since(self.time - self._config.absorb_seconds))
        visible = self.crop_to_board(self.visible & self._background_visible)
        return self._detector.detect(self.board_frame, background, visible, still)

    def _update_occlusion(self) -> Array:
        """Advance `occlusion`, and return the coarse board mask of all that may be an occluder."""
        occluded, fingers = self._detect_occluders(self.board_background)
        self.occlusion.update(occluded, fingers, self.time)
        return np.asarray(occluded | fingers)

    def _blend_background(self, kept: Array) -> None:
        """Copy the frame to the background, except in the coarse mask `kept` and under arms beside the board."""
        if self._whole_view:
            recent = dilate_mask(self.motion.find_moved_since(self.time - self._config.resting_arm_seconds), 25)
            beside_cells = ~self.rectifier.crop(self.cell_map.cell_mask, self.cell_map.rectifier)
            moving = self.motion.find_moved_since(self.time - self._config.settle_seconds)
            kept = kept | dilate_mask(self.find_arms() | moving, 12) & recent & beside_cells
        kept = kept & self._background_visible
        if kept.any():
            gain = estimate_gain(self.frame, self.background, self._config.new_edge_log)
            old = apply_gain(gain, self.background.image)
            self.background = RectifiedFrame(
                cv2.copyTo(old, enlarge_mask(kept).view(np.uint8), self.frame.image.copy())
            )
        else:
            self.background = self.frame
        self._background_visible, self._background_time = self.visible | kept, self.time
