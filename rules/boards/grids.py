"""Boards of files and ranks."""

from rules.boards.board import Board
from rules.boards.geometry import rectangle


def build_grid_board(
    board_id: str, title: str, files: int, ranks: int, square_size: float, *, chequered: bool = False
) -> Board:
    """Return a board of `files` by `ranks` squares, each `square_size` millimetres wide. If `chequered`, a1 is dark."""
    coordinates = {f"{'abcdefgh'[file]}{rank + 1}": (file, rank) for rank in range(ranks) for file in range(files)}
    cells = {
        cell: rectangle(x * square_size, y * square_size, square_size, square_size)
        for cell, (x, y) in coordinates.items()
    }
    dark = frozenset(cell for cell, (x, y) in coordinates.items() if chequered and (x + y) % 2 == 0)
    chequer = (files, ranks) if chequered else None
    return Board(board_id, files * square_size, ranks * square_size, cells, dark, title=title, chequer=chequer)
