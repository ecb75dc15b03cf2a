"""A frame says where a flat thing lies: a 2 by 3 map from its own square, -1 to 1 across and along, to pixels."""

import numpy as np

from vision.cards.answers import INDEX, STRIDE
from vision.detection.boxes import enclosing
from vision.pictures import Array

SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], float)


def size_of(frames: Array) -> Array:
    """Half the side of a square of the same area."""
    return np.asarray(np.sqrt(np.abs(np.linalg.det(frames[..., :2]))))


def to_pixels(frame: Array, points: Array) -> Array:
    return np.asarray(points @ frame[:, :2].T + frame[:, 2])


def to_square(frame: Array, pixels: Array) -> Array:
    return np.asarray((pixels - frame[:, 2]) @ np.linalg.pinv(frame[:, :2]).T)


def contains(frame: Array, pixel: Array, reach: float = 1) -> bool:
    return bool(np.abs(to_square(frame, pixel)).max() < reach)


def box_round(frame: Array) -> Array:
    return enclosing(to_pixels(frame, SQUARE))


def adjusted(frames: Array, changes: Array) -> Array:
    """Each frame, moved by a change that is given in its own square. A change of zeros leaves it alone."""
    return np.asarray(frames + frames[..., :2] @ changes)


def as_answer(kind: int, frame: Array, cells: Array) -> Array:
    """The frame as the spotter should give it from each of these cells.

    Only an index has a top. Other things look the same when turned half round, so their angle is doubled.
    """
    across, along = complex(*frame[:, 0]), complex(*frame[:, 1])
    heading, slant = (along / abs(along)) ** (1 if kind == INDEX else 2), np.log(1j * across / along)
    shape = np.log(abs(along) / 20), heading.real, heading.imag, slant.real, slant.imag
    return np.column_stack([frame[:, 2] / STRIDE - cells - 0.5, np.tile(shape, (len(cells), 1))])


def from_answers(kind: int, answers: Array, cells: Array) -> Array:
    angles = np.arctan2(answers[:, 4], answers[:, 3]) / (1 if kind == INDEX else 2)
    along = 20 * np.exp(answers[:, 2] + 1j * angles)
    across = -1j * along * np.exp(answers[:, 5] + 1j * answers[:, 6])
    middles = (answers[:, :2] + cells + 0.5) * STRIDE
    columns = np.stack([across, along, middles[:, 0] + 1j * middles[:, 1]], axis=1)
    return np.stack([columns.real, columns.imag], axis=1)
