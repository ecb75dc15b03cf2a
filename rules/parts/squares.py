"""Coordinates on a chessboard."""

from functools import cache

from rules.pieces import Cell

SQUARE = "[a-h][1-8]"
HOME_RANK = (1, 8)
FAR_RANK = (8, 1)
FORWARD = (1, -1)
"""The rank offset of a forward move. Like `HOME_RANK` and `FAR_RANK`, it is indexed by side."""

DIAGONALS = ((-1, 1), (1, 1), (-1, -1), (1, -1))


@cache
def get_rank(square: Cell) -> int:
    return int(square[1])


@cache
def compute_offset(source: Cell, target: Cell) -> tuple[int, int]:
    """Return the (file, rank) offset from `source` to `target`."""
    return ord(target[0]) - ord(source[0]), get_rank(target) - get_rank(source)


@cache
def beyond(square: Cell, files: int, ranks: int) -> Cell | None:
    """Return the square at the offset (`files`, `ranks`) from `square`, or None if it is off the board."""
    file, rank = chr(ord(square[0]) + files), get_rank(square) + ranks
    return f"{file}{rank}" if "a" <= file <= "h" and 1 <= rank <= 8 else None


def list_dark_squares(rank: int) -> list[Cell]:
    return [f"{file}{rank}" for file in ("aceg" if rank % 2 else "bdfh")]
