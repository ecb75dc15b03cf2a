"""A cheap measure of what may be a die: pips and corners vary in every direction, and an arm or a shadow in one."""

from functools import lru_cache

import cv2
import numpy as np

from vision.pictures import Array, halved
from vision.tracking.scene.frame import RectifiedFrame

DIE_MM = 16
_CHROMA_AXES = 0.6 * np.array([(1, -0.5, -0.5), (0, 1, -1)])


@lru_cache(maxsize=1)
def compute_corner_strength(frame: RectifiedFrame) -> Array:
    """Return for each coarse pixel the log gradient in the flattest direction, over a window about a die wide."""
    grey = cv2.GaussianBlur(cv2.cvtColor(frame.image, cv2.COLOR_BGR2GRAY), (3, 3), 0.6)
    logs = np.log(np.arange(256, dtype=np.float32) + 0.25 * cv2.mean(grey)[0] + 8)
    # A die as bright as the table would hardly show, so a hue unlike its surroundings counts as brightness.
    chroma = cv2.transform(frame.log_intensity, _CHROMA_AXES)
    hue_contrast = cv2.magnitude(*cv2.split(chroma - cv2.blur(chroma, (11, 11))))
    light = cv2.add(cv2.resize(hue_contrast, grey.shape[::-1]), cv2.LUT(grey, logs))
    x, y = (cv2.Sobel(light, -1, dx, 1 - dx, ksize=1, scale=0.5) for dx in (1, 0))
    xx, yy, xy = (cv2.blur(halved(product), (4, 4)) for product in (x * x, y * y, x * y))
    return np.asarray(np.sqrt(np.maximum((xx + yy) / 2 - cv2.magnitude((xx - yy) / 2, xy), 0)))
