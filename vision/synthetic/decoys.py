"""Flat print that can pass for a pyramid or a die: cards, letters, buttons, leaves, ornaments and weaves."""

from string import ascii_letters, digits

import cv2
import numpy as np
from numpy.random import Generator

from vision.pictures import Array, Picture
from vision.synthetic.camera import Pinhole
from vision.synthetic.chance import any_of
from vision.synthetic.colours import any_shown_colour
from vision.synthetic.solids import turn
from vision.synthetic.surfaces import fill

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_LETTERS = list(ascii_letters + digits + "#*@&%<>.:    ")


def scatter_print(rng: Generator, picture: Picture, camera: Pinhole, count: int) -> None:
    kinds = (_card, _writing, _key, _line, _outline, _shapes, _shapes, _buttons, _leaves, _ornament, _weave, _tray)
    for _ in range(count):
        place = turn("z", rng.uniform(0, 7))[:2, :3]
        place[:, 2] = camera.on_table(*rng.uniform(0, camera.size))
        kinds[rng.integers(len(kinds))](rng, _Pen(picture, camera, place, any_shown_colour(rng, 0, (0.05, 0.95)) * 255))


class _Pen:
    """Draws in millimetres round one place on the table."""

    def __init__(self, picture: Picture, camera: Pinhole, place: Array, ink: Array) -> None:
        self.picture, self.camera, self.place, self.ink = picture, camera, place, ink

    def fill(self, shape: Array, ink: Array | None = None) -> None:
        fill(self.picture, self.camera, self._on_table(shape), self.ink if ink is None else ink)

    def pixels(self, shape: Array) -> Array:
        return self.camera.project_flat(self._on_table(shape)).astype(np.int32)

    def write(self, rng: Generator, length: int, size: float, shade: int, line: int = 0) -> None:
        x, y = self.pixels(np.zeros((1, 2)))[0].tolist()
        words, corner = (
            "".join(rng.choice(_LETTERS, length)),
            (x - round(size * 10), y + round(size * (10 + 34 * line))),
        )
        cv2.putText(
            self.picture, words, corner, int(rng.integers(8)), size, [shade] * 3, int(rng.integers(1, 3)), cv2.LINE_AA
        )

    def _on_table(self, shape: Array) -> Array:
        return np.asarray(shape @ self.place[:, :2].T + self.place[:, 2])


def _card(rng: Generator, pen: _Pen) -> None:
    size = rng.uniform(0.4, 1.2)
    pen.fill(_SQUARE * (30, 44) * size, rng.uniform(200, 250) * rng.uniform(0.95, 1, 3))
    ink = np.array([(25, 25, 25), (50, 40, 210), (110, 105, 240)][rng.integers(3)])
    diamond, spot, stem = _ring(4) * (1, 1.3), _ring(12), _ring(3)[:, ::-1] * (0.6, 0.8) - (0, 0.9)
    suit = [[diamond], [spot], [diamond, stem], [stem, *(spot / 2 + leaf[::-1] / 2 for leaf in _ring(3))]][
        rng.integers(4)
    ]
    radius = rng.uniform(3, 7)
    for place in np.mgrid[-1:2, -1:2].reshape(2, -1).T[rng.random(9) < 0.7]:
        for part in suit:
            pen.fill((part * radius + place * (15, 26)) * size, ink)


def _writing(rng: Generator, pen: _Pen) -> None:
    size, shade = rng.uniform(0.35, 1.6), int(any_of(rng, [20, 20, 235]))
    for line in range(rng.integers(1, 4)):
        pen.write(rng, int(any_of(rng, [1, 1, 2, 8, 16])), size, shade, line)


def _key(rng: Generator, pen: _Pen) -> None:
    """A keyboard's key, or a board's lettered rim."""
    dark = rng.random() < 0.7
    pen.fill(_SQUARE * rng.uniform(14, 40, 2), np.full(3, rng.uniform(5, 50) if dark else rng.uniform(190, 245)))
    pen.write(rng, int(rng.integers(1, 3)), rng.uniform(0.4, 1.2), int(rng.uniform(150, 255)) if dark else 25)


def _line(rng: Generator, pen: _Pen) -> None:
    pen.fill(_SQUARE * (rng.uniform(20, 150), rng.uniform(0.3, 3)), pen.ink * rng.random())


def _outline(rng: Generator, pen: _Pen) -> None:
    outline = pen.pixels(_ring(any_of(rng, [3, 3, 4])) * rng.uniform(3, 16))
    cv2.polylines(pen.picture, [outline], True, (pen.ink * 0.4).tolist(), int(rng.integers(1, 3)), cv2.LINE_AA)


