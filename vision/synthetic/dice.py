"""Dice as shops sell them."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import cv2
import numpy as np
from numpy.random import Generator

from rules.pieces import LIGHTNING_FACES, Face
from vision.cutouts import UNREADABLE
from vision.pictures import Array
from vision.synthetic.colours import any_colour, clouds
from vision.synthetic.paint import PIP_PLACES, SIDE, Pips, blank, lettering, lightning_symbol, logo, stamp
from vision.synthetic.solids import Material, Solid, box, polyhedron, turn
from vision.synthetic.things import Thing

STUFFS = {
    "white": 5, "ivory": 3, "black": 2, "coloured": 5, "grey": 1.5,
    "wood": 1.3, "bone": 1, "marbled": 2, "metal": 1, "translucent": 3,
}  # fmt: skip
"""What dice are made of, and how often."""
HELD_OUT_STUFF = "speckled"
"""Never trained on, so that it can show how the eye copes with a kind of die that is new to it."""

_BRINGS_UP = (turn("y", -np.pi / 2), turn("y", np.pi / 2), turn("x", np.pi / 2), turn("x", -np.pi / 2), np.eye(4),
              turn("x", np.pi))  # fmt: skip
"""For each of a box's planes, the turn that puts it on top."""
_BRIGHTNESS = np.array([0.1, 0.6, 0.3])
_RED, _BLUE, _GOLD = np.array([(0.02, 0.02, 0.55), (0.35, 0.06, 0.02), (0.08, 0.45, 0.7)])
_GOLDEN = (1 + 5**0.5) / 2
_CORNERS = np.array(list(product((-1, 1), repeat=3)), float)
_MANY_SIDES = (
    _CORNERS,
    np.array([(np.cos(i * np.pi / 5), np.sin(i * np.pi / 5), 0.8 * (-1) ** i) for i in range(10)]),
    np.array([np.roll((0, a, b * _GOLDEN), i) for a, b in _CORNERS[:4, 1:] for i in range(3)]),
    np.vstack([_CORNERS, [np.roll((0, a / _GOLDEN, b * _GOLDEN), i) for a, b in _CORNERS[:4, 1:] for i in range(3)]]),
)
"""The normals of dice with 8, 10, 12 and 20 sides."""


@dataclass(frozen=True, eq=False)
class DieMake:
    """One die, which can be turned to show any of its faces."""

    solid: Solid
    faces: tuple[Face, ...]
    """In the order of its planes."""

    @cached_property
    def half(self) -> float:
        return float(-self.solid.planes[0, 3])

    def showing(self, face: Face, tilt: float = 0) -> Thing:
        solid = self.solid if face == UNREADABLE else self.solid.moved(_BRINGS_UP[self.faces.index(face)])
        axis = np.array([(0, 0, -self.half), (0, 0, self.half)])
        thing = Thing((solid,), face=face, axis=axis, width=2 * self.half)
        return thing.moved(turn("x", tilt)) if tilt else thing


def die(rng: Generator, face: Face, cocked: bool = False) -> Thing:
    """A die of some random make, showing `face`."""
    make = pip_die(rng) if isinstance(face, int) else numeral_die(rng) if face == UNREADABLE else lightning_die(rng)
    return make.showing(face, rng.uniform(0.55, 0.8) * cocked)


