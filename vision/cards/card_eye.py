"""Finds the cards and dominoes in one picture, and reads each of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from vision.cards.answers import BACK, CARD_READER, COVERED, DOMINO, DOMINO_READER, FACE, INDEX, INDEX_READER, KINDS
from vision.cards.frames import contains, size_of
from vision.cards.indices import SeenCard, cards_from
from vision.cards.networks import SHIPPED_CARD_MODEL, Read, Reader, Spots, Spotter, distinct
from vision.cutouts import well_exposed
from vision.pictures import Array, Picture

_LONGEST_SIDE, _SHORTEST_SIDE, _MOST_ZOOM = 1920, 100, 1.5
_FAINTEST, _WHOLE_CARD = 0.15, 0.5
_MOST_SPOTS = 250
_WORTH_KEEPING, _SURE = 0.3, 0.93


@dataclass(frozen=True)
class SeenDomino:
    frame: Array
    real: float
    ends: tuple[Array, Array]
    """For the frame's upper and lower end, the chance of each number of pips, and last of its being covered."""

    @property
    def pips(self) -> tuple[int | None, int | None]:
        """Upper and lower. None for an end that is covered."""
        upper, lower = (None if end.argmax() == COVERED else int(end.argmax()) for end in self.ends)
        return upper, lower

    @property
    def name(self) -> str:
        """Such as 6:1, higher end first, with ? for an end that is covered."""
        known = sorted((pips for pips in self.pips if pips is not None), reverse=True)
        return ":".join([*map(str, known), "?", "?"][:2])

    @property
    def confidence(self) -> float:
        return self.real * float(self.ends[0].max() * self.ends[1].max())


@dataclass(frozen=True)
class Spread:
    """All that lies flat on the table. Places are frames, as `vision.cards.frames` has them."""

    cards: tuple[SeenCard, ...] = ()
    dominoes: tuple[SeenDomino, ...] = ()
    face_down: tuple[Read, ...] = ()
    unread: tuple[Read, ...] = ()
    """Cards that are face up, with no index that can be read."""


class CardEye:
    def __init__(self, model_folder: Path = SHIPPED_CARD_MODEL) -> None:
        self._folder, self._spotter = model_folder, Spotter(model_folder)
        self._indices, self._cards = Reader(model_folder, INDEX_READER), Reader(model_folder, CARD_READER)

    @cached_property
    def _dominoes(self) -> Reader:
        return Reader(self._folder, DOMINO_READER)

    def look(self, picture: Picture, within: Array | None = None, *, dominoes: bool = True) -> Spread:
        """To save time, `within` is a box to which to keep."""
        spots = self._spots(picture, within)
        wholes = _best(self._cards.read(picture, *map(np.concatenate, zip(spots[FACE], spots[BACK], strict=True))))
        faces, backs = ([each for each in wholes if each.real * each.first[side] > _WHOLE_CARD] for side in (0, 1))
        cards, unread = cards_from(_best(self._indices.read(picture, *spots[INDEX])), faces)
        reads = _best(self._dominoes.read(picture, *spots[DOMINO])) if dominoes else []
        tiles = [SeenDomino(each.frame, each.real, (each.first, each.second)) for each in _not_overlapping(reads)]
        cards, tiles = _without_print(cards, tiles)
        shown = [*(each.middle for each in cards), *(each.frame[:, 2] for each in tiles)]

        def bare(wholes: Iterable[Read]) -> tuple[Read, ...]:
            return tuple(each for each in wholes if not any(contains(each.frame, middle, 0.7) for middle in shown))

        return Spread(tuple(cards), tuple(tiles), bare(backs), bare(unread))

    def _spots(self, picture: Picture, within: Array | None) -> Spots:
        """From the picture at each halving of its size, since the spotter knows each thing at one size."""
        zoom, corner = min(_LONGEST_SIDE / max(picture.shape), 1 if max(picture.shape) > 1000 else _MOST_ZOOM), (0, 0)
        if within is not None:
            corner, far = np.clip(within.reshape(2, 2), 0, picture.shape[1::-1]).astype(int)
            picture = picture[corner[1] : far[1], corner[0] : far[0]]
        found: list[Spots] = [{kind: (np.zeros((0, 2, 3)), np.zeros(0)) for kind in KINDS}]
        picture = well_exposed(picture) if picture.size else picture
        while picture.size and max(picture.shape) * zoom >= _SHORTEST_SIDE:
            found.append(self._spotter.at_one_size(picture, zoom, _FAINTEST))
            zoom /= 2
        spots = {}
        for kind in KINDS:
            frames, scores = (np.concatenate([each[kind][part] for each in found]) for part in (0, 1))
            frames, scores = distinct(frames, scores)
            frames[..., 2] += corner
            spots[kind] = frames[:_MOST_SPOTS], scores[:_MOST_SPOTS]
        return spots


def _best(reads: list[Read]) -> list[Read]:
    """Surest first. Reading moves frames, so two may have come to the same thing."""
    kept: list[Read] = []
    for read in sorted(reads, key=lambda each: -each.real * each.first.max() * each.second.max()):
        gaps = (np.linalg.norm(read.frame[:, 2] - other.frame[:, 2]) / size_of(other.frame) for other in kept)
        if read.real > _WORTH_KEEPING and min(gaps, default=1) > 0.45:
            kept.append(read)
    return kept


def _without_print(cards: list[SeenCard], tiles: list[SeenDomino]) -> tuple[list[SeenCard], list[SeenDomino]]:
    """A card's pips can pass for a tile, and pips or a portrait for an index."""
    faces = [card.frame for card in cards if card.frame is not None and card.confidence > _SURE]

    def is_pips(tile: SeenDomino) -> bool:
        under = (face for face in faces if contains(face, tile.frame[:, 2], 0.95))
        return any(tile.confidence < _SURE or size_of(face) < 1.6 * size_of(tile.frame) for face in under)

    tiles = [tile for tile in tiles if not is_pips(tile)]
    flat = faces + [tile.frame for tile in tiles if tile.confidence > _SURE]

    def is_print(card: SeenCard) -> bool:
        return card.frame is None and card.confidence <= _SURE and any(contains(at, card.middle, 0.95) for at in flat)

    return [card for card in cards if not is_print(card)], tiles


def _not_overlapping(reads: list[Read]) -> list[Read]:
    """Where tiles touch, the ends of two can pass for a third."""
    kept: list[Read] = []
    for read in sorted(reads, key=lambda each: -each.real):
        halves = [read.frame[:, 2] + read.frame[:, 1] * share for share in (-0.5, 0, 0.5)]
        if not any(contains(other.frame, half, 0.9) for other in kept for half in halves):
            kept.append(read)
    return kept
