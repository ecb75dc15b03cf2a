"""Maps a rectangle of the table's plane to a top-down image."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from rules.boards import Board
from vision.board.pose import BoardPose, apply_homography
from vision.pictures import Array, Picture
from vision.tracking.scene.frame import COARSE_PIXELS_PER_MM, PIXELS_PER_MM

BOARD_MARGIN_MM = 50
_GRID_MM = 25
"""All bounds are multiples of this, so that the pixels of any two rectifiers coincide."""


@dataclass(frozen=True)
class Rectifier:
    """Bounds are in the board's millimetres."""

    left: int
    near: int
    right: int
    far: int

    @staticmethod
    def enclose_points(points: Array, margin_mm: float = 0) -> Rectifier:
        """Return the smallest rectifier that contains `points` with `margin_mm` on every side."""
        low = np.floor((points.min(axis=0) - margin_mm) / _GRID_MM)
        high = np.ceil((points.max(axis=0) + margin_mm) / _GRID_MM)
        return Rectifier(*(np.concatenate([low, high]).astype(int) * _GRID_MM).tolist())

    @staticmethod
    def enclose_board(board: Board) -> Rectifier:
        return Rectifier.enclose_points(np.array(board.corners), BOARD_MARGIN_MM)

    @staticmethod
    def enclose_view(pose: BoardPose, max_margin_mm: float) -> Rectifier:
        """Return a rectifier for all of the table that the camera sees within `max_margin_mm` of the board."""
        board = pose.board
        low, high = np.full(2, -max_margin_mm), np.add((board.width, board.height), max_margin_mm)
        grid = np.mgrid[low[0] : high[0] + 1 : _GRID_MM, low[1] : high[1] + 1 : _GRID_MM].reshape(2, -1).T
        pixels = pose.to_pixels(grid)
        visible = grid[((pixels >= 0) & (pixels < pose.size)).all(axis=1)]
        corners, margin = np.array(board.corners), BOARD_MARGIN_MM - _GRID_MM
        return Rectifier.enclose_points(np.vstack([visible, corners - margin, corners + margin]), _GRID_MM)

    @cached_property
    def size(self) -> tuple[int, int]:
        """Width and height of the rectified image."""
        return round((self.right - self.left) * PIXELS_PER_MM), round((self.far - self.near) * PIXELS_PER_MM)

    @cached_property
    def coarse_shape(self) -> tuple[int, int]:
        return self.size[1] // 2, self.size[0] // 2

    def rectify(self, image: Picture, pose: BoardPose) -> Picture:
        """Return the top-down image. The camera's image is extended outward, since its edge would pass for detail."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(
            image, self.compute_homography(pose), self.size, flags=flags, borderMode=cv2.BORDER_REPLICATE
        )

    def reproject(self, rectified: Picture, old_pose: BoardPose, new_pose: BoardPose) -> Picture:
        """Return an image that was rectified with `old_pose` as `new_pose` would have rectified it."""
        homography = np.linalg.inv(self.compute_homography(old_pose)) @ self.compute_homography(new_pose)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(rectified, homography, self.size, flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def compute_homography(self, pose: BoardPose) -> Array:
        """Return the map from rectified pixels to the camera's."""
        to_board = np.array([[1 / PIXELS_PER_MM, 0, self.left], [0, 1 / PIXELS_PER_MM, self.near], [0, 0, 1]])
        return np.asarray(pose.homography @ to_board)

    def compute_visible_mask(self, pose: BoardPose) -> Array:
        """Return the coarse mask of what is inside the camera's image."""
        scale = np.diag([8 / pose.size[0], 8 / pose.size[1], 1])
        homography = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]]) @ scale @ self.compute_homography(pose)
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        ones = np.ones((8, 8), np.uint8)
        mask = cv2.warpPerspective(ones, homography @ np.diag([2, 2, 1]), self.coarse_shape[::-1], flags=flags)
        return np.asarray(mask.view(bool))

    def to_pixels(self, points_mm: Array) -> Array:
        return np.asarray((points_mm - (self.left, self.near)) * PIXELS_PER_MM)

    def to_board(self, coarse_pixels: Array) -> Array:
        return np.asarray(coarse_pixels / COARSE_PIXELS_PER_MM + (self.left, self.near))

    def to_camera(self, coarse_pixels: Array, pose: BoardPose) -> Array:
        return apply_homography(self.compute_homography(pose), 2 * coarse_pixels)

    def draw_mask(self, polygon_mm: Array) -> Array:
        """Return the coarse mask of a convex polygon."""
        mask = np.zeros(self.coarse_shape, np.uint8)
        return cv2.fillConvexPoly(mask, np.rint(self.to_pixels(polygon_mm) / 2).astype(np.int32), (1,)).view(bool)

    def get_window(self, centre_mm: Array, radius_mm: float | Array) -> tuple[slice, slice]:
        """Return the rows and columns of a coarse mask within `radius_mm` of `centre_mm`. It is never empty."""
        limits = np.array(self.coarse_shape[::-1]) - 1
        (left, top), (right, bottom) = (
            np.clip(np.rint(self.to_pixels(centre_mm + sign * radius_mm) / 2), 0, limits).astype(int)
            for sign in (-1, 1)
        )
        return slice(top, bottom + 1), slice(left, right + 1)

    def crop(self, values: Array, source: Rectifier) -> Array:
        """Return `values`, which cover `source` at any resolution, cropped or zero-padded to these bounds."""
        if source == self:
            return values
        scale = values.shape[1] / (source.right - source.left)
        margins = (source.near - self.near, self.far - source.far, source.left - self.left, self.right - source.right)
        top, bottom, left, right = (round(margin * scale) for margin in margins)
        inner = values[max(-top, 0) : len(values) + min(bottom, 0), max(-left, 0) : values.shape[1] + min(right, 0)]
        padding = [(max(top, 0), max(bottom, 0)), (max(left, 0), max(right, 0)), (0, 0)]
        return np.pad(inner, padding[: values.ndim]) if np.any(padding) else inner.copy()
