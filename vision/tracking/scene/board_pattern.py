"""Tests whether the board's pattern shows in a region. A hand hides the pattern, and a shadow does not.

All images are coarse log images of the rectified board.
"""

from itertools import combinations

import cv2
import numpy as np

from rules.boards import Board
from vision.pictures import Array
from vision.tracking.scene.cell_map import CellMap
from vision.tracking.scene.frame import compute_area_mm2

_EDGE_OFFSET_MM, _SAMPLES_PER_EDGE = 6, 7
_MIN_KEPT_FRACTION = 0.3
"""Fraction of its contrast below which an edge is lost."""
_MIN_DETAIL_LOG, _MIN_HIDDEN_MM2 = 0.035, 1500


class ChequerPattern:
    """A chessboard's pattern: samples on both sides of each edge between two squares."""

    def __init__(self, cell_map: CellMap) -> None:
        samples = np.round(cell_map.rectifier.to_pixels(_sample_edges(cell_map.board)) / 2).astype(int)
        self._x, self._y = np.moveaxis(samples, -1, 0)
        """Indexed by side of the edge, edge and sample."""

    def find_hidden(self, region: Array, image: Array, background: Array, *, from_outside: bool) -> Array | None:
        """Return the mask that the changed `region` occludes, or None if the pattern shows through it."""
        is_lost = self._find_lost_samples(image)
        lost_fractions = (is_lost & region[self._y, self._x].any(axis=0)).mean(axis=1)
        if not (lost_fractions.sum() > 0.7 if from_outside else np.count_nonzero(lost_fractions > 0.9) >= 2):
            return None
        # Where a hand has the colour of the square under it, only the lost edges show it.
        hidden = region.copy()
        lost_edges = (is_lost & ~self._find_lost_samples(background)).mean(axis=1) > 0.8
        hidden[self._y[:, lost_edges], self._x[:, lost_edges]] = True
        return hidden

    def is_visible(self, region: Array, image: Array, background: Array) -> bool:
        """Return whether `region` contains several edges, and shows nearly as many of them as `background` did."""
        inside = region[self._y, self._x].any(axis=0)
        count, old_count = (np.count_nonzero(inside & ~self._find_lost_samples(each)) for each in (image, background))
        return bool(count >= max(2 * _SAMPLES_PER_EDGE, 0.8 * old_count, 0.6 * np.count_nonzero(inside)))

    def _find_lost_samples(self, image: Array) -> Array:
        contrasts = np.subtract(*image[self._y, self._x])
        median = np.median(contrasts, axis=(0, 1))
        return np.asarray(contrasts @ median < _MIN_KEPT_FRACTION * median @ median)


class DetailPattern:
    """Any other board's pattern: the fine detail of its background, whether print, wood grain or cards."""

    def find_hidden(self, region: Array, image: Array, background: Array, *, from_outside: bool) -> Array | None:
        """Return `region` if enough of its detail is lost, or else None."""
        detailed_mm2, lost_mm2 = _measure_lost_detail(region, image, background)
        is_large = lost_mm2 > _MIN_HIDDEN_MM2 * (1 if from_outside else 4)
        return region if is_large and lost_mm2 > _MIN_KEPT_FRACTION * detailed_mm2 else None

    def is_visible(self, region: Array, image: Array, background: Array) -> bool:
        """Return whether `region` had detail in `background`, and keeps most of it."""
        detailed_mm2, lost_mm2 = _measure_lost_detail(region, image, background)
        return detailed_mm2 > _MIN_HIDDEN_MM2 and lost_mm2 < _MIN_KEPT_FRACTION * detailed_mm2


def _measure_lost_detail(region: Array, image: Array, background: Array) -> tuple[float, float]:
    """Return the area of `region` that has detail in `background`, and the area of that which `image` lacks."""
    greys = (cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in (background, image))
    old, new = (grey - cv2.blur(grey, (3, 3)) for grey in greys)
    energy = cv2.blur(old * old, (5, 5))
    detailed = region & (energy > _MIN_DETAIL_LOG**2)
    return compute_area_mm2(detailed), compute_area_mm2(detailed & (cv2.blur(old * new, (5, 5)) < 0.35 * energy))


def _sample_edges(board: Board) -> Array:
    pairs = []
    for first, second in combinations(board.cells, 2):
        shared = sorted(set(board.cells[first]) & set(board.cells[second]))
        if len(shared) == 2 and (first in board.dark) != (second in board.dark):
            light, dark = (second, first) if first in board.dark else (first, second)
            normal = np.subtract(board.centre(light), board.centre(dark))
            normal *= _EDGE_OFFSET_MM / np.linalg.norm(normal)
            points = np.linspace(shared[0], shared[1], _SAMPLES_PER_EDGE + 4)[2:-2]
            pairs.append([points + normal, points - normal])
    return np.swapaxes(pairs, 0, 1)
