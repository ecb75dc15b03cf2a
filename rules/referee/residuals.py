"""Explanations for what a hypothesis leaves unexplained: a partial move, a violation, or a table that is lost."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from rules.layout import NOBODY, Bags, Shift
from rules.position import Position
from rules.referee.card_residuals import explain_card_residual
from rules.referee.carrying import add_hidden_captures, compute_visible_shifts
from rules.referee.explain_illegal import explain_illegal
from rules.referee.history import get_last_move_cells
from rules.referee.hypothesis import Hypothesis, OriginKind
from rules.referee.likelihood import Evidence
from rules.referee.partial_moves import describe_fallen_piece, describe_lag, describe_partial_move, is_no_single_foul
from rules.referee.standing import Standing
from rules.referee.throws import ThrowKind
from rules.referee.verdicts import Kind, Verdict

MAX_COSTED_CHANGE_COUNT = 2

MAX_REWIND_DEPTH = 40
"""A table from longer ago differs too much to pass for a foul."""


class ResidualKind(Enum):
    PARTIAL = auto()
    """The table is on its way to a legal one."""

    LAG = auto()
    """The table has yet to follow actions that were tapped or rolled."""

    HIDDEN = auto()
    """The hypothesis has a move that is partly out of sight."""

    VIOLATION = auto()

    UNCHANGED_FAULT = auto()
    """What was objected to is still there."""

    LOST = auto()


class Residual(NamedTuple):
    """A hypothesis, and an account of the rest of the evidence, with their total cost."""

    cost: float
    hypothesis: Hypothesis
    kind: ResidualKind

    notice: Verdict | None = None
    """What to say, where it is known already."""


def explain_unchanged(evidence: Evidence, root: Hypothesis, hypotheses: Sequence[Hypothesis]) -> Residual | None:
    """Return the best account of the evidence in which no action was completed, or None if nothing needs one.

    `hypotheses` are the moves that may be under way.
    """
    kind_and_cost = _classify_residual(evidence, root, hypotheses)
    if not kind_and_cost:
        return None
    kind, cost, notice = kind_and_cost
    return Residual(root.cost + cost + evidence.compute_throw_cost(root), root, kind, notice)


def generate_prefix_residuals(evidence: Evidence, hypotheses: Sequence[Hypothesis]) -> Iterator[Residual]:
    """Yield an account for each hypothesis that may stand although more has happened since."""
    fault = evidence.standing.fault
    is_lost = fault and fault.verdict.kind is Kind.LOST
    for hypothesis in hypotheses:
        origin = hypothesis.origin
        is_guess = hypothesis.unseen_steps or any(roll.throw.kind is ThrowKind.UNSEEN for roll in hypothesis.rolls)
        if is_guess or origin.kind is OriginKind.REPLACEMENT:
            continue
        if hypothesis.touched & evidence.hidden:
            residual = _explain_after_hidden_move(evidence, hypothesis)
        elif origin.kind is OriginKind.REVISION:
            continue
        elif origin.kind is OriginKind.PLAYED_ON:
            is_adopted = origin.announcement and origin.announcement.kind is not Kind.ALLOWED
            may_stand = (origin.touched or origin.announcement) and not (is_adopted or hypothesis.action_count)
            residual = _explain_after_move(evidence, hypothesis) if may_stand else None
        elif hypothesis.needs_move or not hypothesis.action_count:
            continue
        elif hypothesis.move_count:
            residual = _explain_after_move(evidence, hypothesis) if hypothesis.turn_count <= 1 else None
        elif is_lost:
            continue
        else:
            residual = explain_unchanged(evidence, hypothesis, ())
        if residual:
            yield residual


def _classify_residual(
    evidence: Evidence, hypothesis: Hypothesis, hypotheses: Sequence[Hypothesis]
) -> tuple[ResidualKind, float, Verdict | None] | None:
    config, position, observed = evidence.config, hypothesis.position, evidence.observed
    standing = evidence.standing
    if position is not standing.position:
        is_ahead = standing.ahead or position.bags != standing.position.bags
        table = observed.paint(position.game.layout(position.state), standing.table) if is_ahead else standing.table
        standing = replace(
            standing, position=position, table=table, ahead=standing.ahead + hypothesis.action_count if is_ahead else 0
        )
    mismatches = evidence.fit_cells(position).mismatches
    if notice := describe_lag(standing, observed):
        return ResidualKind.LAG, -config.silent_action_cost, notice
    if any(change.is_likely for change in evidence.cards):
        notice = explain_card_residual(standing, evidence, hypotheses)
        if notice.kind is Kind.UNFINISHED:
            return ResidualKind.PARTIAL, config.partial_move_cost, notice
        if notice.kind is Kind.LOST:
            return ResidualKind.LOST, config.lost_cost, None
        return ResidualKind.VIOLATION, config.violation_cost, notice
    if not mismatches:
        return None
    if _is_fault_unchanged(standing, evidence):
        assert standing.fault
        changed = observed.against(standing.fault.seen)
        cost = config.partial_move_cost * bool(changed)
        if not changed.isdisjoint(observed.bags):
            cost = config.violation_cost + config.extra_change_cost
        return ResidualKind.UNCHANGED_FAULT, cost, None
    if notice := describe_fallen_piece(standing, observed):
        return ResidualKind.PARTIAL, -config.margin, notice
    if notice := describe_partial_move(standing, observed, hypotheses):
        return ResidualKind.PARTIAL, config.partial_move_cost, notice
    seen = observed.over(position.bags)
    if _is_earlier_table(position, seen) and not standing.ahead:
        return ResidualKind.LOST, -config.silent_action_cost if standing.unwatched else config.rewind_cost, None
    if _is_blameless(standing, evidence):
        return ResidualKind.LOST, config.lost_cost, None
    changes = add_hidden_captures(compute_visible_shifts(position, seen), standing.table, observed)
    return ResidualKind.VIOLATION, _price_violation(evidence, position, changes), None


def _explain_after_move(evidence: Evidence, hypothesis: Hypothesis) -> Residual | None:
    """A move stands, whatever came with it, only if the rest is plainly another matter."""
    config, standing, position = evidence.config, evidence.standing, hypothesis.position
    mismatches, unused_cards = evidence.fit_cells(position).mismatches, evidence.list_unused_cards(hypothesis)
    if not (mismatches or unused_cards) or not hypothesis.touched.isdisjoint(mismatches):
        return None
    game, state, changes = position.game, position.state, evidence.list_shifts(position)
    cost = hypothesis.cost + evidence.compute_throw_cost(hypothesis) + evidence.compute_placement_cost(hypothesis)
    # Just cheaper than waiting with nothing accepted.
    partial_cost = cost + config.partial_move_cost - 2 * config.silent_action_cost
    if hypothesis.cards:
        if position.last and position.last.side in game.movers(state, changes):
            return None
        is_only_discard = not (hypothesis.touched or any(change.cell for change, _ in hypothesis.cards))
        return Residual(partial_cost + config.next_action_cost * is_only_discard, hypothesis, ResidualKind.PARTIAL)
    observed, last = evidence.observe(position), position.last
    if hypothesis.move_count and last and last.action.picks:
        return None
    changed = hypothesis.touched - hypothesis.origin.touched
    if any(observed.chance(cell, position.bags) < config.min_object_probability for cell in changed):
        return None
    notice, fault = standing.notice, standing.fault
    was_missing = notice and notice.kind is Kind.UNFINISHED and not fault and mismatches <= notice.cells
    if was_missing and mismatches.isdisjoint(observed.bags):
        return Residual(cost + config.silent_action_cost, hypothesis, ResidualKind.PARTIAL)
    if position.outcome or (position.turn == standing.position.turn and hypothesis.move_count):
        is_awaited = position.outcome or (game.movers(state, changes) and game.awaited(state, changes))
        return Residual(partial_cost, hypothesis, ResidualKind.PARTIAL) if is_awaited else None
    is_reply = game.movers(state, (shift for shift in changes if shift.source)) == {position.turn}
    if fault and hypothesis.origin.announcement:
        is_reply &= position.turn != fault.verdict.side and fault.verdict.cells.isdisjoint(mismatches)
    if not is_reply or standing.unwatched or evidence.may_hide_moves:
        return None
    turn_cost = config.visited_turn_cost if evidence.visited_turn_count >= 2 else config.unseen_turn_cost
    cost += turn_cost * bool(hypothesis.move_count) + _price_violation(evidence, position, changes)
    return Residual(cost, hypothesis, ResidualKind.VIOLATION)


def _explain_after_hidden_move(evidence: Evidence, hypothesis: Hypothesis) -> Residual | None:
    """A move that is half in sight accounts for that half, whatever else has happened."""
    position, config = hypothesis.position, evidence.config
    mismatches, in_sight = evidence.fit_cells(position).mismatches, hypothesis.touched - evidence.hidden
    if hypothesis.turn_count > 1 or not (mismatches and in_sight) or not in_sight.isdisjoint(mismatches):
        return None
    changes = evidence.list_shifts(position)
    is_only_lifted = not any(shift.target for shift in changes)
    cost = config.partial_move_cost if is_only_lifted else _price_violation(evidence, position, changes)
    cost += hypothesis.cost + config.silent_action_cost + evidence.compute_throw_cost(hypothesis)
    return Residual(cost, hypothesis, ResidualKind.HIDDEN)


def _price_violation(evidence: Evidence, position: Position, changes: Sequence[Shift]) -> float:
    """One offence moves one piece. Pieces of two players that move make two offences."""
    config, game, state = evidence.config, position.game, position.state
    targets = {shift.target for shift in changes}
    offenders = game.movers(state, changes)
    if offenders and position.turn not in offenders:
        offenders |= {game.mover(state, it) for it in changes if not it.target and it.source not in targets}
    extra_cost = config.extra_change_cost * min(max(len(changes) - 1, 0), MAX_COSTED_CHANGE_COUNT)
    return config.violation_cost + max(extra_cost, config.violation_cost * (len(offenders - {NOBODY}) > 1))


def _is_earlier_table(position: Position, seen: Bags) -> bool:
    return any(at.bags == seen for at in islice(position.back(), 1, MAX_REWIND_DEPTH))


def _is_fault_unchanged(standing: Standing, evidence: Evidence) -> bool:
    if not (fault := standing.fault):
        return False
    changed = evidence.observed.against(fault.seen)
    if fault.verdict.kind is Kind.LOST:
        return not changed
    attempt = fault.verdict.attempt
    return fault.verdict.cells.isdisjoint(changed) or (
        attempt is not None and explain_illegal(standing, evidence.observed).attempt == attempt
    )


def _is_blameless(standing: Standing, evidence: Evidence) -> bool:
    """Return whether no one player can be accused of the table."""
    position, observed = standing.position, evidence.observed
    # No hand has touched revised cells, unless the last move was made in them.
    revised = observed.reading.revised & observed.against(position.bags)
    if revised and revised.isdisjoint(get_last_move_cells(position)):
        return True
    if standing.fault and standing.fault.verdict.kind is Kind.LOST:
        return True
    if standing.ahead:
        return False  # Pieces that lag behind the page are no sign of unseen play.
    return standing.unwatched or is_no_single_foul(position, observed.over(position.bags))
