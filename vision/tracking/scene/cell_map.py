"""Which pixels of the rectified board belong to which cell."""

from collections.abc import Collection
from itertools import compress

import cv2
import numpy as np

from rules.boards import Board
from rules.pieces import Cell
from vision.pictures import Array
from vision.tracking.scene.frame import PIXELS_PER_MM
from vision.tracking.scene.rectifier import Rectifier

_PATCH_MM, _BORDER_MM = 42, 7


class CellMap:
    def __init__(self, board: Board) -> None:
        self.board, self.rectifier, self.cells = board, Rectifier.enclose_board(board), list(board.cells)
        self.labels = self._draw_labels(0)
        """For each rectified pixel, the index of its cell plus one, or zero."""
        self._coarse_labels = np.ascontiguousarray(self.labels[::2, ::2])
        self.cell_mask = self._coarse_labels > 0
        self.board_mask = self.rectifier.draw_mask(np.array(board.corners))
        self._cell_areas = np.maximum(np.bincount(self._coarse_labels.ravel(), minlength=len(self.cells) + 1), 1)
        self._patches, self._patch_cells = self._split_cells(self._draw_labels(_BORDER_MM))
        self._patch_areas = np.bincount(self._patches.ravel())

    def find_cells(self, coarse_mask: Array, min_fraction: float) -> frozenset[Cell]:
        """Return the cells of which `coarse_mask` covers more than `min_fraction`."""
        fractions = np.bincount(self._coarse_labels[coarse_mask], minlength=len(self.cells) + 1) / self._cell_areas
        return frozenset(compress(self.cells, fractions[1:] > min_fraction))

    def draw_mask(self, cells: Collection[Cell]) -> Array:
        """Return the coarse mask of `cells`."""
        return np.asarray(np.array([False, *(cell in cells for cell in self.cells)])[self._coarse_labels])

    def compute_peaks(self, values: Array) -> dict[Cell, float]:
        """Return each cell's highest mean of `values` over a piece-sized patch, leaving out the cell's border."""
        peaks = np.zeros(len(self.cells) + 1)
        np.maximum.at(peaks, self._patch_cells, np.bincount(self._patches.ravel(), values.ravel()) / self._patch_areas)
        return dict(zip(self.cells, peaks[1:].tolist(), strict=True))

    def _draw_labels(self, border_mm: float) -> Array:
        labels = np.zeros(self.rectifier.size[::-1], np.int32)
        for label, cell in enumerate(self.cells, 1):
            centre = np.array(self.board.centre(cell))
            scale = np.maximum(1 - 2 * border_mm / np.ptp(self.board.cells[cell], axis=0), 0.72)
            outline = self.rectifier.to_pixels(centre + (self.board.cells[cell] - centre) * scale)
            cv2.fillPoly(labels, [np.round(outline).astype(np.int32)], (label,))
        return labels

    def _split_cells(self, labels: Array) -> tuple[Array, Array]:
        """Return each pixel's patch index and each patch's cell label. A large cell has several patches."""
        patches, patch_cells = np.zeros_like(labels), [0]
        for label in range(1, len(self.cells) + 1):
            pixels = np.argwhere(labels == label)
            extent = np.ptp(pixels, axis=0) + 1
            counts = np.maximum(np.round(extent / PIXELS_PER_MM / _PATCH_MM), 1)
            tiles = (pixels - pixels.min(axis=0)) * counts // extent @ (counts[1], 1)
            unique_tiles, indices = np.unique(tiles, return_inverse=True)
            patches[labels == label] = len(patch_cells) + indices
            patch_cells += [label] * len(unique_tiles)
        return patches, np.array(patch_cells)
