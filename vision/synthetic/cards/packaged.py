"""Decks that artists drew, from sheets of thirteen ranks by four suits, with jokers and a back in a fifth row."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from vision.cards.answers import BACK, FACE, INDEX, SUITS
from vision.pictures import Array, Picture
from vision.synthetic.cards.flat import Flat, Mark, cropped, whole

_SIZE = (60.0, 89.0)


@dataclass(frozen=True)
class PackagedDeck:
    pictures: list[list[Picture]]
    """By suit, and then by rank."""
    indices: list[Array]
    suits: list[Array]

    @staticmethod
    def read(path: Path) -> PackagedDeck:
        with Image.open(path) as image:
            on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        rows = np.array_split(cv2.cvtColor(np.asarray(on_white), cv2.COLOR_RGBA2BGR), 5)
        pictures = [[card[3:-3, 3:-3].copy() for card in np.array_split(row, 13, axis=1)] for row in rows]
        threes = [_blots(row[2]) for row in pictures[:4]]
        return PackagedDeck(pictures, _indices(threes[1]), [_middle_pip(blots) for blots in threes])

    def face(self, rank: int, suit: int, pixels_per_mm: float) -> Flat:
        marks = whole(FACE, _SIZE), *(Mark(INDEX, frame, (rank, suit)) for frame in self.indices)
        return Flat(_scaled(self.pictures[suit][rank], pixels_per_mm), _SIZE, 3.5, marks=marks)

    def back(self, pixels_per_mm: float) -> Flat:
        return Flat(_scaled(self.pictures[len(SUITS) - 1][2], pixels_per_mm), _SIZE, 3.5, marks=(whole(BACK, _SIZE),))

    def portrait(self, rank: int, suit: int) -> Picture:
        """The middle of a court card, without its indices or its pips."""
        card = self.pictures[suit][rank]
        height, width = card.shape[:2]
        return card[height // 5 : -height // 5, width // 5 : -width // 5]


def _scaled(picture: Picture, pixels_per_mm: float) -> Picture:
    size = round(_SIZE[0] * pixels_per_mm), round(_SIZE[1] * pixels_per_mm)
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def _blots(card: Picture) -> Array:
    return np.asarray(cv2.connectedComponents((card.min(axis=2) < 150).astype(np.uint8))[1])


def _middle_pip(three: Array) -> Array:
    height, width = three.shape
    middle = three[height * 9 // 20 : height * 11 // 20, width * 9 // 20 : width * 11 // 20]
    return cropped((three == np.median(middle[middle > 0])).astype(np.uint8) * 255)


def _indices(three: Array) -> list[Array]:
    """A three has all its pips down the middle, so the ink in its corners is its indices."""
    height, width = three.shape
    spanning = np.concatenate([three[height // 2], three[:, width // 2]])
    ink = ~np.isin(three, [0, *spanning])
    specks = np.bincount(three.ravel())[three] < 60
    frames = []
    for left in (0, width * 2 // 3):
        corner = (ink & ~specks)[: height // 2, left : left + width // 3]
        x, y, across, down = cv2.boundingRect(corner.astype(np.uint8))
        if across:
            middle = ((left + x + across / 2) / width - 0.5) * _SIZE[0], ((y + down / 2) / height - 0.5) * _SIZE[1]
            frames.append(np.column_stack([np.eye(2) * down / height * _SIZE[1] / 2, middle]))
    return frames + [-frame for frame in frames]
