"""The board of the Royal Game of Ur. Cells are named by step: A1 and B1 are each player's own, and 5 to 12 shared."""

from rules.boards.board import Board
from rules.boards.geometry import rectangle

SQUARE = 60
"""Wide enough for two larges side by side."""

ROSETTES = (4, 8, 14)

_SHARED = range(5, 13)
_COLUMNS = (3, 2, 1, 0, *range(8), 7, 6)

PATHS = tuple(tuple(str(step) if step in _SHARED else f"{row}{step}" for step in range(1, 15)) for row in "AB")

_CELLS = {
    cell: rectangle(_COLUMNS[step - 1] * SQUARE, (1 if step in _SHARED else 2 * side) * SQUARE, SQUARE, SQUARE)
    for side, path in enumerate(PATHS)
    for step, cell in enumerate(path, 1)
}

UR = Board(
    "ur",
    8 * SQUARE,
    3 * SQUARE,
    _CELLS,
    dark=frozenset(map(str, _SHARED)),
    title="The Royal Game of Ur",
    labels={cell: cell.lstrip("AB") for cell in _CELLS},
    marked=frozenset(path[step - 1] for path in PATHS for step in ROSETTES),
    number=9,
)
