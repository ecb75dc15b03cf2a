"""Sees that a die is cocked by how it leans. To the classifier it may look like a flat one under another camera."""

from dataclasses import replace

import numpy as np

from vision.board.pose import BoardPose
from vision.cutouts import COCKED, FACES
from vision.detection.detection import Detection

_COCKED_LEAN, _LEAN_ERROR = 0.38, 0.03
"""In widths of the die. Well above what flat dice measure, since the camera's pose is itself only an estimate."""


def lean_of(die: Detection, placement: BoardPose) -> float:
    """How far the middle of its top is from where a flat die's would be, in its own widths."""
    foot = placement.to_board(die.foot)
    up = placement.raised(foot, die.width / placement.pixels_per_mm(foot)) - placement.raised(foot, 0)
    return float(np.linalg.norm(die.tip - die.foot - up) / die.width)


def doubted_if_cocked(detection: Detection, placement: BoardPose) -> Detection:
    if not detection.is_die or detection.is_unreadable:
        return detection
    cocked = (1 + np.tanh((lean_of(detection, placement) - _COCKED_LEAN) / _LEAN_ERROR / 2)) / 2
    cocked = min(cocked, 0.9)  # The likeliest face is still offered first.
    return replace(detection, face=detection.face * (1 - cocked) + cocked * (np.array(FACES) == COCKED))
