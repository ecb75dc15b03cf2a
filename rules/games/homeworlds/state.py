"""The state of a game, and the queries that the rules make of it."""

from functools import cache, lru_cache
from itertools import chain, count
from typing import NamedTuple

from rules.boards.homeworlds import HOME_CELLS, SYSTEM_CELLS
from rules.games.homeworlds.pieces import (
    COLOUR_OF,
    COLOURS,
    COPY_COUNT,
    NO_PIECE,
    PIECES,
    PIPS_OF,
    ColourIndex,
    Piece,
    make_piece,
)
from rules.layout import Side
from rules.pieces import Cell

OVERPOPULATION_COUNT = 4

HOME_KEYS = ("#1", "#2")
"""The homeworlds' `System.key`s. No name contains "#", and states do not depend on the players' names."""

CELLS_BY_KEY = {cell.lower(): cell for cell in SYSTEM_CELLS}
_EXTRA_KEYS = ("polaris", "pollux", "regulus", "antares", "arcturus")

type Pieces = tuple[Piece, ...]
"""In ascending order."""


class System(NamedTuple):
    key: str
    """The name in lower case, or one of `HOME_KEYS`."""

    cell: Cell
    """Its cell on the mat. Empty if the mat was full when it was discovered."""

    stars: Pieces = ()
    fleets: tuple[Pieces, Pieces] = ((), ())


class State(NamedTuple):
    systems: tuple[System, ...] = tuple(map(System, HOME_KEYS, HOME_CELLS, strict=True))
    """The two homeworlds by side, which have no stars before set-up or once destroyed, then the others by key."""

    bank: tuple[int, ...] = (COPY_COUNT,) * len(PIECES)
    """The count of each piece."""

    turn: Side = 0
    actions_left: int = 1
    """At 0 the turn stays open only while a catastrophe is possible."""

    sacrificed: Piece = NO_PIECE
    has_set_up: tuple[bool, bool] = (False, False)
    losers: tuple[Side, ...] = ()


def find_system(state: State, key: str) -> System | None:
    for system in state.systems:
        if system.key == key:
            return system if system.stars else None
    return None


@cache
def get_size_mask(stars: Pieces) -> int:
    """Return a bit set of the pips of `stars`."""
    return sum({1 << PIPS_OF[star] for star in stars})


def are_connected(stars: Pieces, other_stars: Pieces) -> bool:
    return not get_size_mask(stars) & get_size_mask(other_stars)


@lru_cache(maxsize=1 << 14)
def count_colours(pieces: Pieces) -> tuple[int, ...]:
    colours = [COLOUR_OF[piece] for piece in pieces]
    return tuple(map(colours.count, range(len(COLOURS))))


def count_population(system: System) -> tuple[int, ...]:
    """Return the number of pieces of each colour in `system`, stars included."""
    return count_colours(system.stars + system.fleets[0] + system.fleets[1])


def find_overpopulations(state: State) -> list[tuple[System, ColourIndex]]:
    return [
        (system, colour)
        for system in state.systems
        if len(pieces := system.stars + system.fleets[0] + system.fleets[1]) >= OVERPOPULATION_COUNT
        for colour, population in enumerate(count_colours(pieces))
        if population >= OVERPOPULATION_COUNT
    ]


@lru_cache(maxsize=1 << 12)
def get_largest_pips(pieces: Pieces) -> int:
    return max((PIPS_OF[piece] for piece in pieces), default=0)


def has_power(state: State, system: System, colour: ColourIndex) -> bool:
    """Return whether the player to move may take an action of `colour` in `system`, given a ship there."""
    if state.sacrificed != NO_PIECE:
        return COLOUR_OF[state.sacrificed] == colour
    return count_colours(system.stars + system.fleets[state.turn])[colour] > 0


def find_smallest_in_bank(state: State, colour: ColourIndex) -> Piece:
    """Return the piece that a build of `colour` takes, or `NO_PIECE`."""
    first = make_piece(colour, 1)
    for piece in (first, first + 1, first + 2):
        if state.bank[piece]:
            return piece
    return NO_PIECE


def choose_cell(state: State, key: str) -> Cell:
    """Return the cell for a new system: the one printed with its name if that is free, else the first free one."""
    occupied = {system.cell for system in state.systems}
    return next((cell for cell in (CELLS_BY_KEY.get(key), *SYSTEM_CELLS) if cell and cell not in occupied), "")


def choose_key(state: State, reserved_keys: tuple[str, ...]) -> str:
    """Return an unused name for a new system, preferring that of a free cell on the mat."""
    used = {*reserved_keys, *(name for system in state.systems for name in (system.key, system.cell.lower()))}
    candidates = chain(CELLS_BY_KEY, _EXTRA_KEYS, (f"star{number}" for number in count(1)))
    return next(key for key in candidates if key not in used)


def start_turn(state: State, side: Side) -> State:
    """Return `state` at the start of a turn of `side`. A player with no ship at home has lost."""
    systems, has_set_up = state.systems, state.has_set_up
    losers: tuple[Side, ...] = ()
    if not (systems[0].fleets[0] and systems[1].fleets[1]):
        losers = tuple(owner for owner in (0, 1) if has_set_up[owner] and not systems[owner].fleets[owner])
    return State(systems, state.bank, side, 1, NO_PIECE, has_set_up, losers)
