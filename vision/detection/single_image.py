"""Reads a single picture, with no game to lean on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rules.boards import Board
from rules.boards.compass import DIRECTIONS
from rules.pieces import Cell, Pose, Stack
from vision.board.advice import get_missing_board_advice, get_view_advice
from vision.board.finding import BoardLocation, locate_board
from vision.board.pose import BoardPose
from vision.board.template import BoardTemplate
from vision.detection.detection import Detection
from vision.detection.eye import Eye
from vision.detection.pointing import way_chances
from vision.detection.scale import Scale
from vision.detection.stack_height import StackHeights
from vision.detection.stretch import correct_stretch
from vision.labelled.labels import DieLabel, Labels, PieceLabel
from vision.pictures import Array, Picture
from vision.shapes import middles_of_levels

_LIKELY, _LIKELY_LEVEL = 0.7, 0.6
"""For a thing, and for each level of a stack. A ghost costs more trust than a miss."""
_SURE, _COMPANY = 0.9, 3


def read_single_image(
    eye: Eye, picture: Picture, name: str, board: Board | None = None, template: BoardTemplate | None = None
) -> tuple[Labels, tuple[str, ...]]:
    """What the picture shows, and any warnings about the view. The `template` is of a board that was marked."""
    marked = template.find(picture) if template else None
    located = (
        BoardLocation(marked, printed=False) if marked is not None else locate_board(picture, board) if board else None
    )
    placement = None
    if board and located:
        placement = BoardPose(board, located.corners, picture.shape[1::-1], printed=located.printed)
    detections = eye.look(picture, placement)
    if placement and (corrected := correct_stretch(placement, detections)) is not placement:
        placement, detections = corrected, eye.look(picture, corrected)
    seen = [detection for detection in detections if detection.real > _LIKELY]
    sure = [detection for detection in seen if detection.real > _SURE]
    if placement and len(sure) < _COMPANY:
        seen = sure  # Another game may be on this board, and a pawn looks somewhat like a pyramid.
    stacks = [detection for detection in seen if not detection.is_die]
    scale = Scale.fitted(stacks, placement)
    pieces = []
    for detection in stacks:
        sized = scale.sized(detection, placement)
        guesses = _guesses(StackHeights((), scale.factor).measured(sized, placement) if placement else sized)
        cell = placement.cell_at(detection.foot) if placement else None
        stack = guesses[0][0]
        if placement and cell and stack.pose is Pose.LYING:
            stack = replace(stack, points=DIRECTIONS[int(way_chances(detection, placement).argmax())])
        for label in piece_labels(stack, cell, detection.box, detection.foot, detection.tip):
            if _chance_of_level(guesses, level := label.level or 0) > _LIKELY_LEVEL:
                pieces.append(replace(label, confidence=round(detection.real * _support(guesses, level), 3)))
    dice = tuple(_die_label(detection) for detection in seen if detection.is_die and not detection.is_unreadable)
    unreadable = tuple(_rounded(detection.box) for detection in seen if detection.is_unreadable)
    outline = tuple((x, y) for x, y in map(_rounded, placement.corners)) if placement else None
    warnings = (
        get_view_advice(picture, placement) if placement else get_missing_board_advice(picture, board) if board else ()
    )
    found = board.id if board and placement else None
    return Labels(name, outline, tuple(pieces), dice, found, ignored=unreadable), warnings


def piece_labels(stack: Stack, cell: Cell | None, box: Array, foot: Array, tip: Array) -> list[PieceLabel]:
    middles = [foot + (tip - foot) * share for share in middles_of_levels(stack)]
    return [
        PieceLabel(
            x, y, piece.size.word, piece.colour, stack.pose, level, cell, _rounded(box), points=stack.points or None
        )
        for level, (piece, (x, y)) in enumerate(zip(stack.pieces, map(_rounded, middles), strict=True))
    ]


def _guesses(detection: Detection) -> list[tuple[Stack, float]]:
    """By looks and height together, best first."""
    guesses = [(stack, chance * detection.height_odds(stack)) for stack, chance in detection.stacks(30)]
    total = max(sum(chance for _, chance in guesses), 1)
    return sorted(((stack, chance / total) for stack, chance in guesses), key=lambda pair: -pair[1])


def _chance_of_level(guesses: Sequence[tuple[Stack, float]], level: int) -> float:
    return sum(chance for stack, chance in guesses if stack.pieces[level:]) / sum(chance for _, chance in guesses)


def _support(guesses: Sequence[tuple[Stack, float]], level: int) -> float:
    """The chance that the likeliest stack has this one level right."""
    best = guesses[0][0]
    piece = best.pieces[level : level + 1]
    return sum(
        chance for stack, chance in guesses if (stack.pose, stack.pieces[level : level + 1]) == (best.pose, piece)
    )


def _die_label(detection: Detection) -> DieLabel:
    face, chance = detection.top_face()
    x, y = _rounded((detection.middle + detection.tip) / 2)
    return DieLabel(x, y, face, _rounded(detection.box), round(chance * detection.real, 3))


def _rounded(values: Array) -> Sequence[float]:
    return [round(value, 1) for value in np.asarray(values, float).tolist()]
