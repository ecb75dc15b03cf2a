"""Where the stacks of a table show in the camera's image."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, repeat

import numpy as np

from rules.pieces import Cell, Pose, Stack, Table
from vision.board.pose import BoardPose
from vision.detection.single_image import piece_labels
from vision.labelled.labels import Labels
from vision.pictures import Array
from vision.shapes import BASE, HEIGHT, RISE
from vision.view import StackInView


def project_stacks(table: Table, feet: Mapping[Cell, Sequence[Array]], pose: BoardPose) -> tuple[StackInView, ...]:
    """Return each stack's outline. One whose foot is not in `feet` is put at the centre of its cell."""
    return tuple(
        _project_stack(stack, cell, tuple(foot.tolist()), pose)
        for cell, stacks in table.items()
        for stack, foot in zip(
            stacks, chain(feet.get(cell, ()), repeat(np.array(pose.board.centre(cell)))), strict=False
        )
    )


def build_labels(stacks: Sequence[StackInView], pose: BoardPose, name: str, game: str) -> Labels:
    """Return incomplete labels: pieces beside the board are not listed, and the boxes are too rough to keep."""
    pieces = tuple(
        replace(piece, box=None)
        for each in stacks
        for piece in piece_labels(each.stack, each.cell, np.array(each.box), np.array(each.foot), np.array(each.tip))
    )
    corners = tuple((round(x, 1), round(y, 1)) for x, y in pose.corners.tolist())
    return Labels(name, corners, pieces, None, pose.board.id, complete=False, game=game)


@lru_cache(256)  # A still table is drawn again and again.
def _project_stack(stack: Stack, cell: Cell, foot_mm: tuple[float, ...], pose: BoardPose) -> StackInView:
    foot, radius = np.array(foot_mm), BASE[stack.pieces[0].size] * 0.7
    height = HEIGHT[stack.pieces[0].size] + RISE * (len(stack.pieces) - 1) if stack.pose is Pose.UPRIGHT else radius
    tip = pose.raised(foot, height)
    pixels = np.vstack([pose.to_pixels(foot + np.vstack([np.eye(2), -np.eye(2)]) * radius), tip])
    (left, top), (right, bottom), (x, y) = pixels.min(axis=0), pixels.max(axis=0), pose.to_pixels(foot)[0]
    return StackInView(stack, cell, (left, top, right, bottom), (x, y), (tip[0], tip[1]))
