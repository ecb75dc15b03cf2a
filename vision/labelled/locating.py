"""Gives boxes to stacks whose cells and pieces are known."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from rules.boards import BOARDS
from rules.pieces import Cell, Colour, Piece, Pose, Size, Stack
from vision.board.pose import BoardPose
from vision.detection.boxes import enclosing
from vision.detection.detection import Detection
from vision.detection.eye import Eye
from vision.detection.single_image import piece_labels
from vision.labelled.labels import Labels, PieceLabel
from vision.labelled.stacks import group_stacks
from vision.pictures import Array, Picture
from vision.shapes import BASE, HEIGHT, RISE


def match_detections(
    stacks: Iterable[tuple[Cell, Stack]], detections: Sequence[Detection], placement: BoardPose
) -> list[tuple[Cell, Stack, Detection | None]]:
    """Pair each of `stacks` with a different detection in its cell, or with None if no detection is left there."""
    unmatched = {each: placement.cell_at(each.foot) for each in detections if not each.is_die}
    matches: list[tuple[Cell, Stack, Detection | None]] = []
    for cell, stack in stacks:
        scores = {each: each.real * (0.5 + each.chance_of(stack)) for each, at in unmatched.items() if at == cell}
        best = max(scores, key=scores.__getitem__, default=None)
        if best:
            del unmatched[best]
        matches.append((cell, stack, best))
    return matches


def locate_stacks(
    stacks: Iterable[tuple[Cell, Stack]], detections: Sequence[Detection], placement: BoardPose
) -> tuple[PieceLabel, ...]:
    """Return labels for `stacks`. Only the boxes come from `detections`; a missed stack gets one from geometry."""
    labels: list[PieceLabel] = []
    for cell, stack, found in match_detections(stacks, detections, placement):
        box, foot, tip = (found.box, found.foot, found.tip) if found else _project_stack(stack, cell, placement)
        labels += piece_labels(stack, cell, box, foot, tip)
    return tuple(labels)


def add_boxes(eye: Eye, image: Picture, labels: Labels) -> Labels:
    """Return `labels` with a box on each piece. Labels with no board are unchanged."""
    if not (labels.corners and labels.board):
        return labels
    placement = BoardPose(BOARDS[labels.board], labels.corners, image.shape[1::-1])
    stacks = list_stacks(labels.pieces or ())
    return replace(labels, pieces=locate_stacks(stacks, eye.look(image, placement), placement))


def list_stacks(pieces: Sequence[PieceLabel]) -> Iterator[tuple[Cell, Stack]]:
    """Yield the cell and contents of each stack in `pieces` whose cell, pose, sizes and colours are all labelled."""
    for indexes in group_stacks(pieces):
        bottom, members = pieces[indexes[0]], [pieces[index] for index in indexes]
        contents = [
            Piece(Size[each.size.upper()], Colour(each.colour)) for each in members if each.size and each.colour
        ]
        if bottom.cell and bottom.pose and len(contents) == len(members):
            yield bottom.cell, Stack(tuple(contents), Pose(bottom.pose), bottom.points or "")


def _project_stack(stack: Stack, cell: Cell, placement: BoardPose) -> tuple[Array, Array, Array]:
    """Return the box, foot and tip in pixels of `stack`, if it stood at the centre of `cell`."""
    centre, size = np.array(placement.board.centre(cell)), stack.pieces[0].size
    is_upright = stack.pose is Pose.UPRIGHT
    radius = BASE[size] * 0.7 if is_upright else HEIGHT[size] / 2
    tip = placement.raised(centre, HEIGHT[size] + RISE * (len(stack.pieces) - 1) if is_upright else BASE[size] / 2)
    outline = placement.to_pixels(centre + np.vstack([np.eye(2), -np.eye(2)]) * radius)
    return enclosing(np.vstack([outline, tip])), placement.to_pixels(centre)[0], tip
