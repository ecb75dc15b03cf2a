"""Video of a game: a hand reaches in and turns each table into the next, and throws the dice."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import cv2
import numpy as np

from rules.pieces import Cell, Face, Piece, Stack, Table
from vision.pictures import Array, Picture
from vision.synthetic.arms import HAND_HEIGHT_MM, Arm
from vision.synthetic.dice import die
from vision.synthetic.solids import turn
from vision.synthetic.studio import Studio
from vision.synthetic.things import Thing

FPS = 12
_TUMBLE_MM = (55, 34, 17, 6)
"""How far a thrown die is from where it stops, frame by frame at `FPS`."""
_SLIDE_STEPS = 12

Shot = Iterator[Picture]
_Stop = tuple[Array, Callable[[], object]]
"""A place on the table that the hand goes to, and what it does there."""


def moved(table: Table, move: str) -> Table:
    """The table after a move written as "d4-e3" or "c3xc5", legal or not."""
    source, target = re.split("[-x]", move)
    return {cell: stacks for cell, stacks in table.items() if cell != source} | {target: table[source]}


def pieces_on(table: Table) -> Counter[Piece]:
    return Counter(piece for stacks in table.values() for stack in stacks for piece in stack.pieces)


class Film:
    def __init__(
        self,
        studio: Studio,
        table: Table,
        spares: Iterable[Piece] | None = None,
        fps: int = FPS,
        *,
        sleeves: bool = False,
        keep_clear: Sequence[Thing] = (),
    ) -> None:
        """With `spares`, pieces that are out of play stand beside the board. Otherwise they are out of view.

        Nothing is put where the things to `keep_clear` stand, though they are not drawn.
        """
        self._keep_clear = keep_clear
        self._sliding: list[Thing] = []
        self.studio, self.table, self.fps = studio, table, fps
        self.dice: list[Thing] = []
        self.hand_shows = False
        """In the newest frame."""
        self._laid: list[Thing] = []
        self._spares: list[Thing] = []
        self._keeps_spares = spares is not None
        self._spares += self._set_aside(spares or ())
        self.picture = studio.photograph(table, self._spares)
        self._shown = [*studio.set_out(table), *self._spares]
        self._arms = [Arm(studio, side, sleeve=sleeves) for side in (0, 1)]
        self._grain = [studio.rng.integers(0, 3, self.picture.shape, np.uint8) for _ in range(3)]

    def wait(self, seconds: float) -> Shot:
        self.hand_shows = False
        for _ in range(round(seconds * self.fps)):
            yield self._grainy(self.picture)

    def move(self, table: Table, side: int = 0, linger: float = 0.2) -> Shot:
        """The hand lifts whatever leaves, sets down whatever arrives, lingers there and goes."""
        were, are = pieces_on(self.table), pieces_on(table)
        changed = sorted(cell for cell in {*table, *self.table} if table.get(cell) != self.table.get(cell))
        changed.sort(key=lambda cell: _count(table, cell) - _count(self.table, cell))
        stops: list[_Stop] = [(self.studio.centre(cell), partial(self._fill, cell, table)) for cell in changed]
        for piece, count in (are - were).items():
            taken = [spare for spare in self._spares if spare.stack == Stack((piece,))][:count]
            stops[:0] = [(spare.foot, partial(self._spares.remove, spare)) for spare in taken]
        stops += [
            (spare.foot, partial(self._spares.append, spare)) for spare in self._set_aside((were - are).elements())
        ]
        yield from self._visit(stops, side, linger) if stops else self.wait(linger)

    def slide(self, table: Table, side: int = 0, seconds: float = 4) -> Shot:
        """A move of one whole stack to an empty cell, pushed slowly by the fingertips. Any other is made as usual."""
        left, reached = self.table.keys() - table.keys(), table.keys() - self.table.keys()
        source, target = min(left, default=""), min(reached, default="")
        if not (source and target and len(table[target]) == 1 and table == moved(self.table, f"{source}-{target}")):
            yield from self.move(table, side)
            return
        way = np.linspace(self.studio.centre(source), self.studio.centre(target), _SLIDE_STEPS + 1)
        pushed, fingers = self.studio.pyramids.build(table[target][0]), self._towards(side)[:2] * 20
        yield from self._visit([(way[0] + fingers, list)], side, leave=False)
        self._fill(source, table)
        for here, there in pairwise(way):
            self._sliding = [pushed.set_down(there[0], there[1])]
            self._show()
            start, end = self._fingertips(here + fingers), self._fingertips(there + fingers)
            yield from self._glide(side, start, end, seconds / _SLIDE_STEPS)
        self._sliding, self.table = [], table
        self._show()
        yield from self._glide(side, end, end + self._arms[side].away, 0.4)

    def sweep(self, cells: Sequence[Cell], side: int = 0) -> Shot:
        """The hand gathers up all that stands in these cells, and takes it out of view."""
        handfuls = [cells[first : first + 4] for first in range(0, len(cells), 4)]

        def gather(handful: Sequence[Cell]) -> None:
            self.table = {cell: stacks for cell, stacks in self.table.items() if cell not in handful}

        yield from self._visit([(self.studio.centre(each[0]), partial(gather, each)) for each in handfuls], side)

    def straighten(self, cell: Cell, side: int = 0) -> Shot:
        table = self.table
        stops: list[_Stop] = [(self.studio.centre(cell), partial(self._fill, cell, each)) for each in ({}, table)]
        yield from self._visit(stops, side)

    def rest(self, cell: Cell, seconds: float, side: int = 0) -> Shot:
        """A hand comes to lie on the board, and is still there at the end."""
        spot = self._fingertips(self.studio.centre(cell))
        yield from self._glide(side, spot + self._arms[side].away, spot, 0.4)
        yield from self._glide(side, spot, spot, seconds)

    def throw(self, faces: Sequence[Face], side: int = 0, keep: Sequence[Thing] = ()) -> Shot:
        """The hand gathers the dice, except those to `keep`, and throws them beside the board."""
        thrown, way = self._scattered(faces, keep[0].foot[:2] if keep else None), self._towards(side)
        gathering: list[_Stop] = [(old.foot, partial(self.dice.remove, old)) for old in self.dice if old not in keep]
        hand = self._fingertips(thrown[0].foot + way * 2 * _TUMBLE_MM[0])
        yield from self._visit([*gathering, (thrown[0].foot + way * 2 * _TUMBLE_MM[0], list)], side, leave=False)
        for frame in self._moments(len(_TUMBLE_MM)):
            gap = float(np.interp(frame, range(len(_TUMBLE_MM) + 1), [*_TUMBLE_MM, 0]))
            spots = [(each.foot + way * gap)[:2] for each in thrown]
            tumbling = [each.moved(turn("x", gap) @ turn("y", gap)) for each in thrown]
            self.dice = [*keep, *(each.set_down(x, y) for each, (x, y) in zip(tumbling, spots, strict=True))]
            self._show()
            yield from self._glide(side, hand, hand, 1 / self.fps)
        self.dice = [*keep, *thrown]
        self._show()
        yield from self._glide(side, hand, hand + self._arms[side].away, 0.4)

    def toss(self, faces: Sequence[Face], near: Array, side: int = 0, spin: float = 0) -> Shot:
        """A quick throw, in a blur. The dice stop one after another, the last after a `spin` of so many seconds.

        It ends as the last die stops, with the hand still in view.
        """
        thrown, lying, way = self._scattered(faces, near), self.dice, self._towards(side)
        stops = len(_TUMBLE_MM) + np.arange(len(thrown)) // 2
        stops[-1] += round(spin * FPS)
        for frame in self._moments(int(stops.max()) + 1):
            exposures = []
            for moment in (frame - 0.15, frame):
                self.dice = [*lying, *map(partial(_rolling, way=way, frame=moment), thrown, stops, strict=False)]
                self._show()
                exposures.append(self.picture)
            blurred = cv2.addWeighted(exposures[0], 0.5, exposures[1], 0.5, 0)
            yield self._grainy(self._arms[side].over(blurred, self._wavering(near + way[:2] * 130, frame)))

    def pour(self, faces: Sequence[Face], near: Array, side: int = 0) -> Shot:
        """A cup is stood upside down, and taken off its dice, five at most. It ends as they show."""
        holder, spot = self._arms[side].with_cup(), self._fingertips(near)
        yield from self._glide(side, spot + holder.away / 2, spot, 0.3, holder)
        spots = near + 26 * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]) + self.studio.rng.uniform(-2, 2, 2)
        angles = self.studio.rng.uniform(0, 7, len(spots))
        self.dice = [self._die(face).set_down(spots[i, 0], spots[i, 1], angles[i]) for i, face in enumerate(faces)]
        self._show()
        yield from self._glide(side, spot, spot, 0.5, holder)
        yield from self._glide(side, spot, self._fingertips(near + self._towards(side)[:2] * 130), 0.25, holder)

    def hover(self, seconds: float, side: int = 0, softness: int = 25) -> Shot:
        """The hand wavers beside the dice, and its shadow sweeps to and fro over them."""
        middle, arm = np.mean([each.foot for each in self.dice], axis=0), self._arms[side]
        for frame in self._moments(round(seconds * FPS)):
            shaded = arm.shadow_over(self.picture, self._wavering(middle, frame, 45), softness)
            yield self._grainy(arm.over(shaded, self._wavering(middle + self._towards(side) * 130, frame)))

    def scoop(self, side: int = 0, keep: Sequence[Thing] = ()) -> Shot:
        """The hand sweeps up the dice all at once, except those to `keep`."""
        middle, way = np.mean([each.foot for each in self.dice], axis=0), self._towards(side)
        beside, over = self._fingertips(middle + way * 130), self._fingertips(middle - way * 90)
        yield from self._glide(side, beside, over, 0.17)
        self.dice = list(keep)
        self._show()
        yield from self._glide(side, over, beside, 0.25)

    def hold_out(self, faces: Sequence[Face], near: Array, seconds: float, side: int = 0) -> Shot:
        """The hand pauses over the table with dice lying on it, and is still there at the end."""
        holder = self._arms[side].with_dice([self._die(face) for face in faces])
        spot = self._fingertips(near - self._towards(side)[:2] * 90)
        yield from self._glide(side, spot + holder.away / 2, spot, 0.3, holder)
        yield from self._glide(side, spot, spot, seconds, holder)

    def nudge_die(self, side: int = 0) -> Shot:
        (x, y, _), old = self.dice[0].foot, self.dice[0]
        yield from self._visit([(old.foot, partial(self.dice.__setitem__, 0, old.set_down(x + 3, y + 3, 0.4)))], side)

    def lay_dice(self, faces: dict[Cell, Face], side: int = 0) -> Shot:
        """A row of dice on the board, in place of the last."""

        def lay(cell: Cell) -> None:
            others = [old for old in self._laid if np.hypot(*(old.foot[:2] - self.studio.centre(cell))) > 15]
            self._laid = [*others, self.studio.put(self._die(faces[cell]), cell, 0.02)]

        yield from self._visit([(self.studio.centre(cell), partial(lay, cell)) for cell in faces], side)

    def _moments(self, frames: int) -> list[float]:
        """When this film's pictures are taken, over so many frames at `FPS`."""
        return [index * FPS / self.fps for index in range(round(frames * self.fps / FPS))]

    def _die(self, face: Face) -> Thing:
        """All of one make."""
        return die(np.random.default_rng([3, self.studio.rig.seed, 3]), face)

    def _scattered(self, faces: Sequence[Face], near: Array | None) -> list[Thing]:
        """Where a throw's dice will lie."""
        thrown: list[Thing] = []
        for face in faces:
            thrown.append(self.studio.put_beside(self._die(face), [*self._shown, *self._keep_clear, *thrown], near))
            near = thrown[0].foot[:2] if near is None else near
        return thrown

    def _towards(self, side: int) -> Array:
        return np.asarray(self.studio.camera.axes[0] * (1, 1, 0) * (1 if side else -1))

    def _wavering(self, spot: Array, frame: float, reach: float = 12) -> Array:
        return self._fingertips(spot[:2] + reach * np.array([np.cos(frame * 0.7), np.sin(frame * 0.9)]))

    def _set_aside(self, pieces: Iterable[Piece]) -> list[Thing]:
        aside: list[Thing] = []
        for piece in pieces if self._keeps_spares else ():
            there = [*self._spares, *aside]
            near = next(
                (each.foot[:2] for each in there if each.stack and each.stack.pieces[0].colour == piece.colour), None
            )
            aside.append(
                self.studio.put_beside(
                    self.studio.pyramids.build(Stack((piece,))), [*there, *self.dice, *self._keep_clear], near
                )
            )
        return aside

    def _fill(self, cell: Cell, table: Table) -> None:
        self.table = {each: stacks for each, stacks in {**self.table, cell: table.get(cell, ())}.items() if stacks}

    def _visit(self, stops: Sequence[_Stop], side: int, linger: float = 0.2, *, leave: bool = True) -> Shot:
        here = outside = self._fingertips(stops[0][0]) + self._arms[side].away
        for spot, deed in stops:
            there = self._fingertips(spot)
            yield from self._glide(side, here, there, 0.45 if np.hypot(*(there - here)) > 150 else 0.25)
            here = there
            deed()
            self._show()
        yield from self._glide(side, here, here, linger)
        yield from self._glide(side, here, outside, 0.4 * leave)

    def _show(self) -> None:
        things = [*self.studio.set_out(self.table, self._laid), *self._spares, *self._laid, *self.dice, *self._sliding]
        if changed := [thing.hull for thing in [*things, *self._shown] if (thing in things) != (thing in self._shown)]:
            self.picture = self.studio.retake(self.picture, things, np.vstack(changed))
        self._shown = things

    def _fingertips(self, spot: Array) -> Array:
        return self.studio.camera.project(np.array([*spot[:2], HAND_HEIGHT_MM]))

    def _glide(self, side: int, start: Array, end: Array, seconds: float, arm: Arm | None = None) -> Shot:
        for share in np.linspace(0, 1, round(seconds * self.fps) + 1)[1:]:
            fingertips = start + (end - start) * share
            self.hand_shows = bool(0 < fingertips[0] < self.picture.shape[1])
            yield self._grainy((arm or self._arms[side]).over(self.picture, fingertips))

    def _grainy(self, picture: Picture) -> Picture:
        return cv2.add(picture, self._grain[self.studio.rng.integers(len(self._grain))])


def _rolling(resting: Thing, stop: int, *, way: Array, frame: float) -> Thing:
    """A thrown die as it is in one frame. It tumbles to its place, and spins there until the frame of its `stop`."""
    if frame > stop - 0.5:
        return resting
    gap = np.interp(frame, range(len(_TUMBLE_MM) + 1), [*_TUMBLE_MM, 0])
    x, y, _ = resting.foot + way * gap
    return resting.moved(turn("x", 0.6 + gap / 9)).set_down(x, y, 1.1 * (stop - frame))


def _count(table: Table, cell: Cell) -> int:
    return sum(len(stack.pieces) for stack in table.get(cell, ()))
