"""Reviews a played game: the lead at each step, and the actions that lost the most."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.game import Action
from rules.layout import Side
from rules.opponent.player import LEVELS, TOP_LEVEL
from rules.opponent.reasons import explain_action
from rules.opponent.search import Search
from rules.opponent.tree import WIN, Checkpoint, compute_lead, group_choices, noop_checkpoint
from rules.position import Position

MAX_SWINGS = 3

_SCREENING_WORK = 4_000
"""The work for each move. Only the worst few are then searched in full."""

_MAX_REVIEWED_ACTIONS, _MAX_CANDIDATES = 400, 8

_MIN_LOSS = 0.5
"""About half a capture."""


@dataclass(frozen=True)
class Swing:
    after: Position
    """Just after the move that was played."""

    side: Side
    better: Action
    reason: str

    reply: Action | None
    """The answer that the move played allowed."""

    loss: float
    """In the units of `Game.evaluate`."""

    @property
    def decisive(self) -> bool:
        """Whether the action gave up a win, or allowed one."""
        return self.loss > WIN / 2


@dataclass(frozen=True)
class Review:
    leads: tuple[tuple[float, ...], ...]
    """For the start and after each action, how far each player is ahead of the rest: from -1 to 1."""

    swings: tuple[Swing, ...]
    """In the order played. A game with secret hands has none, since nobody knows what else could be played."""


def compute_review(end: Position, checkpoint: Checkpoint = noop_checkpoint) -> Review:
    line = list(end.back())[::-1]
    candidates = _select_worst(
        [_find_swing(after, _SCREENING_WORK, checkpoint) for after in line[-_MAX_REVIEWED_ACTIONS:]], _MAX_CANDIDATES
    )
    swings = _select_worst(
        [_find_swing(swing.after, LEVELS[TOP_LEVEL].work, checkpoint) for swing in candidates], MAX_SWINGS
    )
    return Review(_compute_leads(line), tuple(sorted(swings, key=lambda swing: swing.after.length)))


def _compute_leads(line: Sequence[Position]) -> tuple[tuple[float, ...], ...]:
    game, sides = line[0].game, range(len(line[0].game.players))
    rows = [[compute_lead(values, side) for side in sides] for values in (game.evaluate(at.state) for at in line)]
    scale = 1.15 * max(1.0, *(abs(value) for row in rows for value in row))
    rows = [[value / scale for value in row] for row in rows]
    if outcome := line[-1].outcome:
        rows[-1] = [compute_lead([side in outcome.winners for side in sides], one) for one in sides]
    return tuple(map(tuple, rows))


def _select_worst(swings: Sequence[Swing | None], count: int) -> list[Swing]:
    """Return the `count` largest swings, at most one per turn, since every action of a turn misses the same gain."""
    by_turn: dict[int, Swing] = {}
    for swing in sorted(filter(None, swings), key=lambda swing: -swing.loss):
        turn_start = next(at for at in swing.after.back() if not at.before or at.before.turn != swing.side)
        by_turn.setdefault(turn_start.length, swing)
    return list(by_turn.values())[:count]


def _find_swing(after: Position, work: int, checkpoint: Checkpoint) -> Swing | None:
    before, game = after.before, after.game
    if not (before and after.last) or game.unseen_cards(before.state):
        return None
    choices = group_choices(game, before.state, before.actions)
    played = next((choice for choice in choices if after.last.action in choice.actions), None)
    if played is None or not choices[1:]:
        return None
    search = Search(before, choices, 0, checkpoint)
    search.run(work)
    if len(search.best.actions) != 1:
        return None
    (better, *continuation), loss = (
        search.generate_plan(),
        search.evaluate_choice(search.best) - search.evaluate_choice(played),
    )
    if loss < _MIN_LOSS:
        return None
    return Swing(
        after, before.turn, better, explain_action(before, better, continuation), search.get_best_reply(played), loss
    )
