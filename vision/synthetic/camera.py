"""A pinhole camera above a table. The table is the plane z = 0, in millimetres."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.pictures import Array


@dataclass(frozen=True)
class Pinhole:
    position: Array
    axes: Array
    """Rows: the picture's right, its down, and the way the camera looks."""
    focal: float
    size: tuple[int, int]
    middle: Array
    """The pixel that the camera looks straight at."""

    @staticmethod
    def aimed_at(
        target: tuple[float, float],
        *,
        distance: float,
        elevation: float,
        bearing: float,
        pixels_per_mm: float,
        size: tuple[int, int],
        roll: float = 0,
    ) -> Pinhole:
        """Angles are in degrees. At bearing 0 the camera looks along +y."""
        up, around, tilt = np.radians([elevation, bearing, roll])
        forward = np.array([-np.sin(around) * np.cos(up), np.cos(around) * np.cos(up), -np.sin(up)])
        right = np.array([np.cos(around), np.sin(around), 0])
        right = right * np.cos(tilt) + np.cross(forward, right) * np.sin(tilt)
        axes = np.array([right, np.cross(forward, right), forward])
        position = np.array([*target, 0]) - distance * forward
        return Pinhole(position, axes, pixels_per_mm * distance, size, (np.array(size) - 1) / 2)

    def cropped(self, left: int, top: int, right: int, bottom: int) -> Pinhole:
        return replace(self, size=(right - left, bottom - top), middle=self.middle - (left, top))

    @cached_property
    def matrix(self) -> Array:
        """Takes a direction from the camera to homogeneous pixels."""
        lens = np.array([[self.focal, 0, self.middle[0]], [0, self.focal, self.middle[1]], [0, 0, 1]])
        return np.asarray(lens @ self.axes)

    @cached_property
    def table_to_pixels(self) -> Array:
        return np.asarray(self.matrix @ np.column_stack([[1, 0, 0], [0, 1, 0], -self.position]))

    def project(self, points: Array) -> Array:
        seen = (points - self.position) @ self.matrix.T
        return np.asarray(seen[..., :2] / np.maximum(seen[..., 2:], 1))

    def project_flat(self, points: Array) -> Array:
        """Projects (x, y) points that lie on the table."""
        return self.project(np.column_stack([points, np.zeros(len(points))]))

    def on_table(self, x: float, y: float) -> Array:
        point = np.linalg.solve(self.table_to_pixels, [x, y, 1])
        return np.asarray(point[:2] / point[2])

    def pixels_per_mm(self, point: Array) -> float:
        return float(self.focal / ((point - self.position) @ self.axes[2]))
