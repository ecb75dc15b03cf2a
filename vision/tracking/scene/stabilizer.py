"""Follows the board's pose from frame to frame while the camera shakes or the board slides."""

import cv2
import numpy as np

from vision.board.pose import BoardPose, apply_homography
from vision.pictures import Array, Picture
from vision.tracking.config import TrackerConfig
from vision.tracking.scene.cell_map import CellMap
from vision.tracking.scene.frame import RectifiedFrame, compute_correlation, dilate_mask, enlarge_mask

_MIN_POINT_COUNT, _MIN_INLIER_FRACTION = 12, 0.35
_MIN_SHIFT_MM = 0.6
_MAX_SHIFT_MM = 20
"""Between frames. After a larger jump, a chequer may match itself one square along."""
_MARKER_MARGIN_MM = 35
"""A printed board may have few corners of its own, so its markers are followed too."""
_TILE_GRID, _MAX_ALIGNED_FRACTION = (6, 6), 0.3


class Stabilizer:
    def __init__(self, config: TrackerConfig, cell_map: CellMap) -> None:
        self._config, self._cell_map = config, cell_map
        self._active_until = -np.inf
        self._reference: tuple[RectifiedFrame, Picture, Array] | None = None

    def is_active(self, time: float) -> bool:
        return time < self._active_until

    def activate(self, time: float) -> None:
        self._active_until = time + self._config.stabilize_seconds

    def is_misaligned(self, frame: RectifiedFrame, background: RectifiedFrame) -> bool:
        """Return whether many of the background's edges have moved, whether by a hand or by the camera."""
        return compute_correlation(frame.grey_detail, background.grey_detail) <= self._config.aligned_correlation

    def is_displaced(self, frame: RectifiedFrame, background: RectifiedFrame) -> bool:
        """Return whether the background's edges have moved nearly everywhere, which no hand explains."""
        old, new = background.grey_detail, frame.grey_detail
        product, old_energy, new_energy = (
            cv2.resize(each, _TILE_GRID, interpolation=cv2.INTER_AREA).ravel()
            for each in (old * new, old * old, new * new)
        )
        is_aligned = product > self._config.aligned_correlation * np.sqrt(old_energy * new_energy)
        return bool(old_energy[is_aligned].sum() <= _MAX_ALIGNED_FRACTION * old_energy.sum())

    def follow_pose(self, image: Picture, pose: BoardPose, background: RectifiedFrame, time: float) -> BoardPose | None:
        """Return the pose that aligns `image` with the board's `background`; `pose` if that nearly does; or None."""
        found = self._estimate_pose(image, pose, background)
        if found is None or found.shift_mm(pose) > _MAX_SHIFT_MM:
            return None
        if found.shift_mm(pose) < _MIN_SHIFT_MM:
            return pose
        self.activate(time)
        return found

    def _estimate_pose(self, image: Picture, guess: BoardPose, background: RectifiedFrame) -> BoardPose | None:
        """Fit a homography to the optical flow of corners. Those under a hand or on a moved piece are outliers."""
        rectifier = self._cell_map.rectifier
        if self._reference is None or self._reference[0] is not background:
            edges = _normalize_contrast(background.image)
            mask = enlarge_mask(dilate_mask(self._cell_map.board_mask, _MARKER_MARGIN_MM * guess.printed))
            points = cv2.goodFeaturesToTrack(edges, 80, 0.03, 16, mask=mask.view(np.uint8))
            self._reference = background, edges, np.zeros((0, 1, 2)) if points is None else points
        _, edges, points = self._reference
        if len(points) < _MIN_POINT_COUNT:
            return None
        current = _normalize_contrast(rectifier.rectify(image, guess))
        moved, status, _ = cv2.calcOpticalFlowPyrLK(edges, current, points, points.copy(), winSize=(15, 15), maxLevel=2)
        if status.sum() < _MIN_POINT_COUNT:
            return None
        shift, inliers = cv2.findHomography(points[status == 1], moved[status == 1], cv2.RANSAC, 1, maxIters=200)
        if shift is None or inliers.sum() < max(_MIN_POINT_COUNT, _MIN_INLIER_FRACTION * len(points)):
            return None
        corners = apply_homography(
            rectifier.compute_homography(guess) @ shift, rectifier.to_pixels(np.array(guess.board.corners))
        )
        return BoardPose(guess.board, corners, guess.size, printed=guess.printed, pixel_aspect=guess.pixel_aspect)


def _normalize_contrast(image: Picture) -> Picture:
    """Return a grey image whose edges are as strong in a shadow as outside it."""
    grey = cv2.GaussianBlur(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), (3, 3), 0)
    return cv2.divide(cv2.add(grey, np.array(8.0)), cv2.add(cv2.blur(grey, (15, 15)), np.array(8.0)), scale=128)
