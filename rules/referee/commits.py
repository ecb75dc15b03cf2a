"""Changes to the referee's state: accepting a position, and remembering a fault."""

from collections.abc import Sequence
from dataclasses import replace

from rules.observation import Observation
from rules.position import Position
from rules.referee import messages
from rules.referee.beam_search import Fit
from rules.referee.card_changes import count_cards_at
from rules.referee.history import list_longer_forms, mark_inferred_since, play_forced_passes, resolve_unread_roll
from rules.referee.hypothesis import Hypothesis, OriginKind
from rules.referee.likelihood import Evidence
from rules.referee.rolls import record_rolls
from rules.referee.standing import Correction, Fault, Rival, Standing
from rules.referee.throws import demote_throws
from rules.referee.verdicts import Verdict


def accept(standing: Standing, positions: Sequence[Position], observed: Observation) -> Standing:
    """Return the state with the first of `positions` accepted and the rest as alternatives, and no notice or fault."""
    position, *others = map(play_forced_passes, positions)
    is_same = position is standing.position
    shared, oldest = standing.position.shared_length(position), position.length - standing.config.max_revision_depth
    return Standing(
        position,
        observed.paint(position.game.layout(position.state), standing.table),
        others=tuple(others),
        rivals=tuple(rival for rival in standing.rivals if oldest < rival.length <= shared),
        reading=standing.reading,
        throws=tuple(throw for throw in standing.throws if is_same or not throw.is_incomplete),
        idle_faces=standing.idle_faces,
        counted=count_cards_at(standing, position),
        denied=standing.denied,
        remark=standing.remark,
        correction=standing.correction,
        config=standing.config,
    )


def commit_hypothesis(evidence: Evidence, hypothesis: Hypothesis, fits: Sequence[Fit]) -> Standing:
    """Return the state with `hypothesis` accepted. The others among `fits` are remembered, by how much they lost."""
    standing, config, origin = evidence.standing, evidence.config, hypothesis.origin
    position, remark, roll_variants = record_rolls(hypothesis, config)
    if hypothesis.move_count:
        position = resolve_unread_roll(position)
    if run_remark := _describe_inference(evidence, hypothesis):
        position = mark_inferred_since(position, origin.position.length)
    best_cost = next((cost for cost, other in fits if other is hypothesis), hypothesis.cost)
    alternatives, rivals = list[Position](), list[tuple[Position, float]]()
    for cost, other in fits:
        gap = cost - best_cost
        is_guess = other.unseen_steps or any(roll.throw.is_doubtful for roll in other.rolls)
        if other is hypothesis or is_guess or gap > config.max_misread_cost or other.touched & evidence.hidden:
            continue
        if other.position.bags == position.bags and gap <= config.alternative_margin:
            alternatives.append(other.position)
        elif other.origin.kind is OriginKind.ACCEPTED and hypothesis.move_count:
            rivals.append((other.position, config.rival_base_cost + config.rival_weight * gap))
    if hypothesis.move_count and origin.position is standing.position:
        alternatives += list_longer_forms(standing.position, position.bags)
    rivals = rivals[: config.max_choice_count]
    rivals += ((it.position, config.rival_base_cost + it.cost) for it in roll_variants)
    standing = replace(
        standing,
        throws=standing.throws[hypothesis.throw_count :],
        remark=run_remark or remark or origin.remark or standing.remark,
        correction=Correction(origin.announcement, origin.position) if origin.announcement else standing.correction,
    )
    after = accept(standing, [position, *alternatives[: config.max_choice_count]], evidence.observe(position))
    new_rivals = (Rival(play_forced_passes(other), cost, after.position.length) for other, cost in rivals)
    return replace(after, rivals=(*after.rivals, *origin.rivals, *new_rivals))


def record_fault(standing: Standing, observed: Observation, verdict: Verdict) -> Standing:
    """Return the state with `verdict` on show. The table is remembered, since players may play on from it."""
    position, serials = standing.position, frozenset(card.serial for card in observed.reading.cards or ())
    fault = Fault(verdict, observed.over(position.bags), position.length, serials)
    return replace(standing, notice=verdict, fault=fault, throws=demote_throws(standing.throws))


def _describe_inference(evidence: Evidence, hypothesis: Hypothesis) -> str:
    """Return what the players should know if the moves of `hypothesis` were not plainly seen, and otherwise ""."""
    if hypothesis.turn_count > 2:
        return messages.describe_catching_up(hypothesis.move_count)
    threshold = evidence.config.min_accept_probability
    if not evidence.shows_move(
        hypothesis.touched - hypothesis.origin.touched - hypothesis.unconfirmed, hypothesis.position
    ):
        return messages.PLAYED_ON_OVER_QUESTION
    is_card_unclear = any(change.names[name] < threshold for change, name in hypothesis.cards)
    return messages.PLAYED_ON_OVER_CARD if is_card_unclear else ""
