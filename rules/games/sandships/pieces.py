"""Where the pyramids are: ships in ports, spires in cities, and the rest in their owners' banks."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from rules.games.sandships.dice import TurnDice
from rules.games.sandships.maps import CITIES
from rules.layout import NOBODY, Bags, Side
from rules.pieces import Cell, Size

TRIOS = 3


class PlacedPiece(NamedTuple):
    cell: Cell
    side: Side
    size: Size
    copy: int = 0
    """Tells like pieces of one spire apart, counting from 0."""


Pieces = frozenset[PlacedPiece]


@dataclass(frozen=True)
class State:
    pieces: Pieces
    turn: Side = 0
    dice: TurnDice = field(default_factory=TurnDice)

    out: frozenset[Side] = frozenset()
    """Their spires keep their side here, since each stays a dead spire of its own."""

    acted: Side = field(default=0, compare=False)
    """Who took the last action, and so comes first in the check for a win."""

    pushed: tuple[Cell, ...] = field(default=(), compare=False)
    """Where the last action pushed ships to."""


def update_pieces(pieces: Pieces, removed: Iterable[PlacedPiece] = (), added: Iterable[PlacedPiece] = ()) -> Pieces:
    result = set(pieces)
    for piece in removed:
        while (next_copy := PlacedPiece(*piece[:3], piece.copy + 1)) in result:
            piece = next_copy
        result.remove(piece)
    for piece in added:
        while piece in result:
            piece = PlacedPiece(*piece[:3], piece.copy + 1)
        result.add(piece)
    return frozenset(result)


def pieces_from_bags(bags: Bags, before: State, out: frozenset[Side]) -> Pieces:
    """Return the pieces in `bags`. A dead piece keeps its owner from `before`, and sides in `out` have no ships."""
    ruins, pieces = sorted(piece for piece in before.pieces if piece.side in before.out & out), []
    for cell, bag in bags.items():
        for size, side in bag:
            if side == NOBODY and (ruin := next((r for r in ruins if (r.cell, r.size) == (cell, size)), None)):
                ruins.remove(ruin)
                side = ruin.side
            if cell in CITIES or side not in out:
                pieces.append(PlacedPiece(cell, side, size))
    return update_pieces(frozenset(), added=pieces)


def get_ships(pieces: Pieces) -> dict[Cell, PlacedPiece]:
    return {piece.cell: piece for piece in pieces if piece.cell not in CITIES}


def get_spire(pieces: Pieces, city: Cell, side: Side) -> list[Size]:
    return [piece.size for piece in pieces if piece.cell == city and piece.side == side]


def get_bank(pieces: Pieces, side: Side) -> list[Size]:
    """Return the sizes that `side` has off the board, in ascending order."""
    used = [piece.size for piece in pieces if piece.side == side]
    return [size for size in Size for _ in range(TRIOS - used.count(size))]


@lru_cache(maxsize=64)
def compute_strengths(pieces: Pieces) -> dict[Cell, list[tuple[Side, int]]]:
    """Return each city's spires as (side, pips), in descending order of pips."""
    pips: dict[Cell, dict[Side, int]] = {city: {} for city in CITIES}
    for cell, side, size, _ in pieces:
        if cell in pips:
            pips[cell][side] = pips[cell].get(side, 0) + size
    return {city: sorted(sorted(spires.items()), key=itemgetter(1), reverse=True) for city, spires in pips.items()}


def get_holder(state: State, city: Cell) -> Side | None:
    spires = compute_strengths(state.pieces)[city]
    if not spires or (len(spires) > 1 and spires[0][1] == spires[1][1]):
        return None
    side = spires[0][0]
    return side if side >= 0 and side not in state.out else None
