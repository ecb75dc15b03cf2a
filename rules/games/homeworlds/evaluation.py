"""Static evaluation for the computer opponent. A small ship is worth about 1."""

from functools import lru_cache

from rules.games.homeworlds.pieces import BLUE, COLOUR_OF, GREEN, NO_PIECE, PIPS_OF, RED, YELLOW
from rules.games.homeworlds.state import (
    OVERPOPULATION_COUNT,
    Pieces,
    State,
    System,
    count_colours,
    count_population,
    get_largest_pips,
    get_size_mask,
)
from rules.layout import Side

_SHIP_VALUES = (0.0, 1.0, 1.8, 3.2)
"""By pips."""

_DEFENDER_VALUES = (0.0, 0.0, 0.8, 3.0)
"""By the pips of the largest ship at home."""

_INVADER_VALUES = (0.0, 0.3, 0.6, 1.4)
"""By the pips of a ship in the opposing homeworld. A ship one move away counts for `_APPROACH_SHARE` of that."""

_APPROACH_SHARE = 0.45
_HOME_STAR_VALUE = 3.0
_PENDING_ACTION_VALUE = 0.9

_COLOUR_VALUES = {RED: 0.7, YELLOW: 0.6, GREEN: 0.7, BLUE: 0.4}
"""For owning a ship of the colour."""

_HOME_POWER_VALUES = {RED: 0.3, YELLOW: 0.2, GREEN: 1.2, BLUE: 1.2}
_ESSENTIAL_POWER_VALUE = 3.0
"""For access to green, and to blue while a colour is missing. Without them a fleet cannot develop."""

_CROWDING_RISKS = (0.0, 0.0, 0.02, 0.22, 0.8)
"""The share of its value that a piece loses, by the population of its colour in its system."""


def evaluate_state(state: State) -> list[float]:
    return [_evaluate_side(state, side) if state.has_set_up[side] else 0.0 for side in (0, 1)]


def _evaluate_side(state: State, side: Side) -> float:
    home, target_sizes = state.systems[side], get_size_mask(state.systems[1 - side].stars)
    ships: Pieces = ()
    stars: Pieces = ()
    for system in state.systems:
        if system.fleets[side]:
            ships += system.fleets[side]
            stars += system.stars
    colour_counts, is_due = count_colours(ships), state.turn == side
    value = _evaluate_home(home, side) + _evaluate_colours(colour_counts, count_colours(stars))
    for index, system in enumerate(state.systems):
        if fleet := system.fleets[side]:
            is_near = not get_size_mask(system.stars) & target_sizes
            proximity = 1.0 if index == 1 - side else _APPROACH_SHARE * is_near
            value += _evaluate_fleet(system, side, proximity)
            if system.fleets[1 - side] and (colour_counts[RED] or count_colours(system.stars)[RED]):
                prey = [PIPS_OF[ship] for ship in system.fleets[1 - side] if PIPS_OF[ship] <= get_largest_pips(fleet)]
                value += _SHIP_VALUES[max(prey, default=0)] * (1.6 if is_due else 0.25)
    if is_due and state.sacrificed != NO_PIECE:
        value += _PENDING_ACTION_VALUE * state.actions_left
    return value


@lru_cache(maxsize=1 << 12)
def _evaluate_colours(ship_counts: tuple[int, ...], star_counts: tuple[int, ...]) -> float:
    value = sum(worth for colour, worth in _COLOUR_VALUES.items() if ship_counts[colour])
    can_build = ship_counts[GREEN] or star_counts[GREEN]
    can_diversify = ship_counts[BLUE] or star_counts[BLUE] or (ship_counts[RED] and ship_counts[YELLOW])
    return value + _ESSENTIAL_POWER_VALUE * (bool(can_build) + bool(can_diversify))


@lru_cache(maxsize=1 << 12)
def _evaluate_home(home: System, side: Side) -> float:
    fleet, population = home.fleets[side], count_population(home)
    powers = count_colours(home.stars + fleet)
    value = _DEFENDER_VALUES[get_largest_pips(fleet)] + 0.5 * min(sum(map(bool, count_colours(fleet))), 2)
    value += sum(worth for colour, worth in _HOME_POWER_VALUES.items() if powers[colour]) / 2
    value += sum(_HOME_STAR_VALUE * (1 - _get_risk(population[COLOUR_OF[star]])) for star in home.stars)
    # Stars of two colours take two catastrophes to destroy, and stars of two sizes have fewer neighbours.
    value += len({COLOUR_OF[star] for star in home.stars}) + 0.5 * get_size_mask(home.stars).bit_count()
    return value - 0.6 * len(home.fleets[1 - side])


@lru_cache(maxsize=1 << 14)
def _evaluate_fleet(system: System, side: Side, proximity: float) -> float:
    population = count_population(system)
    return sum(
        _SHIP_VALUES[PIPS_OF[ship]] * (1 - _get_risk(population[COLOUR_OF[ship]]))
        + proximity * _INVADER_VALUES[PIPS_OF[ship]]
        for ship in system.fleets[side]
    )


def _get_risk(population: int) -> float:
    return _CROWDING_RISKS[min(population, OVERPOPULATION_COUNT)]
