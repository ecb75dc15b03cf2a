"""Where cards are public: on the cells, and on a discard pile beside the middle of one side of the board."""

from functools import lru_cache

import cv2
import numpy as np

from rules.boards import MARKER_SIZE, Board, Polygon, markers
from vision.board.pose import BoardPose
from vision.cards.frames import SQUARE, size_of, to_pixels
from vision.pictures import Array
from vision.view import Box

_PILE_DEPTH_MM, _PILE_WIDTH_MM, _MAX_SIDE_FRACTION = 190, 220, 0.6
_MARGIN_MM, _PIECE_HEIGHT_MM = 10, 45
_MIN_PIXELS_PER_MM = 1.0
"""An index is some 14 mm high, and is read from 14 pixels."""

NO_ROOM = "There is no room in the picture for the cards that are played. Leave some beside the board, or tap them in."
TOO_COARSE = (
    "The picture is too coarse to read the corners of cards. Bring the camera closer or use a sharper one, "
    "or tap the cards in."
)


def get_board_region(board: Board) -> Array:
    """Return the whole board as a frame in its millimetres, as all regions are."""
    return np.asarray(np.array([[board.width, 0, board.width], [0, board.height, board.height]]) / 2)


def list_discard_regions(board: Board) -> list[Array]:
    """Return a region beside each side, except one that belongs to one cell: its player keeps their hand there."""
    corners, regions = np.array(board.corners, float), []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        length = float(np.linalg.norm(end - start))
        along = (end - start) / length
        outwards = np.array([along[1], -along[0]])
        first, last = (board.cell_at(tuple(point - outwards)) for point in (start + along, end - along))
        if first is None or first != last:
            across, out = along * min(_PILE_WIDTH_MM, _MAX_SIDE_FRACTION * length) / 2, outwards * _PILE_DEPTH_MM / 2
            regions.append(np.column_stack([across, out, (start + end) / 2 + out]))
    return regions


def project_outline(region: Array, pose: BoardPose) -> Polygon:
    return tuple((x, y) for x, y in pose.to_pixels(to_pixels(region, SQUARE)).tolist())


@lru_cache(maxsize=1)
def list_public_parts(pose: BoardPose) -> tuple[Polygon, ...]:
    """Return the outlines, in pixels, of the markers and of the cells with whatever stands on them."""
    board, parts = pose.board, []
    for cell in board.cells.values():
        rim = (np.array(cell)[:, None] + SQUARE * _MARGIN_MM).reshape(-1, 2)
        tips = [pose.raised(np.array(corner), _PIECE_HEIGHT_MM) for corner in cell]
        parts.append(cv2.convexHull(np.vstack([pose.to_pixels(rim), tips]).astype(np.float32))[:, 0])
    parts += [pose.to_pixels(marker.centre + SQUARE * (MARKER_SIZE + _MARGIN_MM) / 2) for marker in markers(board)]
    return tuple(tuple((x, y) for x, y in part.tolist()) for part in parts)


def expand_box(box: Box) -> Polygon:
    """Return the corners of `box` with its own size added on every side."""
    left, top, right, bottom = box
    corners = SQUARE * (right - left, bottom - top) * 1.5 + ((left + right) / 2, (top + bottom) / 2)
    return tuple((x, y) for x, y in corners.tolist())


def is_in_view(region: Array, pose: BoardPose) -> bool:
    """Return whether enough of `region` shows for a card."""
    pixels = pose.to_pixels(to_pixels(region, SQUARE * 0.45 - (0, 0.2)))
    return bool(((pixels > 0) & (pixels < pose.size)).all())


def to_board_frame(frame: Array, pose: BoardPose) -> Array:
    """Return `frame`, which is in pixels, in the board's millimetres."""
    middle, across, along = map(pose.to_board, to_pixels(frame, np.array([[0, 0], [1, 0], [0, 1]])))
    return np.column_stack([across - middle, along - middle, middle])


def to_image_frame(frame: Array, pose: BoardPose) -> Array:
    middle, across, along = pose.to_pixels(to_pixels(frame, np.array([[0, 0], [1, 0], [0, 1]])))
    return np.column_stack([across - middle, along - middle, middle])


def is_too_coarse(region: Array, pose: BoardPose) -> bool:
    return bool(size_of(to_image_frame(np.column_stack([np.eye(2), region[:, 2]]), pose)) < _MIN_PIXELS_PER_MM)
