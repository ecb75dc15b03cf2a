"""Interprets a changed table: its distance in actions from a state, and the action that was attempted."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from operator import getitem

from rules.games.sandships.actions import ActionGenerator, GameConfig
from rules.games.sandships.maps import CITIES, Map
from rules.games.sandships.pieces import Pieces, PlacedPiece, State, get_bank, update_pieces
from rules.layout import NOBODY, Bags, Shift, Side
from rules.pieces import Cell, Size

_MAX_ASSIGNMENT_SIZE = 5
_MISMATCH_COST = 0.1
"""Of two states that need as many actions, the one that looks more like the table is tried first."""


def create_guide(config: GameConfig, side: Side, seen: Bags) -> Callable[[State], float]:
    """Return a function that estimates how many actions of `side` lead from a state to `seen`."""
    goal = update_pieces(
        frozenset(), added=(PlacedPiece(cell, owner, size) for cell in seen for size, owner in seen[cell])
    )
    eliminated = set(range(len(config.players))) - {piece.side for piece in goal} - {side}
    distance_cache: dict[Pieces, float] = {}

    def distance(state: State) -> float:
        shown = state.pieces
        if eliminated:
            dead = {piece for piece in shown if piece.side in eliminated}
            shown = update_pieces(
                shown - dead, added=(PlacedPiece(p.cell, NOBODY, p.size) for p in dead if p.cell in CITIES)
            )
        if state.dice.is_empty:
            # With the turn over, nothing is left to steer by but the likeness.
            return len(shown ^ goal)
        if shown not in distance_cache:
            distance_cache[shown] = _estimate_action_count(config, side, shown, goal)
        return distance_cache[shown]

    return distance


def _estimate_action_count(config: GameConfig, side: Side, pieces: Pieces, goal: Pieces) -> float:
    home, hops = config.homes[side], config.game_map.hops
    removed, added = pieces - goal, goal - pieces
    leaving, arriving = [p for p in removed if p.side == side], [p for p in added if p.side == side]
    builds = len(arriving) - len(leaving)
    built = get_bank(pieces, side)[:builds] if builds > 0 else []
    sources = leaving + [PlacedPiece(home, side, size) for size in built]
    pairing = _compute_assignment_cost(config.game_map, tuple(sorted(sources)), tuple(sorted(arriving)))
    needed = abs(builds) + _MISMATCH_COST * (len(removed) + len(added)) + pairing
    own = [piece for piece in pieces if piece.side == side]
    for piece in removed:
        if piece.side != side:
            # Another's piece goes only by a zap or a push, and either needs a larger ship nearby.
            min_size = piece.size + (piece.cell not in CITIES or not config.zaps_equal)
            costs = (hops[p.cell][piece.cell] + (p.cell in CITIES) + max(min_size - p.size, 0) for p in own)
            needed += (1.2 if piece.cell in CITIES else 0.3) + min(costs, default=0) / 2
    return needed


@lru_cache(maxsize=4096)
def _compute_assignment_cost(
    game_map: Map, sources: tuple[PlacedPiece, ...], targets: tuple[PlacedPiece, ...]
) -> float:
    transfer_costs = [[_estimate_transfer_cost(game_map, source, target) for target in targets] for source in sources]
    if len(sources) != len(targets) or len(sources) > _MAX_ASSIGNMENT_SIZE:
        return sum(min(row, default=0) for row in transfer_costs)
    return min(sum(map(getitem, transfer_costs, order, strict=False)) for order in permutations(range(len(targets))))


@lru_cache(maxsize=4096)
def _estimate_transfer_cost(game_map: Map, source: PlacedPiece, target: PlacedPiece) -> float:
    """Return the estimated actions that turn `source` into `target`. A push may cost none."""
    growth = target.size - source.size if target.size >= source.size else 3
    if game_map.clockwise.get(source.cell) == target.cell and source.size < Size.LARGE:
        return growth + 0.5
    transforms = (source.cell in CITIES) + (target.cell in CITIES) if growth or source.cell != target.cell else 0
    return growth + transforms + game_map.hops[source.cell][target.cell]


def infer_attempts(actions: ActionGenerator, changes: Sequence[Shift]) -> Iterator[tuple[str | None, str | None]]:
    """Yield, for each of the mover's `changes`, the notation attempted and any violation that it cannot express."""
    city, home = actions.game_map.city, actions.home
    for shift in sorted(changes, key=lambda shift: (shift.target is None, shift.source is None)):
        source, target, (size, side) = shift.source, shift.target, shift.tokens[0]
        if side != actions.side:
            if source and not target and (zap := infer_zap(actions, source, side, size)):
                yield zap, None
        elif source and target:
            written = f"{source}-{target}"
            if source not in CITIES and target not in CITIES:
                yield f"move {source} {target}", None
            elif source in CITIES and target in CITIES:
                yield written, "A piece of a spire cannot go straight to another city. Launch it, sail it and land it."
            elif city[source] != city[target]:
                verb = "is launched into a port of its spire's" if source in CITIES else "lands in its port's"
                yield written, f"A ship {verb} own city, so it cannot go from {source} to {target} in one action."
            else:
                yield (f"launch {size.letter} {target}" if source in CITIES else f"land {source}"), None
        elif target == home:
            wrong = actions.bank and actions.bank[0] != size
            yield (
                "build",
                f"A Build takes the smallest piece in your bank, a {actions.bank[0].word}." if wrong else None,
            )
        elif target in CITIES:
            yield None, f"A Build adds only to your home spire, in {home}. Other spires grow when a ship lands."
        elif target and (old := actions.ships.get(target)) and old.side == side:
            wrong = size != old.size + 1
            yield f"unfurl {target}", "Unfurling swaps a ship for the next size up, and no other." if wrong else None
        elif target:
            yield None, "A ship is launched from a spire, not from your bank."


def infer_zap(actions: ActionGenerator, cell: Cell, side: Side, size: Size) -> str | None:
    """Return the notation of the zap, by the mover's largest ship at `cell`, that would remove this piece."""
    fleet = [actions.ships[port] for port in actions.game_map.ports.get(cell, ()) if port in actions.ships]
    attacker = max((ship for ship in fleet if ship.side == actions.side), key=lambda ship: ship.size, default=None)
    owners = [side] if side != NOBODY else [NOBODY, *sorted(actions.out)]
    owner = next((owner for owner in owners if PlacedPiece(cell, owner, size) in actions.pieces), side)
    return f"zap {attacker.cell} {actions.format_owner(owner)} {size.letter}" if attacker else None
