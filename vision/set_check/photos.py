"""Labels a photo of a layout. The recognizer supplies only the board's orientation and the boxes."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from rules.boards import BOARDS, Board
from rules.errors import BadInput
from rules.pieces import Cell
from vision.board.advice import get_missing_board_advice, get_view_advice
from vision.board.finding import locate_board
from vision.board.pose import BoardPose
from vision.detection.detection import Detection
from vision.detection.eye import Eye
from vision.labelled.labels import Labels
from vision.labelled.locating import list_stacks, locate_stacks, match_detections
from vision.pictures import Picture
from vision.set_check.layouts import Layout
from vision.set_check.profile import Sample

_MIN_FOUND_SHARE = 0.6
"""Of the layout's stacks. Below this, the photo probably shows another arrangement."""
_MIN_PROBABILITY = 0.3


def label_photo(eye: Eye, image: Picture, board: Board, layout: Layout) -> tuple[Labels, dict[Cell, Cell], BoardPose]:
    """Return the labels of `image`, the map from the layout's cells to the camera's, and the board's placement.

    Raises BadInput if `board` is not found, or if too few of the stacks of `layout` are.
    """
    if (found := locate_board(image, board)) is None:
        raise BadInput(" ".join(get_missing_board_advice(image, board)))
    placement = BoardPose(board, found.corners, image.shape[1::-1], printed=found.printed)
    detections = eye.look(image, placement)
    confident = [each for each in detections if each.real > _MIN_PROBABILITY]
    symmetries = list(_list_symmetries(board))
    scores = [_score_orientation(layout, cell_map, confident, placement) for cell_map in symmetries]
    best = max(range(len(scores)), key=lambda index: sum(scores[index]))
    if (found_count := scores[best][0]) < _MIN_FOUND_SHARE * len(layout):
        raise BadInput(
            f"The camera finds pieces on only {found_count} of the layout's {len(layout)} places. "
            + (
                " ".join(get_view_advice(image, placement))
                or "Compare the board with the diagram, and take your hands away."
            )
        )
    cell_map = symmetries[best]
    pieces = locate_stacks(((cell_map[cell], stack) for cell, stack in layout.items()), detections, placement)
    corners = tuple((round(x, 1), round(y, 1)) for x, y in placement.corners.tolist())
    # Spare pieces lie beside the board, so the labels are not complete.
    return Labels("", corners, pieces, board=board.id, complete=False), cell_map, placement


def collect_samples(eye: Eye, image: Picture, labels: Labels) -> list[Sample]:
    """Return each stack of `labels` that `eye` finds in its cell of `image`, with that detection."""
    if not (labels.corners and labels.board and labels.pieces):
        return []
    placement = BoardPose(BOARDS[labels.board], labels.corners, image.shape[1::-1])
    matches = match_detections(list_stacks(labels.pieces), eye.look(image, placement), placement)
    return [(stack, detection) for _, stack, detection in matches if detection]


def _list_symmetries(board: Board) -> Iterator[dict[Cell, Cell]]:
    """Yield each rotation or reflection that maps the cells of `board` onto each other, the identity first."""
    cells = list(board.cells)
    centres = np.array([board.centre(cell) for cell in cells]) - (board.width / 2, board.height / 2)
    for axes, x_sign, y_sign in product(([0, 1], [1, 0]), (1, -1), (1, -1)):
        distances = np.linalg.norm((centres[:, axes] * (x_sign, y_sign))[:, None] - centres, axis=2)
        if distances.min(axis=1).max() < 1:
            yield {cell: cells[index] for cell, index in zip(cells, distances.argmin(axis=1), strict=True)}


def _score_orientation(
    layout: Layout, cell_map: dict[Cell, Cell], detections: Sequence[Detection], placement: BoardPose
) -> tuple[int, float]:
    """Return how many stacks have a detection in their mapped cell, and the sum of their probabilities."""
    matches = match_detections(((cell_map[cell], stack) for cell, stack in layout.items()), detections, placement)
    probabilities = [detection.chance_of(stack) for _, stack, detection in matches if detection]
    return len(probabilities), sum(probabilities)
