"""An arm for a film: traced once, and then slid about over the picture."""

from collections.abc import Sequence
from copy import copy

import cv2
import numpy as np

from vision.pictures import Array, Picture
from vision.synthetic.clutter import arm
from vision.synthetic.render import draw_over
from vision.synthetic.solids import Material, column, ellipsoid, shift, turn
from vision.synthetic.studio import Studio
from vision.synthetic.things import Thing

HAND_HEIGHT_MM = 22
_SHADOW_PIXELS = 64
_PALM = (105, 0, 38)
"""Its top, from the fingertips."""
_CUP = column(Material(np.array([0.02, 0.04, 0.12]), gloss=0.3), 48, 40, 85).moved(shift(15, 0, -HAND_HEIGHT_MM))


class Arm:
    def __init__(self, studio: Studio, side: int, *, sleeve: bool = False) -> None:
        """Side 0 reaches in from the left of the picture, and side 1 from the right. A `sleeve` is wide and grey."""
        camera, way = studio.camera, 1 if side else -1
        outwards = way * camera.axes[0]
        self._studio, self._hand = studio, arm(studio.rng)
        if sleeve:
            cloth = Material(np.full(3, studio.rng.uniform(0.03, 0.6)), gloss=0)
            self._hand = Thing((*self._hand.solids, ellipsoid(cloth, 230, 85, 45).moved(shift(350, 0, 30))))
        self._middle = np.array([*camera.on_table(*camera.middle), HAND_HEIGHT_MM])
        self._pose = shift(*self._middle) @ turn("z", np.arctan2(outwards[1], outwards[0])) @ shift(-15)
        self._layers, self._fingertips = self._traced(())
        self.away = np.array([way * camera.size[0], 0.0])
        """A step that takes it out of the picture."""

    def with_cup(self) -> Arm:
        """The same arm, with a cup upside down at its fingertips."""
        return self._attach_things([Thing((_CUP,))])

    def with_dice(self, dice: Sequence[Thing]) -> Arm:
        """The same arm, with up to six dice lying on its open hand."""
        spots = [(x, y) for x in (0, -24, 24) for y in (-12, 12)]
        return self._attach_things([die.set_down(*spots[i], i).moved(shift(*_PALM)) for i, die in enumerate(dice)])

    def over(self, picture: Picture, fingertips: Array) -> Picture:
        picture, (rows, (drawn, outline, light)) = picture.copy(), self._slid(picture, fingertips)
        picture[rows] = cv2.copyTo(drawn, outline, cv2.multiply(picture[rows], light, scale=1 / 255))
        return picture

    def shadow_over(self, picture: Picture, fingertips: Array, softness: int) -> Picture:
        """Only its shadow, as from high above the table, with an edge `softness` pixels wide."""
        picture, (rows, (_, outline, _)) = picture.copy(), self._slid(picture, fingertips)
        light = 255 - cv2.blur(outline, (softness, softness)) // 5 * 2
        picture[rows] = cv2.multiply(picture[rows], np.dstack([light] * 3), scale=1 / 255)
        return picture

    def _slid(self, picture: Picture, fingertips: Array) -> tuple[slice, list[Picture]]:
        """The rows of the picture that it reaches, and its layers there."""
        height, width = picture.shape[:2]
        x, y = np.round(self._fingertips - fingertips).astype(int)
        x, top, bottom = np.clip(x, 0, 2 * width), max(-y, 0), min(len(self._layers[0]) - y, height)
        return slice(top, bottom), [layer[top + y : bottom + y, x : x + width] for layer in self._layers]

    def _attach_things(self, things: Sequence[Thing]) -> Arm:
        holding = copy(self)
        holding._layers, holding._fingertips = self._traced(things)
        return holding

    def _traced(self, held: Sequence[Thing]) -> tuple[list[Picture], Array]:
        """Its picture, outline and shadow, and where the fingertips are in them."""
        studio, camera = self._studio, self._studio.camera
        light: Array = np.full((*camera.size[::-1], 3), 0.2, np.float32)
        for things in ([self._hand], held):
            light = draw_over(light, [thing.moved(self._pose) for thing in things], camera, studio.lighting).light
        outline = cv2.erode((np.abs(light - 0.2).max(axis=2) > 1e-5).astype(np.uint8) * 255, np.ones((3, 3), np.uint8))
        _, top, _, height = cv2.boundingRect(outline)
        rows = slice(max(top - _SHADOW_PIXELS, 0), top + height + _SHADOW_PIXELS)
        shadow = cv2.blur(np.roll(outline, (36, 16), axis=(0, 1)), (52, 52))
        layers = [
            cv2.copyMakeBorder(layer[rows], 0, 0, camera.size[0], camera.size[0], cv2.BORDER_REPLICATE)
            for layer in (studio.webcam.take(light, studio.rng), outline, np.dstack([255 - shadow // 4] * 3))
        ]
        return layers, camera.project(self._middle) + np.array([camera.size[0], -rows.start])
