"""Compares a pile with its last image, to tell old ink from new, and to notice a card that was not read."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.board.pose import BoardPose
from vision.cutouts import cut_out
from vision.pictures import Array, Picture
from vision.tracking.observers.cards.region_monitor import RegionChange
from vision.tracking.observers.cards.regions import to_image_frame
from vision.tracking.observers.cards.tracks import CardTrack

_HALVES = np.s_[2:14, 2:18], np.s_[14:26, 2:18], np.s_[2:26, 2:10], np.s_[2:26, 10:18]
_SAME_INK_CORRELATION, _MIN_CONTRAST = 0.9, 12
_MARGIN_MM, _MAX_UNEXPLAINED_MM2 = 6, 250
_CARD_EXTENT_MM = np.array([[56, 0, 0], [0, 46, 32]])
"""All that a card may cover, whichever of its corners an index is in."""


@dataclass(frozen=True)
class Photo:
    image: Picture
    pose: BoardPose

    def crop_index(self, frame: Array) -> Picture:
        cut = cut_out(self.image, to_image_frame(frame, self.pose), (20, 28), (0.8, 1.15))
        return cv2.cvtColor(cut, cv2.COLOR_BGR2GRAY)


def is_old_ink(card: CardTrack, now: Photo, before: Photo) -> bool:
    """Return whether half of each index was there `before`. The rest of a covered index reads as another card's."""
    return not card.is_whole and all(
        _is_half_alike(now.crop_index(index), before.crop_index(index)) for index in card.indices
    )


def _is_half_alike(new: Picture, old: Picture) -> bool:
    for rows, columns in (half for half in _HALVES if new[half].std() > _MIN_CONTRAST):
        near = old[rows.start - 1 : rows.stop + 1, columns.start - 1 : columns.stop + 1]
        if cv2.matchTemplate(near, new[rows, columns], cv2.TM_CCOEFF_NORMED).max() > _SAME_INK_CORRELATION:
            return True
    return False


def may_hide_another(new: Sequence[CardTrack], change: RegionChange) -> bool:
    """Return whether the pile has changed beyond all that its `new` cards can cover."""
    covered = []
    for card in new:
        axes = card.frame[:, :2] / np.linalg.norm(card.frame[:, :2], axis=0)
        extent = np.column_stack([card.frame[:, :2], (0, 0)]) if card.is_whole else axes @ _CARD_EXTENT_MM
        covered.append(extent + np.column_stack([axes * _MARGIN_MM, card.centre]))
    return bool(new) and change.measure_area_outside(covered) > _MAX_UNEXPLAINED_MM2
