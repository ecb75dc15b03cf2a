"""Which way a lying pyramid points. Its tip rests on the table, so the board's plane gives the true direction."""

import numpy as np

from rules.boards.compass import STEPS
from vision.board.pose import BoardPose
from vision.detection.detection import Detection
from vision.pictures import Array

_HEADINGS = np.array([np.arctan2(north, east) for east, north in STEPS.values()])
_ERROR = np.radians(9)
"""Of the eye and of a player's aim together."""

_OUTLIER = 0.002


def way_chances(detection: Detection, placement: BoardPose) -> Array:
    """For each of `rules.boards.compass.DIRECTIONS`, the chance that the thing points so, if it lies."""
    east, north = placement.to_board(detection.tip) - placement.to_board(detection.foot)
    off = np.angle(np.exp(1j * (np.arctan2(north, east) - _HEADINGS)))
    fits = np.exp(-((off / _ERROR) ** 2) / 2)
    chances = fits / fits.sum() + _OUTLIER
    return np.asarray(chances / chances.sum())
