"""Detects arms anywhere in the view. Beside the board there may be no pattern to hide, so colour decides."""

import cv2
import numpy as np

from vision.pictures import Array
from vision.tracking.config import TrackerConfig
from vision.tracking.scene.frame import (
    RectifiedFrame,
    apply_morphology,
    compute_log_image,
    dilate_mask,
    find_border,
    label_components,
    make_kernel,
)
from vision.tracking.scene.illumination import match_exposure

_PALM_WIDTH_MM, _FINGER_LENGTH_MM, _FINGER_GAP_MM = 32, 95, 12
_MAX_COVERED_FRACTION = 0.4
"""If more of the view seems covered, the lamp has changed."""
_SHADOW_TINT_RATIO = 0.07
"""A shadow is lit by other lamps, so the deeper it is, the more its hue may differ."""


def detect_arms(
    config: TrackerConfig, frame: RectifiedFrame, background: RectifiedFrame, visible: Array, excluded: Array
) -> Array:
    """Return the coarse mask of opaque objects as wide as a palm that reach in from the edge of `visible`.

    `excluded` marks known objects, such as a heap of dice. It errs toward no arm, since a false one costs a roll.
    """
    image, reference = compute_log_image(frame.coarse), compute_log_image(background.coarse)
    changed, opaque = (mask & visible for mask in _compare_colours(config, image, reference))
    border = find_border(visible)
    entering = opaque & _select_components(dilate_mask(changed, 3), border) & ~excluded
    palms = apply_morphology(entering, cv2.MORPH_OPEN, _PALM_WIDTH_MM)
    if not palms.any() or opaque.sum() > _MAX_COVERED_FRACTION * visible.sum():
        return np.zeros_like(opaque)
    shapes = apply_morphology(dilate_mask(palms, _FINGER_LENGTH_MM) & entering, cv2.MORPH_CLOSE, _FINGER_GAP_MM)
    # A patch of light has no outline, and the ghost of an arm had it in the background.
    count, labels = label_components(shapes)
    outline = shapes & ~apply_morphology(shapes, cv2.MORPH_ERODE, 6) & ~border
    new, old = (cv2.morphologyEx(each, cv2.MORPH_GRADIENT, make_kernel(3))[outline] for each in (image, reference))
    gained = np.bincount(labels[outline], new.max(axis=1) - old.max(axis=1) - config.arm_outline_log, count)
    return np.asarray((gained > 0)[labels] & _select_components(shapes, palms))


def _select_components(mask: Array, seeds: Array) -> Array:
    """Return the connected components of `mask` that contain a pixel of `seeds`."""
    count, labels = label_components(mask)
    return np.asarray((np.bincount(labels[seeds], minlength=count) > 0)[labels] & mask)


def _compare_colours(config: TrackerConfig, image: Array, reference: Array) -> tuple[Array, Array]:
    """Return where two log images differ, and where no shadow can be the cause."""
    new, old = cv2.exp(match_exposure(image, reference)), cv2.exp(reference)
    product, new_energy, old_energy = (cv2.transform(p, np.ones((1, 3))) for p in (new * old, new * new, old * old))
    step = np.log(new_energy / old_energy) / 2
    tint = np.sqrt(np.maximum(1 - product * product / (new_energy * old_energy), 0))
    # On wood a hand may have the table's hue, but no shadow is lighter than the table.
    opaque = (step > config.occluded_pixel_log) | (step < -config.max_shadow_log)
    opaque |= tint > config.max_shadow_tint_radians + _SHADOW_TINT_RATIO * np.abs(step)
    return opaque | (step < -config.occluded_pixel_log), opaque
