"""Estimates how the illumination has changed. A change through which the table's pattern shows is only light."""

import cv2
import numpy as np

from vision.pictures import Array, Picture, halved
from vision.tracking.scene.frame import LOG_OFFSET, RectifiedFrame, compute_difference, compute_log_image, make_kernel

_STRONG_DETAIL_LOG, _FAINT_DETAIL_LOG = 0.04, 0.02
_WINDOW, _MIN_KEPT_FRACTION = (5, 5), 0.3
_MIN_PATTERN_PIXELS = 16
"""Unchanged pattern that a region needs in order to count as the same surface."""
_OUTLINE_GAP_PIXELS = 9
"""Gaps in a hand's outline are closed up to this, which is under a finger's length."""
_TINT_LOG, _SHADOW_TINT_RATIO = 0.1, 0.25
"""A shadow is lit by other lamps, so the deeper it is, the more its hue may differ."""
_BLUR_SIZES_AND_WEIGHTS = ((3, 1), (11, 0.03), (31, 0.001))
"""The nearest unchanged surface gives the illumination of a changed one."""


def estimate_gain(frame: RectifiedFrame, reference: RectifiedFrame, edge_threshold: float) -> Array:
    """Return the log gain from `reference` to `frame` in each channel, at half the coarse resolution."""
    steps = halved(frame.log_intensity - reference.log_intensity)
    median = _compute_median_step(steps[::3, ::3])
    blue, green, red = (channel - step for channel, step in zip(cv2.split(steps), median, strict=True))
    tint = cv2.absdiff(blue, red) + cv2.absdiff(green, (blue + red) / 2)
    unchanged = halved(_find_unchanged_surface(frame, reference, edge_threshold)) == 255
    weight = (unchanged & (tint <= _TINT_LOG + _SHADOW_TINT_RATIO * np.abs(green))).astype(np.float32)
    weighted = cv2.merge([blue * weight, green * weight, red * weight, weight])
    pooled = np.zeros_like(weighted)
    for size, blur_weight in _BLUR_SIZES_AND_WEIGHTS:
        pooled = cv2.scaleAdd(cv2.blur(weighted, (size, size)), blur_weight, pooled)
    *sums, total = cv2.split(pooled)
    return np.asarray(cv2.merge([each / (total + 1e-5) + step for each, step in zip(sums, median, strict=True)]))


def apply_gain(gain: Array, image: Picture) -> Picture:
    """Return a rectified `image` of any resolution as it would look after the log `gain`."""
    factor = cv2.resize(cv2.exp(gain), image.shape[1::-1])
    return cv2.convertScaleAbs(cv2.max(cv2.multiply(image.astype(np.float32) + LOG_OFFSET, factor) - LOG_OFFSET, 0.0))


def match_exposure(log_image: Array, log_reference: Array) -> Array:
    """Return `log_image` less its median difference from `log_reference` in each channel."""
    median = _compute_median_step(log_image[::6, ::6] - log_reference[::6, ::6])
    return cv2.transform(log_image, np.column_stack([np.eye(3), -median]))


def compute_surface_change(image: Picture, reference: Picture, gain: Array) -> Array:
    """Return the log difference between two rectified images that neither `gain` nor a global change explains."""
    log_image = compute_log_image(image)
    local = compute_difference(log_image, compute_log_image(apply_gain(gain, reference), image))
    overall = compute_difference(log_image, match_exposure(compute_log_image(reference), log_image))
    return np.asarray(np.minimum(local, overall))


def _compute_median_step(steps: Array) -> Array:
    ranked = np.sort(steps.reshape(-1, 3).T)
    return ranked[:, ranked.shape[1] // 2]


def _find_unchanged_surface(frame: RectifiedFrame, reference: RectifiedFrame, edge_threshold: float) -> Array:
    """Return 255 in the regions that no new or lost edge crosses, and that keep some of their pattern."""
    changed = frame.find_changed_edges(reference.detail, reference.detail_range, edge_threshold)
    old, product = reference.grey_detail, reference.grey_detail * frame.grey_detail
    # Faint print is no stronger than noise pixel by pixel, but its loss shows over a window.
    energy = cv2.blur(old * old, _WINDOW)
    printed = energy > _FAINT_DETAIL_LOG**2 + 2 * np.percentile(energy[::5, ::5], 30)
    changed[printed & (cv2.blur(product, _WINDOW) < _MIN_KEPT_FRACTION * energy)] = 255
    outlines = cv2.dilate(cv2.morphologyEx(changed, cv2.MORPH_CLOSE, make_kernel(_OUTLINE_GAP_PIXELS)), make_kernel(3))
    count, components = cv2.connectedComponents(cv2.bitwise_not(outlines), connectivity=4)
    labels = np.asarray(components, np.int32)
    # Noise agrees with other noise as often as it disagrees.
    same, opposite = (np.bincount(labels[p > _STRONG_DETAIL_LOG**2], minlength=count) for p in (product, -product))
    is_unchanged = same - opposite >= _MIN_PATTERN_PIXELS + 3 * np.sqrt(opposite)
    is_unchanged[0] = False
    return np.asarray((is_unchanged.astype(np.uint8) * 255).take(labels))
