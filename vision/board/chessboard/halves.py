"""Finds half a chessboard: a separate half, or the occupied half of a whole board."""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.board.chessboard.finder import is_counterclockwise, search_lattices, snap_corners
from vision.board.chessboard.lattice import Lattice, project
from vision.board.chessboard.squares import (
    MIN_EDGE_ALTERNATION,
    SQUARE_PIXELS,
    RectifiedSquares,
    find_best_eight_rows,
    rectify_squares,
)
from vision.pictures import Array, Picture

HALF_SHAPE = (4, 8)

_OUTLINE = np.array([(0, 0), (4, 0), (4, 8), (0, 8)], float)
_SWAP_AXES = np.array([[0, 1, 0], [1, 0, 0], [0, 0, 1]])
_MAX_LATTICE_SPAN = 12
_MIN_PIECE_CONTRAST = 22
"""Between a piece's pixel and the color of its square, in gray levels."""


def find_half(image: Picture, near: Array | None = None) -> Array | None:
    """Return the corners, counterclockwise and along a short side first; None if there is no half.

    Of several halves, it is the one closest to `near`, since captured pieces may fill the other, or else the fullest.
    """
    if near is not None and (snapped := snap_corners(image, np.asarray(near, float), HALF_SHAPE)):
        return snapped[0]
    for lattices in search_lattices(image):
        found = [_order_corners(corners) for lattice in lattices for corners in _find_halves(image, lattice)]
        fits = [snap_corners(image, corners, HALF_SHAPE) for corners in found]
        if any(fits):
            # Pieces may occlude so much of the occupied half that only the other one can be snapped.
            halves = [fitted[0] if fitted else corners for corners, fitted in zip(found, fits, strict=True)]
            if near is None:
                return max(halves, key=lambda corners: _compute_occupancy(image, corners))
            return min(halves, key=lambda corners: float(np.linalg.norm(corners.mean(axis=0) - near.mean(axis=0))))
    return None


def _find_halves(image: Picture, lattice: Lattice) -> Iterator[Array]:
    """Yield the corners of each four by eight strip along an edge of the checkered area."""
    for to_image, nodes in (
        (lattice.to_image, lattice.nodes),
        (lattice.to_image @ _SWAP_AXES, lattice.nodes[:, ::-1]),
    ):
        low, high = nodes.min(axis=0), nodes.max(axis=0)
        if (high - low).max() > _MAX_LATTICE_SPAN:
            return
        start, end = np.minimum(high - 8, low - 2), np.maximum(low + 8, high + 2)
        to_image = to_image @ np.array([[1, 0, start[0]], [0, 1, start[1]], [0, 0, 1]])
        adjacent_squares = np.concatenate([nodes - start - step for step in np.ndindex(2, 2)]).astype(int)
        columns, rows = (end - start).astype(int)
        if squares := rectify_squares(image, to_image, (columns, rows), adjacent_squares):
            outlines = _find_strips(squares, int(low[0] - start[0]), int(high[0] - start[0]))
            for corners in (project(to_image, outline) for outline in outlines):
                if ((corners > -SQUARE_PIXELS) & (corners < np.add(image.shape[1::-1], SQUARE_PIXELS))).all():
                    yield corners
            if len(outlines) == 4:
                return


def _find_strips(squares: RectifiedSquares, first_junction: int, last_junction: int) -> list[Array]:
    """Return the outlines, in squares, of the halves that span the given junction columns."""
    along_rows, along_columns = squares.compute_alternation()
    top = find_best_eight_rows(along_rows[:, first_junction - 1 : last_junction].mean(axis=1))
    if top is None:
        return []
    chequered = along_columns[:, top : top + 7].mean(axis=1) >= 2 * MIN_EDGE_ALTERNATION
    left, right = first_junction, last_junction
    while left > 0 and chequered[left - 1]:
        left -= 1
    while right < len(chequered) and chequered[right]:
        right += 1
    if not 4 <= right - left <= 8:
        return []
    along = [_OUTLINE + np.array([first, top]) for first in sorted({left, right - 4})]
    # A whole board has two more halves, which a grid that strayed onto the table would not show by itself.
    return along + [_OUTLINE[:, ::-1] + (left, first) for first in (top, top + 4) if right - left == 8]


def _order_corners(corners: Array) -> Array:
    """Return `corners` counterclockwise, from the lower of the two at which a short side starts."""
    corners = corners if is_counterclockwise(corners) else corners[[1, 0, 3, 2]]
    return np.roll(corners, 2 * int(corners[2, 1] > corners[0, 1]), axis=0)


def _compute_occupancy(image: Picture, corners: Array) -> float:
    """Return the mean fraction of each square's center that differs from that square's color."""
    to_rectified = cv2.getPerspectiveTransform(
        corners.astype(np.float32), (_OUTLINE * SQUARE_PIXELS).astype(np.float32)
    )
    rectified = cv2.warpPerspective(image, to_rectified, (4 * SQUARE_PIXELS, 8 * SQUARE_PIXELS)).astype(np.float32)
    inside = (
        rectified.reshape(8, SQUARE_PIXELS, 4, SQUARE_PIXELS, 3).swapaxes(1, 2)[:, :, 3:-3, 3:-3].reshape(8, 4, -1, 3)
    )
    # Each square is compared with itself, since light varies over a board, and a piece covers less than half.
    is_foreground = np.abs(inside - np.median(inside, axis=2, keepdims=True)).max(axis=3) > _MIN_PIECE_CONTRAST
    return float(np.minimum(is_foreground.mean(axis=2), 0.15).mean())
