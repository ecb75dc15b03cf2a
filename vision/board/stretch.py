"""Detects a stretched image from the pyramids in it.

Seen square on, a stretched board looks like an undistorted one under another lens and elevation. Upright pyramids tell
the two apart, since their height is a known multiple of their width.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rules.pieces import Size
from vision.board.camera_fit import fit_cameras
from vision.board.pose import BoardPose
from vision.pictures import Array
from vision.shapes import BASE, HEIGHT

_HEIGHT_PER_WIDTH = HEIGHT[Size.MEDIUM] / BASE[Size.MEDIUM]
_TIP_SIGMA = 0.2
"""In widths of the pyramid."""
_OUTLIER_LIKELIHOOD = 0.1
_MIN_PYRAMID_COUNT, _MAX_INDEPENDENT_COUNT = 3, 8
"""Errors in one image are correlated, so more pyramids than the maximum add no further weight."""


class UprightPyramid(NamedTuple):
    foot: Array
    tip: Array

    width: float
    """In pixels of the image that was unstretched by the pose's `pixel_aspect`."""


def refine_pixel_aspect(pose: BoardPose, pyramids: Sequence[UprightPyramid]) -> BoardPose:
    """Return the pose whose pixel aspect best explains both the board and `pyramids`, which were seen with it.

    That is `pose` itself unless its aspect was wrong.
    """
    if len(pyramids) < _MIN_PYRAMID_COUNT or not pose.has_known_shape:
        return pose
    weight = min(len(pyramids), _MAX_INDEPENDENT_COUNT)
    scored = []
    for fit in fit_cameras(pose.homography, pose.size):
        candidate = pose.with_pixel_aspect(fit.pixel_aspect)
        width_scale = pose.pixel_aspect / fit.pixel_aspect
        log_likelihood = np.mean([_compute_log_likelihood(candidate, each, width_scale) for each in pyramids])
        scored.append((fit.log_posterior + weight * float(log_likelihood), candidate))
    _, best = max(scored, key=lambda pair: pair[0])
    return pose if best.pixel_aspect == pose.pixel_aspect else best


def _compute_log_likelihood(pose: BoardPose, pyramid: UprightPyramid, width_scale: float) -> float:
    foot = pose.to_board(pyramid.foot)
    height = _HEIGHT_PER_WIDTH * pyramid.width * width_scale / pose.pixels_per_mm(foot)
    error = np.linalg.norm(pose.raised(foot, height) - pyramid.tip) / pyramid.width
    return float(np.log(np.exp(-((error / _TIP_SIGMA) ** 2) / 2) + _OUTLIER_LIKELIHOOD))
