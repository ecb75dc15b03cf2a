"""Adds the cards and dominoes to the reading of a single picture."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.cards.answers import COVERED
from vision.cards.card_eye import SeenDomino, Spread
from vision.cards.frames import box_round, contains, size_of
from vision.labelled.labels import CardLabel, DieLabel, DominoLabel, Labels, PieceLabel
from vision.pictures import Array

FACE_DOWN = "face down"
_LIKELY_IN_A_SET, _LIKELY, _SURE = 0.6, 0.8, 0.93
_SURE_ON_A_CARD = 0.9
"""Pips and court cards look somewhat like pyramids, but real ones stand on cards and tiles too."""


def with_cards(seen: Labels, spread: Spread) -> Labels:
    """Each card is listed once. What the other eye took for dice, and lies flat on a card or a tile, is dropped."""
    cards = {card.name: card for card in reversed(spread.cards) if card.confidence > _LIKELY}
    tiles = _dominoes(spread.dominoes, seen)
    flat = [*(card.frame for card in cards.values() if card.frame is not None), *(tile.frame for tile in tiles)]
    flat += [index.frame for card in cards.values() for index in card.indices]
    return replace(
        seen,
        pieces=tuple(piece for piece in seen.pieces or () if not _is_print(piece, flat)),
        dice=tuple(
            die for die in seen.dice or () if not (_is_print(die, flat) or _is_on(die, [tile.frame for tile in tiles]))
        ),
        cards=tuple(
            CardLabel(name, *_place(card.indices[0].frame if card.frame is None else card.frame, card.confidence))
            for name, card in reversed(cards.items())
        ),
        dominoes=tuple(DominoLabel(tile.name, *_place(tile.frame, tile.confidence)) for tile in tiles),
        face_down=tuple(
            CardLabel(FACE_DOWN, *_place(back.frame, back.real)) for back in spread.face_down if back.real > _LIKELY
        ),
    )


def _dominoes(found: Sequence[SeenDomino], seen: Labels) -> list[SeenDomino]:
    """Tiles come in sets of one size. Two squares of a cloth look like a blank one, and dice like any."""
    tiles = [_bare(tile, seen.pieces or ()) for tile in found]
    tiles, dice = [tile for tile in tiles if tile.confidence > _LIKELY_IN_A_SET], seen.dice or ()
    sure = [tile for tile in tiles if tile.confidence > _SURE and any(tile.pips) and None not in tile.pips]

    def belongs(tile: SeenDomino) -> bool:
        if sure:
            return any(0.7 < size_of(tile.frame) / size_of(other.frame) < 1.4 for other in sure)
        return any(tile.pips) and tile.confidence > (_SURE if None in tile.pips else _LIKELY)

    tiles = list(filter(belongs, tiles))
    if not sure or sum(not _is_on(die, [tile.frame for tile in tiles]) for die in dice) >= len(tiles):
        return [tile for tile in tiles if not any(_is_on(die, [tile.frame]) for die in dice)]
    return tiles


def _bare(tile: SeenDomino, pieces: Sequence[PieceLabel]) -> SeenDomino:
    """A dark blank end looks like a covered one, which is unlikely with no pyramid near."""
    if any(_is_on(piece, [tile.frame * (2, 1.5, 1)]) for piece in pieces):
        return tile
    upper, lower = (np.append(end[:COVERED], end[COVERED] * 0.1) for end in tile.ends)
    return replace(tile, ends=(upper / upper.sum(), lower / lower.sum()))


def _is_on(thing: PieceLabel | DieLabel, frames: Sequence[Array]) -> bool:
    return any(contains(frame, np.array([thing.x, thing.y])) for frame in frames)


def _is_print(thing: PieceLabel | DieLabel, frames: Sequence[Array]) -> bool:
    return (thing.confidence or 0) < _SURE_ON_A_CARD and _is_on(thing, frames)


def _place(frame: Array, confidence: float) -> tuple[float, float, list[float], float]:
    x, y, *box = np.round([*frame[:, 2], *box_round(frame)], 1).tolist()
    return x, y, box, round(confidence, 3)
