"""Links junctions into grids seen in perspective."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.board.chessboard.junctions import Junctions, cross, normalize
from vision.pictures import Array

MAX_ROUND_COUNT = 4
MAX_SEED_COUNT = 400
MIN_JUNCTION_COUNT = 12
MIN_SQUARE_PIXELS = 6
"""Of a square, in pixels."""
MAX_EDGE_DEVIATION = 0.25
"""The sine of the angle between an edge and the grid line that it should follow."""
MAX_NODE_DISTANCE = 0.15
"""How far a junction may lie from its node, in squares."""


@dataclass(frozen=True)
class Lattice:
    to_image: Array
    """The homography from squares to pixels. The square from (0, 0) to (1, 1) is light."""

    nodes: Array
    """The integer grid coordinates at which junctions were detected."""


def find_lattices(junctions: Junctions) -> Iterator[Lattice]:
    """Yield each grid of at least `MIN_JUNCTION_COUNT` junctions."""
    is_assigned = np.zeros(len(junctions.points), bool)
    for _ in range(MAX_ROUND_COUNT):
        seeds = np.flatnonzero(~is_assigned)[:MAX_SEED_COUNT]
        for square in _find_light_squares(junctions.points[seeds], junctions.edges[seeds]):
            if is_assigned[seeds[square]].any():
                continue
            members, lattice = _grow_lattice(junctions, seeds[square])
            if len(members) >= MIN_JUNCTION_COUNT:
                is_assigned[members] = True
                yield lattice
        # A high-contrast tablecloth can use up a round's seeds, so a low-contrast board needs another round.
        if is_assigned[seeds].sum() < MAX_SEED_COUNT / 4:
            return


def project(homography: Array, points: Array) -> Array:
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[:, :2] / np.where(mapped[:, 2:] == 0, 1e-12, mapped[:, 2:]))


def find_nearest_nodes(junctions: Junctions, to_image: Array) -> tuple[Array, Array]:
    """Return each junction's nearest node, and its distance in squares.

    The distance is infinite if the junction's edge directions or light and dark parity do not match that node.
    """
    positions = project(np.linalg.pinv(to_image), junctions.points)
    nodes = np.rint(positions)
    across, down = (normalize(project(to_image, positions + step) - junctions.points) for step in np.eye(2) / 100)
    deviations = [np.abs(cross(junctions.edges, line[:, None])).min(axis=1) for line in (across, down)]
    has_correct_parity = junctions.is_light_between(across, down) == (nodes.sum(axis=1) % 2 == 0)
    fits = has_correct_parity & (np.maximum(*deviations) < 1.5 * MAX_EDGE_DEVIATION)
    return nodes, np.where(fits, np.linalg.norm(positions - nodes, axis=1), np.inf)


def _find_light_squares(points: Array, edges: Array) -> Iterator[list[int]]:
    """Yield the indices of four junctions that enclose a light square."""
    if len(points) < MIN_JUNCTION_COUNT:
        return
    forwards, backwards = zip(*(_find_neighbors(points, edges, edge_index) for edge_index in (0, 1)), strict=True)

    def step(start: int, edge_index: int, heading: Array) -> int:
        return int((forwards if edges[start, edge_index] @ heading > 0 else backwards)[edge_index][start])

    for seed in range(len(points)):
        for across, down in (edges[seed], -edges[seed]):
            right, below = step(seed, 0, across), step(seed, 1, down)
            if min(right, below) >= 0 and (opposite := step(right, 0, down)) == step(below, 1, across) >= 0:
                yield [seed, right, opposite, below]


def _find_neighbors(points: Array, edges: Array, edge_index: int) -> tuple[list[int], list[int]]:
    """Return each junction's next one forwards and backwards along edge `edge_index`; -1 if there is none."""
    points, edges = points.astype(np.float32), edges.astype(np.float32)
    along, aside = edges[:, edge_index], edges[:, edge_index, ::-1] * np.array([-1, 1], np.float32)
    ahead, lateral_offsets = (axis @ points.T - (axis * points).sum(axis=1, keepdims=True) for axis in (along, aside))
    # Light and dark swap from one junction to the next, so the line they share is the neighbour's other edge.
    in_line = (np.abs(lateral_offsets) < MAX_EDGE_DEVIATION * np.abs(ahead)) & (
        np.abs(aside @ edges[:, 1 - edge_index].T) < MAX_EDGE_DEVIATION
    )

    def find_nearest(distances: Array) -> list[int]:
        fits = in_line & (distances > MIN_SQUARE_PIXELS)
        return list(np.where(fits.any(axis=1), np.where(fits, distances, np.inf).argmin(axis=1), -1))

    return find_nearest(ahead), find_nearest(-ahead)


def _grow_lattice(junctions: Junctions, square: Array) -> tuple[Array, Lattice]:
    """Return the member indices and lattice grown from `square`, by adding nearby junctions and refitting."""
    members, member_nodes = square, np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)])
    to_image: Array = cv2.getPerspectiveTransform(member_nodes.astype("f4"), junctions.points[members].astype("f4"))
    while True:
        nodes, node_distances = find_nearest_nodes(junctions, to_image)
        near = np.flatnonzero(node_distances < MAX_NODE_DISTANCE)
        near = near[np.abs(nodes[near, None] - member_nodes).max(axis=2).min(axis=1) <= 2]
        if len(near) <= len(members):
            break
        fitted, _ = cv2.findHomography(nodes[near], junctions.points[near])
        if fitted is None:
            break
        members, member_nodes, to_image = near, nodes[near], fitted
    return members, Lattice(to_image, member_nodes)
