"""Move generation and application. `legality` explains why a move that is not generated here is illegal."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import combinations_with_replacement
from typing import NamedTuple

from rules.games.homeworlds.pieces import (
    BLUE,
    COLOUR_OF,
    GREEN,
    NO_PIECE,
    PIECES,
    PIPS_OF,
    RED,
    YELLOW,
    ColourIndex,
    Piece,
)
from rules.games.homeworlds.state import (
    HOME_KEYS,
    Pieces,
    State,
    System,
    are_connected,
    choose_cell,
    find_overpopulations,
    find_smallest_in_bank,
    get_largest_pips,
    has_power,
    start_turn,
)
from rules.layout import Side


class Verb(StrEnum):
    HOMEWORLD = "homeworld"
    BUILD = "build"
    TRADE = "trade"
    MOVE = "move"
    DISCOVER = "discover"
    ATTACK = "attack"
    SACRIFICE = "sacrifice"
    CATASTROPHE = "catastrophe"
    PASS = "pass"
    RENAME = "rename"


POWERS = {Verb.BUILD: GREEN, Verb.TRADE: BLUE, Verb.MOVE: YELLOW, Verb.DISCOVER: YELLOW, Verb.ATTACK: RED}


class Move(NamedTuple):
    verb: Verb
    system: str = ""
    """The key of the system in which the move starts."""

    ship: Piece = NO_PIECE
    """The ship that is built, traded away, moved, attacked or sacrificed."""

    from_bank: Pieces = ()
    """The ship received in a trade, a discovered star, or a homeworld's stars."""

    target: str = ""
    """The key of the destination, or a renamed system's new key."""

    colour: ColourIndex = -1
    """Of a catastrophe."""


PASS = Move(Verb.PASS)
"""Ends the turn, giving up every action that is left."""


def generate_moves(state: State, new_key: str) -> Iterator[Move]:
    """Yield the legal moves, except renames and handicap set-ups. A discovered system is named `new_key`."""
    if not state.has_set_up[state.turn]:
        yield from _generate_homeworlds(state)
        return
    yield from generate_catastrophes(state)
    if state.actions_left:
        for system in state.systems:
            if system.fleets[state.turn]:
                for colour in (RED, GREEN, BLUE, YELLOW):
                    if has_power(state, system, colour):
                        yield from generate_actions(state, system, colour, new_key)
        yield from generate_sacrifices(state)
    yield PASS


def generate_catastrophes(state: State) -> list[Move]:
    return [Move(Verb.CATASTROPHE, system.key, colour=colour) for system, colour in find_overpopulations(state)]


def generate_sacrifices(state: State) -> list[Move]:
    if state.sacrificed != NO_PIECE or not state.actions_left:
        return []
    return [
        Move(Verb.SACRIFICE, system.key, ship)
        for system in state.systems
        for ship in dict.fromkeys(system.fleets[state.turn])
    ]


def generate_actions(state: State, system: System, colour: ColourIndex, new_key: str) -> list[Move]:
    """Return the actions of `colour` in `system`, assuming that its power is available."""
    key, bank, fleet = system.key, state.bank, system.fleets[state.turn]
    ships = dict.fromkeys(fleet)
    if colour == RED:
        max_pips, enemies = get_largest_pips(fleet), dict.fromkeys(system.fleets[1 - state.turn])
        return [Move(Verb.ATTACK, key, ship) for ship in enemies if PIPS_OF[ship] <= max_pips]
    if colour == GREEN:
        built = dict.fromkeys(find_smallest_in_bank(state, COLOUR_OF[ship]) for ship in ships)
        return [Move(Verb.BUILD, key, ship) for ship in built if ship != NO_PIECE]
    if colour == BLUE:
        return [
            Move(Verb.TRADE, key, ship, (other,))
            for ship in ships
            for other in PIECES[ship % 3 :: 3]
            if other != ship and bank[other]
        ]
    targets = [other.key for other in state.systems if other.stars and are_connected(system.stars, other.stars)]
    stars = [(star,) for star in PIECES if bank[star] and are_connected(system.stars, (star,))]
    moves = [Move(Verb.MOVE, key, ship, (), target) for ship in ships for target in targets]
    return moves + [Move(Verb.DISCOVER, key, ship, star, new_key) for ship in ships for star in stars]


