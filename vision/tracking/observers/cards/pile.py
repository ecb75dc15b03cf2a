"""Remembers a discard pile, so that a card that is nudged, covered or uncovered is not taken for a new one."""

from collections.abc import Sequence

import numpy as np

from vision.cards.frames import contains, size_of
from vision.cards.own_deck import is_same_face
from vision.tracking.observers.cards.novelty import Photo, is_old_ink, may_hide_another
from vision.tracking.observers.cards.region_monitor import RegionChange
from vision.tracking.observers.cards.tracks import CONFIDENT_PROBABILITY, CardTrack

_CHANGED_FRACTION, _MOVED_FRACTION = 0.1, 0.02
_INDEX_WINDOW_SCALE = 3
"""A thin index on white may change too little to show, but its card does not."""
_SAME_POSITION_MM = 6
_MIN_MATCH_PROBABILITY = 0.1
_CERTAIN_PROBABILITY = 0.95
_MIN_SIZE_RATIO = 0.78
"""The indices of one deck are of one size, to within this."""
_BURIED_DEPTH = 6
"""Under so many cards, one cannot come to the top again unless the pile has been shuffled."""


class Pile:
    def __init__(self) -> None:
        self.cards: list[CardTrack] = []
        """Oldest first."""
        self.visible: list[CardTrack] = []
        self._photo: Photo | None = None
        self._rejected: list[CardTrack] = []
        """The indices of the last pass that were no new card's, such as what shows of a covered one."""

    def add_cards(
        self, detected: Sequence[CardTrack], change: RegionChange, photo: Photo | None = None
    ) -> list[CardTrack]:
        """Merge the `detected` cards into the pile, and return those that are new."""
        visible: list[CardTrack] = []
        new: list[CardTrack] = []
        for card in sorted(detected, key=lambda card: -card.probability):
            if old := self._find_known_card(card, [each for each in self.cards if each not in visible]):
                old.merge_observation(card)
                visible.append(old)
            elif any(other.name == card.name != "" for other in (*visible, *new)):
                continue
            elif _has_arrived(card, change) and not any(_is_same_fragment(card, each) for each in self._rejected):
                new.append(card)
        # The print of a card, or what is left of one beneath it, can pass for another that is hard to read.
        confident = [card for card in (*new, *visible) if card.probability >= CONFIDENT_PROBABILITY]
        new = [card for card in new if not _is_print(card, confident, new)]
        new = [card for card in new if not (photo and self._photo and is_old_ink(card, photo, self._photo))]
        if _are_uncovered_fragments(new, visible):
            new = []
        if photo and self._photo and all(card.names for card in new) and may_hide_another(new, change):
            new.append(CardTrack({}, new[0].frame, is_whole=False))
        self._photo, self._rejected = photo, [card for card in detected if card not in new and not card.is_whole]
        if not detected:
            self.cards = [card for card in self.cards if change.measure_fraction(card.frame) <= _CHANGED_FRACTION]
        elif not new:
            taken_back = [card for card in self.visible if card not in visible and not card.is_counted]
            self.cards = [
                c for c in self.cards if c not in taken_back or change.measure_fraction(c.frame) <= _CHANGED_FRACTION
            ]
        self.cards, self.visible = (
            [*self.cards, *new],
            [*visible, *(card for card in new if card.names or card.is_whole)],
        )
        return new

    def _find_known_card(self, card: CardTrack, cards: Sequence[CardTrack]) -> CardTrack | None:
        on_top = card.is_whole and len(card.indices) > 1
        for old in reversed(cards):
            shuffled = on_top and old not in self.visible and old not in self.cards[-_BURIED_DEPTH:]
            false_alarm = old.is_counted and old.probability < 1 and not old.is_whole and not _is_unmoved(card, old)
            if card.names.get(old.name, 0) >= _MIN_MATCH_PROBABILITY and not (shuffled or false_alarm):
                return old
        if card.probability >= CONFIDENT_PROBABILITY:
            return None
        alike = (old for old in reversed(cards) if _has_same_face(card, old) or (not on_top and _is_unmoved(card, old)))
        return next(alike, None)


def _has_arrived(card: CardTrack, change: RegionChange) -> bool:
    if card.is_whole:
        return change.measure_fraction(card.frame) > (_MOVED_FRACTION if card.names else _CHANGED_FRACTION)
    return change.measure_fraction(card.frame * (_INDEX_WINDOW_SCALE, _INDEX_WINDOW_SCALE, 1)) > _MOVED_FRACTION


def _is_unmoved(card: CardTrack, old: CardTrack) -> bool:
    """Return whether the two share an index's position. A partly covered index is misread."""
    return any(np.abs(one - other).max() < _SAME_POSITION_MM for one in card.indices for other in old.indices)


def _is_same_fragment(card: CardTrack, old: CardTrack) -> bool:
    return not card.is_whole and len(card.indices) == 1 and card.name == old.name and _is_unmoved(card, old)


def _are_uncovered_fragments(new: Sequence[CardTrack], visible: Sequence[CardTrack]) -> bool:
    """Return whether the old top card was only nudged: it still shows both ends, and a new one would lie on it."""
    are_fragments = all(
        not card.is_whole and len(card.indices) == 1 and card.probability < CONFIDENT_PROBABILITY for card in new
    )
    return are_fragments and any(card.is_whole and len(card.indices) > 1 for card in visible)


def _has_same_face(card: CardTrack, old: CardTrack) -> bool:
    return card.face is not None and old.face is not None and is_same_face(card.face, old.face)


def _is_print(card: CardTrack, confident: Sequence[CardTrack], new: Sequence[CardTrack]) -> bool:
    if not card.names:
        return any(other in new and contains(card.frame, other.centre, 1.5) for other in confident)
    if card.is_whole or card.probability > _CERTAIN_PROBABILITY:
        return False
    sizes = [float(size_of(card.indices[0]) / size_of(other.indices[0])) for other in confident if other.indices]
    on_top = (other for other in confident if other in new and other.is_whole and len(other.indices) > 1)
    odd_size = bool(sizes) and not any(_MIN_SIZE_RATIO < size < 1 / _MIN_SIZE_RATIO for size in sizes[:3])
    within = any(contains(other.frame, card.centre, 0.85) for other in on_top)
    return odd_size or (
        card.probability < CONFIDENT_PROBABILITY
        and (within or any(_is_fourth_corner(card, other) for other in confident))
    )


def _is_fourth_corner(card: CardTrack, other: CardTrack) -> bool:
    """Return whether `card` is the fourth index of `other`, whose other three were read."""
    corners = np.array([index[:, 2] for index in other.indices])
    if len(corners) != 3:
        return False
    return bool(np.linalg.norm(corners.sum(axis=0) - 2 * corners - card.centre, axis=1).min() < 2 * _SAME_POSITION_MM)
