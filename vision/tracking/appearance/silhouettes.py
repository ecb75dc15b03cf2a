"""Where a piece of unknown shape shows in the rectified board.

A piece is a tapered column. Rectification smears it away from the camera, over the cells behind its own.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rules.pieces import Cell
from vision.board.pose import BoardPose
from vision.pictures import Array
from vision.tracking.scene.frame import COARSE_PIXELS_PER_MM
from vision.tracking.scene.rectifier import Rectifier

SHAPES_MM = ((9, 20), (13, 8), (19, 8), (13, 30), (13, 50), (17, 45), (17, 70), (17, 95))
"""Base radii and heights, for squares of 50 mm: from a small pyramid and a checker to a chess king."""
BASE_SHAPE, _DEFAULT_SHAPE = 1, 3

_MAX_OFFSET_PIXELS, _OFFSET_STEP_PIXELS = 4, 2
_STEPS = range(-_MAX_OFFSET_PIXELS, _MAX_OFFSET_PIXELS + 1, _OFFSET_STEP_PIXELS)
_OFFSET_PIXELS = np.array([(x, y) for y, x in product(_STEPS, _STEPS)])
OFFSETS_MM = _OFFSET_PIXELS / COARSE_PIXELS_PER_MM
"""The positions, relative to its cell's centre, at which a piece is tried."""

_PADDING_PIXELS = 60
"""Added on every side of a coarse map, so that each silhouette's window lies inside it."""
_MAX_LENGTH_MM = 190
_TOP_RADIUS_FRACTION, _EDGE_MM = 0.55, 2


class Variant(NamedTuple):
    """Indices into `SHAPES_MM` and `OFFSETS_MM`."""

    shape: int = _DEFAULT_SHAPE
    offset: int = len(OFFSETS_MM) // 2


@dataclass(frozen=True, eq=False)
class Silhouette:
    """The ways that a piece may show in one cell."""

    window: tuple[slice, slice]
    """Rows and columns of a padded coarse map."""
    masks: Array
    """For each shape. They are smaller than `window` by the largest offset on every side."""
    depth: float
    """Grows with the distance from the camera."""

    @cached_property
    def weights(self) -> Array:
        """The flattened `masks`, with the base counted twice: it alone says which cell a tall piece stands in."""
        return np.asarray(self.masks + self.masks[BASE_SHAPE] * self.masks).reshape(len(SHAPES_MM), -1)

    @cached_property
    def areas(self) -> Array:
        return np.asarray(self.weights.sum(axis=1))

    def draw_mask(self, variant: Variant) -> Array:
        """Return the mask of `variant` over `window`."""
        (height, width), (x, y) = self.masks.shape[1:], _OFFSET_PIXELS[variant.offset] + _MAX_OFFSET_PIXELS
        mask = np.zeros((height + 2 * _MAX_OFFSET_PIXELS, width + 2 * _MAX_OFFSET_PIXELS), np.float32)
        mask[y : y + height, x : x + width] = self.masks[variant.shape]
        return mask

    def sum_values(self, values: Array) -> Array:
        """Return the weighted sum of `values`, which cover `window`, under each variant: a row for each shape."""
        shifted = sliding_window_view(values, self.masks.shape[1:])[::_OFFSET_STEP_PIXELS, ::_OFFSET_STEP_PIXELS]
        return np.asarray(self.weights @ shifted.reshape(len(OFFSETS_MM), -1).T)

    def overlaps(self, other: Silhouette) -> bool:
        return all(a.start < b.stop and b.start < a.stop for a, b in zip(self.window, other.window, strict=True))


def compute_silhouettes(pose: BoardPose, rectifier: Rectifier) -> dict[Cell, Silhouette]:
    """Return the silhouette in each cell, nearest to the camera first."""
    silhouettes = {cell: _build_silhouette(pose, rectifier, cell) for cell in pose.board.cells}
    return dict(sorted(silhouettes.items(), key=lambda item: item[1].depth))


def pad_map(values: Array, fill: float) -> Array:
    return np.pad(values, _PADDING_PIXELS, constant_values=fill)


def unpad_map(values: Array) -> Array:
    return values[_PADDING_PIXELS:-_PADDING_PIXELS, _PADDING_PIXELS:-_PADDING_PIXELS]


def _build_silhouette(pose: BoardPose, rectifier: Rectifier, cell: Cell) -> Silhouette:
    centre, radii = np.array(pose.board.centre(cell)), np.array(SHAPES_MM, np.float32)[:, :1, None]
    tops = np.array([pose.to_board(pose.raised(centre, height)) - centre for _, height in SHAPES_MM], np.float32)
    lengths = np.linalg.norm(tops, axis=1)
    tops *= np.minimum(_MAX_LENGTH_MM / np.maximum(lengths, 1e-6), 1)[:, None]
    origin, margin = rectifier.to_pixels(centre) / 2, (radii.max() + _EDGE_MM) * COARSE_PIXELS_PER_MM
    low = np.floor(origin + np.minimum(tops.min(axis=0), 0) * COARSE_PIXELS_PER_MM - margin)
    high = np.ceil(origin + np.maximum(tops.max(axis=0), 0) * COARSE_PIXELS_PER_MM + margin)
    x, y = (((np.arange(low[i], high[i]) - origin[i]) / COARSE_PIXELS_PER_MM).astype(np.float32) for i in (0, 1))
    x, y, top_x, top_y = x[None], y[:, None], tops[:, :1, None], tops[:, 1:, None]
    height = np.clip((x * top_x + y * top_y) / np.maximum(top_x**2 + top_y**2, 1e-6), 0, 1)
    column = radii * (1 - (1 - _TOP_RADIUS_FRACTION) * height) - np.hypot(x - height * top_x, y - height * top_y)
    masks = np.clip(0.5 + np.maximum(column, radii - np.hypot(x, y)) / (2 * _EDGE_MM), 0, 1)
    (left, top), (right, bottom) = (
        np.array([low - _MAX_OFFSET_PIXELS, high + _MAX_OFFSET_PIXELS]) + _PADDING_PIXELS
    ).astype(int)
    return Silhouette((slice(top, bottom), slice(left, right)), masks, float(lengths[_DEFAULT_SHAPE]))
