"""The shapes of ranks and suits, as masks."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from vision.pictures import Array
from vision.synthetic.cards.flat import cropped

_TURN = np.linspace(0, 2 * np.pi, 60, endpoint=False)
_TYPE_SIZE = 64


@lru_cache(maxsize=20_000)
def lettering(text: str, font: Path | None, stroke: int = 0) -> Array:
    """Without a font, it is the one that comes with Pillow."""
    face = ImageFont.truetype(font, _TYPE_SIZE) if font else ImageFont.load_default(_TYPE_SIZE)
    letters = []
    for letter in text:
        image = Image.new("L", (2 * _TYPE_SIZE, 2 * _TYPE_SIZE))
        ImageDraw.Draw(image).text((_TYPE_SIZE, _TYPE_SIZE), letter, 255, face, "mm", stroke_width=stroke)
        mask = cropped(np.asarray(image))
        letters.append(np.pad(cv2.resize(mask, (mask.shape[1], 48), interpolation=cv2.INTER_AREA), ((0, 0), (0, 5))))
    return np.hstack(letters)[:, :-5]


def any_suits(rng: Generator) -> list[Array]:
    """Clubs, diamonds, hearts, spades and stars."""
    stem, leaf, reach = _stem(rng), rng.uniform(0.36, 0.46), rng.uniform(0.42, 0.55)
    leaves = [_circle(leaf) + place for place in np.array([(0, -0.55), (-reach, 0.2), (reach, 0.2)])]
    core = _circle(rng.uniform(0.1, 0.28)) * (1, 1.3)
    circle, hollow = _circle(1), rng.uniform(2, 2.7)
    diamond = np.sign(circle) * np.abs(circle) ** hollow
    spade = _heart(rng) * (0.9, -0.78) - (0, 0.2)
    angles = np.arange(10) * np.pi / 5
    star = np.column_stack([np.sin(angles), -np.cos(angles)]) * np.tile([1, rng.uniform(0.38, 0.55)], 5)[:, None]
    return [_filled(*parts) for parts in ([*leaves, core, stem], [diamond], [_heart(rng)], [spade, stem], [star])]


def _circle(radius: float) -> Array:
    return np.column_stack([np.cos(_TURN) * radius, np.sin(_TURN) * radius])


def _heart(rng: Generator) -> Array:
    """A circle, with its middle pulled down to a point and a cleft."""
    x, y = _circle(1).T
    y = y * (1 - rng.uniform(0, 0.15) * (y > 0)) - np.abs(x) ** rng.uniform(0.65, 1) * rng.uniform(0.7, 1.1)
    return np.column_stack([x * 0.95, (y - y.min()) / np.ptp(y) * 1.9 - 0.95])


def _stem(rng: Generator) -> Array:
    down = np.linspace(0, 1, 8)
    side = np.column_stack([rng.uniform(0.03, 0.08) + down ** rng.uniform(1.5, 4) * rng.uniform(0.1, 0.35), down])
    return np.vstack([side, side[::-1] * (-1, 1)])


def _filled(*parts: Array) -> Array:
    mask = np.zeros((100, 100), np.uint8)
    for part in parts:
        cv2.fillPoly(mask, [((part * 46 + 50) * 16).astype(np.int32)], (255,), cv2.LINE_AA, 4)
    return cropped(mask)
