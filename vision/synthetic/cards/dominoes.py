"""Sets of dominoes as shops sell them, and dice of the same make, which must not be taken for them."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.cards.answers import DOMINO
from vision.pictures import Array, Picture
from vision.synthetic.cards.flat import SOLID, Flat, sheet, stamp, whole
from vision.synthetic.colours import any_shown_colour, clouds
from vision.synthetic.paint import PIP_PLACES

_ACROSS, _DOWN = np.meshgrid(*[np.linspace(-1, 1, 32, dtype=np.float32)] * 2)
_DISC = np.asarray(np.clip((1 - np.hypot(_ACROSS, _DOWN)) * 16 + 0.5, 0, 1) * 255, np.uint8)
_BRASS, _STEEL = (70, 160, 200), (150, 150, 150)


class DominoSet:
    def __init__(self, rng: Generator) -> None:
        self._rng = rng
        width = rng.uniform(19, 28)
        self.size = width, width * rng.uniform(1.9, 2.1)
        self._thickness, self._rounding = rng.uniform(4, 12), rng.uniform(0.5, 3.5)
        white = rng.uniform(205, 250) * np.array([0.68, 0.92, 1]) ** (rng.random() ** 2)
        wood = np.array([0.5, 0.76, 1]) * rng.uniform(90, 230)
        bodies = white, np.full(3, rng.uniform(12, 50)), wood, any_shown_colour(rng, 0.4) * 255
        self._body = bodies[rng.choice(4, p=[0.56, 0.22, 0.1, 0.12])]
        pale = self._body @ (0.1, 0.6, 0.3) > 120
        plain = np.full(3, rng.uniform(8, 50) if pale else rng.uniform(190, 250))
        coloured = rng.random() < 0.4
        inks = [self._any_ink() if coloured else plain for _ in range(10)]
        self._spacing = rng.uniform(0.23, 0.32) * width * np.array([1, rng.uniform(0.85, 1.05)])
        self._pip = self._spacing.min() * rng.uniform(0.5, 0.97)
        shade, glint = rng.uniform(0, 0.45), rng.uniform(0, 1.2) * (rng.random() < 0.65)
        spot = np.exp(-((_ACROSS - rng.uniform(0, 0.6)) ** 2 + _DOWN**2) / rng.uniform(0.02, 0.15)) * glint
        lit = (1 + _ACROSS * shade - (_ACROSS**2 + _DOWN**2) ** 2 * rng.uniform(0, 0.3))[..., None]
        self._pips = [np.clip(ink * lit + spot[..., None] * 200, 0, 255).astype(np.float32) for ink in inks]
        self._bar = np.array([rng.uniform(0.65, 0.98) * width, np.exp(rng.uniform(-0.9, 0.8))])
        self._bar_ink = plain if rng.random() < 0.75 else self._body * rng.uniform(0.4, 0.7) + 50 * (not pale)
        self._spinner = rng.uniform(1.8, 3.6) * (rng.random() < 0.35), np.array((_BRASS, _STEEL)[rng.integers(2)])
        self._grain, self._edge = rng.exponential(2.5), rng.uniform(0.65, 1.15) + 0.8 * (not pale) * rng.random()
        self._mirror, self._sideways = rng.choice([1, -1]), rng.random() < 0.15

    def tile(self, upper: int, lower: int, pixels_per_mm: float) -> Flat:
        picture = self._blank(self.size, pixels_per_mm)
        middle = np.array(picture.shape[1::-1]) / 2
        thin = min(self._bar[1] * pixels_per_mm, 1)
        ink = self._body + (self._bar_ink - self._body) * thin
        stamp(picture, SOLID, middle, self._bar * pixels_per_mm, ink)
        if self._spinner[0]:
            stamp(picture, _DISC, middle, np.full(2, self._spinner[0] * pixels_per_mm), self._spinner[1])
        for end, count in ((0.495, upper), (1.505, lower)):
            self._drill(picture, middle * (1, end), count, pixels_per_mm)
        return Flat(picture, self.size, self._rounding, self._thickness, (whole(DOMINO, self.size, (upper, lower)),))

    def face_down(self, pixels_per_mm: float) -> Flat:
        return Flat(self._blank(self.size, pixels_per_mm), self.size, self._rounding, self._thickness)

    def die(self, face: int, pixels_per_mm: float) -> Flat:
        side = self.size[0]
        picture = self._blank((side, side), pixels_per_mm)
        self._drill(picture, np.array(picture.shape[:2]) / 2, face, pixels_per_mm)
        return Flat(picture, (side, side), self._rounding * 1.5 + 1, side)

    def _any_ink(self) -> Array:
        inks = [any_shown_colour(self._rng, 0.5, (0.25, 0.97)) * 255 for _ in range(12)]
        return next((ink for ink in inks if np.abs(ink - self._body).max() > 110), 255 - self._body)

    def _blank(self, size: tuple[float, float], pixels_per_mm: float) -> Picture:
        picture = sheet(size, pixels_per_mm, self._body)
        cv2.rectangle(picture, (0, 0), (picture.shape[1] - 1, len(picture) - 1), (self._body * self._edge).tolist())
        grain = clouds(self._rng, (picture.shape[1], len(picture)), 12, 3) * self._grain
        return np.asarray(np.clip(picture + grain, 0, 255), np.uint8)

    def _drill(self, picture: Picture, middle: Array, count: int, pixels_per_mm: float) -> None:
        places = PIP_PLACES[count][:, :: -1 if self._sideways else 1] * (self._mirror, 1)
        pip = np.ascontiguousarray(np.rot90(self._pips[count], int(self._rng.integers(4))))
        for place in places * self._spacing * pixels_per_mm:
            stamp(picture, _DISC, middle + place, np.full(2, self._pip * pixels_per_mm), pip)