def _shapes(rng: Generator, pen: _Pen) -> None:
    """One shape, or a row of them as on a patterned cloth."""
    radius = np.exp(rng.uniform(np.log(5), np.log(35)))
    shape = _ring(any_of(rng, [3, 3, 3, 4, 4, 6, 20])) * radius * (1, rng.uniform(0.6, 1))
    for number in range(any_of(rng, [1, 1, 4])):
        pen.fill(shape + np.array([0, number * radius * 2.6]))


def _buttons(rng: Generator, pen: _Pen) -> None:
    """A remote control, a calculator or a domino: rows of marks on a slab."""
    across, down, pitch = rng.integers(2, 6), rng.integers(4, 12), rng.uniform(5, 15)
    dark = rng.random() < 0.75
    pen.fill(_SQUARE * (across + 0.8, down + 0.8) * pitch / 2, np.full(3, rng.uniform(8, 55) if dark else 225))
    button = _ring(any_of(rng, [4, 12, 12])) * pitch * rng.uniform(0.15, 0.45, 2)
    usual = np.full(3, rng.uniform(70, 240) if dark else 30)
    for place in np.mgrid[:across, :down].reshape(2, -1).T - (np.array([across, down]) - 1) / 2:
        if rng.random() < 0.88:
            pen.fill(button + place * pitch, pen.ink if rng.random() < 0.1 else usual)


def _leaves(rng: Generator, pen: _Pen) -> None:
    """Pointed, and lighter on one side of the rib, as a pyramid's two faces are."""
    green = np.array([rng.uniform(20, 90), rng.uniform(90, 190), rng.uniform(20, 130)])
    ink, along = green if rng.random() < 0.6 else pen.ink, np.linspace(0, 1, 9)
    for _ in range(rng.integers(2, 10)):
        length, way = rng.uniform(14, 55), turn("z", rng.uniform(0, 7))[:2, :2]
        half = np.column_stack([along, np.sin(along**0.75 * np.pi) * rng.uniform(0.12, 0.35)]) * length
        stalk = rng.normal(0, 14, 2)
        for side in (1, -1):
            pen.fill((half * (1, side)) @ way + stalk, ink * rng.uniform(0.45, 1.25))


def _ornament(rng: Generator, pen: _Pen) -> None:
    """Bright facets in dark outlines, as on a court card, a box lid or a picture book."""
    inks = [(40, 40, 205), (40, 200, 235), (160, 70, 35), (25, 25, 25), (235, 235, 235), pen.ink]
    reach = rng.uniform(12, 35)
    for _ in range(rng.integers(8, 30)):
        facet = _ring(any_of(rng, [3, 3, 4, 5])) * rng.uniform(0.1, 0.5, 2) * reach
        facet = facet @ turn("z", rng.uniform(0, 7))[:2, :2] + rng.uniform(-reach, reach, 2)
        pen.fill(facet, np.array(inks[rng.integers(len(inks))]))
        cv2.polylines(pen.picture, [pen.pixels(facet)], True, (30, 25, 25), 1, cv2.LINE_AA)


def _weave(rng: Generator, pen: _Pen) -> None:
    """A cloth's bands, with rows of triangles or diamonds between them."""
    side, rows = rng.uniform(5, 18), int(rng.integers(2, 5))
    motif, ink = _ring(any_of(rng, [3, 3, 4]))[:, ::-1] * side * (rng.uniform(0.6, 1), 1), any_shown_colour(rng) * 255
    pen.fill(_SQUARE * (7, 1.3 * rows) * side, pen.ink)
    for row in np.arange(rows) - (rows - 1) / 2:
        pen.fill((_SQUARE * (7, 0.1) + (0, row * 2.6 - 1.1)) * side, ink * 0.6)
        for column in range(-3, 4):
            pen.fill(motif + np.array([column * 2, row * 2.6]) * side, ink * rng.uniform(0.85, 1.1))


def _tray(rng: Generator, pen: _Pen) -> None:
    """A felt floor between walls that catch the light differently."""
    floor = _ring(any_of(rng, [4, 6, 8, 24])) * rng.uniform(35, 90)
    wall, flare = any_shown_colour(rng) * 255, rng.uniform(1.1, 1.35)
    for one, other in zip(floor, np.roll(floor, 1, axis=0), strict=True):
        pen.fill(np.array([one, other, other * flare, one * flare]), wall * rng.uniform(0.5, 1.1))
    pen.fill(floor)


def _ring(sides: int) -> Array:
    angles = np.arange(sides) * 2 * np.pi / sides
    return np.column_stack([np.cos(angles), np.sin(angles)])
