"""Remembers the cards or dominoes that lie on the board's cells, and so what a pyramid has come to cover."""

from collections.abc import Sequence, Set

import numpy as np

from rules.pieces import Cell
from rules.reading import FACE_DOWN
from vision.cards.frames import contains
from vision.pictures import Array
from vision.tracking.observers.cards.region_monitor import RegionChange
from vision.tracking.observers.cards.tracks import CONFIDENT_PROBABILITY, CardTrack

_TOUCHED_FRACTION, _TURNED_FRACTION = 0.08, 0.45
"""Fractions of a card's pixels that change. A pyramid that comes onto a card changes less than the second."""
_CERTAIN_PROBABILITY = 0.95
_BACK_DOUBT_FRACTION = 0.3
"""Scales the doubt of a back whose exact outline has changed. Real backs vary more than the training set's."""
_SAME_POSITION_MM = 9
_MIN_MATCH_PROBABILITY = 0.05
_COVERED_SCALE = 1.5


def merge_cards(
    tracks: Sequence[CardTrack],
    detected: Sequence[CardTrack],
    change: RegionChange,
    feet: Sequence[Array],
    hidden: Set[Cell],
) -> list[CardTrack]:
    """Return `tracks` updated with the `detected` cards, one to a cell. `feet` are those of the pyramids."""
    cards = {card.cell: card for card in tracks}
    best = {
        card.cell: card
        for card in sorted(detected, key=lambda card: (card.probability + card.is_whole / 4, card.probability))
    }
    for cell in (cards.keys() | best.keys()) - hidden:
        old, card = cards.get(cell), best.get(cell)
        if old is None:
            if card and card.is_whole and _has_arrived(card, change):
                cards[cell] = card
                if card.name == FACE_DOWN and change.measure_fraction(card.frame) > _TURNED_FRACTION:
                    card.names = {FACE_DOWN: 1 - (1 - card.probability) * _BACK_DOUBT_FRACTION}
        elif card is None:
            if change.measure_fraction(old.frame) > _TURNED_FRACTION and not _is_under(old, feet):
                del cards[cell]
        elif _is_replaced(card, old, change):
            card.frame = card.frame if card.is_whole else old.frame
            cards[cell] = card
        elif (card.name == FACE_DOWN) == (old.name == FACE_DOWN):
            old.merge_observation(card)
    return list(cards.values())


def merge_dominoes(
    tracks: Sequence[CardTrack],
    detected: Sequence[CardTrack],
    change: RegionChange,
    feet: Sequence[Array],
    hidden: Set[Cell],
) -> list[CardTrack]:
    """Return `tracks` updated with the `detected` tiles, matched by position or, if slid, by their pips."""
    missing, new = list(tracks), [tile for tile in detected if tile.cell not in hidden]
    for is_same in (_is_unmoved, _has_slid, _is_misread):
        for tile in list(new):
            if old := next((old for old in missing if is_same(tile, old, change)), None):
                old.merge_observation(tile)
                missing.remove(old)
                new.remove(tile)
    touched = (
        old for old in missing if old.cell not in hidden and change.measure_fraction(old.frame) > _TOUCHED_FRACTION
    )
    gone = [old for old in touched if not _is_under(old, feet)]
    kept = [old for old in tracks if old not in gone]
    free = (tile for tile in new if not any(contains(old.frame, tile.centre) for old in kept))
    return [*kept, *(tile for tile in free if _has_arrived(tile, change))]


def _has_arrived(track: CardTrack, change: RegionChange) -> bool:
    """Return whether `track` is new. Where nothing changed, it was missed before or is a false positive."""
    return change.measure_fraction(track.frame) > _TOUCHED_FRACTION or track.probability > _CERTAIN_PROBABILITY


def _is_under(track: CardTrack, feet: Sequence[Array]) -> bool:
    return any(contains(track.frame, foot, _COVERED_SCALE) for foot in feet)


def _is_replaced(card: CardTrack, old: CardTrack, change: RegionChange) -> bool:
    turned = change.measure_fraction(old.frame) > _TURNED_FRACTION
    if old.name == FACE_DOWN:
        return card.name != FACE_DOWN and (turned or card.probability > _CERTAIN_PROBABILITY)
    return turned and card.probability >= CONFIDENT_PROBABILITY and card.name not in old.names


def _is_near(tile: CardTrack, old: CardTrack) -> bool:
    return bool(np.linalg.norm(tile.centre - old.centre) < _SAME_POSITION_MM)


def _is_unmoved(tile: CardTrack, old: CardTrack, change: RegionChange) -> bool:
    return _is_near(tile, old) and (
        change.measure_fraction(old.frame) <= _TOUCHED_FRACTION or _has_slid(tile, old, change)
    )


def _has_slid(tile: CardTrack, old: CardTrack, _: RegionChange) -> bool:
    return tile.cell == old.cell and tile.names.get(old.name, 0) >= _MIN_MATCH_PROBABILITY


def _is_misread(tile: CardTrack, old: CardTrack, _: RegionChange) -> bool:
    """Return whether `tile` is a misread of `old`, since no turn puts one tile in another's exact position."""
    return _is_near(tile, old)
