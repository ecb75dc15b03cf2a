"""Small pictures of cards and dominoes as they lie in play, to train on."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.cards.answers import JOKER, ORDINARY_RANKS, RANKS, STARS, SUITS, TRUMP_RANKS
from vision.pictures import Array, Picture
from vision.synthetic.bad_light import in_bad_light
from vision.synthetic.camera import Pinhole
from vision.synthetic.cards.decks import Art, DrawnDeck
from vision.synthetic.cards.dominoes import DominoSet
from vision.synthetic.cards.flat import Flat, sheet
from vision.synthetic.cards.laying import Table
from vision.synthetic.cards.packaged import PackagedDeck
from vision.synthetic.chance import any_of
from vision.synthetic.colours import any_shown_colour, clouds, linear
from vision.synthetic.surfaces import laid
from vision.synthetic.webcam import Webcam

SIDE = 256
_LINEAR = linear(np.arange(256) / 255).astype(np.float32)


def any_scene(rng: Generator, art: Art, textures: Sequence[Picture]) -> tuple[Picture, Array]:
    """A picture, and its labels as `Table.labels` gives them."""
    scale = np.exp(rng.uniform(np.log(0.7), np.log(2.7)) if rng.random() < 0.86 else rng.uniform(-1.3, 1.7))
    camera = Pinhole.aimed_at(
        (0, 0),
        distance=rng.uniform(2, 5) * SIDE / scale,
        elevation=90 - 60 * rng.random() ** 1.2,
        bearing=rng.uniform(0, 360),
        pixels_per_mm=scale,
        size=(SIDE, SIDE),
        roll=rng.uniform(0, 360) if rng.random() < 0.3 else rng.normal(0, 8),
    )
    ground = laid(rng, camera, any_of(rng, textures), rng.uniform(0.7, 1.6) / scale)
    table = Table(ground, camera, rng.uniform(0.1, 0.7), (int(rng.integers(-2, 3)), int(rng.integers(-2, 3))))
    reach, detail, luck = SIDE / scale / 2, float(np.clip(scale * 1.35, 1, 6)), rng.random()
    if rng.random() < 0.4:
        _lay_decoys(rng, table, textures, reach, detail)
    if luck < 0.6:
        _lay_cards(rng, table, art, reach, detail)
    if 0.57 < luck < 0.92:
        _lay_dominoes(rng, table, reach, detail)
    for _ in range(rng.integers(1, 6) if rng.random() < 0.3 else 0):
        _stand_pyramid(rng, table, rng.normal(0, min(reach / 2, 45), 2))
    if rng.random() < 0.08:
        finger = cv2.ellipse2Poly(
            rng.integers(0, SIDE, 2).tolist(), (90, int(9 * scale)), int(rng.integers(180)), 0, 360, 20
        )
        table.hide(np.array(finger, float), np.array([0.58, 0.7, 1]) * rng.uniform(80, 240))
    light = in_bad_light(rng, cv2.LUT(table.picture, _LINEAR) * np.float32(rng.uniform(0.5, 1.15)))
    webcam = Webcam.random(rng, camera.size, rng.uniform(0.4, 1.1))
    # An index that is blurred past reading would teach the reader to guess.
    return replace(webcam, blur=min(webcam.blur, 0.3 + 0.45 * scale)).take(light, rng), table.labels()


def _any_card(rng: Generator, deck: DrawnDeck | PackagedDeck, detail: float) -> Flat:
    rank, suit, luck = int(rng.integers(len(ORDINARY_RANKS))), int(rng.integers(4)), rng.random()
    if isinstance(deck, DrawnDeck) and luck < 0.25:
        stars = SUITS.index(STARS)
        trump = RANKS.index(rng.choice(TRUMP_RANKS))
        others = (rank, stars), (trump, stars), (RANKS.index("N"), suit), (RANKS.index(JOKER), suit)
        rank, suit = others[rng.choice(4, p=[0.26, 0.52, 0.12, 0.1])]
    return deck.face(rank, suit, detail)


def _lay_cards(rng: Generator, table: Table, art: Art, reach: float, detail: float) -> None:
    """Singly, in piles, in rows and in fans."""
    for _ in range(int(np.clip(reach / 36, 2, 4))):
        packaged = art.decks and rng.random() < 0.35
        deck = any_of(rng, art.decks) if packaged else DrawnDeck(rng, art)
        middle, angle, layout = rng.uniform(-0.75, 0.75, 2) * reach, rng.uniform(0, 7), rng.integers(5)
        face_down, step = rng.random() < 0.17, rng.uniform(8, 24)
        for _ in range(1 if layout < 2 else rng.integers(2, 5)):
            card = deck.back(detail) if face_down and rng.random() < 0.85 else _any_card(rng, deck, detail)
            table.lay(card, middle, angle, (rng.normal(0, 0.07), rng.normal(0, 0.05)))
            if layout == 2:
                middle, angle = middle + rng.normal(0, step, 2), angle + rng.normal(0, 0.6)
            else:
                middle = middle + np.array([np.cos(angle), np.sin(angle)]) * step * (1 if layout == 3 else 0.5)
                angle += rng.normal(0, 0.05) - (layout == 4) * step / 80


def _lay_dominoes(rng: Generator, table: Table, reach: float, detail: float) -> None:
    """In a block, in a chain with turns and crosswise tiles, or scattered."""
    tiles, layout, angle = DominoSet(rng), rng.integers(4), rng.uniform(0, 7)
    (width, length), gap, most = tiles.size, rng.uniform(0, 1.2) ** 3, rng.choice([7, 10, 10])
    places = []
    if layout == 0:
        rows = np.mgrid[: rng.integers(1, 6), : rng.integers(1, 4)].reshape(2, -1).T
        places = [(_turned((at - rows.mean(axis=0)) * (width + gap, length + gap), angle), angle) for at in rows]
    elif layout == 1:
        places = _chain(rng, width + gap, length + gap, angle)
    else:
        for middle in rng.uniform(-0.85, 0.85, (12, 2)) * reach:
            places.append((middle, rng.uniform(0, 7)))
    kept: list[tuple[Array, float]] = []
    for middle, turn in places:
        if not any(_overlap((middle, turn), other, tiles.size) for other in kept):
            kept.append((middle, turn))
    for middle, turn in sorted(kept, key=lambda place: -np.linalg.norm(place[0] - table.camera.position[:2])):
        upper, lower = rng.integers(most, size=2).tolist()
        tile = tiles.face_down(detail) if rng.random() < 0.07 else tiles.tile(upper, lower, detail)
        table.lay(tile, middle, turn + rng.normal(0, 0.015))


def _chain(rng: Generator, width: float, length: float, angle: float) -> list[tuple[Array, float]]:
    places, end = [], _turned(np.array([0, -2 * length]), angle)
    for _ in range(8):
        crosswise, ahead = rng.random() < 0.2, _turned(np.array([0, 1]), angle)
        step = width if crosswise else length
        places.append((end + ahead * step / 2, angle + crosswise * np.pi / 2))
        end = end + ahead * step
        if not crosswise and rng.random() < 0.3:
            angle += rng.choice([-1, 1]) * np.pi / 2
            end = end + (_turned(np.array([0, 1]), angle) - ahead) * width / 2
    return places


def _turned(point: Array, angle: float) -> Array:
    return np.asarray(np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) @ point)


def _overlap(one: tuple[Array, float], other: tuple[Array, float], size: tuple[float, float]) -> bool:
    boxes = [(middle.tolist(), (size[0] - 1, size[1] - 1), float(np.degrees(turn))) for middle, turn in (one, other)]
    return bool(cv2.rotatedRectangleIntersection(boxes[0], boxes[1])[0])


def _lay_decoys(rng: Generator, table: Table, textures: Sequence[Picture], reach: float, detail: float) -> None:
    """Dice, which often touch; coasters; and slips of paper."""
    middle, angle = rng.uniform(-0.7, 0.7, 2) * reach, rng.uniform(0, 7)
    if rng.random() < 0.55:
        dice = DominoSet(rng)
        for _ in range(rng.integers(1, 6)):
            table.lay(dice.die(int(rng.integers(1, 7)), detail), middle, angle + rng.normal(0, 0.12))
            middle = middle + _turned(np.array([dice.size[0] * (1.02 + rng.random() ** 3), rng.normal(0, 3)]), angle)
            angle += rng.choice([0, np.pi / 2])
    elif rng.random() < 0.6:
        side = rng.uniform(60, 105)
        table.lay(Flat(any_of(rng, textures), (side, side), side / rng.choice([2, 10]), 3), middle, angle)
    else:
        size = rng.uniform(20, 150), rng.uniform(20, 150)
        paper = sheet(size, 1, any_shown_colour(rng) * 60 + 190)
        paper[clouds(rng, paper.shape[1::-1], 12, 40)[..., 0] > rng.uniform(1, 4)] = 60
        table.lay(Flat(paper, size, 0.5), middle, angle)


def _stand_pyramid(rng: Generator, table: Table, middle: Array) -> None:
    half, angle = rng.choice([7, 10, 12.5]), rng.uniform(0, 7)
    feet = [(*(middle + _turned(np.full(2, half), angle + quarter * np.pi / 2)), 6) for quarter in range(4)]
    *base, tip = table.camera.project(np.array([*feet, (*middle, 6 + half * 3.6)]))
    colour, clear = any_shown_colour(rng, 0.6 * (rng.random() < 0.8), (0.1, 1)) * 255, rng.uniform(0, 0.8)
    for side in range(4):
        table.hide(np.array([base[side - 1], base[side], tip]), colour * rng.uniform(0.6, 1), clear)
