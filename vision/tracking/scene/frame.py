"""One rectified frame, and the image operations that the scene's stages share."""

from functools import cached_property

import cv2
import numpy as np

from vision.pictures import Array, Picture

PIXELS_PER_MM = 0.64
"""Resolution of a rectified image."""
COARSE_PIXELS_PER_MM = PIXELS_PER_MM / 2
"""Resolution of `RectifiedFrame.coarse`, and of all motion and occlusion masks."""
LOG_OFFSET = 10
"""Grey levels added before taking logs. It is small, so that a shadow is nearly the same step on black as on white."""

_LOG_TABLE = np.log(np.arange(256, dtype=np.float32) + LOG_OFFSET)
_EDGE_FADE_FRACTION = 0.3
"""Fraction of an edge's strength that a shadow, glare or defocus may remove."""
_NOISE_SIGMAS = 2.2


class RectifiedFrame:
    """A top-down image of the table. Each derived layer is computed at most once."""

    def __init__(self, image: Picture) -> None:
        self.image = image

    @cached_property
    def coarse(self) -> Picture:
        return cv2.pyrDown(self.image)

    @cached_property
    def log_intensity(self) -> Array:
        return cv2.LUT(self.coarse, _LOG_TABLE)

    @cached_property
    def detail(self) -> Array:
        """High-pass of `log_intensity`, which soft shadows and exposure changes leave unchanged."""
        return np.asarray(self.log_intensity - self._low_pass)

    @cached_property
    def grey_detail(self) -> Array:
        return cv2.cvtColor(self.detail, cv2.COLOR_BGR2GRAY)

    @cached_property
    def detail_range(self) -> tuple[Array, Array]:
        return compute_local_range(self.detail)

    @cached_property
    def _low_pass(self) -> Array:
        return cv2.blur(self.log_intensity, (5, 5))

    def estimate_noise(self, other_detail: Array) -> float:
        """Return the standard deviation, in grey levels, of the noise between `detail` and `other_detail`."""
        steps = np.abs(self.detail[::5, ::5] - other_detail[::5, ::5]) * np.exp(self._low_pass[::5, ::5])
        return 1.5 * float(np.partition(steps, steps.size // 2, axis=None)[steps.size // 2])

    def find_changed_edges(self, other_detail: Array, other_range: tuple[Array, Array], threshold: float) -> Array:
        """Return 255 where an edge differs from `other_detail` by `threshold` beyond noise, jitter and illumination."""
        (low, high), (other_low, other_high) = self.detail_range, other_range
        excess = cv2.max(
            cv2.max(self.detail - other_high, other_low - self.detail), cv2.max(other_detail - high, low - other_detail)
        )
        excess = cv2.scaleAdd(cv2.min(high - low, other_high - other_low), -_EDGE_FADE_FRACTION / 2, excess)
        excess = cv2.scaleAdd(cv2.exp(-self._low_pass), -_NOISE_SIGMAS * self.estimate_noise(other_detail), excess)
        return cv2.bitwise_not(cv2.inRange(excess, np.full(3, -np.inf), np.full(3, threshold)))


def compute_local_range(values: Array) -> tuple[Array, Array]:
    """Return the minimum and the maximum of each pixel's 3 by 3 neighbourhood."""
    return cv2.erode(values, make_kernel(3)), cv2.dilate(values, make_kernel(3))


def make_kernel(size: int) -> Array:
    return np.ones((size, size), np.uint8)


def apply_morphology(mask: Array, operation: int, width_mm: float) -> Array:
    """Apply OpenCV's `operation` to a coarse boolean `mask`, with a square kernel about `width_mm` wide."""
    kernel = make_kernel(2 * round(width_mm * COARSE_PIXELS_PER_MM / 2) + 1)
    return np.asarray(cv2.morphologyEx(np.ascontiguousarray(mask).view(np.uint8), operation, kernel).view(bool))


def dilate_mask(mask: Array, radius_mm: float) -> Array:
    return apply_morphology(mask, cv2.MORPH_DILATE, 2 * radius_mm)


def label_components(mask: Array) -> tuple[int, Array]:
    """Return the number of labels, of which 0 is the background, and each pixel's label."""
    return cv2.connectedComponents(mask.view(np.uint8))


def find_border(visible: Array) -> Array:
    """Return the coarse mask of what is outside `visible`, or on its edge or the array's."""
    return dilate_mask(np.pad(~visible, 1, constant_values=True), 3)[1:-1, 1:-1]


def enlarge_mask(coarse_mask: Array) -> Array:
    """Return `coarse_mask` at the resolution of the rectified image."""
    return np.asarray(coarse_mask.repeat(2, axis=0).repeat(2, axis=1))


def compute_area_mm2(coarse_mask: Array) -> float:
    return float(np.count_nonzero(coarse_mask) / COARSE_PIXELS_PER_MM**2)


def compute_correlation(first: Array, second: Array) -> float:
    """Return the cosine of the angle between two arrays of zero-mean detail."""
    return float(np.vdot(first, second) / max(np.linalg.norm(first) * np.linalg.norm(second), 1e-9))


def compute_local_correlation(first: Array, second: Array) -> Array:
    """Return `compute_correlation` of two colour details over a window round each pixel."""
    products = (cv2.transform(each, np.ones((1, 3))) for each in (first * second, first * first, second * second))
    both, first_energy, second_energy = (cv2.blur(each, (7, 7)) for each in products)
    return np.asarray(both / np.sqrt(np.abs(first_energy * second_energy) + 1e-12))


def compute_log_image(image: Picture, exposure_reference: Picture | None = None) -> Array:
    """Return the log of `image`, with an offset in proportion to `exposure_reference` that damps noise in the dark."""
    offset = 0.05 * sum(cv2.mean(image if exposure_reference is None else exposure_reference)) + 4
    return cv2.LUT(image, np.log(np.arange(256, dtype=np.float32) + offset))


def compute_difference(first: Array, second: Array) -> Array:
    """Return how far each pixel of either image is outside the other's local range, so that jitter counts little."""
    largest = np.zeros_like(first)
    for values, other in ((first, second), (second, first)):
        low, high = compute_local_range(other)
        np.maximum(largest, np.subtract(values, high, out=high), out=largest)
        np.maximum(largest, np.subtract(low, values, out=low), out=largest)
    blue, green, red = cv2.split(largest)
    return cv2.max(cv2.max(blue, green), red)
