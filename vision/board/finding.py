"""Finds a board by the method that suits it: a printed one by its markers, a chessboard by its squares."""

from typing import NamedTuple

from rules.boards import Board
from vision.board.chessboard import find_chessboard, find_half, refine_chessboard
from vision.board.markers import find_printed_board
from vision.pictures import Array, Picture


class BoardLocation(NamedTuple):
    corners: Array
    """The pixels of `board.corners`."""

    printed: bool
    """Its markers were read, so it is true to scale and its first corner is known."""


def is_findable(board: Board) -> bool:
    """Return whether `board` can be found without its corners being marked."""
    return board.number is not None or board.chequer is not None


def is_partial_board(board: Board) -> bool:
    """Return whether `board` may be part of a larger one, in which case only the pieces show which part."""
    return board.chequer == (4, 8)


def locate_board(image: Picture, board: Board, near: Array | None = None) -> BoardLocation | None:
    """Return where `board` is, or None. With the estimate `near`, it is faster and tolerates an occluding hand."""
    corners = find_printed_board(image, board) if board.number else None
    if corners is not None:
        return BoardLocation(corners, printed=True)
    if is_partial_board(board):
        corners = find_half(image, near)
    elif board.chequer:
        corners = None if near is None else refine_chessboard(image, near)
        corners = find_chessboard(image) if corners is None else corners
    return None if corners is None else BoardLocation(corners, printed=False)


def find_board(image: Picture, board: Board, near: Array | None = None) -> Array | None:
    """Return the pixels of `board.corners`, or None."""
    found = locate_board(image, board, near)
    return found.corners if found else None
