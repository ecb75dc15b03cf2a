"""A senet board: three rows of ten, taken like an S."""

from rules.boards.board import Board, Line
from rules.boards.geometry import rectangle

SQUARE = 40
PATH = tuple(str(number) for number in range(1, 31))
SAFE = frozenset(PATH[25:])


def _get_cell_origin(index: int) -> tuple[float, float]:
    row, column = divmod(index, 10)
    return (9 - column if row == 1 else column) * SQUARE, (2 - row) * SQUARE


SENET = Board(
    "senet",
    10 * SQUARE,
    3 * SQUARE,
    {cell: rectangle(*_get_cell_origin(index), SQUARE, SQUARE) for index, cell in enumerate(PATH)},
    dark=frozenset(PATH[1:25:2]),
    title="Senet",
    labels={cell: cell for cell in PATH},
    marked=SAFE,
    # Walls between the rows show where the path turns.
    art=(
        Line(((0, 2 * SQUARE), (9 * SQUARE, 2 * SQUARE)), width=2),
        Line(((SQUARE, SQUARE), (10 * SQUARE, SQUARE)), width=2),
    ),
    number=8,
)
