"""The mat for Expedition: five by five places for cards of 63 by 88 mm."""

from rules.boards.board import Board
from rules.boards.geometry import rectangle

_WIDTH, _DEPTH = 70, 95

_CELLS = {
    f"{file}{rank + 1}": rectangle(column * _WIDTH, rank * _DEPTH, _WIDTH, _DEPTH)
    for rank in range(5)
    for column, file in enumerate("abcde")
}

EXPEDITION = Board(
    "expedition",
    5 * _WIDTH,
    5 * _DEPTH,
    _CELLS,
    title="Expedition",
    labels={cell: cell for cell in _CELLS},
    marked=frozenset({"c3"}),
    number=15,
)
