"""Arithmetic on boxes, each a row of left, top, right, bottom."""

import numpy as np

from vision.pictures import Array

_LIKE_SIZE = 0.3
"""The log of a ratio."""


def enclosing(points: Array) -> Array:
    return np.concatenate([points.min(axis=0), points.max(axis=0)])


def areas(boxes: Array) -> Array:
    return np.asarray(np.prod(boxes[..., 2:] - boxes[..., :2], axis=-1))


def shared_areas(box: Array, boxes: Array) -> Array:
    sides = np.minimum(box[2:], boxes[..., 2:]) - np.maximum(box[:2], boxes[..., :2])
    return np.asarray(np.prod(np.maximum(sides, 0), axis=-1))


def overlaps(box: Array, boxes: Array) -> Array:
    """Intersection over union."""
    shared = shared_areas(box, boxes)
    return np.asarray(shared / (areas(box) + areas(boxes) - shared + 1e-9))


def alike_in_size(lengths: Array) -> Array:
    """Of each with each, from 0 to 1."""
    return np.asarray(np.exp(-np.square(np.log(lengths[:, None] / lengths) / _LIKE_SIZE)))


def merged(boxes: Array, scores: Array, most: int) -> tuple[Array, Array]:
    """Replaces each cluster of boxes with their weighted mean, best first."""
    means: list[Array] = []
    best = []
    while len(boxes) and len(means) < most:
        nearness = overlaps(boxes[scores.argmax()], boxes)
        nearness[scores.argmax()] = 1
        means.append(np.average(boxes[nearness > 0.65], axis=0, weights=scores[nearness > 0.65] ** 2))
        best.append(scores.max())
        boxes, scores = boxes[nearness < 0.55], scores[nearness < 0.55]
    return np.array(means), np.array(best)