def pip_die(rng: Generator, stuff: str = "", corner: float | None = None) -> DieMake:
    material, paint, ink = _stuff(rng, stuff)
    corner = corner or _corner(rng)
    spacing = rng.uniform(0.38, 0.6)
    radius = spacing * rng.triangular(0.2, 0.4, 0.49)
    fits = min((np.sqrt(corner**2 - 1) + 0.06) / (spacing * 2**0.5 + radius), 1)
    spacing, radius = spacing * fits, radius * fits
    pale = material.colour.min() > 0.3
    inks, radii, places = [ink] * 7, [radius] * 7, [each * spacing for each in PIP_PLACES[:7]]
    radii[1] = min(radius * rng.choice([1, 1, 1, 1.25, 1.6, 2.2]), 0.5)
    places[6] = places[6] * (rng.uniform(0.8, 1), min(rng.uniform(1, 1.15), 0.62 / spacing))
    if rng.random() < 0.25:
        places[2] = np.array([(-1, 0), (1, 0)]) * spacing * rng.uniform(0.7, 1.05)
        radii[2] = radius * rng.uniform(1, 1.25)
    if rng.random() < (0.3 if pale else 0.04):
        inks = [_BLUE if pale and rng.random() < 0.4 else ink] * 7
        inks[1], inks[4] = _RED, _RED if rng.random() < 0.7 else inks[4]
    first, second, third = rng.permutation([1, 2, 3]).tolist()
    faces, pips, branded = (first, 7 - first, second, 7 - second, third, 7 - third), Pips.random(rng), rng.random()
    for square, face in zip(paint, faces, strict=True):
        if face == 1 and branded < 0.07:
            stamp(square, logo(rng), inks[1])
        else:
            turned = places[face][:, :: rng.choice([1, -1])] * (rng.choice([1, -1]), 1)
            pips.drill(square, turned, [radii[face]] * 2, inks[face])
    return DieMake(_cube(rng, material, _worn(rng, paint, material), corner), faces)


def lightning_die(rng: Generator) -> DieMake:
    body, ink = np.full(3, rng.uniform(0.005, 0.03)), np.full(3, rng.uniform(0.6, 0.9))
    paint, faces, reach = blank(body), tuple(map(str, rng.permutation(LIGHTNING_FACES))), rng.uniform(0.3, 0.4) * SIDE
    for square, face in zip(paint, faces, strict=True):
        # Our drawings may have the wrong hand, so both are seen.
        stamp(square, np.rot90(lightning_symbol(face, reach), int(rng.integers(4)))[:: rng.choice([1, -1])], ink)
    return DieMake(_cube(rng, Material(body, gloss=rng.uniform(0.2, 1)), paint, rng.uniform(1.33, 1.75)), faces)


