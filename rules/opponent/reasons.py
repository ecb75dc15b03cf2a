"""Explains an action in players' words. Each reason is verified against the rules, and none is game-specific."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import islice

from rules.actions.rearranging import get_arrangement
from rules.errors import Illegal
from rules.game import Action, AnyGame
from rules.layout import NOBODY, Shift, Side, compute_shifts
from rules.position import Position

_MAX_REPLIES = 300


def explain_action(position: Position, action: Action, continuation: Sequence[Action] = ()) -> str:
    """Return a sentence on why `action` is good, or "" if none is found. `continuation` is the rest of the turn."""
    after = position.after(action)
    end = reduce(Position.after, continuation, after)
    description = next(_describe_gains(position, end), "")
    if description and description not in _describe_gains(position, after):
        return f"With the rest of the turn, it {description}."
    description = description or next(_describe_precautions(position, end, action), "")
    return f"It {description}." if description else ""


def _describe_gains(before: Position, after: Position) -> Iterator[str]:
    """Yield what the mover gains between `before` and `after`, the most valuable first."""
    game, side = before.game, before.turn
    if after.outcome and side in after.outcome.winners:
        yield "wins the game"
    holders = {contest.cell: contest.holder for contest in before.contests}
    yield from (f"takes {c.cell}" for c in after.contests if c.holder == side != holders.get(c.cell))
    if taken := [shift for shift in _list_losses(before, after) if shift.tokens[0].side not in (side, NOBODY)]:
        yield "captures " + " and ".join(f"{game.describe(shift.tokens)} on {shift.source}" for shift in taken)
    for old, new in zip(before.score[side], after.score[side], strict=True):
        if new.value > old.value:
            where = f"strength in {new.label}" if new.label in holders else f"score ({new.label})"
            yield f"raises {game.name(side)}'s {where} from {old.value} to {new.value}"


def _describe_precautions(before: Position, after: Position, action: Action) -> Iterator[str]:
    game, side, opponent = before.game, before.turn, after.turn
    if opponent == side or after.outcome or game.unseen_cards(after.state):
        return
    if (reply := game.winning_turn(after.state)) is not None:
        with suppress(Illegal):
            if not reply and game.winning_turn(_pass_turn_to(game, before.state, opponent)):
                yield f"stops {game.name(opponent)} from winning in one turn"
            if game.winning_turn(_pass_turn_to(game, after.state, side)):
                yield "threatens to win"
        return
    threats, replies = list(_generate_successors(before, opponent)), list(_generate_successors(after, opponent))
    if _can_win(threats, opponent) and not _can_win(replies, opponent):
        yield f"stops {game.name(opponent)} from winning at once"
    was_exposed, exposed = _list_threatened(before, threats, side), _list_threatened(after, replies, side)
    if not exposed:
        for shift in was_exposed:
            verb = "escapes with" if shift.source in action.cells[:1] else "protects"
            yield f"{verb} {game.describe(shift.tokens)} on {shift.source}, which could be captured"
    follow_ups = list(_generate_successors(after, side))
    if _can_win(follow_ups, side):
        yield "threatens to win"
    old_targets = _list_threatened(before, list(_generate_successors(before, side)), opponent)
    for shift in _list_threatened(after, follow_ups, opponent):
        if shift not in old_targets:
            yield f"threatens {game.describe(shift.tokens)} on {shift.source}"


def _generate_successors(position: Position, side: Side) -> Iterator[Position]:
    """Yield the positions one action away if `side` were to move, over every roll of a single die."""
    game = position.game
    try:
        start = Position(game, position.state if side == position.turn else _pass_turn_to(game, position.state, side))
    except Illegal:
        return
    rolled = game.possible_rolls(start.state) if start.roll and start.roll.count == 1 else []
    for at in [start, *map(start.after_roll, rolled)] if start.turn == side else ():
        yield from map(at.after, islice(at.actions, _MAX_REPLIES))


def _pass_turn_to(game: AnyGame, state: Hashable, side: Side) -> Hashable:
    given: Hashable = game.arranged(state, get_arrangement(game, state), side)
    return given


def _can_win(ends: Sequence[Position], side: Side) -> bool:
    return any(end.outcome and end.outcome.winners == (side,) for end in ends)


def _list_threatened(start: Position, ends: Sequence[Position], owner: Side) -> list[Shift]:
    return [shift for end in ends for shift in _list_losses(start, end) if shift.tokens[0].side == owner]


def _list_losses(before: Position, after: Position) -> list[Shift]:
    return [shift for shift in compute_shifts(before.game.board, before.bags, after.bags) if not shift.target]