def _generate_homeworlds(state: State) -> Iterator[Move]:
    for stars in combinations_with_replacement(PIECES, 2):
        for ship in PIECES:
            pieces = (*stars, ship)
            if all(pieces.count(piece) <= state.bank[piece] for piece in pieces):
                yield Move(Verb.HOMEWORLD, HOME_KEYS[state.turn], ship, stars)


def apply_move(state: State, move: Move) -> State:
    """Return the state after `move`, which must be legal. The turn ends once nothing more can be done in it."""
    verb, key, ship, from_bank, target, colour = move
    if verb is Verb.PASS:
        return end_turn(state)
    side, systems, bank = state.turn, list(state.systems), list(state.bank)
    actions_left, sacrificed, has_set_up = state.actions_left - 1, state.sacrificed, state.has_set_up
    index = _get_index(systems, key)
    system = systems[index]
    for piece in from_bank:
        bank[piece] -= 1
    match verb:
        case Verb.DISCOVER:
            system = _remove_ship(system, side, ship)
            systems.append(_add_ship(System(target, choose_cell(state, target), from_bank), side, ship))
        case Verb.MOVE:
            system, target_index = _remove_ship(system, side, ship), _get_index(systems, target)
            systems[target_index] = _add_ship(systems[target_index], side, ship)
        case Verb.BUILD:
            system = _add_ship(system, side, ship)
            bank[ship] -= 1
        case Verb.TRADE:
            system = _add_ship(_remove_ship(system, side, ship), side, from_bank[0])
            bank[ship] += 1
        case Verb.ATTACK:
            system = _add_ship(_remove_ship(system, 1 - side, ship), side, ship)
        case Verb.SACRIFICE:
            system, actions_left, sacrificed = _remove_ship(system, side, ship), PIPS_OF[ship], ship
            bank[ship] += 1
        case Verb.CATASTROPHE:
            system, actions_left = destroy_colour(system, colour, bank), state.actions_left
        case Verb.HOMEWORLD:
            system = _add_ship(System(key, system.cell, from_bank), side, ship)
            bank[ship] -= 1
            has_set_up = (True, has_set_up[1]) if side == 0 else (has_set_up[0], True)
        case Verb.RENAME:
            system, actions_left = system._replace(key=target), state.actions_left
    systems[index] = system
    if index >= len(HOME_KEYS) and not (system.fleets[0] or system.fleets[1]):
        for star in systems.pop(index).stars:
            bank[star] += 1
    if verb is Verb.DISCOVER or verb is Verb.RENAME:
        systems[2:] = sorted(systems[2:])
    after = State(tuple(systems), tuple(bank), side, actions_left, sacrificed, has_set_up)
    return after if actions_left or find_overpopulations(after) else end_turn(after)


def end_turn(state: State) -> State:
    return start_turn(state, 1 - state.turn)


def _get_index(systems: list[System], key: str) -> int:
    for index, system in enumerate(systems):
        if system.key == key:
            return index
    raise KeyError(key)


def _add_ship(system: System, side: Side, ship: Piece) -> System:
    key, cell, stars, fleets = system
    fleet = tuple(sorted((*fleets[side], ship)))
    return System(key, cell, stars, (fleets[0], fleet) if side else (fleet, fleets[1]))


def _remove_ship(system: System, side: Side, ship: Piece) -> System:
    key, cell, stars, fleets = system
    index = fleets[side].index(ship)
    fleet = fleets[side][:index] + fleets[side][index + 1 :]
    return System(key, cell, stars, (fleets[0], fleet) if side else (fleet, fleets[1]))


def destroy_colour(system: System, colour: ColourIndex, bank: list[int]) -> System:
    """Return `system` without `colour`, or empty if no star survives. The destroyed pieces are added to `bank`."""
    has_star = any(COLOUR_OF[star] != colour for star in system.stars)

    def keep_survivors(pieces: Pieces) -> Pieces:
        survivors = tuple(piece for piece in pieces if has_star and COLOUR_OF[piece] != colour)
        for piece in pieces:
            bank[piece] += piece not in survivors
        return survivors

    fleets = keep_survivors(system.fleets[0]), keep_survivors(system.fleets[1])
    return System(system.key, system.cell, keep_survivors(system.stars), fleets)
