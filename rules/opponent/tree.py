"""The expanded part of a game tree, and the work spent on it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random

from rules.game import Action, AnyGame
from rules.layout import Side
from rules.pieces import Face
from rules.text.notation import normalize_notation

WIN = 1000.0
MAX_CHANCE_SAMPLES = 8
"""A chance node with more outcomes is sampled."""

_WORK_PER_STATE = 10
"""Listing an action counts as 1."""

Checkpoint = Callable[[], None]
"""A search calls it often. It may raise, to end the search, or let another thread run."""


def noop_checkpoint() -> None:
    """Never interrupt the search."""


@dataclass(slots=True, eq=False)
class Choice:
    actions: Sequence[Action]
    """More than one if chance picks among them, and none for a roll."""

    name: str = ""
    outcomes: list[Node] | None = None


@dataclass(slots=True, eq=False)
class Node:
    state: Hashable
    turn: Side
    is_terminal: bool

    static_value: float
    """The searcher's lead by static evaluation."""

    choices: list[Choice] | None = None
    best: Choice | None = None

    can_win: bool | None = None
    """Whether `Game.winning_turn` finds a win for the player to move. None until it is asked."""


class Tree:
    """A transposition table: each state has one node, however it was reached."""

    def __init__(self, game: AnyGame, side: Side, seed: int, checkpoint: Checkpoint) -> None:
        self.work = 0
        self._game, self._side, self._seed, self._checkpoint = game, side, seed, checkpoint
        self._nodes: dict[Hashable, Node] = {}

    def get_node(self, state: Hashable) -> Node:
        self.work += _WORK_PER_STATE
        if (node := self._nodes.get(state)) is None:
            game, outcome = self._game, self._game.outcome(state)
            values = compute_terminal_values(game, outcome.winners) if outcome else game.evaluate(state)
            node = self._nodes[state] = Node(state, game.turn(state), bool(outcome), compute_lead(values, self._side))
        return node

    def can_win(self, node: Node) -> bool:
        if node.can_win is None:
            self._checkpoint()
            self.work += _WORK_PER_STATE
            node.can_win = not node.is_terminal and bool(self._game.winning_turn(node.state))
        return node.can_win

    def get_choices(self, node: Node) -> list[Choice]:
        self._checkpoint()
        if node.choices is None:
            actions = list(self._game.actions(node.state))
            self.work += len(actions)
            node.choices = group_choices(self._game, node.state, actions)
        self.work += 1 + len(node.choices) // _WORK_PER_STATE
        return node.choices

    def get_outcomes(self, node: Node, choice: Choice) -> list[Node]:
        """Return the equally likely nodes that `choice` leads to, expanding them on first use."""
        if choice.outcomes is None:
            self._checkpoint()
            actions = choice.actions or self._sample_rolls(node.state)
            if len(actions) > MAX_CHANCE_SAMPLES:
                actions = Random(self._seed).sample(actions, MAX_CHANCE_SAMPLES)
            choice.outcomes = [self.get_node(self._game.apply(node.state, action)) for action in actions]
        return choice.outcomes

    def _sample_rolls(self, state: Hashable) -> list[Action]:
        game, roll = self._game, self._game.roll(state)
        faces, count = game.die_kinds[0].faces, roll.count if roll else 0
        throws: Iterable[Sequence[Face]] = product(faces, repeat=count)
        if len(faces) ** count > MAX_CHANCE_SAMPLES:
            rng = Random(self._seed)  # The same throws everywhere, so that luck favours no line.
            throws = [rng.choices(faces, k=count) for _ in range(MAX_CHANCE_SAMPLES)]
        return [game.read(state, normalize_notation(game.write_roll(state, throw))) for throw in throws]


def group_choices(game: AnyGame, state: Hashable, actions: Iterable[Action]) -> list[Choice]:
    """Return `actions` grouped by `Game.decided`, and a choice for any roll that is due."""
    groups: dict[str, list[Action]] = {}
    for action in actions:
        groups.setdefault(game.decided(action), []).append(action)
    return [*map(Choice, groups.values(), groups, strict=False), *([Choice(())] if game.roll(state) else [])]


def compute_terminal_values(game: AnyGame, winners: Sequence[Side]) -> list[float]:
    return [WIN * (side in winners) for side in range(len(game.players))]


def compute_lead(values: Sequence[float], side: Side) -> float:
    """Return the value of `side` minus the mean of the other `values`."""
    return values[side] - (sum(values) - values[side]) / max(len(values) - 1, 1)
