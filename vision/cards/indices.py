"""From corner indices to cards. The indices of one card are weighed together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.cards.answers import JOKER, RANKS, SUITS
from vision.cards.frames import size_of, to_square
from vision.cards.names import CARDS, ORDINARY_CARDS
from vision.cards.networks import Read
from vision.pictures import Array

_RANK_OF = [RANKS.index(card if card == JOKER else card[:-1]) for card in CARDS]
_SUIT_OF = [len(SUITS) if card == JOKER else SUITS.index(card[-1]) for card in CARDS]
_PRIOR = np.array([1 if card in ORDINARY_CARDS else 0.2 for card in CARDS])
_SHARED_DOUBT = 0.75
"""Two indices of one card are alike, and so are their misreadings: n of them count as n to this power."""
_PLAINLY_ANOTHER = 0.93
_CARD_DIAGONAL = 15
"""At most, in sizes of its index."""


@dataclass(frozen=True)
class SeenCard:
    indices: tuple[Read, ...]
    frame: Array | None = None
    """The whole card's, unless most of it is covered."""

    @property
    def chances(self) -> Array:
        """Of each of `CARDS`."""
        logs = np.log([_likelihoods(index) + 1e-4 for index in self.indices])
        weights = np.exp(logs.mean(axis=0) * len(logs) ** _SHARED_DOUBT) * _PRIOR
        return np.asarray(weights / weights.sum())

    @property
    def name(self) -> str:
        return CARDS[self.chances.argmax()]

    @property
    def real(self) -> float:
        """An index whose rank and suit are on no card counts for little."""
        return 1 - float(np.prod([1 - each.real * min(_likelihoods(each).sum() * 1.2, 1) for each in self.indices]))

    @property
    def confidence(self) -> float:
        return self.real * float(self.chances.max())

    @property
    def middle(self) -> Array:
        frames = [each.frame for each in self.indices] if self.frame is None else [self.frame]
        return np.asarray(np.mean(frames, axis=0)[:, 2])

    @property
    def index_height(self) -> float:
        """In pixels."""
        return 2 * max(float(size_of(each.frame)) for each in self.indices)


def cards_from(indices: Sequence[Read], faces: Sequence[Read]) -> tuple[list[SeenCard], list[Read]]:
    """The cards, and those of the faces on which no index was read. Both arguments come surest first."""
    loose, cards, unread = list(indices), [], []
    for face in faces:
        if own := _in_corners(loose, face.frame):
            name = SeenCard(own).name
            # In a fan, the next card's index lies just beside this one's.
            own = tuple(each for each in own if not _is_plainly_not(each, name)) or own
            cards.append(SeenCard(own, face.frame))
            loose = [each for each in loose if not any(each is taken for taken in own)]
        else:
            unread.append(face)
    for index in loose:
        alone = SeenCard((index,))
        reach = alone.index_height / 2 * _CARD_DIAGONAL
        for place, card in enumerate(cards):
            if card.name == alone.name and np.linalg.norm(card.middle - alone.middle) < reach:
                cards[place] = SeenCard((*card.indices, index), card.frame)
                break
        else:
            cards.append(alone)
    return sorted(cards, key=lambda card: -card.confidence), unread


def _likelihoods(index: Read) -> Array:
    return np.asarray(index.first[_RANK_OF] * np.append(index.second, 1)[_SUIT_OF])


def _is_plainly_not(index: Read, name: str) -> bool:
    alone = SeenCard((index,))
    return alone.name != name and alone.confidence > _PLAINLY_ANOTHER


def _in_corners(indices: Sequence[Read], face: Array) -> tuple[Read, ...]:
    """For each corner, the index that is nearest to its place there, and the right way up for it."""
    corners: dict[tuple[bool, bool], tuple[float, Read]] = {}
    for index in indices:
        middle, foot = to_square(face, np.array([index.frame[:, 2], index.frame[:, 1:].sum(axis=1)]))
        down = (foot - middle) * (0.7, -np.sign(middle[1]))
        gap = float(np.linalg.norm(np.abs(middle) - (0.8, 0.9 - down[1])))
        corner = middle[0] > 0, middle[1] > 0
        if down[1] > 2 * abs(down[0]) and gap < corners.get(corner, (0.3,))[0]:
            corners[corner] = gap, index
    return tuple(index for _, index in corners.values())
