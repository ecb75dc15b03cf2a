"""Decks of our own drawing: any font, standard or jumbo, with two or four indices, in two or four colours."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from vision.cards.answers import BACK, FACE, INDEX, JOKER, RANKS
from vision.pictures import Array, Picture
from vision.synthetic.cards.flat import SOLID, Flat, Mark, sheet, stamp, whole
from vision.synthetic.cards.packaged import PackagedDeck
from vision.synthetic.cards.signs import any_suits, lettering
from vision.synthetic.chance import any_of
from vision.synthetic.colours import any_shown_colour, clouds

_OTHER_LETTERS: tuple[dict[str, str], ...] = ({}, {"J": "B", "Q": "D"}, {"J": "V", "Q": "D", "K": "R", "N": "C"})
_SIDE_ROWS = {4: 2, 5: 2, 6: 3, 7: 3, 8: 3, 9: 4, 10: 4}
_MIDDLES = {1: [0], 2: [-6, 6], 3: [-6, 0, 6], 5: [0], 7: [-3], 8: [-3, 3], 9: [0], 10: [-4, 4]}
"""How far down the card the pips of its middle column lie, in sixths."""


@dataclass(frozen=True)
class Art:
    """Other people's fonts and decks to draw with. None is needed."""

    fonts: Sequence[Path] = ()
    decks: Sequence[PackagedDeck] = ()


class DrawnDeck:
    def __init__(self, rng: Generator, art: Art) -> None:
        self._rng, self._art = rng, art
        self._size = rng.uniform(56, 65), rng.uniform(86, 92) if rng.random() < 0.88 else rng.uniform(92, 112)
        self._paper = rng.uniform(225, 252) * np.array([0.8, 0.95, 1]) ** (rng.random() ** 3)
        self._inks = _any_inks(rng)
        self._font = any_of(rng, art.fonts) if art.fonts else None
        self._stroke = int(rng.choice([0, 0, 0, 1, 1, 2]))
        self._letters = _OTHER_LETTERS[rng.choice(3, p=[0.92, 0.04, 0.04])]
        self._suits = any_suits(rng)
        if art.decks and rng.random() < 0.6:
            self._suits[:4] = any_of(rng, art.decks).suits
        high = rng.uniform(11, 19) if rng.random() < 0.25 else rng.uniform(6, 10.5)
        self._rank_size = np.array([rng.uniform(0.45, 0.85), 1]) * high
        self._suit_size = np.array([rng.uniform(0.72, 1), 1]) * high * rng.uniform(0.55, 1)
        self._gap, self._margin = rng.uniform(0.5, 2.2), np.array([rng.uniform(1.3, 4), rng.uniform(2.5, 6)])
        self._wide_tens, self._four = rng.uniform(0.95, 1.8), rng.random() < 0.35
        self._pip_share, self._suit_widths = rng.uniform(0.75, 1.05), rng.uniform(0.88, 1.08, 5)
        self._line = any_shown_colour(rng, 0, (0.05, 0.8)) * 255
        self._panel = rng.uniform(0.75, 1, 3) * self._paper if rng.random() < 0.15 else None
        self._framed, self._pip_beside = rng.random() < 0.75, rng.random() < 0.8
        self._back = _any_back(rng), rng.uniform(2, 6) * (rng.random() < 0.8)

    def face(self, rank: int, suit: int, pixels_per_mm: float) -> Flat:
        """Rank and suit are places in `RANKS` and `SUITS`."""
        picture, text = sheet(self._size, pixels_per_mm, self._paper), RANKS[rank]
        width = max(self._rank_size[0] * (self._wide_tens if len(text) == 2 else 1), self._suit_size[0])
        room = np.array(self._size) / 2 - self._margin - (width * 0.9, self._rank_size[1] * 0.45)
        count = 1 if text == "A" else int(text) if text.isdigit() else 0
        if count in range(1, 11) and self._rng.random() < 0.9:
            self._draw_pips(picture, count, suit, room)
        else:
            self._draw_portrait(picture, suit, room)
        marks = [whole(FACE, self._size)]
        for side in (-1, 1) if self._four else (-1,):
            x = side * (self._size[0] / 2 - self._margin[0] - width / 2)
            half = (
                self._draw_joker(picture, suit, x) if text == JOKER else self._draw_index(picture, text, suit, x)
            ) / 2
            frame = np.array([[half, 0, x], [0, half, self._margin[1] + half - self._size[1] / 2]])
            marks += [Mark(INDEX, frame * turn, (rank, -1 if text == JOKER else suit)) for turn in (1, -1)]
        return Flat(picture, self._size, 3.5, marks=tuple(marks))

    def back(self, pixels_per_mm: float) -> Flat:
        picture, (pattern, border) = sheet(self._size, pixels_per_mm, self._paper), self._back
        self._print(picture, SOLID, (0, 0), np.array(self._size) - 2 * border - 0.5, pattern)
        return Flat(picture, self._size, 3.5, marks=(whole(BACK, self._size),))

    def _print(self, picture: Picture, shape: Array, place: tuple[float, float], size: Array, ink: Array) -> None:
        scale = np.array(picture.shape[1::-1]) / self._size
        stamp(picture, shape, (np.array(self._size) / 2 + place) * scale, size * scale, ink)

    def _print_twice(self, picture: Picture, shape: Array, place: tuple[float, float], size: Array, suit: int) -> None:
        self._print(picture, shape, place, size, self._inks[suit])
        self._print(picture, cv2.flip(shape, -1), (-place[0], -place[1]), size, self._inks[suit])

    def _draw_index(self, picture: Picture, text: str, suit: int, x: float) -> float:
        """Gives its height."""
        top, (width, high) = self._margin[1] - self._size[1] / 2, self._rank_size
        shape = lettering(self._letters.get(text, text), self._font, self._stroke)
        width = min(shape.shape[1] / shape.shape[0] * width * 1.35, width * (self._wide_tens if text[1:] else 1.1))
        self._print_twice(picture, shape, (x, top + high / 2), np.array([width, high]), suit)
        size = self._suit_size * (self._suit_widths[suit], 1)
        self._print_twice(picture, self._suits[suit], (x, top + high + self._gap + size[1] / 2), size, suit)
        return float(high + self._gap + size[1])

    def _draw_joker(self, picture: Picture, suit: int, x: float) -> float:
        step, top = min(self._rank_size[1] * 0.65, 7), self._margin[1] - self._size[1] / 2
        for place, letter in enumerate(JOKER.upper()):
            shape, size = lettering(letter, self._font, self._stroke), np.array([0.75, 0.85]) * step
            self._print_twice(picture, shape, (x, top + (place + 0.5) * step), size, suit)
        return float(5 * step)

    def _draw_panel(self, picture: Picture, room: Array, inside: Array) -> None:
        if self._framed:
            self._print(picture, SOLID, (0, 0), 2 * room, self._line)
        self._print(picture, SOLID, (0, 0), 2 * room - 0.9, inside)

    def _draw_pips(self, picture: Picture, count: int, suit: int, room: Array) -> None:
        if self._panel is not None:
            self._draw_panel(picture, room, self._panel)
        side = room[0] * 0.68 * self._pip_share * (self._rng.uniform(1, 2.4) if count == 1 else 1)
        size = np.array([self._suit_widths[suit] * 0.92, 1.1]) * side
        rows = np.linspace(-1, 1, _SIDE_ROWS.get(count, 0))
        places = [(x, y) for y in rows for x in (-1, 1)] + [(0, y / 6) for y in _MIDDLES.get(count, [])]
        for x, y in np.array(places) * (room - size * 0.55):
            shape = self._suits[suit] if y <= 0 else cv2.flip(self._suits[suit], -1)
            self._print(picture, shape, (x, y), size, self._inks[suit])

    def _draw_portrait(self, picture: Picture, suit: int, room: Array) -> None:
        rng, decks = self._rng, self._art.decks
        if decks and rng.random() < 0.9:
            art = any_of(rng, decks).portrait(int(rng.integers(10, 13)), int(rng.integers(4)))
        else:
            art = np.asarray((clouds(rng, (60, 90), 9, 13, 3) > 0) * 200 + 30, np.uint8)
        self._draw_panel(picture, room, self._paper)
        figure = cv2.ellipse(
            np.zeros((60, 40), np.uint8), (20, 30), (int(rng.integers(16, 30)), 33), 0, 0, 360, 255, -1
        )
        self._print(picture, figure, (0, 0), 2 * room - 1, art)
        if self._pip_beside:
            size = np.array([0.5, 0.58]) * room[0] * self._pip_share
            x, y = size * 0.65 - room
            self._print_twice(picture, self._suits[suit], (x * rng.choice([1, 1, -1]), y), size, suit)


