"""One thing that the networks saw, with all their doubts about it."""

import heapq
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter

import numpy as np

from rules.boards.compass import DIRECTIONS
from rules.pieces import Face, Piece, Pose, Size, Stack
from vision.cutouts import COLOURS, FACES, KINDS, LEVELS, TOP_FACES, UNREADABLE
from vision.pictures import Array

_NEGLIGIBLE = 1e-4
_CLEAR = 0.85
_UNTHOUGHT_OF = 0.006
_PIECES = [Piece(size, colour) for size in Size for colour in COLOURS]


@dataclass(frozen=True, eq=False)
class Detection:
    """Places are in pixels. The chances are laid out as in `vision.cutouts.ANSWERS`."""

    box: Array
    foot: Array
    tip: Array
    width: float
    real: float
    """The chance that it is a stack or a die at all."""
    kind: Array
    face: Array
    bottom: Array
    above: Array
    colours: Array
    height_fits: Array | None = None
    """How well its measured height suits an upright stack, by the bottom's size and the number of pieces above it."""
    score: float = 1
    """The detector's own, for its box."""
    ways: Array | None = None
    """If it lies, the chance that it points each of `rules.boards.compass.DIRECTIONS`. Only where that is wanted."""
    heaped: bool = False
    """It may hide pieces, and is compared as `vision.tracking.observers.cells.heaps` does."""
    _ranked: list[tuple[Stack, float]] = field(default_factory=list, init=False, repr=False)

    @property
    def middle(self) -> Array:
        return np.asarray((self.box[:2] + self.box[2:]) / 2)

    @property
    def is_die(self) -> bool:
        return KINDS[1 + int(self.kind[1:].argmax())] == "die"

    @property
    def is_unreadable(self) -> bool:
        """It is a die with numerals, or with more than six sides."""
        return self.is_die and FACES[int(self.face.argmax())] == UNREADABLE

    @property
    def is_doubtful(self) -> bool:
        """Leaving aside the bottom piece's size, which looks alone never settle."""
        if self.is_die:
            return self.die_chance < _CLEAR
        [(stack, chance)] = self.stacks(1)
        return bool(self.real * chance < _CLEAR * self.bottom[stack.pieces[0].size - 1])

    @property
    def die_chance(self) -> float:
        """That it is a die, and shows its likeliest face."""
        return float(self.real * self.top_face()[1])

    def top_face(self) -> tuple[Face, float]:
        """The likeliest face and its chance, which is low for a cocked or unreadable die."""
        best = int(self.face[: len(TOP_FACES)].argmax())
        return TOP_FACES[best], float(self.face[best])

    def chance_of(self, stack: Stack) -> float:
        """Pieces above those that the classifier counts are taken on trust."""
        chance, below = self.pose_chance(stack.pose) * self._way_chance(stack), None
        for level, piece in enumerate(stack.pieces[:LEVELS]):
            chance *= self._size_chances(level, below)[piece.size] * self.colours[level, COLOURS.index(piece.colour)]
            below = piece.size
        return float(chance * self._size_chances(len(stack.pieces), below)[0])

    def stacks(self, count: int) -> list[tuple[Stack, float]]:
        """The likeliest stacks, best first."""
        if count > len(self._ranked):
            self._ranked[:] = self._rank(count)
        return self._ranked[:count]

    def _rank(self, count: int) -> list[tuple[Stack, float]]:
        poses = [(pose, self.pose_chance(pose)) for pose in Pose]
        whole: list[tuple[float, list[int], Pose]] = []
        chances, sizes, paths = np.ones(1), self.bottom[None], list[list[int]]([[]])
        for level in range(LEVELS):
            longer = (chances[:, None] * sizes)[..., None] * self.colours[level]
            # Growing only makes a stack less likely, so one that is already beaten need not be followed.
            least = np.minimum(_NEGLIGIBLE, longer.max(axis=(1, 2), keepdims=True))
            worth = np.flatnonzero(longer >= np.maximum(least, whole[-1][0] if len(whole) == count else 0))
            if not len(worth):
                break
            best = worth[np.argsort(-longer.take(worth), kind="stable")[:count]]
            below, tops = np.divmod(best, len(_PIECES))
            chances = longer.take(best)
            paths = [[*paths[path], top] for path, top in zip(below.tolist(), tops.tolist(), strict=True)]
            above = self.above[level, tops // len(COLOURS)] if level + 1 < LEVELS else np.eye(1, 4)
            sizes, ended = above[:, 1:], zip((chances * above[:, 0]).tolist(), paths, strict=True)
            whole += [(chance * posed, path, pose) for chance, path in ended for pose, posed in poses]
            whole = sorted(whole, key=itemgetter(0), reverse=True)[:count]
        likely = [(Stack(tuple(_PIECES[top] for top in path), pose), chance) for chance, path, pose in whole]
        if self.ways is None:
            return likely
        ways = [(way, float(chance * self._way_chance(way))) for stack, chance in likely for way in _each_way(stack)]
        return heapq.nlargest(count, ways, key=itemgetter(1))

    def height_odds(self, stack: Stack) -> float:
        """The height only shares out the chance among upright stacks: it says nothing of whether there is one."""
        if self.height_fits is None or stack.pose is Pose.LYING:
            return 1
        return self.height_fit(stack) / self._usual_height_fit

    @cached_property
    def _usual_height_fit(self) -> float:
        upright = [(stack, chance) for stack, chance in self.stacks(8) if stack.pose is Pose.UPRIGHT]
        fitting = sum(chance * self.height_fit(stack) for stack, chance in upright)
        return (fitting + _UNTHOUGHT_OF) / (sum(chance for _, chance in upright) + _UNTHOUGHT_OF)

    def height_fit(self, stack: Stack) -> float:
        if self.height_fits is None:
            return 1
        return float(self.height_fits[stack.pieces[0].size - 1].take(len(stack.pieces) - 1, mode="clip"))

    def pose_chance(self, pose: Pose) -> float:
        return float(self.kind[KINDS.index(pose)] / sum(self.kind[KINDS.index(each)] for each in Pose))

    def _way_chance(self, stack: Stack) -> float:
        return float(self.ways[DIRECTIONS.index(stack.points)]) if stack.points and self.ways is not None else 1

    def _size_chances(self, level: int, below: Size | None) -> Array:
        """Of nothing, a small, a medium and a large."""
        if below is None:
            return np.array([0, *self.bottom])
        return np.asarray(self.above[level - 1, below - 1]) if level < LEVELS else np.array([1.0, 0, 0, 0])


def _each_way(stack: Stack) -> list[Stack]:
    return [replace(stack, points=way) for way in DIRECTIONS] if stack.pose is Pose.LYING else [stack]
