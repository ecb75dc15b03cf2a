"""Things built from solids, with the points that their labels need; and the pyramids."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from rules.pieces import Colour, Face, Piece, Pose, Stack
from vision.pictures import Array
from vision.shapes import BASE, HEIGHT, RISE
from vision.synthetic.colours import linear
from vision.synthetic.solids import Material, Solid, carried, hollow_pyramid, shift, turn

# Hue in degrees, saturation and value of each plastic over white paper, with how far the hue strays between sets.
PLASTICS: dict[Colour, tuple[float, float, float, float]] = {
    Colour.RED: (352, 0.9, 0.86, 10),
    Colour.YELLOW: (55, 0.78, 0.92, 8),
    Colour.GREEN: (138, 0.8, 0.62, 20),
    Colour.BLUE: (226, 0.82, 0.74, 10),
    Colour.CYAN: (191, 0.74, 0.85, 10),
    Colour.PURPLE: (278, 0.68, 0.64, 14),
    Colour.ORANGE: (27, 0.88, 0.94, 6),
    Colour.PINK: (322, 0.54, 0.95, 9),
    Colour.CLEAR: (0, 0.0, 0.99, 0),
    Colour.BLACK: (230, 0.05, 0.11, 130),
    Colour.WHITE: (50, 0.03, 0.92, 50),
}


@dataclass(frozen=True, eq=False)
class Thing:
    """Solids that are traced together. With neither a stack nor a face, it is not one of ours."""

    solids: tuple[Solid, ...]
    stack: Stack | None = None
    face: Face | None = None
    axis: Array = field(default_factory=lambda: np.zeros((2, 3)))
    """The middle of the base, and the tip; for a die, the middles of its bottom and top."""
    width: float = 0
    """A die's side, or the base of a stack's bottom piece."""

    @cached_property
    def hull(self) -> Array:
        return np.vstack([solid.hull for solid in self.solids])

    @cached_property
    def foot(self) -> Array:
        """Where it belongs on the table: under the base if it stands, under the middle if it lies."""
        lying = self.stack is not None and self.stack.pose is Pose.LYING
        return np.asarray((self.axis.mean(axis=0) if lying else self.axis[0]) * (1, 1, 0))

    @cached_property
    def radius(self) -> float:
        """The room that it needs on the table, round its foot."""
        return float(np.linalg.norm((self.hull - self.foot)[:, :2], axis=1).max() * 0.85)

    def moved(self, motion: Array) -> Thing:
        return replace(
            self, solids=tuple(solid.moved(motion) for solid in self.solids), axis=carried(self.axis, motion)
        )

    def set_down(self, x: float, y: float, angle: float = 0) -> Thing:
        foot = self.foot
        return self.moved(shift(x, y) @ turn("z", angle) @ shift(-foot[0], -foot[1], 0.02 - self.hull[:, 2].min()))


@dataclass(frozen=True)
class PyramidSet:
    """One box of pyramids: no two are quite the same colour."""

    plastics: dict[Colour, Material]
    rise: float
    pips: bool
    wall: float
    tip_cut: float
    """Millimetres that rounding takes off each tip."""

    @staticmethod
    def random(rng: Generator, palette: dict[Colour, tuple[float, float, float, float]] = PLASTICS) -> PyramidSet:
        density, glow = rng.uniform(0.55, 1.6), rng.choice([0, 0, 0.015, 0.05, 0.1, 0.16]) * rng.uniform(0.5, 1.5)
        gloss, bevel = rng.uniform(0.6, 1.6), rng.uniform(0.1, 0.6)
        plastics: dict[Colour, Material] = {}
        for colour, (hue, saturation, value, stray) in palette.items():
            hsv = (hue + rng.uniform(-stray, stray)) % 360, saturation * rng.uniform(0.85, 1.12), value
            shade = linear(cv2.cvtColor(np.array([[hsv]], np.float32), cv2.COLOR_HSV2BGR)[0, 0])
            if colour in (Colour.BLACK, Colour.WHITE):
                shade = shade * (rng.uniform(0.3, 2) if colour is Colour.BLACK else rng.uniform(0.8, 1.08))
                plastics[colour] = Material(shade, False, gloss, 0, bevel)
            else:
                # Pink that is dyed deeply is crimson, which is what many reds are.
                dye = min(density, 1) if colour is Colour.PINK else density
                shade = np.maximum(shade * rng.uniform(0.9, 1.02), 0.004) ** (dye * rng.uniform(0.85, 1.15))
                haze = glow / 5 if colour is Colour.CLEAR else glow * rng.uniform(0.6, 1.4)
                plastics[colour] = Material(np.minimum(shade, 0.99), True, gloss, haze, bevel)
        rise = RISE * rng.triangular(0.85, 1, 1.6)
        return PyramidSet(plastics, rise, rng.random() < 0.7, min(rise, 7.5) * 0.26, tip_cut=0)

    def build(self, stack: Stack, lean: float = 0, covered: Sequence[Piece] = ()) -> Thing:
        """Each piece above the first hangs `lean` radians out of true, a different way from the last.

        `covered` are the smaller pieces of a nest, which stand inside the bottom one and are not labelled.
        """
        solids, tip = [self._solid(piece) for piece in covered], -np.inf
        for level, piece in enumerate(stack.pieces):
            height = HEIGHT[piece.size]
            tip = max(tip + self.rise, height)
            hung = shift(z=tip) @ turn("xy"[level % 2], lean * (-1) ** (level // 2) * (level > 0)) @ shift(z=-height)
            solids.append(self._solid(piece).moved(hung))
        bottom = stack.pieces[0].size
        thing = Thing(tuple(solids), stack, axis=np.array([(0, 0, 0), (0, 0, tip)]), width=BASE[bottom])
        if stack.pose is Pose.LYING:
            return thing.moved(turn("y", np.pi / 2 + np.arctan(BASE[bottom] / 2 / HEIGHT[bottom])))
        return thing

    def _solid(self, piece: Piece) -> Solid:
        plastic = replace(self.plastics[piece.colour], pips=piece.size * self.pips)
        return hollow_pyramid(plastic, BASE[piece.size], HEIGHT[piece.size], self.wall, self.tip_cut)
