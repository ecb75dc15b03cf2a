"""Models glare as a white layer, whose opacity is estimated from the contrast that the board's edges have lost."""

from dataclasses import dataclass

import cv2
import numpy as np

from rules.boards import Board
from rules.pieces import Cell
from vision.board.edges import sample_edge_profiles
from vision.board.pose import BoardPose
from vision.pictures import Array, Picture

WHITE_LEVEL = 240
_STRONG_OPACITY, _WEAK_OPACITY = 0.5, 0.3
_MIN_EDGE_COUNT = 2
_MIN_BRIGHTNESS_RATIO, _MIN_GLARE_LEVEL = 1.08, 215
_SMOOTHING_SIGMA_MM = 25
_REMOVAL_FRACTION, _MAX_REMOVED_OPACITY = 0.85, 0.65
"""Removing more would clip the pieces to black."""
_GRID_STEP_PIXELS = 16


def compute_glare_fraction(profiles: Array, board: Board) -> float:
    """Return the fraction of `profiles` that are saturated on both sides, or under strong glare."""
    if not len(profiles):
        return 0
    return float(
        ((profiles.min(axis=1) > WHITE_LEVEL) | (_estimate_opacities(profiles, board) > _STRONG_OPACITY)).mean()
    )


@dataclass(frozen=True)
class Glare:
    pose: BoardPose
    points: Array
    """In pixels."""
    opacities: Array
    """Of the white layer at each point, from 0 to 1."""

    @staticmethod
    def on(image: Picture, pose: BoardPose) -> Glare | None:
        """Return the glare in `image`, or None if fewer than `_MIN_EDGE_COUNT` edges are under strong glare."""
        profiles, points = sample_edge_profiles(image, pose)
        opacities = _estimate_opacities(profiles, pose.board) if len(points) else np.zeros(0)
        return (
            Glare(pose, points, opacities) if np.count_nonzero(opacities > _STRONG_OPACITY) >= _MIN_EDGE_COUNT else None
        )

    @property
    def cells(self) -> set[Cell]:
        """The cells in which glare leaves a piece little contrast."""
        board = self.pose.board
        opacities = self._interpolate_opacity(self.pose.to_pixels([board.centre(cell) for cell in board.cells]))
        return {cell for cell, opacity in zip(board.cells, opacities, strict=True) if opacity > _WEAK_OPACITY}

    def taken_off(self, image: Picture) -> Picture:
        """Return `image` with the white layer subtracted."""
        height, width = image.shape[:2]
        grid = np.mgrid[
            _GRID_STEP_PIXELS / 2 : height : _GRID_STEP_PIXELS, _GRID_STEP_PIXELS / 2 : width : _GRID_STEP_PIXELS
        ][::-1]
        opacity = np.minimum(
            _REMOVAL_FRACTION * self._interpolate_opacity(grid.reshape(2, -1).T), _MAX_REMOVED_OPACITY
        ).reshape(grid.shape[1:])
        opacity = np.minimum(
            opacity, _REMOVAL_FRACTION * self._compute_local_minimum(image, opacity.shape[::-1]) / WHITE_LEVEL
        )
        small = cv2.cvtColor(cv2.convertScaleAbs(1 - opacity, alpha=255), cv2.COLOR_GRAY2BGR)
        transmission = cv2.resize(small, (width, height))
        return cv2.divide(
            cv2.addWeighted(image, 1, transmission, WHITE_LEVEL / 255, -WHITE_LEVEL), transmission, scale=255
        )

    def _compute_local_minimum(self, image: Picture, size: tuple[int, ...]) -> Array:
        """Return the darkest level around each grid point. It bounds the opacity, so a faint line is not glare."""
        blue, green, red = cv2.split(cv2.resize(image, None, fx=0.25, fy=0.25))
        kernel_size = round(2 * _SMOOTHING_SIGMA_MM * self.pose.pixels_per_mm(self.pose.middle) / 4) + 1
        darkest = cv2.erode(cv2.min(cv2.min(blue, green), red), np.ones((kernel_size, kernel_size), np.uint8))
        return np.asarray(cv2.resize(darkest, size, interpolation=cv2.INTER_AREA))

    def _interpolate_opacity(self, pixels: Array) -> Array:
        sigma = _SMOOTHING_SIGMA_MM * self.pose.pixels_per_mm(self.pose.middle)
        (x, y), (point_x, point_y) = (np.asarray(each.T / sigma, np.float32) for each in (pixels, self.points))
        weights = np.exp(-np.minimum(np.square(x[:, None] - point_x) + np.square(y[:, None] - point_y), 40) / 2)
        return np.asarray(weights @ self.opacities / (weights.sum(axis=1) + 0.05))


def _estimate_opacities(profiles: Array, board: Board) -> Array:
    dark, light = profiles.min(axis=1), profiles.max(axis=1) + 1
    contrast = 1 - dark / light
    # Distance fades a thin printed line too, so there the paper must be plainly brighter than elsewhere.
    bright = light >= (
        np.median(light) if board.chequer else max(np.median(light) * _MIN_BRIGHTNESS_RATIO, _MIN_GLARE_LEVEL)
    )
    return np.asarray(np.maximum(1 - contrast / np.median(contrast), 0) * bright)
