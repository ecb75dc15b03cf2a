"""Lays flat things on a picture of a table, and keeps track of what hides what."""

import cv2
import numpy as np

from vision.cards.answers import COVERED, DOMINO, INDEX
from vision.cards.frames import to_pixels
from vision.pictures import Array, Picture
from vision.synthetic.camera import Pinhole
from vision.synthetic.cards.flat import Flat, Mark

_GRID = np.mgrid[-0.85:0.85:8j, -0.9:0.9:8j].reshape(2, -1).T
_SPILL = 10
"""Pixels round a thing in which its shadow may fall."""
UNKNOWN = -1


class Table:
    def __init__(self, picture: Picture, camera: Pinhole, shadow: float = 0.4, lamp: tuple[int, int] = (1, 1)) -> None:
        self.picture, self.camera, self._shadow, self._lamp = picture, camera, shadow, np.array(lamp)
        self._owners = np.zeros(picture.shape[:2], np.uint8)
        self._marks: list[tuple[int, Mark, Array]] = []
        self._laid = 0

    def lay(self, flat: Flat, middle: Array, angle: float, tilt: tuple[float, float] = (0, 0)) -> None:
        """The middle is in millimetres on the table. `tilt` is the slope across and along, of a card that is bent."""
        cos, sin = np.cos(angle), np.sin(angle)
        placing = np.array([[cos, sin, middle[0]], [sin, -cos, middle[1]], [*tilt, flat.thickness]])
        to_picture = self.camera.matrix @ (placing - np.outer(self.camera.position, [0, 0, 1]))
        outline = flat.outline()
        top = _mapped(to_picture, outline)
        foot = self.camera.project_flat(outline @ placing[:2, :2].T + middle)
        body = cv2.convexHull(np.vstack([top, foot]).astype(np.float32))[:, 0]
        if not (window := self._window(body)):
            return
        area, corner = window
        picture, self._laid = self.picture[area], self._laid + 1
        self._cast_shadow(picture, body - corner, flat.thickness)
        if flat.thickness > 1:
            side = np.median(flat.picture[2], axis=0) * (0.95 - self._shadow * 0.6)
            _blend(picture, np.full_like(picture, side), _mask(picture, body - corner))
        height, width = flat.picture.shape[:2]
        steps = np.array(flat.size) / (width, height)
        from_drawing = np.vstack([np.column_stack([np.diag(steps), (steps - flat.size) / 2]), [0, 0, 1]])
        to_window = np.array([[1, 0, -corner[0]], [0, 1, -corner[1]], [0, 0, 1]]) @ to_picture @ from_drawing
        laid = cv2.warpPerspective(flat.picture, to_window, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        cover = _mask(picture, top - corner)
        _blend(picture, laid, cover)
        self._owners[area][cover > 0.5] = self._laid
        self._marks += [(self._laid, mark, to_picture) for mark in flat.marks]

    def hide(self, polygon: Array, colour: Array, clear: float = 0) -> None:
        """Paints something that stands over the table, in pixels. What is `clear` lets the table show through it."""
        if window := self._window(polygon):
            area, corner = window
            picture = self.picture[area]
            cover = _mask(picture, polygon - corner)
            _blend(picture, np.asarray(colour * (1 - clear + picture * (clear / 255)), np.uint8), cover)
            self._owners[area][cover > 0.5] = 0

    def labels(self) -> Array:
        """A row for each mark: its kind, its frame's six numbers, its two answers, and the share that is in sight."""
        rows = []
        for owner, mark, to_picture in self._marks:
            ends = _mapped(to_picture, to_pixels(mark.frame, np.array([[1, 0], [-1, 0], [0, 1], [0, -1], [0, 0]])))
            frame = np.column_stack([(ends[0] - ends[1]) / 2, (ends[2] - ends[3]) / 2, ends[4]])
            x, y = np.rint(to_pixels(frame, _GRID * (0.3 if mark.kind == INDEX else 1, 1))).astype(int).T
            inside = (x >= 0) & (y >= 0) & (x < self.camera.size[0]) & (y < self.camera.size[1])
            seen = inside & (self._owners[y * inside, x * inside] == owner)
            answers, share = mark.answers, seen.mean()
            if mark.kind == DOMINO:
                upper, lower = seen[_GRID[:, 1] < 0].mean(), seen[_GRID[:, 1] > 0].mean()
                answers = _end(answers[0], upper), _end(answers[1], lower)
                share = min(share * 2, inside.mean())
            if share:
                rows.append([mark.kind, *frame.ravel(), *answers, share])
        return np.array(rows, np.float32).reshape(-1, 10)

    def _window(self, polygon: Array) -> tuple[tuple[slice, slice], Array] | None:
        reach = np.array([polygon.min(axis=0) - _SPILL, polygon.max(axis=0) + _SPILL])
        (left, top), (right, bottom) = np.clip(reach, 0, self.camera.size).astype(int)
        in_view = min(right - left, bottom - top) > _SPILL
        return (np.s_[top:bottom, left:right], np.array([left, top])) if in_view else None

    def _cast_shadow(self, picture: Picture, body: Array, thickness: float) -> None:
        soft = 3 if thickness < 1 else 5
        shadow = cv2.blur(_mask(picture, body + self._lamp * min(thickness / 3 + 0.4, 3)), (soft, soft))
        _blend(picture, np.zeros_like(picture), shadow * np.float32(self._shadow))


def _end(pips: int, in_sight: float) -> int:
    return pips if in_sight > 0.96 else COVERED if in_sight < 0.86 else UNKNOWN


def _mapped(homography: Array, points: Array) -> Array:
    return np.asarray(cv2.perspectiveTransform(points[None].astype(float), homography)[0])


def _mask(picture: Picture, polygon: Array) -> Array:
    mask = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, (polygon * 16).astype(np.int32), (255,), cv2.LINE_AA, 4)
    return np.asarray(mask / np.float32(255))


def _blend(picture: Picture, laid: Picture, cover: Array) -> None:
    picture[:] = cv2.blendLinear(picture, laid, 1 - cover, cover)
