"""An exact search for a win within the current turn.

It is a depth-first search, pruned by a lower bound on the actions that are needed to empty the opposing homeworld.
"""

from collections.abc import Iterator
from functools import lru_cache

from rules.games.homeworlds.moves import (
    PASS,
    Move,
    apply_move,
    generate_actions,
    generate_catastrophes,
    generate_sacrifices,
)
from rules.games.homeworlds.pieces import BLUE, COLOUR_OF, COLOURS, NO_PIECE, PIPS_OF, RED, YELLOW, ColourIndex
from rules.games.homeworlds.state import (
    HOME_KEYS,
    OVERPOPULATION_COUNT,
    Pieces,
    State,
    System,
    choose_key,
    count_colours,
    count_population,
    get_largest_pips,
    get_size_mask,
    has_power,
)
from rules.layout import Side

_UNREACHABLE = 99
_MAX_ACTIONS = 3
_ALL_SIZES = 0b1110

type _Deficits = tuple[tuple[ColourIndex, int], ...]
"""For each colour that must be overpopulated, the number of pieces that it lacks."""


def find_winning_moves(state: State, reserved_keys: tuple[str, ...]) -> list[Move] | None:
    """Return moves with which the player to move wins in this turn, or None if there are none."""
    if state.losers or not all(state.has_set_up):
        return None
    side, visited = state.turn, set[State]()

    def search(current: State) -> list[Move] | None:
        if current.turn != side:
            return [] if current.losers == (1 - side,) else None
        if current in visited:
            return None
        visited.add(current)
        for move in _generate_candidates(current, reserved_keys):
            if (rest := search(apply_move(current, move))) is not None:
                return [move, *rest]
        return None

    return search(state)


def _generate_candidates(state: State, reserved_keys: tuple[str, ...]) -> Iterator[Move]:
    """Yield every move that the lower bound does not exclude from a win, the most direct first."""
    side, target = state.turn, state.systems[1 - state.turn]
    if not target.fleets[1 - side]:
        yield PASS
    yield from generate_catastrophes(state)
    if not state.actions_left:
        return
    has_sacrificed = state.sacrificed != NO_PIECE
    colours = [COLOUR_OF[state.sacrificed]] if has_sacrificed else range(len(COLOURS))
    bounds = {colour: _estimate_actions(state, colour) for colour in colours}
    for colour, bound in bounds.items():
        if bound <= state.actions_left:
            yield from _generate_relevant_actions(state, colour, bound == state.actions_left, reserved_keys)
    if min(bounds.values()) <= _MAX_ACTIONS:
        yield from (move for move in generate_sacrifices(state) if bounds[COLOUR_OF[move.ship]] <= PIPS_OF[move.ship])


def _generate_relevant_actions(
    state: State, colour: ColourIndex, is_tight: bool, reserved_keys: tuple[str, ...]
) -> list[Move]:
    """Return the useful actions of `colour`. If `is_tight`, no action can be spared from the attack itself."""
    side, target = state.turn, state.systems[1 - state.turn]
    is_local = colour == RED or (is_tight and colour != YELLOW)
    new_key = choose_key(state, reserved_keys) if colour == YELLOW else ""
    moves = [
        move
        for system in ([target] if is_local else state.systems)
        if system.fleets[side] and has_power(state, system, colour)
        for move in generate_actions(state, system, colour, new_key)
    ]
    if colour == YELLOW:
        moves = _select_journeys(state, moves, is_tight)
    return sorted(moves, key=lambda move: (move.target or move.system) != target.key)


def _select_journeys(state: State, moves: list[Move], is_tight: bool) -> list[Move]:
    """Return those of the moves and discoveries in `moves` that can be part of a win."""
    side, target = state.turn, state.systems[1 - state.turn]
    if is_tight and state.systems[side].fleets[side]:
        needed = {colour for deficits in _list_deficits(target, side) for colour, count in deficits if count}
        needed |= {colour for home in state.systems[:2] for colour, _ in _list_fragile_stars(home)}
        moves = [move for move in moves if COLOUR_OF[move.ship] in needed]
    if state.actions_left == 1:
        return [move for move in moves if move.target in HOME_KEYS]
    # A discovered star is only passed through, so one of each size is enough.
    distinct = {(move.system, move.ship, move.target, get_size_mask(move.from_bank)): move for move in moves}
    return list(distinct.values())


def _estimate_actions(state: State, power: ColourIndex) -> int:
    """Return a lower bound on the actions of colour `power` that the player to move needs in order to win."""
    side, target = state.turn, state.systems[1 - state.turn]
    has_home_ship = bool(state.systems[side].fleets[side])
    if power == YELLOW:
        travel = (_estimate_travel(state, deficits) for deficits in _list_deficits(target, side))
        return min(travel, default=_UNREACHABLE) + (not has_home_ship)
    return _estimate_local_actions(target, side, power) if has_home_ship else _UNREACHABLE


