"""The pose of a board in an image, and the camera geometry that follows from it."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import cv2
import numpy as np

from rules.boards import Board, Point
from rules.pieces import Cell
from vision.board.camera_fit import CameraFit, fit_cameras, fit_undistorted_camera
from vision.pictures import Array


class BoardPose:
    """Board coordinates are in nominal millimeters, which a real board follows only up to a common scale."""

    def __init__(
        self,
        board: Board,
        corners: Array | Sequence[Point],
        size: tuple[int, int],
        *,
        printed: bool = False,
        pixel_aspect: float | None = None,
    ) -> None:
        """`corners` are the pixels of `board.corners`. Without `pixel_aspect`, it is estimated from them."""
        self._known_pixel_aspect = pixel_aspect
        self.board, self.size, self.printed = board, size, printed
        self.corners = np.array(corners, np.float32)
        self.homography: Array = cv2.getPerspectiveTransform(np.array(board.corners, np.float32), self.corners)
        self.middle = np.array([board.width / 2, board.height / 2])

    def to_pixels(self, points: Array | Sequence[Point]) -> Array:
        return apply_homography(self.homography, points)

    def to_board(self, pixel: Array) -> Array:
        return np.asarray(apply_homography(self._inverse, pixel)[0])

    def cell_at(self, pixel: Array) -> Cell | None:
        return self.cells_at(self.to_board(pixel)[None])[0]

    def cells_at(self, points: Array) -> list[Cell | None]:
        """Return the cell that contains each of the board `points`, or None."""
        names, outlines, lows, highs = _get_cell_bounds(self.board)
        near = np.asarray(((lows <= points[:, None]) & (points[:, None] <= highs)).all(axis=2))
        return [
            next((names[i] for i in np.flatnonzero(row) if cv2.pointPolygonTest(outlines[i], point, False) >= 0), None)
            for point, row in zip(points.tolist(), near, strict=True)
        ]

    def pixels_per_mm(self, point: Array) -> float:
        """Return the scale across the line of sight at board `point`, in pixel heights."""
        return float(self._camera.focal_length / max(self._camera.pose[2] @ (*point, 1), 1))

    @property
    def pixel_aspect(self) -> float:
        """The image's horizontal scale over its vertical scale. It is exactly 1 unless the image is stretched."""
        return self._camera.pixel_aspect

    @property
    def has_known_shape(self) -> bool:
        """Whether the real board has its stated proportions, as a print or a chessboard does."""
        return self.printed or bool(self.board.chequer)

    def with_pixel_aspect(self, pixel_aspect: float) -> BoardPose:
        return BoardPose(self.board, self.corners, self.size, printed=self.printed, pixel_aspect=pixel_aspect)

    def homography_to(self, other: BoardPose) -> Array:
        """Return the homography of the board's plane from this image's pixels to those of `other`."""
        return np.asarray(other.homography @ np.linalg.inv(self.homography))

    def shift_mm(self, other: BoardPose) -> float:
        """Return the largest displacement of a corner from its position in `other`, in millimeters."""
        return float(np.abs(self.corners - other.corners).max() / other.pixels_per_mm(other.middle))

    def raised(self, point: Array, height: float) -> Array:
        """Return the pixel of the point `height` millimeters above the board `point`."""
        return self._camera.project(self._camera.pose @ (*point, 1) + height * self._normal)

    @property
    def elevation(self) -> float:
        """The camera's angle above the table, in degrees, at the middle of the board."""
        line_of_sight = self._camera.pose @ (*self.middle, 1)
        return float(
            np.degrees(np.arcsin(np.clip(-self._normal @ line_of_sight / np.linalg.norm(line_of_sight), -1, 1)))
        )

    @cached_property
    def quarter_turns(self) -> int:
        """The number of counterclockwise quarter turns of the image that make pieces point up."""
        x, y = self.raised(self.middle, 10) - self.raised(self.middle, 0)
        return round(float(np.arctan2(x, -y)) / (np.pi / 2)) % 4 if self.elevation < 80 else 0

    @property
    def is_mirrored(self) -> bool:
        """Whether the image is a mirror image, which only markers can reveal."""
        return self.printed and cv2.contourArea(self.corners, oriented=True) > 0

    @cached_property
    def flipped(self) -> BoardPose:
        """This pose in the horizontally flipped image."""
        corners = self.corners * (-1, 1) + (self.size[0] - 1, 0)
        return BoardPose(self.board, corners, self.size, printed=self.printed, pixel_aspect=self._known_pixel_aspect)

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.inv(self.homography)

    @cached_property
    def _normal(self) -> Array:
        """The board's unit normal on the camera's side, whether or not the image is mirrored."""
        x_axis, y_axis, origin = self._camera.pose.T
        up = np.cross(x_axis, y_axis)
        return np.asarray(up / np.linalg.norm(up) * (-1 if up @ origin > 0 else 1))

    @cached_property
    def _camera(self) -> CameraFit:
        if self.has_known_shape:
            return fit_cameras(self.homography, self.size, self._known_pixel_aspect)[0]
        return fit_undistorted_camera(self.homography, self.size)


@lru_cache(maxsize=4)
def _get_cell_bounds(board: Board) -> tuple[list[Cell], list[Array], Array, Array]:
    outlines = [np.array(outline, np.float32) for outline in board.cells.values()]
    lows, highs = np.array([(outline.min(axis=0), outline.max(axis=0)) for outline in outlines]).swapaxes(0, 1)
    return list(board.cells), outlines, lows, highs


def apply_homography(homography: Array, points: Array | Sequence[Point]) -> Array:
    return np.asarray(cv2.perspectiveTransform(np.array(points, float).reshape(-1, 1, 2), homography))[:, 0]
