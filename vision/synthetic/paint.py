"""The paint on dice, dominoes and keys: pips, lettering, and our own drawings of the Lightning faces.

Paint is a square of six channels: blue, green and red, the surface's slope across and down, and how much is ink.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from vision.pictures import Array

SIDE = 64
_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
_EVEN: list[list[tuple[int, int]]] = [[], _CORNERS[:2], _CORNERS, _SIX, [*_SIX, (0, -1), (0, 1)]]
PIP_PLACES = [np.array(_EVEN[count // 2] + [(0, 0)] * (count % 2), float).reshape(-1, 2) for count in range(10)]
"""For each number up to nine, on a grid from -1 to 1."""


@dataclass(frozen=True)
class Pips:
    """How one maker drills and fills them."""

    depth: float
    """The slope at the rim; 0 for pips that are only printed."""
    filled: float
    """The share of the hollow's radius that holds ink."""
    ring: bool = False
    """A dot in a circle, as on bone dice."""

    @staticmethod
    def random(rng: Generator) -> Pips:
        depth = rng.uniform(0.3, 1.5) * (rng.random() < 0.75)
        return Pips(depth, min(rng.uniform(0.72, 1.4), 1), rng.random() < 0.04)

    def drill(self, paint: Array, places: Array, radii: Sequence[float], ink: Array) -> None:
        """Places and the two radii run from -1 to 1 across the paint, which a domino stretches."""
        if not len(places):
            return
        grid = np.linspace(-1, 1, len(paint), dtype=np.float32)
        across = ((grid - places[:, :1]) / radii[0]).astype(np.float32)[:, None, :]
        down = ((grid - places[:, 1:]) / radii[1]).astype(np.float32)[:, :, None]
        pip, y, x = np.nonzero(across**2 + down**2 < 1.4)
        slope = np.column_stack([across[pip, 0, x], down[pip, y, 0]])
        out, sharpness = np.hypot(*slope.T), max(radii) * len(paint) / 2
        cover = np.clip((self.filled - out) * sharpness + 0.5, 0, 1) * ~(self.ring & (np.abs(out - 0.58) < 0.14))
        hollow = (out < 1)[:, None] * self.depth
        paint[y, x, :3] = (paint[y, x, :3] + (ink - paint[y, x, :3]) * cover[:, None]) * (1 - 0.18 * hollow)
        paint[y, x, 3:5] -= slope * hollow
        paint[y, x, 5] += cover


def blank(colours: Array, faces: int = 6, side: int = SIDE) -> Array:
    """A square for each face, of one colour or of a picture."""
    paint = np.zeros((faces, side, side, 6), np.float32)
    paint[..., :3] = colours
    return paint


def stamp(paint: Array, mark: Array, ink: Array) -> None:
    cover = mark * np.float32(1 / 255)
    paint[..., :3] += (ink - paint[..., :3]) * cover[..., None]
    paint[..., 5] += cover


@cache
def lettering(text: str, font: int, height: int, stroke: int) -> Array:
    mark = np.zeros((SIDE, SIDE), np.uint8)
    scale = cv2.getFontScaleFromHeight(font, height, stroke)
    (wide, high), _ = cv2.getTextSize(text, font, scale, stroke)
    cv2.putText(mark, text, ((SIDE - wide) // 2, (SIDE + high) // 2), font, scale, (255,), stroke, cv2.LINE_AA)
    return mark


def logo(rng: Generator) -> Array:
    """A maker's mark, in place of the 1: a star, a flower, a shield or a ring, perhaps with letters in it."""
    points, reach = int(rng.integers(4, 9)), rng.uniform(0.22, 0.36) * SIDE
    angles = np.linspace(0, 2 * np.pi, 120)
    radii = reach * (1 - rng.uniform(0, 0.55) * np.abs(np.sin(angles * points / 2)) ** rng.uniform(0.4, 2))
    outline = [(np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None] + SIDE / 2).astype(np.int32)]
    mark = np.zeros((SIDE, SIDE), np.uint8)
    if rng.random() < 0.6:
        cv2.fillPoly(mark, outline, (255,), cv2.LINE_AA)
    else:
        cv2.polylines(mark, outline, True, (255,), int(rng.integers(2, 5)), cv2.LINE_AA)
    letters = "".join(rng.choice(list("AKMRWXH&"), rng.integers(0, 3)))
    return np.asarray(cv2.absdiff(mark, lettering(letters, 2, int(reach * 0.7), 2)))


def lightning_symbol(name: str, reach: float) -> Array:
    mark = np.zeros((SIDE, SIDE), np.uint8)

    def fill(*points: tuple[float, float], ink: int = 255) -> None:
        cv2.fillPoly(mark, [((np.array(points) * reach + SIDE / 2) * 16).astype(np.int32)], (ink,), cv2.LINE_AA, 4)

    def arc(radius: float, start: float, end: float, x: float = 0, y: float = 0) -> list[tuple[float, float]]:
        return [(x + radius * np.cos(a), y + radius * np.sin(a)) for a in np.radians(np.linspace(start, end, 16))]

    if name == "bolt":
        fill((0, -0.9), (0.7, -0.9), (0.2, -0.35), (0.5, -0.3), (0.05, 0.15), (0.3, 0.2), (-0.6, 0.95), (-0.25, 0.3),
             (-0.5, 0.25), (-0.2, -0.2), (-0.5, -0.25))  # fmt: skip
    elif name == "atom":
        fill(*arc(0.3, 0, 360))
        for i, (x, y) in enumerate(arc(1, 0, 675)[:8]):
            length = 0.65 if i % 2 else 0.82
            fill(*arc(0.11 if i % 2 else 0.15, 0, 360, x * length, y * length))
            fill((-y * 0.03, x * 0.03), (y * 0.03, -x * 0.03), (x * length, y * length))
    elif name == "split":
        fill(*arc(0.88, -82, 82))
        fill(*arc(0.88, 98, 262))
    elif name == "arrow":
        fill((-0.85, -0.27), (0.15, -0.27), (0.15, -0.62), (0.92, 0), (0.15, 0.62), (0.15, 0.27), (-0.85, 0.27))
    elif name == "pyramids":
        fill((0.22, -0.85), (0.92, 0.85), (-0.5, 0.85))
        fill((-0.6, -0.8), (-0.3, -0.08), (-0.9, -0.08))
    else:
        for sign in (1, -1):
            fill(*((x * sign, y * sign) for x, y in arc(0.85, 200, 325) + arc(0.55, 325, 200)))
            fill(*((x * sign, y * sign) for x, y in ((-1.05, -0.5), (-0.25, -0.25), (-0.75, 0.2))))
    return mark
