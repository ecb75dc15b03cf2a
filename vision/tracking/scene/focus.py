"""Detects a blur that the background lacks: a hunting focus, a smeared frame, or a camera's portrait effect."""

import cv2
import numpy as np

from vision.pictures import Array
from vision.tracking.scene.frame import RectifiedFrame

_TILE_GRID = (6, 6)


def measure_relative_sharpness(frame: RectifiedFrame, background: RectifiedFrame) -> float:
    """Return the sharpness of `frame` over that of `background`, in its sharper tiles, which no hand covers."""
    (fine, coarse), (old_fine, old_coarse) = _measure_edges(frame), _measure_edges(background)
    has_edges = old_coarse >= np.median(old_coarse)
    ratios = (fine / coarse) / (old_fine / old_coarse)
    return float(np.quantile(ratios[has_edges], 0.75))


def _measure_edges(frame: RectifiedFrame) -> tuple[Array, Array]:
    """Return each tile's root mean square gradient at the rectified resolution, and at a quarter of it."""
    grey = cv2.cvtColor(frame.image, cv2.COLOR_BGR2GRAY)
    gradients = (
        cv2.morphologyEx(it, cv2.MORPH_GRADIENT, np.ones((2, 2))) for it in (grey, cv2.pyrDown(cv2.pyrDown(grey)))
    )
    energies = (
        cv2.resize(np.square(it, dtype=np.float32), _TILE_GRID, interpolation=cv2.INTER_AREA) for it in gradients
    )
    fine, coarse = (np.sqrt(each + 1) for each in energies)
    return fine, coarse
