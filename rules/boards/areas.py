"""An area for each player, clockwise from A, with room for a dozen dominoes."""

from rules.boards.board import Board
from rules.boards.geometry import rectangle

_WIDTH, _DEPTH = 200, 150


def _build_areas_board(name: str, coordinates: list[tuple[int, int]], number: int) -> Board:
    cells = {
        cell: rectangle(x * _WIDTH, y * _DEPTH, _WIDTH, _DEPTH)
        for cell, (x, y) in zip("ABCD", coordinates, strict=False)
    }
    width, title = len(coordinates) // 2 * _WIDTH, f"{name.title()} areas"
    return Board(f"{name}-areas", width, 2 * _DEPTH, cells, title=title, number=number)


TWO_AREAS = _build_areas_board("two", [(0, 0), (0, 1)], 13)
FOUR_AREAS = _build_areas_board("four", [(0, 0), (0, 1), (1, 1), (1, 0)], 14)
