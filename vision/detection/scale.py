"""Sizes from geometry. The three sizes are nearly one shape, so the pieces together must give the scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rules.pieces import Size
from vision.board.pose import BoardPose
from vision.detection.detection import Detection
from vision.pictures import Array
from vision.shapes import BASE

_LOG_BASES = np.log([BASE[size] for size in Size])
_BOARD_SCALES = np.linspace(np.log(0.5), np.log(1.45), 72)
"""The log of a real board's size over its stated one. Chessboard squares of 35 to 60 mm are the usual range."""
_OUTLIER = 0.003


@dataclass(frozen=True)
class Scale:
    """A belief about how the widths that are measured turn into millimetres."""

    candidates: Array
    belief: Array
    spread: float

    @staticmethod
    def fitted(
        detections: Sequence[Detection],
        placement: BoardPose | None,
        known: Sequence[Size] | None = None,
        earlier: Scale | None = None,
    ) -> Scale:
        """`known` gives the true size of each stack's bottom piece."""
        if earlier:
            scale = replace(earlier, belief=np.log(earlier.belief + 1e-9))
        elif placement:
            unusual = np.maximum(np.abs(_BOARD_SCALES - np.log(0.92)) - 0.27, 0)
            # Our own print is at true scale or shrunk a little to fit the page, unless someone enlarged it.
            unlike_a_print = np.minimum(((_BOARD_SCALES - np.log(0.98)) / 0.06) ** 2, 6) * placement.printed
            scale = Scale(_BOARD_SCALES, -((unusual / 0.08) ** 2) - unlike_a_print, 0.055)
        else:
            # Perspective is unknown, so near and far pieces of one size differ.
            scale = Scale(np.linspace(-4, 1.5, 200), np.zeros(200), 0.12)
        score = scale.belief.copy()
        for i, detection in enumerate(detections):
            sizes = np.eye(3)[known[i] - 1] if known else _by_looks(detection)
            score += detection.real * np.log(scale._compute_likelihoods(detection, placement) @ sizes + _OUTLIER)
        belief = np.exp(score - score.max())
        return replace(scale, belief=belief / belief.sum())

    @property
    def factor(self) -> float:
        return float(np.exp(self.belief @ self.candidates))

    def sized(self, detection: Detection, placement: BoardPose | None) -> Detection:
        """The detection, with the size of its bottom piece judged by its width as well as its looks."""
        chances = (self.belief @ self._compute_likelihoods(detection, placement) + _OUTLIER) * _by_looks(detection)
        return replace(detection, bottom=chances / chances.sum())

    def _compute_likelihoods(self, detection: Detection, placement: BoardPose | None) -> Array:
        """How well each candidate scale and each size explain the detection's width."""
        width = detection.width / (placement.pixels_per_mm(placement.to_board(detection.foot)) if placement else 1)
        off = np.log(width) + self.candidates[:, None] - _LOG_BASES
        return np.asarray(np.exp(-((off / self.spread) ** 2) / 2))


def _by_looks(detection: Detection) -> Array:
    """Softened, since wall thickness and pips, which looks go by, differ between makes."""
    return np.asarray(detection.bottom**0.6 + 0.01)
