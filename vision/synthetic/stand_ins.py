"""Checkers and turned chessmen, rendered in place of pyramids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import Self

import numpy as np
from numpy.random import Generator

from rules.pieces import Colour, Piece, Pose, Stack, Table
from vision.pictures import Picture
from vision.synthetic.film import Film
from vision.synthetic.solids import Material, Solid, box, column, ellipsoid, shift, turn
from vision.synthetic.things import PyramidSet, Thing

_CHESSMEN = {"S": "pawn", "M": "knight", "L": "king", "MS": "rook", "LS": "bishop", "LMS": "queen"}
"""By a stack's sizes from the bottom up, as the chess plug-in encodes them."""
_HEIGHTS = {"pawn": 0.52, "rook": 0.58, "knight": 0.66, "bishop": 0.76, "queen": 0.88, "king": 1.0}
"""As fractions of the king's."""

_LIGHT_FINISHES = ((0.3, 0.55, 0.75), (0.68, 0.78, 0.82), (0.2, 0.42, 0.66))
_DARK_FINISHES = ((0.012, 0.012, 0.014), (0.015, 0.035, 0.09), (0.03, 0.03, 0.03))
"""In linear BGR: boxwood, ivory plastic and pine; black plastic, rosewood and ebony."""


class StandInKind(StrEnum):
    CHECKERS = "checkers"
    CHESSMEN = "chessmen"


@dataclass(frozen=True)
class StandInSet(PyramidSet):
    """Replaces a `Studio`'s pyramids. Lengths are in millimeters, for squares of 50."""

    kind: StandInKind
    radius: float
    king_height: float

    @classmethod
    def sample(cls, rng: Generator, kind: StandInKind) -> Self:
        pyramids, gloss = PyramidSet.random(rng), rng.uniform(0.3, 1.2)
        colors = {colour: material.colour for colour, material in pyramids.plastics.items()}
        colors |= {Colour.WHITE: rng.choice(_LIGHT_FINISHES), Colour.BLACK: rng.choice(_DARK_FINISHES)}
        pyramids = replace(
            pyramids, plastics={name: Material(color, gloss=gloss, bevel=1) for name, color in colors.items()}
        )
        radius = rng.uniform(15, 19) if kind is StandInKind.CHECKERS else rng.uniform(15, 17.5)
        return cls(**vars(pyramids), kind=kind, radius=radius, king_height=rng.uniform(68, 88))

    def build(self, stack: Stack, lean: float = 0, covered: Sequence[Piece] = ()) -> Thing:
        """Return the upright stand-in for `stack`. A lying pyramid is a crowned checker, which is two high."""
        material = self.plastics[stack.pieces[0].colour]
        if self.kind is StandInKind.CHECKERS:
            solids = _build_checker(material, self.radius, 1 + (stack.pose is Pose.LYING))
        else:
            name = _CHESSMEN["".join(piece.size.letter for piece in stack.pieces)]
            solids = _build_chessman(material, name, self.radius, self.king_height * _HEIGHTS[name])
        height = max(solid.hull[:, 2].max() for solid in solids)
        axis = np.array([(0, 0, 0), (0, 0, height)])
        return Thing(solids, replace(stack, pose=Pose.UPRIGHT), axis=axis, width=2 * self.radius)


class StandInFilm(Film):
    def move(self, table: Table, side: int = 0, linger: float = 0.2) -> Iterator[Picture]:
        """Yield the frames in which a hand lifts every piece that moves or is captured, and then sets down the rest."""
        changed = sorted(cell for cell in {*table, *self.table} if table.get(cell) != self.table.get(cell))
        lifted = sorted((cell for cell in changed if cell in self.table), key=lambda cell: cell not in table)
        steps = [
            *((cell, dict[str, tuple[Stack, ...]]()) for cell in lifted),
            *((c, table) for c in changed if c in table),
        ]
        stops = [(self.studio.centre(cell), partial(self._fill, cell, contents)) for cell, contents in steps]
        return self._visit(stops, side, linger)


def _build_checker(material: Material, radius: float, count: int) -> tuple[Solid, ...]:
    thickness = 0.5 * radius
    discs = [column(material, radius, radius, thickness).moved(shift(i, 0, i * thickness)) for i in range(count)]
    return *discs, ellipsoid(material, 0.6 * radius, 0.6 * radius, 1.2).moved(shift(count - 1, 0, count * thickness))


def _build_chessman(material: Material, name: str, king_radius: float, height: float) -> tuple[Solid, ...]:
    radius = king_radius * {"pawn": 0.76, "queen": 0.97, "king": 1}.get(name, 0.88)

    def build_column(bottom_radius: float, top_radius: float, bottom: float, top: float) -> Solid:
        solid = column(material, bottom_radius * radius, top_radius * radius, (top - bottom) * height)
        return solid.moved(shift(z=bottom * height))

    def build_ball(ball_radius: float, half_height: float, center: float) -> Solid:
        solid = ellipsoid(material, ball_radius * radius, ball_radius * radius, half_height * height)
        return solid.moved(shift(z=center * height))

    def build_block(half_length: float, half_height: float, center: float, x: float = 0, tilt: float = 0) -> Solid:
        solid = box(material, half_length * radius, (0.33 if tilt else 0.12) * radius, half_height * height)
        return solid.moved(shift(x * radius, 0, center * height) @ turn("y", tilt))

    match name:
        case "pawn":
            top = [build_column(0.55, 0.26, 0.18, 0.62), build_ball(0.58, 0.035, 0.62), build_ball(0.58, 0.19, 0.81)]
        case "rook":
            top = [build_column(0.7, 0.52, 0.18, 0.76), build_column(0.7, 0.76, 0.74, 1)]
        case "knight":
            top = [build_block(0.5, 0.33, 0.52, -0.1, -0.12), build_block(0.75, 0.11, 0.8, 0.25, 0.4)]
        case "bishop":
            top = [build_column(0.55, 0.24, 0.18, 0.6), build_ball(0.6, 0.025, 0.6), build_ball(0.46, 0.17, 0.78)]
            top.append(build_ball(0.16, 0.035, 0.965))
        case _:
            top = [build_column(0.58, 0.28, 0.16, 0.64), build_ball(0.64, 0.022, 0.64)]
            top += [build_column(0.3, 0.58, 0.66, 0.86), build_ball(0.42, 0.04, 0.86)]
            cross = [build_block(0.12, 0.07, 0.93), build_block(0.32, 0.02, 0.95)]
            top += cross if name == "king" else [build_ball(0.16, 0.04, 0.93)]
    return build_column(1, 1, 0, 0.08), build_ball(0.9, 0.1, 0.11), *top