@lru_cache(maxsize=1 << 12)
def _list_deficits(target: System, side: Side) -> tuple[_Deficits, ...]:
    """Return the ways to win by catastrophes alone, on all the defenders or on all the stars, that a turn allows."""
    population = count_population(target)
    ways = (
        tuple((colour, max(OVERPOPULATION_COUNT - population[colour], 0)) for colour in _list_colours(pieces))
        for pieces in (target.fleets[1 - side], target.stars)
    )
    return tuple(deficits for deficits in ways if sum(count for _, count in deficits) <= _MAX_ACTIONS)


def _list_colours(pieces: Pieces) -> list[ColourIndex]:
    return [colour for colour, count in enumerate(count_colours(pieces)) if count]


@lru_cache(maxsize=1 << 12)
def _estimate_local_actions(target: System, side: Side, power: ColourIndex) -> int:
    """Return the lower bound for attacks, builds or trades, which need a ship in the `target` homeworld."""
    fleet, bounds = target.fleets[side], [_UNREACHABLE]
    for deficits in _list_deficits(target, side):
        total = sum(count for _, count in deficits)
        can_build = all(count_colours(fleet)[colour] for colour, count in deficits if count)
        can_trade = all(len(fleet) - count_colours(fleet)[colour] >= count for colour, count in deficits)
        if not total or (power != RED and (can_trade if power == BLUE else can_build)):
            bounds.append(total)
    if power == RED:
        population = count_population(target)
        defenders = tuple(s for s in target.fleets[1 - side] if population[COLOUR_OF[s]] < OVERPOPULATION_COUNT)
        if get_largest_pips(defenders) <= get_largest_pips(fleet):
            bounds.append(len(defenders))
    return min(bounds)


def _estimate_travel(state: State, deficits: _Deficits) -> int:
    """Return a lower bound on the moves that bring the ships in `deficits` to the opposing homeworld.

    A homeworld that loses a star in mid-turn gains connections, so each such catastrophe is tried as a first step.
    """
    homes = state.systems[:2]
    sizes = [get_size_mask(home.stars) for home in homes]
    direct = {colour: _sum_distances(state, colour, count, sizes) for colour, count in deficits}
    best = sum(direct.values())
    for side, home in enumerate(homes):
        for colour, deficit in _list_fragile_stars(home):
            is_needed = side != state.turn and colour in direct
            if (cost := direct[colour] if is_needed else deficit) < min(best, _MAX_ACTIONS):
                other = homes[1 - side]
                later_deficits = _list_fragile_stars(other)
                doomed = [later for later, count in later_deficits if cost + count < _MAX_ACTIONS]
                sizes[side], sizes[1 - side] = _get_sizes_without(home, [colour]), _get_sizes_without(other, doomed)
                remaining = (pair for pair in deficits if not (is_needed and pair[0] == colour))
                best = min(best, cost + sum(_sum_distances(state, *pair, sizes) for pair in remaining))
    return best


def _sum_distances(state: State, colour: ColourIndex, count: int, home_sizes: list[int]) -> int:
    """Return the total distance to the opposing homeworld of the mover's `count` nearest ships of `colour`.

    `home_sizes` has the size mask to assume for each homeworld.
    """
    if not count:
        return 0
    side, distances = state.turn, list[int]()
    target_sizes = home_sizes[1 - side]
    for index, system in enumerate(state.systems):
        if index != 1 - side and (ship_count := count_colours(system.fleets[side])[colour]):
            sizes = home_sizes[side] if index == side else get_size_mask(system.stars)
            distance = 1 if not sizes & target_sizes else 2 if sizes | target_sizes != _ALL_SIZES else 3
            distances += [distance] * ship_count
    return sum(sorted(distances)[:count]) if len(distances) >= count else _UNREACHABLE


def _get_sizes_without(home: System, colours: list[ColourIndex]) -> int:
    return get_size_mask(tuple(star for star in home.stars if COLOUR_OF[star] not in colours))


@lru_cache(maxsize=1 << 12)
def _list_fragile_stars(system: System) -> _Deficits:
    """Return the deficits of the stars that can be destroyed with the system surviving and a move still to follow."""
    colours, population = _list_colours(system.stars), count_population(system)
    deficits = ((colour, max(OVERPOPULATION_COUNT - population[colour], 0)) for colour in colours)
    return tuple(pair for pair in deficits if pair[1] < _MAX_ACTIONS and len(colours) > 1)
