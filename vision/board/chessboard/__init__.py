"""Finds a chessboard in an image, with the pieces on it.

`junctions` detects the points where four squares meet, `lattice` links them into grids, `squares` selects the eight by
eight squares of a grid that are the board, and `finder` runs the three.
"""

from vision.board.chessboard.finder import find_chessboard, refine_chessboard
from vision.board.chessboard.halves import find_half

__all__ = ["find_chessboard", "find_half", "refine_chessboard"]
