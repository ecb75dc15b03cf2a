"""Any chessboard, and half of one."""

from collections.abc import Iterator
from dataclasses import replace

from rules.boards.board import Line, Text
from rules.boards.grids import build_grid_board

# Real squares run from 35 to 60 mm; the eye works out which from the pieces.
CHESSBOARD = build_grid_board("chessboard", "Chessboard", 8, 8, 50, chequered=True)

_HALF = build_grid_board("half-chessboard", "Half a chessboard", 4, 8, 50, chequered=True)
_CANAL = ((0, _HALF.height / 2), (_HALF.width, _HALF.height / 2))


def _generate_square_labels() -> Iterator[Text]:
    """Yield two labels for each square, one facing each end, since either end may start."""
    for cell in _HALF.cells:
        x, y = _HALF.centre(cell)
        yield Text(cell, (x - 18, y - 17), 4)
        yield Text(cell, (_HALF.width - x + 18, _HALF.height - y + 17), 4, degrees=180)


HALF_CHESSBOARD = replace(
    _HALF,
    labels={cell: cell for cell in _HALF.cells},
    art=(Line(_CANAL, 9, "accent"), Line(_CANAL, 7, "water")),
    number=16,
    printed_labels=False,
    printed_art=tuple(_generate_square_labels()),
)
"""The camera finds half of a real chessboard by its squares, and a printed one by its markers."""
