"""How a board is tiled onto paper, and where its markers go. Both are the same for A4 and Letter."""

from dataclasses import dataclass
from functools import cache
from math import ceil

from rules.boards.board import Board
from rules.boards.geometry import Point, Polygon

MARKER_DICTIONARY = "DICT_4X4_1000"
"""OpenCV's name for the ArUco family."""

MARKER_SIZE = 26

_FIRST_IDS = {number: (number - 1) * 64 for number in range(1, 17)} | {17: 980, 18: 800}
"""The family has 1,000 ids, so boards 16 and 17 have twenty each, and 18 has the upper half of 13's."""

NUMBERS = range(1, len(_FIRST_IDS) + 1)
"""What a board's `number` may be."""

_MAX_SHEET_SIZE = (190, 240)
"""The printable width and height on either paper, in millimetres, inside the margins and beside the caption."""

_QUIET_ZONE = 5
"""The white margin that a marker needs to be detected, in millimetres."""

_RIM = MARKER_SIZE + 2 * _QUIET_ZONE


@dataclass(frozen=True)
class Sheet:
    """The part of the board that one page shows."""

    left: float
    bottom: float
    width: float
    height: float


@dataclass(frozen=True)
class Marker:
    id: int
    centre: Point

    @property
    def corners(self) -> Polygon:
        """The corners clockwise from the top left, as OpenCV reports them."""
        (x, y), half = self.centre, MARKER_SIZE / 2
        return ((x - half, y + half), (x + half, y + half), (x + half, y - half), (x - half, y - half))


@cache
def sheets(board: Board) -> tuple[Sheet, ...]:
    """Return the fewest equal sheets that cover `board`, in reading order."""
    rim = _RIM if board.number and not board.marker_spots else 0
    width, height = board.width + 2 * rim, board.height + 2 * rim
    grids = [
        (ceil(width / sheet_width), ceil(height / sheet_height))
        for sheet_width, sheet_height in (_MAX_SHEET_SIZE, _MAX_SHEET_SIZE[::-1])
    ]
    # A sheet with others all round it would have no rim to put a marker on.
    columns, rows = min(grids, key=lambda grid: (min(grid) > 2, grid[0] * grid[1]))
    sheet_width, sheet_height = width / columns, height / rows
    return tuple(
        Sheet(column * sheet_width - rim, row * sheet_height - rim, sheet_width, sheet_height)
        for row in reversed(range(rows))
        for column in range(columns)
    )


@cache
def markers(board: Board) -> tuple[Marker, ...]:
    """Return the markers of `board`. Their ids are a stored format, since printed boards carry them."""
    if not board.number:
        return ()
    centres = board.marker_spots or [centre for sheet in sheets(board) for centre in _find_marker_centres(board, sheet)]
    return tuple(Marker(_FIRST_IDS[board.number] + index, centre) for index, centre in enumerate(centres))


def _find_marker_centres(board: Board, sheet: Sheet) -> list[Point]:
    """Return the marker centres in those corners of `sheet` that lie outside the playing area."""
    half = _RIM / 2
    xs = (sheet.left + half, sheet.left + sheet.width - half)
    ys = (sheet.bottom + half, sheet.bottom + sheet.height - half)
    return [(x, y) for y in ys for x in xs if not (0 < x < board.width and 0 < y < board.height)]
