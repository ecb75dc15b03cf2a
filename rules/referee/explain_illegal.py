"""Names the rule that a table breaks."""

from collections.abc import Sequence
from contextlib import suppress

from rules.errors import Illegal, Unreadable
from rules.layout import NOBODY, Bags, Shift, compute_shifts, find_differing_cells
from rules.observation import Observation
from rules.position import Position
from rules.referee import messages
from rules.referee.carrying import add_hidden_captures, compute_visible_shifts
from rules.referee.history import find_last_move
from rules.referee.hypothesis import Hypothesis, OriginKind
from rules.referee.partial_moves import is_misplayed
from rules.referee.restore_steps import arrows, describe_instruction
from rules.referee.standing import Standing
from rules.referee.verdicts import Kind, Verdict
from rules.text.phrases import join_words

MAX_NAMED_MOVE_COUNT = 3


def explain_illegal(standing: Standing, observed: Observation, hypotheses: Sequence[Hypothesis] = ()) -> Verdict:
    """Return the `illegal` verdict on the observed table. `hypotheses` are the legal histories that were tried."""
    seen = observed.over(standing.position.bags)
    game = standing.position.game
    moved = game.movers(standing.position.state, compute_shifts(game.board, standing.position.bags, seen))
    # While it is open who is due, nobody is out of turn.
    position = next((line for line in standing.lines if line.turn in moved), standing.position)
    start = _find_start_position(position, seen)
    if start is position and position.game.guide(position.state, seen):
        # In a turn of several actions, the fault lies in what the legal ones leave unexplained.
        onward = (it.position for it in hypotheses if it.origin.kind is OriginKind.ACCEPTED and not it.rolls)
        start = min(onward, key=lambda after: len(find_differing_cells(after.bags, seen)), default=start)
    changes = add_hidden_captures(compute_visible_shifts(start, seen), standing.table, observed)
    attempt, reason = (
        _describe_misplay(position, seen) if is_misplayed(standing, seen) else _find_charge(start, seen, changes)
    )
    if any(_find_charge(variant, seen, changes)[1] != reason for variant in start.generate_roll_variants()):
        reason = messages.NO_FACE_ALLOWS
    put_back = arrows(game, observed, seen, standing.table)
    side = position.turn if position.turn in moved else max(moved - {NOBODY}, default=position.turn)
    cells = observed.against(position.bags)
    return Verdict(Kind.ILLEGAL, reason, attempt=attempt, put_back=put_back, cells=cells, side=side)


def _find_start_position(position: Position, seen: Bags) -> Position:
    """The position before the last move, if that move has been taken back; otherwise the accepted one."""
    moved = find_last_move(position)
    if (
        moved
        and moved.before
        and len(find_differing_cells(moved.before.bags, seen)) < len(find_differing_cells(position.bags, seen))
    ):
        return moved.before
    return position


def _describe_misplay(position: Position, seen: Bags) -> tuple[str | None, str]:
    before, game = position.before or position, position.game
    attempts = (game.attempt(before.state, shift) for shift in compute_shifts(game.board, before.bags, seen))
    words = position.last.action.words if position.last else ""
    return next(filter(None, attempts), None), f"The pyramids must follow the cards played. {words}."


def _find_charge(position: Position, seen: Bags, changes: list[Shift]) -> tuple[str | None, str]:
    game = position.game
    if charge := game.charge(position.state, changes):
        return charge
    moves = [shift for shift in changes if shift.source and shift.target]
    if len(moves) > MAX_NAMED_MOVE_COUNT:
        return None, "The table no longer matches the game."
    if len(moves) > 1 and len(game.movers(position.state, moves)) == 1:
        sources = join_words({shift.source or "" for shift in moves})
        return None, _find_turn_error(
            position, moves[0]
        ) or f"{game.turn_rule}, and the pieces on {sources} have moved."
    # The player due to act comes first, since the other's move may be a fair reply.
    for shift in sorted(moves or changes, key=lambda shift: game.mover(position.state, shift) != position.turn):
        attempt = game.attempt(position.state, shift)
        if reason := _find_rule_error(position, shift, attempt) or _describe_unfinished_move(position, attempt, seen):
            return attempt, reason
    for shift in changes:
        if reason := _find_rule_error(position, shift, None):
            return None, reason
        if shift.source is None:
            return None, f"No move brings {game.describe(shift.tokens)} onto {shift.target}."
    return None, "No legal move leaves the table like this."


def _find_turn_error(position: Position, shift: Shift) -> str | None:
    try:
        if (mover := position.game.mover(position.state, shift)) != NOBODY:
            position.game.check_turn(position.state, mover)
    except Illegal as refusal:
        return str(refusal)
    return None


def _find_rule_error(position: Position, shift: Shift, attempt: str | None) -> str | None:
    try:
        if objection := position.game.objection(position.state, shift):
            return objection
        if attempt:
            position.play(attempt)
    except Illegal as refusal:
        return str(refusal)
    except Unreadable:
        pass
    return None


def _describe_unfinished_move(position: Position, attempt: str | None, seen: Bags) -> str | None:
    """A legal move that left on the board what it takes off, while play went on."""
    with suppress(Unreadable):
        after = position.play(attempt or "")
        touched = find_differing_cells(position.bags, after.bags)
        for shift in compute_shifts(position.game.board, seen, after.bags):
            if shift.source in touched and not shift.target and shift.tokens[0] in position.bags.get(shift.source, ()):
                return f"{attempt} must be finished before play goes on. {describe_instruction(position.game, shift)}"
    return None
