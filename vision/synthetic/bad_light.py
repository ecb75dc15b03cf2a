"""What lamps and phones do to a picture, beyond a webcam's usual faults. Each works on linear light."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.pictures import Array
from vision.synthetic.colours import clouds


def in_bad_light(rng: Generator, light: Array) -> Array:
    faults = ((_hard_shadow, 0.18), (_two_lamps, 0.2), (_sheen, 0.12), (_shake, 0.08), (_soft_highlights, 0.35))
    for fault, chance in faults:
        if rng.random() < chance:
            light = fault(rng, light).astype(np.float32, copy=False)
    return light


def _hard_shadow(rng: Generator, light: Array) -> Array:
    """Of a head, an arm or a window's frame."""
    edge = clouds(rng, light.shape[1::-1], *rng.integers(2, 7, 2)) * np.exp(rng.uniform(1, 4.5))
    return np.asarray(light * (1.25 - np.clip(edge, 0, 1) * rng.uniform(0.6, 1.12)))


def _two_lamps(rng: Generator, light: Array) -> Array:
    """A warm bulb on one side, and daylight on the other."""
    warmth = clouds(rng, light.shape[1::-1], 2, 2) * rng.uniform(0.04, 0.14)
    return np.asarray(light * (1 + warmth * np.array([-1, 0, 0.6], np.float32)))


def _sheen(rng: Generator, light: Array) -> Array:
    size = light.shape[1::-1]
    grain = 1 + clouds(rng, size, 12, 150) * rng.uniform(0, 0.3)
    return np.asarray(light + np.maximum(clouds(rng, size, 3, 3), 0) ** 2 * grain * rng.uniform(0.02, 0.15))


def _shake(rng: Generator, light: Array) -> Array:
    kernel, (x, y) = np.zeros((7, 7), np.float32), rng.integers(-2, 3, 2).tolist()
    cv2.line(kernel, (3 - x, 3 - y), (3 + x, 3 + y), (1,))
    return np.asarray(cv2.filter2D(light, -1, kernel / kernel.sum()))


def _soft_highlights(rng: Generator, light: Array) -> Array:
    """A phone's or a film's curve, under which white turns grey and strong colours pale."""
    bleed, knee = rng.uniform(0, 0.16), rng.uniform(0.3, 1.5)
    light = np.maximum(cv2.transform(light, np.eye(3) * (1 - bleed) + bleed / 3), 0)
    return np.asarray(light * (1 + knee * 0.6) / (1 + knee * light))