def numeral_die(rng: Generator) -> DieMake:
    """With six sides or more."""
    normals = _MANY_SIDES[rng.integers(4)] if rng.random() < 0.55 else None
    count = 6 if normals is None else len(normals)
    material, paint, ink = _stuff(rng, "", count)
    height = int({6: 34, 8: 30, 10: 24, 12: 22, 20: 16}[count] * rng.uniform(0.8, 1.2))
    font, stroke = int(rng.choice([0, 2, 3, 4])), max(height // int(rng.integers(6, 11)), 1)
    for square, number in zip(paint, rng.permutation(count) + 1, strict=True):
        stamp(square, np.rot90(lettering(str(number), font, height, stroke), int(rng.integers(4))), ink)
    if normals is None:
        return DieMake(_cube(rng, material, paint, _corner(rng)), (UNREADABLE,))
    material = replace(material, faces=paint.reshape(-1, SIDE, 6), bevel=rng.uniform(0.1, 0.5))
    return DieMake(polyhedron(material, normals, rng.uniform(7, 10)), (UNREADABLE,))


def _corner(rng: Generator) -> float:
    """How far the corners reach, in half-sides: from nearly a ball to a cube."""
    return float(rng.choice([rng.uniform(1.22, 1.38), rng.uniform(1.38, 1.6), 1.75], p=[0.15, 0.45, 0.4]))


def _cube(rng: Generator, material: Material, paint: Array, corner: float) -> Solid:
    half = rng.uniform(6, 9.5)
    bevel, faces = half * rng.triangular(0.02, 0.15, 0.5), paint.reshape(-1, SIDE, 6)
    material = replace(material, bevel=bevel, faces=faces, rounded=not material.translucent)
    return box(material, half, half, half, half * corner)


def _stuff(rng: Generator, stuff: str, faces: int = 6) -> tuple[Material, Array, Array]:
    """The material, its bare faces, and an ink that shows on them."""
    stuff = stuff or str(rng.choice(list(STUFFS), p=np.array(list(STUFFS.values())) / sum(STUFFS.values())))
    white = rng.uniform(0.65, 0.92) * np.array([rng.uniform(0.85, 1), rng.uniform(0.96, 1), 1])
    yellowed = np.array([0.5, 0.85, 1]) ** rng.uniform(0.4, 1.5)
    body = {
        "white": white,
        "ivory": white * yellowed,
        "bone": white * yellowed * rng.uniform(0.6, 1),
        "black": np.full(3, rng.uniform(0.005, 0.035)),
        "grey": rng.uniform(0.08, 0.5) * rng.uniform(0.92, 1.08, 3),
        "wood": rng.uniform(0.12, 0.75) * np.array([0.3, 0.62, 1]) ** rng.uniform(0.7, 1.6),
        "metal": rng.uniform(0.3, 0.85) * np.array([0.3, 0.7, 1]) ** rng.choice([0, 0, 1, 1.4]),
    }.get(stuff, any_colour(rng, 0.45 * (rng.random() < 0.85)))
    paint, size = blank(body, faces), (SIDE, faces * SIDE)
    colours = paint.reshape(-1, SIDE, 6)[..., :3]
    if stuff in ("wood", "bone"):
        colours *= np.exp(clouds(rng, size, int(rng.integers(8, 40)), 2 * faces) * rng.uniform(0.05, 0.25))
    elif stuff == "marbled":
        swirl = np.sin(clouds(rng, size, 3, 3 * faces) * rng.uniform(1, 5)) ** 2 * rng.uniform(0.2, 0.9)
        colours += (rng.choice([any_colour(rng), body**0.4, body**0.4, body * 0.2]) - colours) * swirl
    elif stuff == HELD_OUT_STUFF:
        colours[clouds(rng, size, 28, 28 * faces)[..., 0] > rng.uniform(0.5, 1.2)] = any_colour(rng)
    bright = float(cv2.mean(paint.reshape(-1, SIDE, 6)[::4, ::4, :3].copy())[:3] @ _BRIGHTNESS)
    ink = white if bright > 0.1 or rng.random() < 0.8 else _GOLD
    if bright > rng.uniform(0.1, 0.2 if stuff in ("wood", "metal") else 0.42):
        ink = np.full(3, rng.uniform(0.003, 0.05)) if rng.random() < 0.88 else any_colour(rng, 0.8) * 0.35
    if stuff == "translucent":
        dye = np.maximum(body, 0.01) ** rng.uniform(0.2, 1)
        ink = white if dye**2 @ _BRIGHTNESS < 0.45 else np.full(3, 0.02)
        return Material(dye, True, rng.uniform(0.4, 1.3), np.exp(rng.uniform(-5, -1.2))), paint, ink
    gloss = rng.uniform(0, 0.4) if stuff in ("wood", "bone") else rng.uniform(0.15, 1.4)
    return Material(body, gloss=gloss, metal=rng.uniform(0.4, 0.85) * (stuff == "metal")), paint, ink


def _worn(rng: Generator, paint: Array, material: Material) -> Array:
    """One die in four has lost some of its ink, and picked up dirt."""
    if rng.random() < 0.25:
        flat, size = paint.reshape(-1, SIDE, 6), (SIDE, 6 * SIDE)
        rubbed = np.clip(clouds(rng, size, 14, 84) - rng.uniform(0, 1.2), 0, 0.7) * flat[..., 5:]
        flat[..., :3] += (material.colour - flat[..., :3]) * rubbed
        flat[..., :3] *= 1 - np.clip(clouds(rng, size, 9, 54) * rng.uniform(0.03, 0.2), 0, 0.5)
    return paint
