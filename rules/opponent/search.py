"""One search for every game: expectimax with alpha-beta, iteratively deepened within a work budget.

All other players are assumed to minimize the searcher's value.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from math import inf
from statistics import fmean
from typing import NamedTuple

from rules.game import Action
from rules.opponent.escapes import find_escape
from rules.opponent.tree import WIN, Checkpoint, Choice, Node, Tree
from rules.position import Position

_WIDTHS = (1, 4, 16, 64)

_SOFT_TURN_LIMIT, _HARD_TURN_LIMIT = 5, 10
"""In actions. At the first limit a turn is ended if it can be; past the second it is evaluated statically."""

_MIN_CAPTURE_VALUE = 0.5
"""The smallest change of evaluation that triggers the quiescence search."""

_REPETITION_PENALTY = 0.2
"""The penalty for repeating a position of the last `_REPETITION_WINDOW` actions."""

_REPETITION_WINDOW = 40

_SOLVED_PASSES = ((1, 1), (1, 4), (2, 4), (2, 16), (3, 16))
"""The turns and width of each pass in a game with `Game.winning_turn`, which makes up for narrow passes."""

_WORK_PER_ESCAPE_STATE = 5


class _BudgetExceededError(Exception):
    pass


class SearchLimits(NamedTuple):
    turns: int

    width: int
    """The beam width within a turn. The continuation of rank n is searched at `width // n`."""

    action_count: int = 0
    """The actions so far in this turn."""


def _get_max_turns(position: Position) -> int:
    """Return the depth limit in turns: 1 with secret cards or a roll that grants several actions, 2 with dice."""
    if position.game.unseen_cards(position.state) or (position.steps and position.game.die_kinds):
        return 1
    return 2 if position.game.die_kinds else 12


class Search:
    """Searches `position`, with the root restricted to `choices`."""

    def __init__(self, position: Position, choices: Sequence[Choice], seed: int, checkpoint: Checkpoint) -> None:
        self._side, self._checkpoint, self._work_limit = position.turn, checkpoint, inf
        self._tree = Tree(position.game, position.turn, seed, self._check_budget)
        self._root = Node(
            position.state, position.turn, False, self._tree.get_node(position.state).static_value, list(choices)
        )
        self._recent_states = {earlier.state for earlier in islice(position.back(), _REPETITION_WINDOW)}
        self._cutoff_counts = defaultdict[str, int](int)
        self._max_turns = _get_max_turns(position)
        action_count = sum(1 for _ in takewhile(lambda at: at.last and at.last.side == position.turn, position.back()))
        self._limits = SearchLimits(1, 1, min(action_count, _SOFT_TURN_LIMIT))
        self._game, self._uses_solver = position.game, False
        self._forced_plan: Sequence[Action] = ()
        self.best, self.value = choices[0], 0.0

    def run(self, work: int) -> None:
        """Set `best` and `value`, within `work`. The first pass always completes; an interrupted one is discarded."""
        winning_turn = self._game.winning_turn(self._root.state) if work else None
        self._uses_solver = winning_turn is not None
        if winning_turn and self._force_plan(winning_turn, WIN):
            return
        for limits in self._generate_passes():
            try:
                self.value = self._search_node(self._root, limits, -inf, inf)
            except _BudgetExceededError:
                break
            self.best, self._limits, self._work_limit = self._root.best or self.best, limits, work
            # The next pass would take several times as much as all so far.
            if abs(self.value) >= WIN or self._tree.work * 3 > work:
                break
        self._work_limit = inf
        if self._uses_solver and self._limits.turns == 1 and self.value < -WIN / 2:
            actions = [choice.actions[0] for choice in self._tree.get_choices(self._root)]
            max_states = work // _WORK_PER_ESCAPE_STATE
            if escape := find_escape(self._game, self._root.state, actions, max_states, self._checkpoint):
                self._force_plan(escape, self._root.static_value)

    def _force_plan(self, plan: Sequence[Action], value: float) -> bool:
        """Make `plan` the result, at `value`, if its first action is among the root's choices."""
        choice = next((choice for choice in self._tree.get_choices(self._root) if plan[0] in choice.actions), None)
        if choice:
            self.best, self.value, self._forced_plan = choice, value, plan
        return choice is not None

    def evaluate_choice(self, choice: Choice) -> float:
        """Return the value of the root's `choice`, at the limits of the last completed pass."""
        if self._forced_plan and choice is self.best:
            return self.value
        after = self._tree.get_outcomes(self._root, choice)[0]
        if self._uses_solver and after.turn == self._side and self._tree.can_win(after):
            return WIN
        return self._search_choice(self._root, choice, self._limits, -inf, inf)

    def get_best_reply(self, choice: Choice) -> Action | None:
        """Return the next player's best reply to `choice`, if `evaluate_choice` searched that deep."""
        after, *is_chance_outcome = choice.outcomes or [self._root]
        if after.can_win and after.turn != self._side:
            return next(iter(self._game.winning_turn(after.state) or ()), None)
        reply = None if is_chance_outcome or after.turn == self._side else after.best
        return reply.actions[0] if reply and len(reply.actions) == 1 else None

    def generate_plan(self) -> Iterator[Action]:
        """Yield the principal variation up to the end of the turn or the next chance node."""
        if self._forced_plan:
            yield from self._forced_plan
            return
        choice: Choice | None = self.best
        for _ in range(_HARD_TURN_LIMIT):
            if not (choice and choice.outcomes and len(choice.actions) == 1):
                return
            yield choice.actions[0]
            (node,) = choice.outcomes
            choice = node.best if node.turn == self._side else None

    def _generate_passes(self) -> Iterator[SearchLimits]:
        if self._uses_solver:
            yield from (self._limits._replace(turns=turns, width=width) for turns, width in _SOLVED_PASSES)
            return
        yield from (self._limits._replace(width=width) for width in _WIDTHS)
        yield from (self._limits._replace(turns=turns) for turns in range(2, self._max_turns + 1))

    def _check_budget(self) -> None:
        self._checkpoint()
        if self._tree.work > self._work_limit:
            raise _BudgetExceededError

    def _search_node(self, node: Node, limits: SearchLimits, alpha: float, beta: float) -> float:
        """Return the value of `node`. Turn-ending choices go first and win ties, so that turns terminate."""
        sign, best = 1 if node.turn == self._side else -1, -inf
        choices = sorted(self._tree.get_choices(node), key=lambda c: (c is not node.best, -self._cutoff_counts[c.name]))

        def causes_cutoff(choice: Choice, child_limits: SearchLimits) -> bool:
            nonlocal best, alpha, beta
            if (value := sign * self._search_choice(node, choice, child_limits, alpha, beta)) > best:
                best, node.best = value, choice
                alpha, beta = (max(alpha, value), beta) if sign > 0 else (alpha, min(beta, -value))
            self._cutoff_counts[choice.name] += limits.turns * (alpha >= beta)
            return alpha >= beta

        continuations = []
        for choice in choices:
            outcomes = self._tree.get_outcomes(node, choice)
            if choice.actions and any(after.turn == node.turn and not after.is_terminal for after in outcomes):
                continuations.append((sign * fmean([after.static_value for after in outcomes]), choice))
            elif causes_cutoff(choice, limits):
                return sign * best
        if continuations and (limits.action_count < _SOFT_TURN_LIMIT or best == -inf):
            continuations.sort(key=lambda pair: -pair[0])
            first_rank = 1 if continuations[0][0] > best else 2
            for rank, (_, choice) in enumerate(continuations[: limits.width + 1 - first_rank], first_rank):
                if causes_cutoff(choice, limits._replace(width=limits.width // rank)):
                    break
        return sign * best if choices else node.static_value

    def _search_choice(self, node: Node, choice: Choice, limits: SearchLimits, alpha: float, beta: float) -> float:
        outcomes = self._tree.get_outcomes(node, choice)
        if len(outcomes) > 1:
            return fmean([self._search_outcome(node, choice, after, limits, -inf, inf) for after in outcomes])
        return self._search_outcome(node, choice, outcomes[0], limits, alpha, beta)

    def _search_outcome(
        self, node: Node, choice: Choice, after: Node, limits: SearchLimits, alpha: float, beta: float
    ) -> float:
        if after.is_terminal:
            return after.static_value * (1 + limits.turns / 100)  # A sooner win is better, and a later loss.
        if after.turn == node.turn:
            child_limits = limits._replace(action_count=limits.action_count + 1)
            value = (
                after.static_value
                if child_limits.action_count > _HARD_TURN_LIMIT
                else self._search_node(after, child_limits, alpha, beta)
            )
        elif self._uses_solver and self._is_won_in_one(after, limits, alpha, beta):
            value = (WIN if after.turn == self._side else -WIN) * (1 + (limits.turns - 1) / 100)
        elif limits.turns > 1:
            value = self._search_node(after, SearchLimits(limits.turns - 1, 1), alpha, beta)
        else:
            value = self._search_quiescence(node, choice, after, alpha, beta)
        return value - _REPETITION_PENALTY * (node is self._root and after.state in self._recent_states)

    def _is_won_in_one(self, node: Node, limits: SearchLimits, alpha: float, beta: float) -> bool:
        """Return whether the player to move wins. At the horizon it is not asked of a line that is refuted anyway."""
        is_refuted = node.static_value >= beta if node.turn == self._side else node.static_value <= alpha
        return (limits.turns > 1 or not is_refuted) and self._tree.can_win(node)

    def _search_quiescence(
        self, before: Node, last: Choice, node: Node, alpha: float, beta: float, depth: int = 4
    ) -> float:
        """Return the value of `node` at the horizon, after any recaptures on the cell where `last` ended."""
        square = last.actions[0].cells[-1:] if last.actions else ()
        best, is_maximizing = node.static_value, node.turn == self._side
        if node.is_terminal or self._uses_solver or not (depth and square and self._max_turns > 1):
            return best
        if abs(best - before.static_value) < _MIN_CAPTURE_VALUE:
            return best
        if best >= beta if is_maximizing else best <= alpha:
            return best
        for choice in self._tree.get_choices(node):
            if len(choice.actions) == 1 and square[0] in choice.actions[0].cells[1:] + choice.actions[0].also:
                (after,) = self._tree.get_outcomes(node, choice)
                value = self._search_quiescence(node, choice, after, alpha, beta, depth - 1)
                best = max(best, value) if is_maximizing else min(best, value)
        return best
