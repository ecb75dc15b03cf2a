"""A tile's targets as rows of numbers, so that whole batches can be cropped and scored at once."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from rules.pieces import Colour
from vision.cutouts import COLOURS, FACES, KINDS, LEVELS, well_exposed, white_of
from vision.detection.boxes import areas, overlaps, shared_areas
from vision.pictures import Array, read_picture
from vision.synthetic.scenes import TILE
from vision.training.examples import IGNORED, Target, load_targets

UNKNOWN = -100
MAX_TARGETS, MAX_HARD_NEGATIVES = 112, 8
"""A tile's last rows are for the detector's false positives."""

# WEIGHT is how often the classifier is shown a row. IS_FINDABLE says that the detector must box it, and IS_OBJECT that
# a box there is not a false positive.
WEIGHT, IS_FINDABLE, IS_OBJECT, KIND, FACE, WIDTH = range(6)
BOX, POINTS = slice(6, 10), slice(10, 14)
SIZES, PIECE_COLOURS = slice(14, 14 + LEVELS), slice(14 + LEVELS, 14 + 2 * LEVELS)
EMPTY_ROW = np.array([0, 0, 0, 0, UNKNOWN, 0, 0, 0, 1, 1, 0, 0, 0, 0, *[UNKNOWN] * 2 * LEVELS], np.float32)


class Tiles(NamedTuple):
    images: Array
    """Red, green and blue planes."""
    rows: Array
    white_points: Array


def load_tiles(paths: Sequence[Path]) -> Tiles:
    images = [well_exposed(read_picture(path)) for path in paths]
    return Tiles(
        np.ascontiguousarray(np.stack(images)[..., ::-1].transpose(0, 3, 1, 2)),
        np.stack([_make_rows(load_targets(path), np.random.default_rng(list(path.name.encode()))) for path in paths]),
        np.stack([white_of(image[::16, ::16]) for image in images]),
    )


def _make_rows(targets: Sequence[Target], rng: Generator) -> Array:
    objects = [target for target in targets if target.kind != "nothing"]
    boxes = np.array([target.box for target in objects]).reshape(-1, 4)
    negatives = [target for target in targets if target.kind == "nothing"]
    # Not dice: a part of one, with a single pip in it, is too like a 1 on a table of its own colour.
    wholes = [target.box for target in targets if target.kind != "die"]
    negatives += [Target("nothing", box) for box in _sample_negative_boxes(np.array(wholes), rng)]
    negatives = [target for target in negatives if not (overlaps(np.array(target.box), boxes) > 0.3).any()]
    rows = np.tile(EMPTY_ROW, (MAX_TARGETS + MAX_HARD_NEGATIVES, 1))
    for row, target in zip(rows[:MAX_TARGETS], objects + negatives, strict=False):
        _fill_row(row, target)
    # A tile from far off holds many things, and their blurred cut-outs would swamp the sharp ones.
    rows[:, WEIGHT] *= np.clip(np.sqrt(22 / (len(targets) + 1)), 0.6, 1.5)
    return rows


def _sample_negative_boxes(boxes: Array, rng: Generator) -> list[list[float]]:
    """Return random boxes, and parts of `boxes`: a tree's top resembles a pyramid, and half a domino a die."""
    squares = list(zip(rng.uniform(0, TILE, (2, 2)), rng.uniform(8, 60, 2), strict=True))
    for box in boxes[rng.random(len(boxes)) < 0.2]:
        sides = box[2:] - box[:2]
        squares.append((rng.normal((box[:2] + box[2:]) / 2, sides / 3), sides.max() * rng.uniform(0.14, 0.25)))
    return [[*(centre - half), *(centre + half)] for centre, half in squares]


def _fill_row(row: Array, target: Target) -> None:
    box = row[BOX] = np.array(target.box)
    row[IS_OBJECT] = target.kind != "nothing"
    if target.kind == IGNORED:
        return
    inside = shared_areas(box, np.array([0, 0, TILE, TILE])) / (areas(box) + 1e-9)
    row[IS_FINDABLE] = row[IS_OBJECT] and target.showing > 0.2 and inside > 0.3
    row[WEIGHT] = _get_weight(target) * (target.showing > 0.4 and inside > 0.6)
    row[KIND], row[FACE] = KINDS.index(target.kind), UNKNOWN if target.face is None else FACES.index(target.face)
    for level, (size, colour) in enumerate(target.pieces[:LEVELS]):
        row[SIZES][level] = size or UNKNOWN
        row[PIECE_COLOURS][level] = COLOURS.index(Colour(colour)) if colour else UNKNOWN
    if 0 < len(target.pieces) < LEVELS:
        row[SIZES][len(target.pieces)] = 0
    if target.foot and target.tip and target.width:
        row[POINTS], row[WIDTH] = (*target.foot, *target.tip), target.width


def _get_weight(target: Target) -> float:
    """Return the sampling weight. Easy targets get less, in favour of stacks and hard negatives."""
    return 0.3 if target.kind == "nothing" else 0.9 if target.kind == "die" else 1 if target.pieces[1:] else 0.65
