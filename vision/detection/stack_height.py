"""Counts a stack's pieces by its height. The board gives the camera's angle and the scale, which a cut-out lacks."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from rules.pieces import Pose, Size, Stack
from vision.board.pose import BoardPose
from vision.detection.detection import Detection
from vision.pictures import Array
from vision.shapes import HEIGHT, RISE

_ABOVE = np.arange(12)
"""How many pieces may stand on the bottom one."""
_BOTTOMS = np.array([[HEIGHT[size]] for size in Size])
_SAME_SPOT_MM = 5
# Across the line of sight, as measured on renders: of a height, and of a change in the height of one stack.
_ERROR_MM, _ERROR_OF_A_CHANGE_MM = 1.7, 1.2
_SCALE_ERROR = 0.05
_RISE_ERROR_MM = 1.6
"""Sets differ in how deeply their pieces nest."""
_OUTLIER = 0.004


@dataclass(frozen=True)
class Mark:
    """A stack whose pieces are known, with its place and height in the board's millimetres."""

    stack: Stack
    foot: Array
    height: float

    @staticmethod
    def of(detection: Detection, stack: Stack, placement: BoardPose) -> Mark:
        foot = placement.to_board(detection.foot)
        return Mark(stack, foot, _along(detection.tip - detection.foot, _up(placement, foot)))


class StackHeights:
    def __init__(self, marks: Iterable[Mark], scale: float) -> None:
        """The newest mark comes last. `scale` turns the board's millimetres into real ones."""
        self._marks, self._scale = [mark for mark in marks if mark.stack.pose is Pose.UPRIGHT], scale
        rises = [
            (mark.height * scale - HEIGHT[mark.stack.pieces[0].size]) / above
            for mark in self._marks
            if (above := len(mark.stack.pieces) - 1)
        ]
        self._rise = float(np.median([RISE, *rises]))
        self._rise_error = _RISE_ERROR_MM / min(1 + len(rises), 9) ** 0.5

    def measured(self, detection: Detection, placement: BoardPose) -> Detection:
        foot = placement.to_board(detection.foot)
        up = _up(placement, foot)
        height = _along(detection.tip - detection.foot, up)
        foreshortening = placement.pixels_per_mm(foot) / max(float(np.linalg.norm(up)), 1e-3)
        error = float(np.hypot(_ERROR_MM * foreshortening, _SCALE_ERROR * height))
        fits = self._compute_likelihoods(height * self._scale - _BOTTOMS, _ABOVE, error)
        if earlier := next((m for m in reversed(self._marks) if np.linalg.norm(m.foot - foot) < _SAME_SPOT_MM), None):
            # A foot that seems to have shifted is as likely to have been misjudged, for the tip is easier to see.
            shift = _along(detection.foot - placement.to_pixels(earlier.foot)[0], up)
            grown, pieces = (height - earlier.height + shift / 2) * self._scale, earlier.stack.pieces
            added = _ABOVE + 1 - len(pieces)
            fits[pieces[0].size - 1] = self._compute_likelihoods(grown, added, _ERROR_OF_A_CHANGE_MM * foreshortening)
        return replace(detection, height_fits=fits)

    def _compute_likelihoods(self, height: Array | float, pieces: Array, error: float) -> Array:
        variance = error**2 + (pieces * self._rise_error) ** 2
        return np.asarray(np.exp(-((height - pieces * self._rise) ** 2) / variance / 2) + _OUTLIER)


def _up(placement: BoardPose, foot: Array) -> Array:
    """The step in the picture for a millimetre of height."""
    return np.asarray((placement.raised(foot, 50) - placement.raised(foot, 0)) / 50)


def _along(step: Array, up: Array) -> float:
    return float(step @ up / max(up @ up, 1e-6))
