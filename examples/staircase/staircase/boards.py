"""The two boards. The diagram, the PDF and the camera's cell lookup are all made from these."""

from rules.boards import Board
from rules.boards.geometry import rectangle

SQUARE = 45


def _build_board(size: int, number: int) -> Board:
    cells = {
        f"{'abcde'[file]}{rank + 1}": rectangle(file * SQUARE, rank * SQUARE, SQUARE, SQUARE)
        for rank in range(size)
        for file in range(size)
    }
    title = f"Staircase, {size} by {size}"
    return Board(f"staircase-{size}", size * SQUARE, size * SQUARE, cells, title=title, number=number)


BOARDS = {"4": _build_board(4, number=6), "5": _build_board(5, number=7)}
