"""Four tiles of three by three, laid as a cross. A is the first tile's circle, and A1 to A7 its track, clockwise."""

from collections.abc import Iterator

from rules.boards.board import Art, Board, Shape, Text
from rules.boards.geometry import build_circle, build_star, offset_point, rectangle
from rules.boards.seats import rotate_to_seat

SQUARE = 36
_WIDTH = 9 * SQUARE
_CENTRE = (_WIDTH / 2, _WIDTH / 2)
_TILES = "ABCD"

_NEAR_TILE = {"": (4, 1), "1": (5, 2), "2": (5, 1), "3": (5, 0), "4": (4, 0), "5": (3, 0), "6": (3, 1), "7": (3, 2)}
_RING = [f"{tile}{suffix}" for tile in _TILES for suffix in range(1, 8)]

PATHS = tuple((tile, *(_RING * 2)[7 * seat + 3 :][: len(_RING)]) for seat, tile in enumerate(_TILES))

_CELLS = {
    f"{tile}{suffix}": rotate_to_seat(rectangle(x * SQUARE, y * SQUARE, SQUARE, SQUARE), seat, _WIDTH)
    for seat, tile in enumerate(_TILES)
    for suffix, (x, y) in _NEAR_TILE.items()
}


def _build_art() -> tuple[Art, ...]:
    tile, ring = (
        rectangle(3 * SQUARE, 0, 3 * SQUARE, 3 * SQUARE),
        build_circle((4.5 * SQUARE, 1.5 * SQUARE), 0.45 * SQUARE),
    )
    tiles = [Shape(rotate_to_seat(outline, seat, _WIDTH), width=1.2) for seat in range(4) for outline in (tile, ring)]
    return (Shape(build_star(_CENTRE, 1.3 * SQUARE, 0.6 * SQUARE), width=0, ink="sand"), *tiles)


def _generate_step_labels() -> Iterator[Text]:
    """Yield each player's step number for each cell, along the edge that faces that player."""
    for seat, path in enumerate(PATHS):
        facing = -90 - 90 * seat
        for step, cell in enumerate(path, 1):
            xs, ys = zip(*_CELLS[cell], strict=True)
            anchor = offset_point((sum(xs) / 4, sum(ys) / 4), facing, SQUARE / 2 - (7 if cell in _TILES else 4))
            yield Text("1 / 30" if step == 1 else str(step), anchor, 4.5, degrees=facing + 90)


ROSE = Board(
    "rose",
    _WIDTH,
    _WIDTH,
    _CELLS,
    dark=frozenset(_TILES),
    title="Rose Race",
    labels={cell: cell for cell in _CELLS},
    art=_build_art(),
    number=10,
    printed_labels=False,
    printed_art=tuple(_generate_step_labels()),
)
