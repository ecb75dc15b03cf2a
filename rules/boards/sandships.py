"""The house map for Sandships: five walled cities, joined by canals that part the desert into zones."""

from collections.abc import Iterator
from math import asin, degrees, sin

from rules.boards.board import Art, Board, Line, Shape, Text
from rules.boards.geometry import Point, Polygon, build_circle, build_star, offset_point
from rules.pieces import Cell

ZONES = (
    ("NW1", "NE4"),
    ("NE1", "SE4"),
    ("SE1", "SW4"),
    ("SW1", "NW4"),
    ("NW2", "NE3", "C1"),
    ("NE2", "SE3", "C2"),
    ("SE2", "SW3", "C3"),
    ("SW2", "NW3", "C4"),
)

_HALF_WIDTH = 190
"""Half of the board's width, which is two sheets of A4 or Letter each way."""

_CITY_OFFSET = 128
_CITY_RADIUS = 45
_PORT_LENGTH, _PORT_WIDTH, _PORT_ROUNDING = 51, 32, 9
_PORT_HEADINGS = (25, -22.5, -67.5, -115)
"""The heading of each port of the north-west city, in degrees."""
_CENTRE = (_HALF_WIDTH, _HALF_WIDTH)
_QUARTERS = {"NW": 0, "NE": 1, "SE": 2, "SW": 3}


def _rotate_point(point: Point, quarter_turns: int) -> Point:
    """Return the board coordinates of `point`, given from the centre, after `quarter_turns` clockwise."""
    x, y = point
    for _ in range(quarter_turns):
        x, y = y, -x
    return _HALF_WIDTH + x, _HALF_WIDTH + y


def _build_port(city: Point, heading: float) -> Polygon:
    """Return the outline of a port against the wall of `city`, with a rounded mouth."""

    def locate_point(radial: float, lateral: float) -> Point:
        return offset_point(offset_point(city, heading, radial), heading + 90, lateral)

    half, far = _PORT_WIDTH / 2, _CITY_RADIUS + _PORT_LENGTH - _PORT_ROUNDING
    spread = degrees(asin(half / _CITY_RADIUS))
    wall = [offset_point(city, heading + spread * (1 - step / 5), _CITY_RADIUS) for step in range(11)]
    right = [
        offset_point(locate_point(far, _PORT_ROUNDING - half), heading - 90 + 18 * step, _PORT_ROUNDING)
        for step in range(6)
    ]
    left = [
        offset_point(locate_point(far, half - _PORT_ROUNDING), heading + 18 * step, _PORT_ROUNDING) for step in range(6)
    ]
    return (*wall, *right, *left)


def _build_cells() -> dict[Cell, Polygon]:
    cells = {"C": build_circle(_CENTRE, _CITY_RADIUS, 72)}
    for name, quarter in _QUARTERS.items():
        city = _rotate_point((-_CITY_OFFSET, _CITY_OFFSET), quarter)
        cells[name] = build_circle(city, _CITY_RADIUS, 72)
        cells[f"C{quarter + 1}"] = _build_port(_CENTRE, 90 - 90 * quarter)
        for number, heading in enumerate(_PORT_HEADINGS, 1):
            cells[f"{name}{number}"] = _build_port(city, heading - 90 * quarter)
    return dict(sorted(cells.items()))


def _build_canal(start: Point, end: Point) -> Iterator[Art]:
    """Yield a canal with two solid banks, so that it looks like a border and not a route."""
    yield Line((start, end), 7.8, "accent")
    yield Line((start, end), 7, "water")


def _build_city(centre: Point) -> Iterator[Art]:
    yield Shape(build_circle(centre, _CITY_RADIUS - 3.5, 72), 0.35)
    for angle in range(0, 360, 10):
        yield Line((offset_point(centre, angle, _CITY_RADIUS - 3.5), offset_point(centre, angle, _CITY_RADIUS)), 0.35)
    # Only in outline: a filled star shows through a spire, and looks like part of a yellow one.
    yield Shape(build_star(centre, 24, 7, 4, 45), 0.4, "sand")
    yield Shape(build_star(centre, 34, 7, 4), 0.4, "sand")


def _build_dune(x: float, y: float, length: int, quarter: int) -> Line:
    crest = [(x + step, y + 1.3 * sin(step / 3.2)) for step in range(-length // 2, length // 2 + 1)]
    return Line(tuple(_rotate_point(point, quarter) for point in crest), 0.9, "sand")


def _build_art() -> Iterator[Art]:
    yield from _build_city(_CENTRE)
    wall, slant = _CITY_OFFSET - _CITY_RADIUS, _CITY_RADIUS * 0.5**0.5
    canals = [
        ((-wall, _CITY_OFFSET), (wall, _CITY_OFFSET)),
        ((slant - _CITY_OFFSET, _CITY_OFFSET - slant), (-slant, slant)),
        # The canal to the board's corner forks, to pass the marker there.
        ((-156, 162), (-156, _HALF_WIDTH)),
        ((-162, 156), (-_HALF_WIDTH, 156)),
    ]
    dunes = [(0, 146, 40), (0, 140, 52), (0, 116, 52), (0, 110, 40), (0, 104, 24)]
    dunes += [(x * sign, y, length) for sign in (-1, 1) for x, y, length in ((32, 68, 20), (31, 62, 18), (29, 56, 14))]
    for quarter in _QUARTERS.values():
        yield from _build_city(_rotate_point((-_CITY_OFFSET, _CITY_OFFSET), quarter))
        for start, end in canals:
            yield from _build_canal(_rotate_point(start, quarter), _rotate_point(end, quarter))
        yield from (_build_dune(x, y, length, quarter) for x, y, length in dunes)
        yield Text("S A N D S H I P S", _rotate_point((-104, 183), quarter), 6, degrees=180 - 90 * quarter)


def _generate_labels() -> Iterator[Text]:
    """Yield the cells' names just inside each city's wall, where no piece stands."""

    def create_label(text: str, city: Point, heading: float, size: float) -> Text:
        return Text(text, offset_point(city, heading, _CITY_RADIUS - 5 - size / 2), size, "ink", heading + 90)

    for corner, quarter in _QUARTERS.items():
        city = _rotate_point((-_CITY_OFFSET, _CITY_OFFSET), quarter)
        yield create_label(corner, city, 135 - 90 * quarter, 10)
        yield create_label(f"C{quarter + 1}", _CENTRE, 90 - 90 * quarter, 6)
        for number, heading in enumerate(_PORT_HEADINGS, 1):
            yield create_label(f"{corner}{number}", city, heading - 90 * quarter, 6)
    yield from (create_label("C", _CENTRE, heading, 10) for heading in (45, 225))


_CELLS = _build_cells()
SANDSHIPS = Board(
    "sandships",
    2 * _HALF_WIDTH,
    2 * _HALF_WIDTH,
    _CELLS,
    title="Sandships",
    labels={cell: cell for cell in _CELLS},
    art=tuple(_build_art()),
    groups=frozenset(map(frozenset, ZONES)),
    number=1,
    marker_spots=tuple(
        _rotate_point(point, quarter) for quarter in range(4) for point in ((-177, 177), (-19, 177), (-177, 19))
    ),
    printed_labels=False,
    printed_art=tuple(_generate_labels()),
)
