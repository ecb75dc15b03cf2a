"""Maps as data: the house map, or a table's own, which a record carries as one line of JSON."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations
from math import atan2, dist, tau
from typing import Any

from rules.boards import Board, Line, Point, Polygon
from rules.boards.geometry import build_circle, contains_point
from rules.boards.sandships import SANDSHIPS, ZONES
from rules.errors import BadInput
from rules.pieces import Cell

VERSION = 1
CITIES = ("NW", "NE", "SE", "SW", "C")

_FORMAT_HINT = 'Give "house", or JSON with "format", "width", "height", "cells" (outlines in millimetres) and "zones".'
_MAX_CORNERS = 200
_MIN_SPACING_MM = 15
_OVERLAP_TOLERANCE = 0.02
"""Cells may share an edge, so overlap is judged this share of the way in from it."""


@dataclass(frozen=True, eq=False)
class Map:
    """A port is named by its city and its number, counted clockwise."""

    board: Board
    zones: tuple[tuple[Cell, ...], ...]

    @cached_property
    def city(self) -> Mapping[Cell, Cell]:
        """Each port's city. A city's is itself."""
        return {cell: cell.rstrip("123456789") for cell in self.board.cells}

    @cached_property
    def ports(self) -> Mapping[Cell, tuple[Cell, ...]]:
        return {city: tuple(sorted(c for c in self.city if c != city == self.city[c])) for city in CITIES}

    @cached_property
    def clockwise(self) -> Mapping[Cell, Cell]:
        return {port: ring[(index + 1) % len(ring)] for ring in self.ports.values() for index, port in enumerate(ring)}

    @cached_property
    def reach(self) -> Mapping[Cell, tuple[Cell, ...]]:
        """The ports one move from each port."""
        return {
            port: tuple(sorted({*zone, *self.ports[self.city[port]]} - {port})) for zone in self.zones for port in zone
        }

    @cached_property
    def hops(self) -> Mapping[Cell, Mapping[Cell, int]]:
        """The fewest moves between two cells on an empty map. A city counts as any of its ports."""
        hops = {}
        for start in self.city:
            found = dict.fromkeys(self.ports.get(start, (start,)), 0)
            queue = list(found)
            for port in queue:
                unvisited = [other for other in self.reach[port] if other not in found]
                found |= dict.fromkeys(unvisited, found[port] + 1)
                queue += unvisited
            hops[start] = {end: min(found.get(port, 9) for port in self.ports.get(end, (end,))) for end in self.city}
        return hops


HOUSE = Map(SANDSHIPS, ZONES)


def write_map(game_map: Map) -> str:
    """Return the value of the `map` option for `game_map`."""
    if game_map is HOUSE:
        return "house"
    board = game_map.board
    return _serialize_map(board.width, board.height, board.cells, game_map.zones)


@lru_cache(maxsize=8)
def read_map(text: str) -> Map:
    """Parse and validate the `map` option. Raises BadInput, naming the invalid part."""
    if text.strip().lower() == "house":
        return HOUSE
    try:
        data: dict[str, Any] = json.loads(text.lower())
        if data["format"] != VERSION:
            raise BadInput(f"This map is in format {data['format']}, and we read {VERSION}. Update the companion.")
        width, height = float(data["width"]), float(data["height"])
        cells = {name.upper(): tuple((float(x), float(y)) for x, y in ring) for name, ring in data["cells"].items()}
        zones = tuple(tuple(port.upper() for port in zone) for zone in data["zones"])
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise BadInput(f'"{text[:30]}" is not a Sandships map. {_FORMAT_HINT}') from error
    board = Board("sandships-own", width, height, cells, title="Sandships", labels={cell: cell for cell in cells})
    game_map = Map(board, zones)
    _check_names(game_map)
    _check_zones(game_map)
    _check_outlines(board)
    _check_order(game_map)
    lanes = (Line((board.centre(a), board.centre(b)), 1, dashed=True) for z in zones for a, b in combinations(z, 2))
    return Map(replace(board, art=tuple(lanes), groups=frozenset(map(frozenset, zones))), zones)


def tapped_map(width: float, height: float, cities: Sequence[Point], zones: Sequence[Sequence[Point]]) -> Map:
    """Return a map from the centres of five `cities`, in any order, and of each zone's ports. Raises BadInput."""
    if len(cities) != len(CITIES):
        raise BadInput(f"A map has five cities, and {len(cities)} are marked. Mark the four corners and the centre.")
    nominal = dict(
        zip(CITIES, ((0, height), (width, height), (width, 0), (0, 0), (width / 2, height / 2)), strict=True)
    )
    centres = {name: min(cities, key=lambda city: dist(city, point)) for name, point in nominal.items()}
    if len(set(centres.values())) < len(CITIES):
        raise BadInput("The cities do not lie in the four corners and the centre. Mark one in each.")
    taps = [port for zone in zones for port in zone]
    if any(dist(port, city) < _MIN_SPACING_MM for port in taps for city in cities):
        raise BadInput("A port is marked on a city. Mark it where a ship would lie, outside the city.")
    if any(dist(*pair) < _MIN_SPACING_MM for pair in combinations(set(taps), 2)):
        raise BadInput("A port is marked twice, or two overlap. Mark each port once, in one zone.")
    names: dict[Point, Cell] = {}
    cells = {}
    for city, centre in centres.items():
        own = {port for port in taps if min(cities, key=lambda other: dist(other, port)) == centre}
        for number, port in enumerate(sorted(own, key=lambda port: _compute_bearing(centre, port)), 1):
            names[port] = f"{city}{number}"
        radius = 0.65 * min(dist(centre, other) for other in [*taps, *cities] if other != centre)
        cells[city] = build_circle(centre, radius, 16)
    for port, name in names.items():
        gaps = [0.49 * dist(port, other) for other in names if other != port]
        radius = min([*gaps, 0.34 * min(dist(port, city) for city in cities)])
        cells[name] = build_circle(port, radius, 12)
    inside = {
        name: tuple((min(max(x, 0), width), min(max(y, 0), height)) for x, y in ring) for name, ring in cells.items()
    }
    return read_map(_serialize_map(width, height, inside, [[names[port] for port in zone] for zone in zones]))


