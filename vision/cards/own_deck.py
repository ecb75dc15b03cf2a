"""A deck that its players teach: a card that was tapped in once is known by the look of its face."""

from collections.abc import Callable, Mapping, Sequence

import cv2
import numpy as np

from vision.cutouts import cut_out
from vision.pictures import Array, Picture

FACE_SIZE = (64, 96)
_SHORTLIST = 6
_BLOCK = 11
_SAME, _MAY_BE_SAME = 0.45, 0.8
"""In the worst block, as a share of the face's contrast. Clubs and spades of one rank may fall between the two."""
KNOWN, _SUSPECTED = 0.97, 0.55
_LEAST_SHOWING = 0.55
_ALIGNING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 1e-3)


class OwnDeck:
    def __init__(
        self,
        faces: Mapping[str, Picture] | None = None,
        on_change: Callable[[str, Picture | None], object] = lambda _name, _face: None,
    ) -> None:
        """`on_change` is told each face that is learned, and None for one that is dropped."""
        self.faces, self._on_change = dict(faces or {}), on_change

    def learn(self, name: str, face: Picture) -> None:
        """A face that was taught by another name before takes the new one."""
        for other in [other for other, chance in self.names_of(face).items() if chance == KNOWN and other != name]:
            del self.faces[other]
            self._on_change(other, None)
        self.faces[name] = face
        self._on_change(name, face)

    def names_of(self, face: Picture) -> dict[str, float]:
        """With their chances, likeliest first. It is `KNOWN` only if it is very like just one."""
        rough = sorted(self.faces, key=lambda name: min(_roughly(face, way) for way in _both_ways(self.faces[name])))
        gaps = sorted((_unlikeness(face, self.faces[name]), name) for name in rough[:_SHORTLIST])
        if len(same := [name for gap, name in gaps if gap < _SAME]) == 1:
            return {same[0]: KNOWN}
        alike = [name for gap, name in gaps if gap < _MAY_BE_SAME]
        return {name: _SUSPECTED / 3**place for place, name in enumerate(alike)}


def face_of(picture: Picture, frame: Array, covers: Sequence[Array] = ()) -> Picture:
    """Upright, with a fourth channel that is 0 wherever one of the `covers`, which are boxes, hides it."""
    showing = np.full(picture.shape[:2], 255, np.uint8)
    for left, top, right, bottom in np.maximum(np.rint(np.reshape(covers, (-1, 4))), 0).astype(int):
        showing[top:bottom, left:right] = 0
    return np.dstack([cut_out(each, frame, FACE_SIZE, (0.94, 0.94)) for each in (picture, showing)])


def is_same_face(one: Picture, other: Picture) -> bool:
    return _unlikeness(one, other) < _SAME


def _unlikeness(one: Picture, other: Picture) -> float:
    """Every part must agree, since the cards of a deck share their borders and their signs."""
    return min(_worst_block(one, way) for way in _both_ways(other))


def _both_ways(face: Picture) -> tuple[Picture, Picture]:
    return face, cv2.flip(face, -1)


def _levelled(face: Picture, showing: Array) -> Array:
    """Without the lamp's colour, strength and slope, and as soft as a far card is."""
    light = np.log(cv2.GaussianBlur(face[..., :3].astype(np.float32), (0, 0), 1.0) + 20)
    y, x = np.indices(showing.shape)
    plane = np.dstack([np.ones_like(x), x, y]).astype(np.float32)
    detail = light - plane @ np.linalg.lstsq(plane[showing], light[showing], rcond=None)[0]
    return np.asarray(detail / max(float(detail[showing].std()), 0.05), np.float32)


def _roughly(one: Picture, other: Picture) -> float:
    small = [cv2.resize(face, (8, 12), interpolation=cv2.INTER_AREA).astype(np.float32) for face in (one, other)]
    first, second = (each[..., :3] / (each[..., :3].mean(axis=(0, 1)) + 1) for each in small)
    return float((np.abs(first - second) * np.minimum(small[0], small[1])[..., 3:]).mean())


def _worst_block(one: Picture, other: Picture) -> float:
    first, second = (cv2.cvtColor(face, cv2.COLOR_BGRA2GRAY) for face in (one, other))
    try:
        move = cv2.findTransformECC(first, second, np.eye(2, 3, dtype=np.float32), cv2.MOTION_AFFINE, _ALIGNING)[1]
    except cv2.error:
        return np.inf  # They are too unlike to be aligned.
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    moved = cv2.warpAffine(other, move, FACE_SIZE, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    showing = np.minimum(one[..., 3], moved[..., 3]) == 255
    showing = cv2.erode(showing.view(np.uint8), np.ones((5, 5), np.uint8), borderValue=(0,)).view(bool)
    if showing.mean() < _LEAST_SHOWING or np.abs(move[:, :2] - np.eye(2)).max() > 0.15:
        return np.inf
    gaps = np.abs(_levelled(one, showing) - _levelled(moved, showing)).max(axis=2) * showing
    return float(cv2.blur(gaps, (_BLOCK, _BLOCK)).max())
