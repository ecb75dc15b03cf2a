"""Groups the piece labels of an image into stacks, and estimates where a stack stands."""

from collections.abc import Sequence
from math import dist

import numpy as np

from rules.pieces import Pose
from vision.board.pose import BoardPose
from vision.labelled.labels import PieceLabel
from vision.pictures import Array


def group_stacks(pieces: Sequence[PieceLabel]) -> list[list[int]]:
    """Return the indexes in `pieces` of each stack, from its bottom up.

    An upper piece joins the nearest stack that lacks its level and has the same box and cell.
    """
    stacks: list[list[int]] = []
    for index, piece in sorted(enumerate(pieces), key=lambda pair: pair[1].level or 0):
        candidates = [stack for stack in stacks if _can_stand_on(piece, pieces[stack[-1]])]
        if candidates:
            distances = [dist((piece.x, piece.y), (pieces[stack[-1]].x, pieces[stack[-1]].y)) for stack in candidates]
            candidates[distances.index(min(distances))].append(index)
        else:
            stacks.append([index])
    return stacks


def estimate_foot(box: Array, pose: str | None, placement: BoardPose) -> Array:
    """Return the pixel at the centre of the base of the stack in `box`, which lies opposite its tip."""
    centre = (box[:2] + box[2:]) / 2
    point = placement.to_board(centre)
    up = (placement.raised(point, 1) - placement.raised(point, 0)) / placement.pixels_per_mm(point)
    return np.asarray(centre if pose == Pose.LYING else centre - up * (box[2:] - box[:2]) * 0.45)


def _can_stand_on(upper: PieceLabel, lower: PieceLabel) -> bool:
    is_same_box = not (upper.box and lower.box) or list(upper.box) == list(lower.box)
    return (upper.level or 0) > (lower.level or 0) and is_same_box and upper.cell == lower.cell
