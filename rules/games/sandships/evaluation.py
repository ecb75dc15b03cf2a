"""How well each player stands, for the computer opponent."""

from collections import defaultdict
from math import prod

from rules.games.sandships.actions import GameConfig
from rules.games.sandships.maps import CITIES
from rules.games.sandships.pieces import State, compute_strengths
from rules.layout import Side
from rules.pieces import Cell

_CITY_WEIGHT, _VICTORY_WEIGHT = 1.5, 3.0
"""For the sum and for the product of the three best holds. The product makes the last city worth the most."""

_FLAGSHIP_VALUES = (0, 0, 0.2, 0.6)
"""By a player's largest ship, which can zap. It must stay below the gain from a city, or that ship never lands."""

_HOME_SAFETY_VALUES = (0, 0, 0.4, 0.8)
"""By the largest piece of the home spire."""


def evaluate_state(config: GameConfig, state: State) -> list[float]:
    """Return each side's value from its three best cities, its pieces, its possible zaps and its home's safety."""
    fleets = defaultdict[tuple[Cell, Side], list[int]](list)
    sides = range(len(config.homes))
    values, flagship, tallest = [0.0] * len(sides), [0] * len(sides), [0] * len(sides)
    for cell, side, size, _ in sorted(state.pieces):
        if side < 0:
            continue
        at_home = cell == config.homes[side]
        values[side] += 0.11 * (size + 1) if at_home else 0.075 * (3 * size + 2)
        if at_home:
            tallest[side] = max(tallest[side], size)
        elif cell not in CITIES:
            fleets[config.game_map.city[cell], side].append(size)
            flagship[side] = max(flagship[side], size)
    for (city, side), sizes in fleets.items():
        targets = (p.size for p in state.pieces if p.cell == city and p.side != side and p.size < max(sizes))
        values[side] += 0.15 * sum(targets)
    spires = compute_strengths(state.pieces)
    for side, home in enumerate(config.homes):
        holds = sorted(
            _estimate_hold(spires[city], side, sum(fleets.get((city, side), ()))) for city in CITIES if city != home
        )
        values[side] += _CITY_WEIGHT * sum(holds[-3:]) + _VICTORY_WEIGHT * prod(max(hold, 0) for hold in holds[-3:])
        values[side] += _FLAGSHIP_VALUES[flagship[side]] + _HOME_SAFETY_VALUES[tallest[side]]
    return [0.0 if side in state.out else values[side] for side in sides]


def _estimate_hold(spires: list[tuple[Side, int]], side: Side, ship_pips: int) -> float:
    """Return how near `side` is to holding a city, up to 1, or a little more the more firmly it is held."""
    own, rival = 0, 0
    for owner, pips in spires:
        own, rival = (pips, rival) if owner == side else (own, max(rival, pips))
    if own > rival:
        return 1 + 0.06 * min(own - rival, 4)
    lacking = rival + 1 - own
    return 0.9 - 0.11 * (lacking - 0.6 * min(ship_pips, lacking))
