"""Infers from the mat which moves were made, or which illegal move was attempted."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from heapq import nsmallest
from typing import NamedTuple

from rules.games.homeworlds.mat import build_bag, get_owner, get_piece
from rules.games.homeworlds.moves import Move, Verb, apply_move, destroy_colour, generate_moves
from rules.games.homeworlds.pieces import NO_PIECE, PIECES
from rules.games.homeworlds.state import (
    CELLS_BY_KEY,
    HOME_KEYS,
    OVERPOPULATION_COUNT,
    State,
    System,
    choose_key,
    count_population,
)
from rules.layout import NOBODY, Bags, Shift
from rules.pieces import Cell

_BEAM_WIDTH = 12
_MAX_PLAN_LENGTH = 8
_MAX_PLAN_TURNS = 2


class _Plan(NamedTuple):
    distance: int
    """The number of tokens by which its end differs from the mat."""

    moves: tuple[Move, ...]
    end: State
    turn_start: State
    turn_count: int


def generate_moves_to(state: State, cells: Iterable[Cell], reserved_keys: tuple[str, ...]) -> Iterator[Move]:
    """Yield the legal moves, with each discovery repeated for every free cell among `cells`."""
    used = {*reserved_keys, *(name for system in state.systems for name in (system.key, system.cell.lower()))}
    default_key = choose_key(state, reserved_keys)
    keys = [key for key, cell in CELLS_BY_KEY.items() if cell in cells and key not in used and key != default_key]
    for move in generate_moves(state, default_key):
        yield move
        if move.verb is Verb.DISCOVER:
            yield from (move._replace(target=key) for key in keys)


def find_plans(state: State, seen: Bags, reserved_keys: tuple[str, ...]) -> list[tuple[Move, ...]]:
    """Return the shortest runs of moves, over at most two turns, that lead to `seen`, by beam search.

    Every whole turn in a run changes the mat. Otherwise a move out of turn could pass for a reply to an unseen one.
    """
    expected = {cell: Counter(bag) for cell, bag in seen.items()}
    token_count = sum(map(len, seen.values()))

    @cache
    def measure_system(system: System) -> int:
        bag = Counter(build_bag(system)) if system.cell else Counter()
        return bag.total() - 2 * (bag & expected.get(system.cell, Counter())).total()

    def measure_distance(end: State) -> int:
        return token_count + sum(map(measure_system, end.systems))

    @cache
    def estimate_system(system: System) -> float:
        """Return `measure_system`, or less if a catastrophe is near that would bring `system` closer to the mat."""
        estimates = (
            measure_system(destroy_colour(system, colour, [0] * len(PIECES)))
            + max(OVERPOPULATION_COUNT - count, 0)
            + 0.5
            for colour, count in enumerate(count_population(system))
            if count > 1
        )
        return min([measure_system(system), *estimates])

    def rank_plan(plan: _Plan) -> float:
        """Return a lower rank for a plan with actions in hand, since a sacrificed ship is often built again."""
        credit = 1.5 * plan.end.actions_left if plan.end.sacrificed != NO_PIECE else 0
        return sum(map(estimate_system, plan.end.systems)) - credit

    def extend(plan: _Plan) -> Iterator[_Plan]:
        for move in generate_moves_to(plan.end, seen, reserved_keys):
            end = apply_move(plan.end, move)
            if end in visited:
                continue
            visited.add(end)
            if end.turn == plan.end.turn:
                yield _Plan(measure_distance(end), (*plan.moves, move), end, plan.turn_start, plan.turn_count)
            elif end.systems != plan.turn_start.systems:
                yield _Plan(measure_distance(end), (*plan.moves, move), end, end, plan.turn_count + 1)
            elif plan.turn_start is state and is_mid_turn:
                yield _Plan(measure_distance(end), (*plan.moves, move), end, end, 0)

    is_mid_turn = state.sacrificed != NO_PIECE or not state.actions_left
    start, visited = _Plan(measure_distance(state), (), state, state, 0), {state}
    beam = [start] if start.distance else []
    for _ in range(_MAX_PLAN_LENGTH):
        extended = [longer for plan in beam for longer in extend(plan)]
        if complete := [plan.moves for plan in extended if not plan.distance]:
            return complete
        open_plans = (plan for plan in extended if plan.turn_count < _MAX_PLAN_TURNS and not plan.end.losers)
        beam = nsmallest(_BEAM_WIDTH, open_plans, key=rank_plan)
    return []


def infer_attempt(state: State, changes: Sequence[Shift]) -> Move | None:
    """Return the move, legal or not, that `changes` resemble. Raises Illegal for a colour that is not in the game."""
    keys = {cell: key for key, cell in CELLS_BY_KEY.items()} | {system.cell: system.key for system in state.systems}
    pieces = [(shift.source, shift.target, piece) for shift in changes for piece in shift.tokens]
    ships = [(source, target, get_piece(piece)) for source, target, piece in pieces if get_owner(piece) != NOBODY]
    stars = [(target, get_piece(piece)) for _, target, piece in pieces if target and not piece.points]
    added = [(target, ship) for source, target, ship in ships if target and not source]
    if not state.has_set_up[state.turn]:
        from_bank = tuple(sorted(star for _, star in stars))
        return Move(Verb.HOMEWORLD, HOME_KEYS[state.turn], added[0][1], from_bank) if len(added) == 1 else None
    for source, target, ship in ships:
        if source and source == target:
            return Move(Verb.ATTACK, keys[source], ship)
        if source and target:
            from_bank = tuple(star for cell, star in stars if cell == target)[:1]
            return Move(Verb.DISCOVER if from_bank else Verb.MOVE, keys[source], ship, from_bank, keys[target])
    for cell, received in added:
        if traded := [ship for source, target, ship in ships if source == cell and not target]:
            return Move(Verb.TRADE, keys[cell], traded[0], (received,))
        return Move(Verb.BUILD, keys[cell], received)
    return None
