"""Things on a table that are not ours, for the eye to learn to ignore."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from vision.pictures import Array
from vision.synthetic.colours import any_colour, linear
from vision.synthetic.solids import Material, Solid, box, column, ellipsoid, shift, turn
from vision.synthetic.things import Thing


def any_clutter(rng: Generator) -> Thing:
    makers = [_chessman] * 6 + [_stone] * 4 + [_coin, _block, _block, _cup, _pen]
    return Thing(tuple(makers[rng.integers(len(makers))](rng)))


def sample_abstract_object(rng: Generator) -> Thing:
    """Return a few random primitives in one material, which stand in for all the objects that have no model here."""
    material = _glass(rng) if rng.random() < 0.25 else replace(_plain(rng), metal=0.7 * (rng.random() < 0.15))
    size, solids = rng.uniform(5, 14), []
    for level in range(rng.integers(2, 6)):
        x, y, z = size * rng.uniform(0.25, 1.1, 3)
        solid = (ellipsoid(material, x, y, z), box(material, x, y, z), column(material, x, y, 2 * z))[rng.integers(3)]
        rotation = turn("z", rng.uniform(0, 7)) @ turn("y", rng.normal(0, 0.5))
        solids.append(
            solid.moved(shift(rng.normal(0, size / 3), rng.normal(0, size / 3), level * size * 0.6) @ rotation)
        )
    return Thing(tuple(solids))


def arm(rng: Generator) -> Thing:
    """A hand and sleeve, level with the table, with the fingertips at the origin and the elbow along +x."""
    tone = rng.uniform(0.3, 0.95)
    skin = Material(linear(tone * np.array([rng.uniform(0.5, 0.75), rng.uniform(0.68, 0.8), 1])), gloss=0.15)
    sleeve = Material(any_colour(rng), gloss=0) if rng.random() < 0.5 else skin
    solids = [ellipsoid(skin, 55, 40, 17).moved(shift(105, 0, 22))]
    for finger in range(5):
        lean = turn("z", (2 - finger) * rng.uniform(-0.2, 0.05)) @ turn("y", -0.25)
        solids.append(ellipsoid(skin, 42, 9, 9).moved(shift(40 + 10 * abs(finger - 2), 14 * (finger - 2), 10) @ lean))
    along = turn("y", np.pi / 2 - 0.12)
    solids.append(column(skin, 25, 30, 80).moved(shift(135, 0, 26) @ along))
    solids += [column(sleeve, 33 + 3 * i, 36 + 3 * i, 101).moved(shift(205 + 99 * i, 0, 35 + 12 * i) @ along)
               for i in range(3)]  # fmt: skip
    return Thing(tuple(solids))


def _plain(rng: Generator) -> Material:
    usual: list[Array] = [np.full(3, 0.015), np.full(3, 0.8), np.array([0.2, 0.5, 0.7]), np.array([0.02, 0.05, 0.12])]
    colour = usual[rng.integers(4)] * rng.uniform(0.7, 1.1) if rng.random() < 0.7 else any_colour(rng, 0.3)
    return Material(colour, gloss=rng.uniform(0.1, 1), bevel=rng.uniform(0.4, 1.5))


def _glass(rng: Generator) -> Material:
    return Material(np.maximum(any_colour(rng, 0.3), 0.02) ** rng.uniform(0, 0.5), True, glow=rng.uniform(0, 0.04))


def _chessman(rng: Generator) -> list[Solid]:
    wood, foot = _plain(rng), rng.uniform(9, 17)
    height, head = foot * rng.uniform(1.8, 4.4), foot * rng.uniform(0.42, 0.66)
    solids = [
        column(wood, foot, foot * 0.95, foot * 0.3),
        ellipsoid(wood, foot * 0.9, foot * 0.9, foot * 0.4).moved(shift(z=foot * 0.45)),
        column(wood, foot * rng.uniform(0.5, 0.75), foot * rng.uniform(0.2, 0.4), height),
        ellipsoid(wood, head * 1.15, head * 1.15, 1.8).moved(shift(z=height - head)),
    ]
    heads = [
        [ellipsoid(wood, head, head, head)],
        [ellipsoid(wood, head * 0.9, head * 0.9, head * 1.6), ellipsoid(wood, 2, 2, 3).moved(shift(z=head * 1.7))],
        [column(wood, head * 1.1, head * 1.25, head * 1.2).moved(shift(z=-head / 2))],
        [column(wood, head * 0.5, head * 1.1, head * 1.4), box(wood, 1.5, 3.5, 5).moved(shift(z=head * 1.9))],
        [
            box(wood, foot * 0.8, foot * 0.33, foot * 0.4, foot * 0.85).moved(shift(foot * 0.25) @ turn("y", 0.5)),
            ellipsoid(wood, foot * 0.7, foot * 0.42, height * 0.5).moved(shift(-2, 0, -height * 0.35)),
        ],
    ]
    return solids + [part.moved(shift(z=height)) for part in heads[rng.choice(5, p=[0.4, 0.15, 0.15, 0.15, 0.15])]]


def _stone(rng: Generator) -> list[Solid]:
    radius = rng.uniform(6, 12)
    material = _glass(rng) if rng.random() < 0.5 else _plain(rng)
    return [ellipsoid(material, radius, radius * rng.uniform(0.85, 1), radius * rng.uniform(0.35, 1))]


def _coin(rng: Generator) -> list[Solid]:
    radius = rng.uniform(8, 19)
    return [column(_plain(rng), radius, radius, rng.uniform(1.5, 9))]


def _block(rng: Generator) -> list[Solid]:
    return [box(_plain(rng), rng.uniform(4, 24), rng.uniform(4, 12), rng.uniform(2, 8))]


def _cup(rng: Generator) -> list[Solid]:
    radius = rng.uniform(12, 32)
    return [column(_glass(rng) if rng.random() < 0.4 else _plain(rng), radius, radius * 1.15, rng.uniform(20, 60))]


def _pen(rng: Generator) -> list[Solid]:
    length, plastic = rng.uniform(30, 70), _plain(rng)
    parts = [column(plastic, 4, 4, length), column(_plain(rng), 4, 0.5, 12).moved(shift(z=length))]
    return [part.moved(shift(-length / 2) @ turn("y", np.pi / 2)) for part in parts]
