"""Colours as light (linear, for rendering) and as stored in pictures."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.pictures import Array

GAMMA = 2.2


def linear(shown: Array) -> Array:
    return np.asarray(np.maximum(shown, 0) ** GAMMA)


def any_shown_colour(rng: Generator, least_saturation: float = 0, value: tuple[float, float] = (0.15, 0.97)) -> Array:
    hsv = rng.uniform(0, 360), least_saturation + (1 - least_saturation) * rng.random() ** 1.5, rng.uniform(*value)
    return np.asarray(cv2.cvtColor(np.array([[hsv]], np.float32), cv2.COLOR_HSV2BGR)[0, 0])


def any_colour(rng: Generator, least_saturation: float = 0) -> Array:
    return linear(any_shown_colour(rng, least_saturation, (0.3, 0.97)))


def clouds(rng: Generator, size: tuple[int, int], across: int, down: int, channels: int = 1) -> Array:
    """Smooth noise around zero, with about so many bumps across and down."""
    coarse = rng.standard_normal((down, across, channels), np.float32)
    return np.asarray(cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)).reshape(size[1], size[0], channels)