def _any_inks(rng: Generator) -> list[Array]:
    black = rng.uniform(5, 45) + rng.uniform(0, 12, 3)
    red = np.array([rng.uniform(15, 70), rng.uniform(10, 60), rng.uniform(165, 240)])
    inks = [black, red, red, black, any_shown_colour(rng, 0.6, (0.3, 0.85)) * 255]
    if rng.random() < 0.12:
        inks[0] = np.array([50, 135, 25]) * rng.uniform(0.7, 1.2, 3)
        inks[1] = np.array([(190, 80, 20), (190, 80, 20), (20, 130, 225)][rng.integers(3)]) * rng.uniform(0.8, 1.1, 3)
    return inks


def _any_back(rng: Generator) -> Picture:
    """Fine lines or scrollwork in one ink, alike in all four quarters; or a plain colour with an emblem."""
    y, x = np.mgrid[:90, :60].astype(np.float32)
    step = rng.uniform(0.4, 1.6)
    share = np.maximum(np.sin((x + y) * step), np.sin((x - y) * step)) * 2 - rng.uniform(0.6, 2.4)
    if rng.random() < 0.55:
        share = 1.2 - np.abs(clouds(rng, (60, 90), *rng.integers(6, 30, 2))[..., 0]) * rng.uniform(1.5, 6)
    if rng.random() < 0.6:
        rings = np.hypot(x, y - rng.choice([0, 40]))
        share = np.where(rings < rng.uniform(12, 35), np.sin(rings * rng.uniform(0.1, 1)), share)
    ink = np.array([(35, 30, 185), (140, 60, 25), any_shown_colour(rng, 0.2, (0.1, 0.8)) * 255][rng.integers(3)])
    other = np.full(3, 235) if rng.random() < 0.75 else any_shown_colour(rng) * 255
    quarter = (ink + (other - ink) * np.clip(share, 0, 1)[..., None]).astype(np.uint8)
    return np.pad(quarter, ((90, 0), (60, 0), (0, 0)), "symmetric")
