"""A best-first search for a turn that avoids a loss in one, for games that implement `Game.winning_turn`."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from heapq import heappop, heappush
from itertools import count

from rules.game import Action, AnyGame
from rules.opponent.tree import Checkpoint
from rules.pieces import Cell

_LOCAL_COST, _DEPARTURE_COST, _REMOTE_COST = 1, 3, 4
"""For an action that ends in a cell of the threat, one that only starts in one, and any other."""


def find_escape(
    game: AnyGame, state: Hashable, first_actions: Iterable[Action], max_states: int, checkpoint: Checkpoint
) -> list[Action] | None:
    """Return actions that finish the turn without a loss in one, or None if `max_states` states hold none.

    Short turns come first, and those that act in the cells where the opponent's winning turns do.
    """
    side, visited, order = game.turn(state), {state}, count()
    threats, threat_count = Counter[Cell](), 0
    threat: Sequence[Action] | None = None

    def get_cost(action: Action) -> int:
        is_threatened = [2 * threats[cell] > threat_count for cell in action.cells + action.also]
        return _LOCAL_COST if all(is_threatened[-1:]) else _DEPARTURE_COST if any(is_threatened) else _REMOTE_COST

    # Every first action is tried before any second one, so that the threats are known by then.
    queue = [(0, next(order), state, [action]) for action in first_actions]
    unexpanded: list[tuple[int, Hashable, list[Action]]] = []
    while (queue or unexpanded) and len(visited) < max_states:
        checkpoint()
        if unexpanded and not (queue and queue[0][0] == 0):
            cost, current, plan = unexpanded.pop()
            for action in game.actions(current):
                heappush(queue, (cost + get_cost(action), next(order), current, [*plan, action]))
            continue
        cost, _, before, plan = heappop(queue)
        if (after := game.apply(before, plan[-1])) in visited:
            continue
        visited.add(after)
        if outcome := game.outcome(after):
            if side in outcome.winners or not outcome.winners:
                return plan
        elif game.turn(after) == side:
            unexpanded.append((cost, after, plan))
        elif threat := game.winning_turn(after, threat or ()):
            threats.update({cell for action in threat for cell in action.cells + action.also})
            threat_count += 1
        else:
            return plan
    return None
