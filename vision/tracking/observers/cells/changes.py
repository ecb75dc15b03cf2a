"""Measures how much each cell differs from its previous look."""

from dataclasses import dataclass
from statistics import median_low

import cv2
import numpy as np

from rules.pieces import Cell
from vision.pictures import Array, halved
from vision.tracking.config import TrackerConfig
from vision.tracking.scene.cell_map import CellMap
from vision.tracking.scene.frame import RectifiedFrame, compute_log_image, enlarge_mask, make_kernel
from vision.tracking.scene.illumination import compute_surface_change, estimate_gain
from vision.tracking.scene.monochrome import match_colour_modes

_STACK_TOP_PIXELS = 11
_NOISE_FRACTION = 0.7
_MAX_DIFFERENCE_LOG, _SHADOW_STEP_LOG = 0.4, 0.04
_MIN_NOISE_LOG, _MAX_NOISE_LOG = 0.004, 0.019
_MIN_FRACTION_OF_LARGEST = 0.25
"""A cell that changed less than this fraction of the most changed one was only grazed by a top or a shadow."""


@dataclass(frozen=True)
class CellChanges:
    sigmas: dict[Cell, float]
    """The change in each visible cell, as a multiple of its noise."""
    strong: frozenset[Cell]
    """The cells that changed as much as a piece changes them."""
    hidden: frozenset[Cell]
    visited: frozenset[Cell]
    """The cells over which something moved since they were last compared."""
    sigma_map: Array
    """As `sigmas`, for each rectified pixel, over a window as small as a stack's top."""


def compare_cells(
    config: TrackerConfig,
    cell_map: CellMap,
    frame: RectifiedFrame,
    previous: RectifiedFrame,
    hidden_mask: Array,
    visible: Array,
    visited: frozenset[Cell],
) -> CellChanges:
    """Compare `frame` with `previous` within the coarse mask `visible`, and outside `hidden_mask`."""
    frame, previous = match_colour_modes(frame, previous)
    image, old = (cv2.GaussianBlur(each.image, (0, 0), 0.7) for each in (frame, previous))
    # Shadows are broad and pieces are small, so the median of a wide window follows only the shadows.
    gain = cv2.medianBlur(halved(estimate_gain(frame, previous, config.new_edge_log)), 5)
    difference = np.minimum(compute_surface_change(image, old, gain), _MAX_DIFFERENCE_LOG)
    # A shadow's edge is never removed exactly, so where one has passed and no hand has, a change counts less.
    gain_range = cv2.morphologyEx(cv2.extractChannel(gain, 1), cv2.MORPH_GRADIENT, make_kernel(5))
    damping = cv2.resize(np.maximum(gain_range / _SHADOW_STEP_LOG, 1), cell_map.rectifier.size)
    np.divide(difference, damping, out=difference, where=enlarge_mask(~cell_map.draw_mask(visited)))
    difference[enlarge_mask(hidden_mask | ~visible)] = 0
    hidden = cell_map.find_cells(hidden_mask, config.occluded_cell_fraction)
    amounts = {cell: amount for cell, amount in cell_map.compute_peaks(difference).items() if cell not in hidden}
    # In logs, a dark cell is noisier than a light one.
    darkness = cv2.exp(-cv2.extractChannel(compute_log_image(image), 1))
    sensor_noises = cell_map.compute_peaks(_NOISE_FRACTION * frame.estimate_noise(previous.detail) * darkness)
    common_noise = min(median_low([*amounts.values()] or [0]) + _MIN_NOISE_LOG, _MAX_NOISE_LOG)
    noises = {cell: max(common_noise, sensor_noises[cell]) for cell in amounts}
    sigmas = {cell: amount / noises[cell] for cell, amount in amounts.items()}
    threshold = max(config.strong_change_sigma, _MIN_FRACTION_OF_LARGEST * max(sigmas.values(), default=0))
    strong = frozenset(cell for cell, sigma in sigmas.items() if sigma > threshold)
    sigma_map = cv2.blur(difference, (_STACK_TOP_PIXELS,) * 2) / float(np.median([common_noise, *noises.values()]))
    return CellChanges(sigmas, strong, hidden, visited, sigma_map)
