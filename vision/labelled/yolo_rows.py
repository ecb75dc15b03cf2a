"""Converts between an image's labels and YOLO rows, which have only a class and a box.

A stack's bottom piece has the whole stack's box. Each upper piece has a small box inside it, and a class with a level.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from rules.boards import CHESSBOARD, Polygon
from vision.labelled.labels import DieLabel, Labels, PieceLabel
from vision.labelled.yolo_classes import Corner, LabelClass, Tag

Box = tuple[float, float, float, float]
ImageSize = tuple[int, int]
"""Width and height."""

_DEFAULT_HALF_SIDE = 1 / 60
"""As a share of the longer image side, for a label that has no box."""


class Row(NamedTuple):
    label_class: LabelClass
    box: Box

    @property
    def centre(self) -> tuple[float, float]:
        left, top, right, bottom = self.box
        return (left + right) / 2, (top + bottom) / 2


def labels_to_rows(labels: Labels, size: ImageSize) -> list[Row]:
    """Return rows for the pieces, dice, ignored boxes, corners and tags, in that order, clipped to `size`."""
    half_side = max(size) * _DEFAULT_HALF_SIDE
    rows = [_build_piece_row(piece, size, half_side) for piece in labels.pieces or ()]
    for die in labels.dice or ():
        rows.append(
            Row(DieLabel(0, 0, die.face), _clip_box(die.box, size) if die.box else _build_square(die, half_side, size))
        )
    rows += [Row(Tag.IGNORE, _clip_box(box, size)) for box in labels.ignored]
    if labels.corners and all(1 <= x <= size[0] - 1 and 1 <= y <= size[1] - 1 for x, y in labels.corners):
        for number, (x, y) in enumerate(labels.corners, 1):
            rows.append(
                Row(Corner(labels.board or CHESSBOARD.id, number), _build_square(DieLabel(x, y), half_side / 2, size))
            )
    if labels.reviewed is False:
        rows.append(Row(Tag.UNREVIEWED, _clip_box((0, 0, 6 * half_side, 2 * half_side), size)))
    if not labels.complete:
        rows.append(Row(Tag.INCOMPLETE, _clip_box((7 * half_side, 0, 13 * half_side, 2 * half_side), size)))
    return rows


def rows_to_labels(name: str, rows: Sequence[Row], levels_known: bool) -> Labels:
    """Return the labels of `rows`. With `levels_known`, a piece without a level is at level 0.

    Raises ValueError for invalid corners.
    """
    objects = [
        replace(row.label_class, x=row.centre[0], y=row.centre[1], box=row.box)
        for row in rows
        if isinstance(row.label_class, PieceLabel | DieLabel)
    ]
    pieces = [label_object for label_object in objects if isinstance(label_object, PieceLabel)]
    board, corners = _parse_corners(rows)
    return Labels(
        name,
        corners,
        tuple(_assemble_stacks(pieces) if levels_known else pieces),
        tuple(label_object for label_object in objects if isinstance(label_object, DieLabel)),
        board,
        complete=all(row.label_class is not Tag.INCOMPLETE for row in rows),
        ignored=tuple(row.box for row in rows if row.label_class is Tag.IGNORE),
        reviewed=False if any(row.label_class is Tag.UNREVIEWED for row in rows) else None,
    )


def _build_piece_row(piece: PieceLabel, size: ImageSize, half_side: float) -> Row:
    if not piece.level:
        box = _clip_box(piece.box, size) if piece.box else _build_square(piece, half_side, size)
        return Row(PieceLabel(0, 0, piece.size, piece.colour, piece.pose), box)
    stack = _clip_box(piece.box, size) if piece.box else _build_square(piece, half_side, size)
    box = _build_square(piece, _compute_upper_half_side(stack, piece), size)
    return Row(PieceLabel(0, 0, piece.size, piece.colour, level=piece.level), box)


def _compute_upper_half_side(stack: Sequence[float], upper: PieceLabel) -> float:
    """Return half the side of the box of `upper`. It shrinks with the level, so that every box can be selected."""
    left, top, right, bottom = stack
    return min(upper.x - left, right - upper.x, upper.y - top, bottom - upper.y) * 2 / (2 + (upper.level or 0))


def _build_square(point: PieceLabel | DieLabel, half_side: float, size: ImageSize) -> Box:
    """Return a square centred on `point`, shrunk where the image edge would clip it."""
    half_side = max(min(half_side, point.x, point.y, size[0] - point.x, size[1] - point.y), 1)
    return _clip_box((point.x - half_side, point.y - half_side, point.x + half_side, point.y + half_side), size)


def _clip_box(box: Sequence[float], size: ImageSize) -> Box:
    left, top = (max(min(edge, side - 1), 0) for edge, side in zip(box[:2], size, strict=True))
    return left, top, min(max(box[2], left + 1), size[0]), min(max(box[3], top + 1), size[1])


def _parse_corners(rows: Sequence[Row]) -> tuple[str | None, Polygon | None]:
    found = sorted((row.label_class, row.centre) for row in rows if isinstance(row.label_class, Corner))
    if not found:
        return None, None
    board, corners = found[0][0].board, tuple(centre for _, centre in found)
    if [corner for corner, _ in found] != [Corner(board, number) for number in (1, 2, 3, 4)]:
        raise ValueError("a board needs one box each for its corners 1 to 4. Add the others, or delete them all")
    if not cv2.isContourConvex(np.array(corners).round().astype(np.int32)):
        raise ValueError("corners 1 to 4 must go round the board in turn. Swap two of them")
    return board, corners


def _assemble_stacks(pieces: Sequence[PieceLabel]) -> list[PieceLabel]:
    """Attach each upper piece to the nearest stack that lacks its level, and give it that box and pose."""
    stacks = {i: [i] for i, piece in enumerate(pieces) if not piece.level}
    placed = set(stacks)
    for *_, upper, bottom in sorted(_score_attachments(pieces, list(stacks))):
        if upper not in placed and all(pieces[i].level != pieces[upper].level for i in stacks[bottom]):
            stacks[bottom].append(upper)
            placed.add(upper)
    stacked = list(pieces)
    for bottom, members in stacks.items():
        boxes = np.array([pieces[i].box for i in members])
        box = (*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())
        for i in members:
            pose = pieces[i].pose or pieces[bottom].pose
            stacked[i] = replace(pieces[i], level=pieces[i].level or 0, pose=pose, box=box)
    return stacked


def _score_attachments(
    pieces: Sequence[PieceLabel], bottoms: Sequence[int]
) -> Iterator[tuple[bool, int, float, int, int]]:
    """Yield a sort key for each nearby pair of an upper and a bottom piece, ending with their indexes.

    A box of the size that `labels_to_rows` gives ranks first. Others rank by overhang, and then by distance.
    """
    boxes = np.array([piece.box for piece in pieces])
    for upper, piece in enumerate(pieces):
        for bottom in bottoms if piece.level else ():
            box = boxes[bottom]
            overhang = max(*(box[:2] - boxes[upper][:2]), *(boxes[upper][2:] - box[2:]), 0)
            distance = math.hypot(piece.x - pieces[bottom].x, piece.y - pieces[bottom].y) / max(box[2:] - box[:2])
            if distance < 2:
                resized = abs(boxes[upper][2] - piece.x - _compute_upper_half_side(box, piece)) > 0.5
                yield resized, int(overhang), distance, upper, bottom
