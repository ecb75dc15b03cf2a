"""Detects a camera that has lost its colour."""

import cv2
import numpy as np

from vision.pictures import Picture
from vision.tracking.scene.frame import RectifiedFrame

MONOCHROME_ADVICE = "The camera has switched to black and white. Switch on another lamp, or turn off its night mode."
_MAX_CHANNEL_SPREAD = 14
"""Grey levels by which compression may separate the channels of a monochrome image."""


def is_monochrome(image: Picture) -> bool:
    return bool(np.percentile(np.ptp(image[::2, ::2], axis=2), 99.8) <= _MAX_CHANNEL_SPREAD)


def match_colour_modes(first: RectifiedFrame, second: RectifiedFrame) -> tuple[RectifiedFrame, RectifiedFrame]:
    """Return both frames in grey if just one is monochrome, so that the switch is no change on the table."""
    if is_monochrome(first.coarse) == is_monochrome(second.coarse):
        return first, second
    greys = (cv2.cvtColor(each.image, cv2.COLOR_BGR2GRAY) for each in (first, second))
    first, second = (RectifiedFrame(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)) for grey in greys)
    return first, second
