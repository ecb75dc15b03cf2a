"""Detects X-junctions: the points where two light and two dark squares meet."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.pictures import Array

BLUR_SIGMA = 1.8
RING_RADIUS = 4.5
RING_ANGLES = np.linspace(0, 2 * np.pi, 32, endpoint=False)
MAX_SADDLE_COUNT = 3000
MIN_CONTRAST = 1.5
"""In grey levels, either side of the ring's mean."""
MAX_ASYMMETRY = 0.6


@dataclass(frozen=True)
class Junctions:
    """One row for each junction, in descending order of quality."""

    points: Array

    edges: Array
    """Unit vectors along the two edges that cross there. Turning from the first to the second sweeps a light square."""

    def is_light_between(self, first: Array, second: Array) -> Array:
        """Return, for each junction, whether the square between the directions `first` and `second` is light."""
        diagonal = normalize(first) + normalize(second)
        return np.asarray(cross(self.edges[:, 0], diagonal) * cross(diagonal, self.edges[:, 1]) > 0)


def find_junctions(intensities: Array) -> Junctions:
    """Return the saddle points of float32 `intensities` around which a ring reads light, dark, light, dark."""
    points = _find_saddles(cv2.GaussianBlur(intensities, (0, 0), BLUR_SIGMA))
    if not len(points):
        return Junctions(points, np.empty((0, 2, 2)))
    xs = (points[:, :1] + RING_RADIUS * np.cos(RING_ANGLES)).astype(np.float32)
    ys = (points[:, 1:] + RING_RADIUS * np.sin(RING_ANGLES)).astype(np.float32)
    rings = cv2.remap(
        cv2.GaussianBlur(intensities, (0, 0), BLUR_SIGMA / 2), xs, ys, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
    )

    # From any viewpoint a junction has 180-degree symmetry, which a single corner or a piece's outline lacks.
    near, far = np.hsplit(rings - rings.mean(axis=1, keepdims=True), 2)
    profile = (near + far) / 2
    contrast = profile.std(axis=1)
    asymmetry = np.sqrt(np.mean((near - far) ** 2, axis=1)) / (2 * contrast + 1e-6)
    light = profile > 0
    rises = light & ~np.roll(light, 1, axis=1)
    steps = ~light & np.roll(light, 1, axis=1)

    kept = np.flatnonzero((rises.sum(axis=1) == 1) & (contrast > MIN_CONTRAST) & (asymmetry < MAX_ASYMMETRY))
    quality = np.sqrt(contrast) * (MAX_ASYMMETRY - asymmetry)
    kept = kept[np.argsort(-quality[kept], kind="stable")]
    rise, fall = _find_zero_crossings(profile[kept], rises[kept]), _find_zero_crossings(profile[kept], steps[kept])
    angles = np.stack([rise, rise + (fall - rise) % np.pi], axis=1)
    return Junctions(points[kept], np.stack([np.cos(angles), np.sin(angles)], axis=2))


def cross(first: Array, second: Array) -> Array:
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])


def normalize(vectors: Array) -> Array:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


def _find_saddles(smooth: Array) -> Array:
    """Return the subpixel positions of the strongest saddle points in `smooth`."""
    xx, xy, yy = (cv2.Sobel(smooth, cv2.CV_32F, dx, 2 - dx, scale=1 / 4) for dx in (2, 1, 0))
    strength = xy * xy - xx * yy
    peaks = (strength == cv2.dilate(strength, np.ones((5, 5), np.uint8))) & (strength > 0.005)
    ys, xs = np.divmod(np.flatnonzero(peaks[1:-1, 1:-1]), smooth.shape[1] - 2)
    strongest = np.argsort(-strength[ys + 1, xs + 1], kind="stable")[:MAX_SADDLE_COUNT]
    ys, xs = ys[strongest] + 1, xs[strongest] + 1

    # One Newton step towards zero gradient gives subpixel accuracy.
    slope_x = (smooth[ys, xs + 1] - smooth[ys, xs - 1]) / 2
    slope_y = (smooth[ys + 1, xs] - smooth[ys - 1, xs]) / 2
    steps = np.stack([yy[ys, xs] * slope_x - xy[ys, xs] * slope_y, xx[ys, xs] * slope_y - xy[ys, xs] * slope_x], axis=1)
    steps /= strength[ys, xs, None]
    return np.asarray((np.stack([xs, ys], axis=1) + steps)[np.linalg.norm(steps, axis=1) < 2])


def _find_zero_crossings(profile: Array, marks: Array) -> Array:
    """Return the angle at which each row of `profile` crosses zero, just before its sample in `marks`."""
    rows, index = np.arange(len(profile)), marks.argmax(axis=1)
    after, before = profile[rows, index], profile[rows, index - 1]
    return np.asarray((index - after / (after - before)) * RING_ANGLES[1])
