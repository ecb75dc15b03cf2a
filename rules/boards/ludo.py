"""A ludo board. The ring is 1 to 52, clockwise; A1 to A5 is the first seat's safe column. Home is not a cell."""

from rules.boards.board import Art, Board, Shape, Text
from rules.boards.geometry import build_star, rectangle
from rules.boards.seats import rotate_to_seat

SQUARE = 32
_WIDTH = 15 * SQUARE
_CENTRE = (_WIDTH / 2, _WIDTH / 2)
_SEATS = "ABCD"

_QUARTER = [*((6, y) for y in range(1, 6)), *((x, 6) for x in range(5, -1, -1)), (0, 7), (0, 8)]
"""The thirteen squares from the first seat's step 1."""

_RING = [str(number) for number in range(1, 53)]
_COLUMNS = [[f"{letter}{number}" for number in range(1, 6)] for letter in _SEATS]

PATHS = tuple((*(_RING * 2)[13 * seat :][:51], *column) for seat, column in enumerate(_COLUMNS))

_CELLS = {
    cell: rotate_to_seat(rectangle(x * SQUARE, y * SQUARE, SQUARE, SQUARE), seat, _WIDTH)
    for seat, path in enumerate(PATHS)
    for cell, (x, y) in zip(path[:13] + path[-5:], [*_QUARTER, *((7, y) for y in range(1, 6))], strict=True)
}


def _build_art() -> tuple[Art, ...]:
    art: list[Art] = [
        Shape(build_star(_CENTRE, 1.4 * SQUARE, 0.7 * SQUARE), width=0, ink="sand"),
        Text("Home", _CENTRE, 8),
    ]
    for seat in range(len(_SEATS)):
        yard = rectangle(40, 40, 112, 112)
        art.append(Shape(rotate_to_seat(yard, seat, _WIDTH), width=1))
    return tuple(art)


LUDO = Board(
    "ludo",
    _WIDTH,
    _WIDTH,
    _CELLS,
    dark=frozenset(cell for column in _COLUMNS for cell in column),
    title="Ludo",
    labels={cell: cell for cell in _CELLS},
    marked=frozenset(path[0] for path in PATHS),
    art=_build_art(),
    number=11,
    # Round the outside, the middle sheet of nine would have no marker. So they stand in the corners of the yards.
    marker_spots=tuple(
        point for seat in range(4) for point in rotate_to_seat(rectangle(18, 18, 156, 156), seat, _WIDTH)
    ),
    printed_labels=False,
)
