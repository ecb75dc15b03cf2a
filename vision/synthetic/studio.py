"""A whole board under one camera and one lamp, to photograph any table on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from rules.boards import CHESSBOARD, Board, Polygon
from rules.boards.compass import STEPS
from rules.pieces import Cell, Pose, Stack, Table
from vision.pictures import Array, Picture
from vision.synthetic.camera import Pinhole
from vision.synthetic.paper import lay_print
from vision.synthetic.render import Render, any_lighting, render
from vision.synthetic.surfaces import draw_board, table_top
from vision.synthetic.things import PyramidSet, Thing
from vision.synthetic.webcam import Webcam

_AIM_DEGREES = 5
"""How far from true a player usually points a piece."""

_BESIDE_MM = 55
"""Clear of a printed board's markers."""


@dataclass(frozen=True)
class Rig:
    """How the table is set up. The seed decides the rest: the surfaces, the plastic and the light."""

    seed: int
    size: tuple[int, int] = (1280, 720)
    elevation: float = 52
    bearing: float = 8
    scale: float = 0.85
    """The board's size over its stated one."""
    fill: float = 0.8
    """How much of the picture the board takes up."""
    harshness: float = 0.3
    """0 for a perfect camera, 1 for the range of faults that the eye is trained on."""


class Studio:
    def __init__(self, rig: Rig, board: Board = CHESSBOARD, print_: Picture | None = None) -> None:
        """With no `print_`, the board is a chequered one of some random make."""
        self.rig, self.board = rig, board
        # Training seeds have two parts, so nothing photographed here is ever trained on by chance.
        self.rng = np.random.default_rng([1, rig.seed, 1])
        self.camera = self._aimed()
        self.surface = table_top(self.rng, self.camera)
        if print_ is None:
            draw_board(self.rng, self.surface, self.camera, board, rig.scale)
        else:
            lay_print(self.surface, self.camera, board, cv2.convertScaleAbs(print_, alpha=0.92), rig.scale)
        self.pyramids, self.lighting = PyramidSet.random(self.rng), any_lighting(self.rng)
        self.webcam = Webcam.random(self.rng, rig.size, rig.harshness)
        self._standing: dict[tuple[Cell, Stack, int], Thing] = {}

    @property
    def corners(self) -> Polygon:
        pixels = self.camera.project_flat(np.array(self.board.corners) * self.rig.scale)
        return tuple((x, y) for x, y in np.round(pixels, 1).tolist())

    def centre(self, cell: Cell) -> Array:
        return np.asarray(np.multiply(self.board.centre(cell), self.rig.scale))

    def put(self, thing: Thing, cell: Cell, carelessness: float = 0.12, among: Sequence[Thing] = ()) -> Thing:
        """Somewhere free in the cell, turned any way that fits."""
        outline = np.array(self.board.cells[cell], np.float32) * self.rig.scale
        tries = []
        for share in np.linspace(carelessness, 0.45, 80):
            reach = np.ptp(outline, axis=0) * share
            spot, angle = self.centre(cell) + self.rng.uniform(-reach, reach), self.rng.uniform(0, 7)
            tries.append(
                (min(_room(spot, thing.radius, among), cv2.pointPolygonTest(outline, spot.tolist(), True) - 8), *spot)
            )
            if tries[-1][0] > 0:
                break
        _, sides, degrees = cv2.minAreaRect(outline)
        if thing.stack and thing.stack.pose is Pose.LYING and max(sides) > 1.3 * min(sides):
            angle = np.radians(degrees + 90 * (sides[0] < sides[1]) + 180 * (angle > 3.5) + self.rng.normal(0, 10))
        if thing.stack and thing.stack.points:
            east, north = STEPS[thing.stack.points]
            angle = np.arctan2(north, east) + np.radians(self.rng.normal(0, _AIM_DEGREES))
        _, x, y = max(tries)
        return thing.set_down(x, y, angle)

    def put_beside(self, thing: Thing, among: Sequence[Thing], near: Array | None = None) -> Thing:
        """Somewhere free off the board and in view, as close to `near` as a throw of dice leaves it."""
        half, size = np.array([self.board.width, self.board.height]) * self.rig.scale / 2, np.array(self.rig.size)
        for spread in np.linspace(20, 400, 4000):
            anywhere = self.camera.on_table(*self.rng.uniform(0, size))
            spot = anywhere if near is None else self.rng.normal(near, spread)
            in_view = np.abs(self.camera.project_flat(spot[None]) / size - 0.5).max() < 0.44
            if in_view and (np.abs(spot - half) - half).max() > _BESIDE_MM and _room(spot, thing.radius + 6, among) > 0:
                return thing.set_down(spot[0], spot[1], self.rng.uniform(0, 7))
        raise ValueError("The picture has no room beside the board. Give the rig a smaller fill.")

    def set_out(self, table: Table, among: Sequence[Thing] = ()) -> list[Thing]:
        """A stack that was on the last table too stays where it was, even if it has grown or shrunk."""
        keys = [
            (cell, stack, stacks[:i].count(stack)) for cell, stacks in table.items() for i, stack in enumerate(stacks)
        ]
        gone = {_footing(*key): thing for key, thing in self._standing.items() if key not in keys}
        self._standing = {key: thing for key, thing in self._standing.items() if key in keys}
        for key in (key for key in keys if key not in self._standing):
            cell, stack, _ = key
            thing, old = self.pyramids.build(stack), gone.pop(_footing(*key), None)
            if old and stack.pose is Pose.UPRIGHT:
                self._standing[key] = thing.set_down(old.foot[0], old.foot[1], self.rng.uniform(0, 7))
            else:
                self._standing[key] = self.put(thing, cell, among=[*self._standing.values(), *among])
        return list(self._standing.values())

    def render(self, things: Sequence[Thing]) -> Render:
        return render(self.surface, things, self.camera, self.lighting)

    def photograph(self, table: Table, others: Sequence[Thing] = ()) -> Picture:
        return self.webcam.take(self.render([*self.set_out(table), *others]).light, self.rng)

    def retake(self, picture: Picture, things: Sequence[Thing], changed: Array) -> Picture:
        """The picture, taken again only round the `changed` points and their shadows. That is ten times as quick."""
        shadows = [changed - changed[:, 2:] * lamp / lamp[2] for lamp in self.lighting.directions]
        pixels = self.camera.project(np.vstack([changed, *shadows]))
        rim = round(25 * self.camera.pixels_per_mm(changed[0]))
        box = np.clip([pixels.min(axis=0) - rim, pixels.max(axis=0) + rim], 0, self.rig.size).astype(int) // 2 * 2
        (left, top), (right, bottom) = box.tolist()
        area, camera = np.s_[top:bottom, left:right], self.camera.cropped(left, top, right, bottom)
        webcam = replace(self.webcam, gain=self.webcam.gain[area], glare=self.webcam.glare[area])
        part = webcam.take(render(self.surface[area], things, camera, self.lighting).light, self.rng)
        # At the part's edge, a piece cannot refract what lies beyond it, so the old picture is kept there.
        seam, (width, height), inset = np.zeros(part.shape[:2], np.float32), self.rig.size, rim // 2
        rows = slice(inset * (top > 0), -inset if bottom < height else None)
        seam[rows, inset * (left > 0) : -inset if right < width else None] = 1
        seam = np.asarray(cv2.blur(seam, (inset, inset)))
        picture = picture.copy()
        picture[area] = cv2.blendLinear(part, picture[area], seam, 1 - seam)
        return picture

    def _aimed(self) -> Pinhole:
        rig, corners = self.rig, np.array(self.board.corners) * self.rig.scale

        def camera(pixels_per_mm: float) -> Pinhole:
            x, y = corners.mean(axis=0)
            distance = 2.1 * corners.max()
            return Pinhole.aimed_at(
                (x, y),
                distance=distance,
                elevation=rig.elevation,
                bearing=rig.bearing,
                pixels_per_mm=pixels_per_mm,
                size=rig.size,
            )

        half = np.array(rig.size) / 2
        outline = np.array([(x, y, z) for x, y in corners for z in (0, 30)])
        return camera(rig.fill / float((np.abs(camera(1).project(outline) - half) / half).max()) * 1.12)


def _room(spot: Array, radius: float, among: Sequence[Thing]) -> float:
    return min((float(np.hypot(*(spot - other.foot[:2]))) - radius - other.radius for other in among), default=np.inf)


def _footing(cell: Cell, stack: Stack, _: int) -> object:
    return cell, stack.pose, stack.pieces[0].colour
