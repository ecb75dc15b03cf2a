"""A flat thing's picture, with what a reader should find on it."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.pictures import Array, Picture

SOLID = np.full((1, 1), 255, np.uint8)
"""The mask of a whole rectangle, for `stamp`."""


@dataclass(frozen=True)
class Mark:
    kind: int
    frame: Array
    """In millimetres from the thing's middle, with y down its picture."""
    answers: tuple[int, int] = (-1, -1)


@dataclass(frozen=True)
class Flat:
    picture: Picture
    size: tuple[float, float]
    """Across and along, in millimetres, as are the next two."""
    rounding: float
    thickness: float = 0.3
    marks: tuple[Mark, ...] = ()

    def outline(self) -> Array:
        angles = (np.arange(4)[:, None] + np.linspace(0, 1, 5)) * np.pi / 2
        corners = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) * (np.array(self.size) / 2 - self.rounding)
        return np.reshape(corners[:, None] + np.dstack([np.cos(angles), np.sin(angles)]) * self.rounding, (-1, 2))


def whole(kind: int, size: tuple[float, float], answers: tuple[int, int] = (-1, -1)) -> Mark:
    return Mark(kind, np.array([[size[0] / 2, 0, 0], [0, size[1] / 2, 0]]), answers)


def sheet(size: tuple[float, float], pixels_per_mm: float, colour: Array) -> Picture:
    blank = np.empty((round(size[1] * pixels_per_mm), round(size[0] * pixels_per_mm), 3), np.uint8)
    return np.asarray(cv2.rectangle(blank, (0, 0), blank.shape[1::-1], colour.tolist(), -1))


def stamp(picture: Picture, shape: Array, middle: Array, size: Array, ink: Array) -> None:
    """Prints through a mask. The middle and the size are in pixels; the ink is a colour, or a picture."""
    width, height = max(round(size[0]), 1), max(round(size[1]), 1)
    left = min(max(round(middle[0] - width / 2), 0), picture.shape[1] - width)
    top = min(max(round(middle[1] - height / 2), 0), picture.shape[0] - height)
    cover = cv2.resize(shape, (width, height), interpolation=cv2.INTER_AREA)[..., None] / np.float32(255)
    ink = cv2.resize(ink, (width, height), interpolation=cv2.INTER_AREA) if ink.ndim == 3 else ink
    area = picture[top : top + height, left : left + width]
    area[:] = area + (np.asarray(ink, np.float32) - area) * cover


def cropped(mask: Array) -> Array:
    x, y, width, height = cv2.boundingRect(mask)
    return mask[y : y + height, x : x + width]
