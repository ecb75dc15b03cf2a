"""Things with dots that are not pips: dominoes, keys, buttons and remote controls."""

from string import ascii_uppercase, digits

import numpy as np
from numpy.random import Generator

from vision.pictures import Array
from vision.synthetic.colours import any_colour, clouds
from vision.synthetic.paint import PIP_PLACES, SIDE, Pips, blank, lettering, stamp
from vision.synthetic.solids import Material, box, shift
from vision.synthetic.things import Thing

_TOP = 4
_LEGENDS = (*ascii_uppercase, *digits, *".,:;*+-=#@%^<>", "..", "F1", "esc", "alt")


def any_dotted(rng: Generator, count: int) -> list[Thing]:
    """Several of one make."""
    maker = (dominoes, dominoes, dominoes, _keys, _keys, _buttons, _remotes)[rng.integers(7)]
    return maker(rng, count)


def dominoes(rng: Generator, count: int) -> list[Thing]:
    white = rng.uniform(0.65, 0.9) * np.array([0.6, 0.88, 1]) ** rng.random()
    body = (white, white, white, np.full(3, 0.015), any_colour(rng, 0.4))[rng.integers(5)]
    ink = np.full(3, 0.015 if body[1] > 0.25 else 0.8)
    inks = [any_colour(rng, 0.7) for _ in range(10)] if rng.random() < 0.35 else [ink] * 10
    half, thick, gloss = rng.uniform(9.5, 14), rng.uniform(2.5, 5.5), rng.uniform(0.2, 1.2)
    spacing, most, pips = rng.uniform(0.46, 0.6), rng.choice([7, 7, 10]), Pips.random(rng)
    radius, line, length = spacing * rng.uniform(0.26, 0.47), int(rng.integers(1, 3)), int(rng.integers(3, 12))
    groove, spinner, bevel = rng.choice([ink, ink, body * 0.45]), rng.random() < 0.35, thick * rng.uniform(0.1, 0.7)
    tiles = []
    for _ in range(count):
        paint = blank(body, side=96)
        paint[_TOP, length:-length, 48 - line : 47 + line, :3] = groove
        for end, value in zip((-0.5, 0.5), rng.integers(0, most, 2), strict=True):
            places = PIP_PLACES[value][:, ::-1] * (spacing / 2, spacing) + (end, 0)
            pips.drill(paint[_TOP], places, (radius / 2, radius), inks[value])
        if spinner:
            Pips(-1, 1).drill(paint[_TOP], np.zeros((1, 2)), (0.06, 0.12), np.array([0.1, 0.4, 0.55]))
        tiles.append(_slab(paint, body, (2 * half, half, thick), bevel, gloss))
    return tiles


def _keys(rng: Generator, count: int) -> list[Thing]:
    dark = rng.random() < 0.7
    body = np.full(3, rng.uniform(0.004, 0.04) if dark else rng.uniform(0.4, 0.85))
    lit = any_colour(rng) * rng.uniform(1.5, 5)
    ink = (lit if rng.random() < 0.4 else np.full(3, 0.8)) if dark else np.full(3, 0.03)
    half, high, gloss = rng.uniform(6, 9), rng.uniform(1.2, 5), rng.uniform(0.1, 0.8)
    font, height, stroke = int(rng.choice([0, 2])), int(rng.integers(12, 28)), int(rng.integers(1, 4))
    offset = rng.choice([0, -12])
    keys = []
    for _ in range(count):
        paint = blank(body)
        for step in (-14, 14) if rng.random() < 0.3 else (offset,):
            legend = lettering(str(rng.choice(_LEGENDS)), font, height, stroke)
            stamp(paint[_TOP], np.roll(legend, (step, offset), (0, 1)), ink)
        keys.append(_slab(paint, body, (half, half, high), min(high * 0.8, 2), gloss))
    return keys


def _buttons(rng: Generator, count: int) -> list[Thing]:
    buttons = []
    for _ in range(min(count, 5)):
        body, radius = any_colour(rng), rng.uniform(6, 13)
        paint, rim = blank(body), rng.uniform(0.6, 0.85)
        Pips(rng.uniform(0.1, 0.6), 0).drill(paint[_TOP], np.zeros((1, 2)), (rim, rim), body)
        holes = PIP_PLACES[rng.choice([2, 4, 4])] * rng.uniform(0.15, 0.27)
        Pips(0.5, 1).drill(paint[_TOP], holes, [rng.uniform(0.07, 0.13)] * 2, body * rng.uniform(0, 0.2))
        material = Material(body, gloss=rng.random(), bevel=0.8, faces=paint.reshape(-1, SIDE, 6))
        buttons.append(Thing((box(material, radius, radius, rng.uniform(1, 2), radius),)))
    return buttons


def _remotes(rng: Generator, count: int) -> list[Thing]:
    """Or calculators, or building bricks."""
    remotes = []
    for _ in range(min(count, 2)):
        body = rng.choice([np.full(3, 0.015), np.full(3, 0.015), np.full(3, 0.6), any_colour(rng, 0.6)])
        across, down, pitch = rng.integers(4, 10), rng.integers(2, 5), rng.uniform(4, 7)
        paint, size = blank(body, side=128), rng.uniform(0.4, 0.8)
        places = (np.mgrid[:across, :down].reshape(2, -1).T + 0.5) / (across, down) * 1.8 - 0.9
        usual = rng.choice([body, np.full(3, rng.uniform(0.1, 0.8))])
        for place in places[rng.random(len(places)) < 0.9]:
            ink = any_colour(rng, 0.7) if rng.random() < 0.12 else usual
            Pips(-0.7, 1).drill(paint[_TOP], place[None], (size * 0.9 / across, size * 0.9 / down), ink)
        paint[_TOP, ..., :3] *= np.exp(clouds(rng, (128, 128), 6, 6) * 0.05)
        remotes.append(_slab(paint, body, (across * pitch, down * pitch, rng.uniform(4, 8)), rng.uniform(0.3, 3), 0.5))
    return remotes


def _slab(paint: Array, body: Array, halves: tuple[float, float, float], bevel: float, gloss: float) -> Thing:
    material = Material(body, gloss=gloss, bevel=bevel, faces=paint.reshape(-1, paint.shape[1], 6), rounded=True)
    return Thing((box(material, *halves).moved(shift(z=halves[2])),))
