"""Removes a colour cast. A tinted board looks the same as one, so this is tried only if set-up fails without it."""

import cv2
import numpy as np

from vision.board.pose import BoardPose
from vision.detection.eye import white_in
from vision.pictures import Picture

_STRONG_TINT_LOG, _REMAINING_TINT_LOG = 0.3, 0.15


def has_strong_tint(image: Picture, pose: BoardPose) -> bool:
    return bool(np.linalg.norm(white_in(image, pose)) > _STRONG_TINT_LOG)


def balance_white(image: Picture, pose: BoardPose) -> Picture:
    """Return `image` with the board's white nearly neutral. Few boards are quite white."""
    tint = white_in(image, pose)
    red, blue = np.exp(tint * (_REMAINING_TINT_LOG / max(float(np.linalg.norm(tint)), _REMAINING_TINT_LOG) - 1))
    return cv2.transform(image, np.diag([blue, 1, red]))
