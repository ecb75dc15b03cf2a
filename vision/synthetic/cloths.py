"""Busy surfaces that hide dice and mimic pips: cloths, carpets, mats, stone, maps, game boards and print."""

from collections.abc import Callable
from string import ascii_letters

import cv2
import numpy as np
from numpy.random import Generator

from vision.pictures import Array, Picture
from vision.synthetic.chance import any_of
from vision.synthetic.colours import any_shown_colour, clouds

_SIDE = 384
_SIZE = (_SIDE, _SIDE)
_STEPS = np.arange(_SIDE, dtype=np.float32)


def any_cloth(rng: Generator) -> Picture:
    return _as_picture(_MAKERS[rng.integers(len(_MAKERS))](rng))


def triangle_cloth(rng: Generator) -> Picture:
    """Fir trees, bunting or diamonds, printed or woven in rows. To the eye each is much like a pyramid."""
    pitch, (ground, *inks) = int(rng.integers(16, 64)), _palette(rng, 1 + any_of(rng, [1, 1, 2, 4])).tolist()
    corners = [(-1, 1), (0, -1), (1, 1), *([(0, rng.uniform(1.2, 3))] if rng.random() < 0.3 else [])]
    motif = np.array(corners) * pitch * rng.uniform(0.18, 0.42) * (rng.uniform(0.55, 1.1), 1)
    tiers, stagger, wobble = any_of(rng, [1, 1, 2, 3]), any_of(rng, [0, 0.5, 0.5]), any_of(rng, [0, 0.02, 0.1])
    picture = np.full((*_SIZE, 3), ground, np.float32)
    for row, column in np.ndindex(_SIDE // pitch + 1, _SIDE // pitch + 1):
        middle, ink = rng.normal((column + row % 2 * stagger, row), wobble) * pitch, inks[rng.integers(len(inks))]
        for tier in np.arange(tiers) / tiers:
            outline = middle + motif * (1 - tier * 0.6) + motif[1] * tier
            cv2.fillConvexPoly(picture, outline.round().astype(np.int32), ink)
    threads = np.sin(_STEPS * rng.uniform(0.8, 2.4)) * np.sin(_STEPS[:, None] * rng.uniform(0.8, 2.4))
    showing = np.clip(
        threads * any_of(rng, [0, 0.3, 0.8]) + clouds(rng, _SIZE, 90, 90)[..., 0] * rng.uniform(0, 0.2), 0, 1
    )
    woven = cv2.GaussianBlur(picture + (ground - picture) * showing[..., None], (0, 0), 0.7)
    return _as_picture(woven * (1 + threads[..., None] * rng.uniform(0, 0.2)) * (1 + clouds(rng, _SIZE, 9, 9) * 0.08))


def held_out_cloth(rng: Generator) -> Picture:
    """Tartan is never trained on, so that it can show how the eye copes with a cloth that is new to it."""
    sett = np.repeat(_palette(rng, 8), rng.integers(1, 22, 8), axis=0)
    threads = np.resize(np.vstack([sett, sett[::-1]]), (_SIDE, 3))
    twill = ((_STEPS + _STEPS[:, None]) % 4 < 2)[..., None] * 0.6 + 0.2
    return _as_picture(threads * twill + threads[:, None] * (1 - twill))


def _as_picture(colours: Array) -> Picture:
    return np.asarray(np.clip(colours * 255, 0, 255), np.uint8)


def _palette(rng: Generator, count: int) -> Array:
    greys = [np.full(3, rng.uniform(0.03, 0.2)), np.full(3, rng.uniform(0.8, 0.97))]
    colours = [greys[rng.integers(2)] if rng.random() < 0.35 else any_shown_colour(rng) for _ in range(count)]
    return np.array(colours, np.float32)


def _mixed(rng: Generator, share: Array) -> Array:
    ground, ink = _palette(rng, 2)
    return np.asarray(ground + (ink - ground) * np.clip(share, 0, 1).reshape(*_SIZE, 1))


def _dots(rng: Generator) -> Array:
    pitch = rng.uniform(6, 45)
    rows = _STEPS[:, None] / pitch
    gap = np.hypot((_STEPS / pitch + np.floor(rows) * any_of(rng, [0, 0.5])) % 1 - 0.5, rows % 1 - 0.5)
    return _mixed(rng, (rng.uniform(0.1, 0.36) - gap) * pitch + 0.5)


def _stripes(rng: Generator) -> Array:
    """Or a bamboo mat."""
    stripes = np.sin(_STEPS * np.exp(rng.uniform(-2.3, 0.6))) * rng.uniform(1, 5) + rng.uniform(-2, 1)
    return _mixed(rng, np.broadcast_to(stripes, _SIZE)) * (1 + clouds(rng, _SIZE, 150, 4) * 0.06)


def _weave(rng: Generator) -> Array:
    across, down = rng.uniform(0.3, 1.6, 2)
    threads = np.sin(_STEPS * across) * np.sin(_STEPS[:, None] * down)
    return _mixed(rng, threads * rng.uniform(0.4, 1.5) + clouds(rng, _SIZE, 120, 120)[..., 0] * rng.uniform(0.1, 0.6))


def _carpet(rng: Generator) -> Array:
    tufts = int(rng.integers(40, 220))
    pile = clouds(rng, _SIZE, tufts, tufts)
    lit = np.exp((pile - np.roll(pile, 1, axis=0)) * rng.uniform(0.1, 0.4) + pile * rng.uniform(0, 0.25))
    return np.asarray(_mixed(rng, clouds(rng, _SIZE, tufts, tufts) * rng.uniform(0, 0.7)) * lit)


def _stone(rng: Generator) -> Array:
    veins = clouds(rng, _SIZE, 6, 6) + clouds(rng, _SIZE, 25, 25) * 0.25 + clouds(rng, _SIZE, 90, 90) * 0.1
    chips = clouds(rng, _SIZE, *rng.integers(30, 110, 2)) * 3 - rng.uniform(2, 5)
    return _mixed(rng, np.maximum(chips, (1 - np.abs(veins) * rng.uniform(2, 9)) * rng.random()))


def _flowers(rng: Generator) -> Array:
    side, inks = int(rng.integers(40, 190)), _palette(rng, 5).tolist()
    motif = np.full((side, side, 3), inks[0], np.float32)
    for x, y in rng.uniform(0, side, (rng.integers(3, 14), 2)):
        size, petals, ink = rng.uniform(2, 13), rng.integers(1, 8), inks[rng.integers(1, 5)]
        for angle in np.arange(petals) * 2 * np.pi / petals + x:
            middle = round(x + size * np.cos(angle)), round(y + size * np.sin(angle))
            cv2.ellipse(motif, middle, (round(size), round(size / 2.4)), np.degrees(angle), 0, 360, ink, -1)
        cv2.circle(motif, (round(x), round(y)), round(size / 2.5), inks[rng.integers(5)], -1)
    return np.asarray(np.tile(motif, (_SIDE // side + 1, _SIDE // side + 1, 1))[:_SIDE, :_SIDE])


def _map(rng: Generator) -> Array:
    land = clouds(rng, _SIZE, 5, 5) + clouds(rng, _SIZE, 30, 30) * 0.15
    regions = np.digitize(land[..., 0], np.sort(rng.normal(0, 0.8, 5)))
    picture = _as_picture(_palette(rng, 6) ** 0.5)[regions]
    picture[regions != np.roll(regions, (1, 1), (0, 1))] = 50
    for _ in range(rng.integers(4, 16)):
        road, ink = (rng.uniform(0, _SIDE, 2) + rng.normal(0, 25, (8, 2)).cumsum(axis=0)).astype(np.int32), _ink(rng)
        cv2.polylines(picture, [road], False, ink, int(rng.integers(1, 4)), cv2.LINE_AA)
        for town in road[::2].tolist():
            cv2.circle(picture, town, int(rng.integers(2, 6)), ink, -1, cv2.LINE_AA)
        _write(rng, picture, road[0].tolist(), 7, rng.uniform(0.3, 0.7))
    return picture / np.float32(255)


def _game_board(rng: Generator) -> Array:
    inks, pitch = [_ink(rng) for _ in range(5)], int(rng.integers(18, 70))
    picture, sides = np.full((*_SIZE, 3), inks[0], np.uint8), any_of(rng, [4, 4, 6, 20])
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    space = np.column_stack([np.cos(angles), np.sin(angles)]) * pitch * rng.uniform(0.4, 0.7)
    for x, y in np.mgrid[:_SIDE:pitch, :_SIDE:pitch].reshape(2, -1).T.tolist():
        outline, mark = (space + np.array([x, y])).astype(np.int32), rng.random()
        cv2.fillConvexPoly(picture, outline, inks[rng.integers(5)], cv2.LINE_AA)
        cv2.polylines(picture, [outline], True, (30, 30, 30), 1, cv2.LINE_AA)
        if mark < 0.25:
            cv2.circle(picture, (x, y), int(pitch * rng.uniform(0.06, 0.3)), inks[rng.integers(5)], -1, cv2.LINE_AA)
        elif mark < 0.45:
            _write(rng, picture, [x - pitch // 4, y + pitch // 6], 2, pitch / 80)
    return picture / np.float32(255)


def _newspaper(rng: Generator) -> Array:
    picture, y = np.full((*_SIZE, 3), rng.uniform(190, 245), np.uint8), 0
    while y < _SIDE:
        size = any_of(rng, [0.3, 0.4, 0.4, 0.6, 1.3])
        y += int(size * 32)
        _write(rng, picture, [0, y], int(22 / size), size)
    return picture / np.float32(255)


def _ink(rng: Generator) -> list[float]:
    return list((_palette(rng, 1)[0] * 255).tolist())


def _write(rng: Generator, picture: Picture, corner: list[int], length: int, size: float) -> None:
    words = "".join(rng.choice(list(ascii_letters + "0123456789.:      "), length))
    cv2.putText(picture, words, corner, int(rng.integers(5)), size, (25, 25, 25), 1 + (size > 1), cv2.LINE_AA)


_MAKERS: tuple[Callable[[Generator], Array], ...] = (
    _dots, _stripes, _weave, _weave, _carpet, _carpet, _stone, _flowers, _map, _game_board, _newspaper,
)  # fmt: skip
