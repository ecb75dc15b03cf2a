"""Places objects in a camera's view: scattered, clustered, or packed in rows that touch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from rules.pieces import Pose
from vision.pictures import Array
from vision.synthetic.camera import Pinhole
from vision.synthetic.solids import turn
from vision.synthetic.things import Thing

_MAX_ATTEMPTS = 6
_MAX_OVERLAP_MM2 = 0.5
_LYING_TURNS = (0, 0, 0, np.pi, np.pi, np.pi, 0.55, -0.55)
"""Radians between neighbours in a row of lying pyramids: parallel, interlocked, or fanned with their faces touching."""


@dataclass(frozen=True)
class _Footprint:
    outline: Array
    """The convex hull of an object seen from above, in millimetres from its foot, before it is rotated."""
    angle: float
    position: Array

    @cached_property
    def polygon(self) -> Array:
        return np.asarray(self.outline @ turn("z", self.angle)[:2, :2].T + self.position, np.float32)

    @cached_property
    def radius(self) -> float:
        return float(np.linalg.norm(self.outline, axis=1).max())


class Arrangement:
    """A growing set of objects whose footprints do not overlap."""

    def __init__(self, rng: Generator, camera: Pinhole) -> None:
        self.things: list[Thing] = []
        self._rng, self._camera = rng, camera
        self._footprints: list[_Footprint] = []

    def add(self, things: Sequence[Thing], cluster_probability: float, row_probability: float) -> None:
        """Place each of `things` in a row or a cluster with the earlier ones, or at random. Skip one with no room."""
        first_index = len(self._footprints)
        for thing in things:
            outline = cv2.convexHull((thing.hull - thing.foot)[:, :2].astype(np.float32))[:, 0]
            is_lying = thing.stack is not None and thing.stack.pose is Pose.LYING
            for _ in range(_MAX_ATTEMPTS):
                draw, neighbours = self._rng.random(), self._footprints[first_index:]
                if not neighbours or draw >= row_probability + cluster_probability:
                    footprint = self._sample_scattered(outline)
                else:
                    neighbour = neighbours[-1 if self._rng.random() < 0.5 else self._rng.integers(len(neighbours))]
                    if draw < row_probability:
                        footprint = self._sample_in_row(outline, neighbour, is_lying)
                    else:
                        footprint = self._sample_in_cluster(outline, neighbour)
                if self._has_room(footprint):
                    self._footprints.append(footprint)
                    self.things.append(thing.set_down(footprint.position[0], footprint.position[1], footprint.angle))
                    break

    def _sample_scattered(self, outline: Array) -> _Footprint:
        rng, (width, height) = self._rng, self._camera.size
        position = self._camera.on_table(rng.uniform(8, width - 8), rng.uniform(25, height - 4))
        return _Footprint(outline, rng.uniform(0, 2 * np.pi), position)

    def _sample_in_row(self, outline: Array, neighbour: _Footprint, is_lying: bool) -> _Footprint:
        rng = self._rng
        angle = neighbour.angle + rng.normal(0, 0.05) + (rng.choice(_LYING_TURNS) if is_lying else 0)
        start = _Footprint(outline, angle, neighbour.position + rng.normal(0, 2.5 if is_lying else 0.8, 2))
        return _slide_clear(start, neighbour, neighbour.angle + rng.integers(4) * np.pi / 2, rng.exponential(1))

    def _sample_in_cluster(self, outline: Array, neighbour: _Footprint) -> _Footprint:
        angle, heading = self._rng.uniform(0, 2 * np.pi, 2)
        return _slide_clear(
            _Footprint(outline, angle, neighbour.position), neighbour, heading, self._rng.exponential(2)
        )

    def _has_room(self, footprint: _Footprint) -> bool:
        if not self._footprints:
            return True
        distances = np.linalg.norm(
            np.array([other.position for other in self._footprints]) - footprint.position, axis=1
        )
        return not any(
            distance < other.radius + footprint.radius
            and cv2.intersectConvexConvex(other.polygon, footprint.polygon)[0] > _MAX_OVERLAP_MM2
            for other, distance in zip(self._footprints, distances.tolist(), strict=True)
        )


def _slide_clear(moving: _Footprint, fixed: _Footprint, heading: float, gap: float) -> _Footprint:
    """Return `moving` shifted along `heading` until it is `gap` mm clear of `fixed`, by the separating axis theorem."""
    direction = np.array([np.cos(heading), np.sin(heading)])
    edges = np.vstack([np.roll(each.polygon, 1, axis=0) - each.polygon for each in (moving, fixed)])
    normals = edges[:, ::-1] * (1, -1)
    normals *= np.sign(normals @ direction)[:, None]
    normals = normals[normals @ direction > 1e-6]
    depths = (fixed.polygon @ normals.T).max(axis=0) - (moving.polygon @ normals.T).min(axis=0)
    return replace(moving, position=moving.position + direction * ((depths / (normals @ direction)).min() + gap))