def _serialize_map(width: float, height: float, cells: Mapping[Cell, Polygon], zones: Sequence[Sequence[Cell]]) -> str:
    outlines = {name: [[round(x, 1), round(y, 1)] for x, y in ring] for name, ring in cells.items()}
    data = {"format": VERSION, "width": round(width, 1), "height": round(height, 1), "cells": outlines, "zones": zones}
    return json.dumps(data, separators=(",", ":"))


def _compute_bearing(centre: Point, port: Point) -> float:
    return atan2(port[0] - centre[0], port[1] - centre[1]) % tau


def _check_names(game_map: Map) -> None:
    for cell in game_map.board.cells:
        if not re.fullmatch(f"({'|'.join(CITIES)})[1-9]?", cell):
            raise BadInput(f'The map has a cell called "{cell}". Name cities {", ".join(CITIES)}, and ports like NW1.')
    for city, ports in game_map.ports.items():
        if city not in game_map.board.cells:
            raise BadInput(f"The map has no city {city}. It needs the four corners and the centre.")
        if not ports:
            raise BadInput(f"The city {city} has no port. Give it at least one.")


def _check_zones(game_map: Map) -> None:
    zoned = Counter(port for zone in game_map.zones for port in zone)
    for port, times in zoned.items():
        if port not in game_map.clockwise:
            raise BadInput(f'A zone lists "{port}", which is not a port of the map. Remove it or add the port.')
        if times > 1:
            raise BadInput(f"The port {port} is in more than one zone. Keep it in one.")
    for port in game_map.clockwise:
        if port not in zoned:
            raise BadInput(f"The port {port} is in no zone. Add it to one.")
    for city, hops in game_map.hops["C"].items():
        if city in CITIES and hops >= 9:
            raise BadInput(f"No ship can sail between C and {city}. Put ports of different cities in one zone.")


def _check_outlines(board: Board) -> None:
    if not (0 < board.width < 5000 and 0 < board.height < 5000):
        raise BadInput("The map's width and height make no sense. Give them in millimetres.")
    inner = {}
    for cell, ring in board.cells.items():
        if not 3 <= len(set(ring)) <= _MAX_CORNERS:
            raise BadInput(f"The outline of {cell} has {len(set(ring))} corners. Give it from 3 to {_MAX_CORNERS}.")
        if not all(0 <= x <= board.width and 0 <= y <= board.height for x, y in ring):
            raise BadInput(f"{cell} reaches off the map. Move it, or make the map larger.")
        u, v = board.centre(cell)
        shares = (_OVERLAP_TOLERANCE, 0.25, 0.5, 0.75, 1)
        inner[cell] = [(x + (u - x) * share, y + (v - y) * share) for x, y in ring for share in shares]
    spans = {cell: max(dist(board.centre(cell), point) for point in ring) for cell, ring in board.cells.items()}
    for one, other in combinations(board.cells, 2):
        if dist(board.centre(one), board.centre(other)) < spans[one] + spans[other] and any(
            contains_point(board.cells[a], point) for a, b in ((one, other), (other, one)) for point in inner[b]
        ):
            raise BadInput(f"{one} and {other} overlap on the map. Move them apart.")


def _check_order(game_map: Map) -> None:
    for city, ports in game_map.ports.items():
        bearing = {port: _compute_bearing(game_map.board.centre(city), game_map.board.centre(port)) for port in ports}
        if sum(bearing[game_map.clockwise[port]] < bearing[port] for port in ports) > 1:
            raise BadInput(f"The ports of {city} are not numbered clockwise, the way that pushes go. Renumber them.")
