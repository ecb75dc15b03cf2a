"""Five by five plain squares, wide enough that one tall stack does not hide the next."""

from dataclasses import replace

from rules.boards.grids import build_grid_board

_GRID = build_grid_board("five-by-five", "Five by five", 5, 5, 60)

FIVE_BY_FIVE = replace(_GRID, labels={cell: cell for cell in _GRID.cells}, number=17)
