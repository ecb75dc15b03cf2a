"""Where the search starts: the accepted position, and at a cost, other accounts of the past."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from rules.actions.rearranging import Rearrangement, create_rearrangement
from rules.errors import Illegal
from rules.layout import Bags, compute_shifts, find_differing_cells
from rules.pieces import Cell
from rules.position import Position
from rules.referee import messages
from rules.referee.adopting import allowing, as_it_stands
from rules.referee.beam_search import DeferredOrigins
from rules.referee.history import (
    find_finished_turn,
    find_last_move,
    generate_successors,
    mark_inferred_since,
    play_forced_passes,
    try_replay,
)
from rules.referee.hypothesis import Origin, OriginKind
from rules.referee.likelihood import Evidence
from rules.referee.standing import Fault, Rival
from rules.referee.throws import ThrowKind
from rules.referee.verdicts import Kind, Topic, Verdict


def list_accepted_origins(evidence: Evidence) -> list[Origin]:
    """Return the accepted position and its alternatives."""
    position, cost = evidence.standing.position, evidence.config.silent_action_cost
    origins = [Origin(position)]
    for other in evidence.standing.others:
        shared = position.shared_length(other)
        # An edit that was taken from the table leaves open who is due, until somebody moves.
        is_edited = any(isinstance(it.action, Rearrangement) for it in (*position.since(shared), *other.since(shared)))
        announcement = Verdict(Kind.CORRECTED, messages.describe_due_player(other)) if is_edited else None
        origins.append(Origin(other, cost, announcement=announcement))
    return origins


def list_reread_origins(evidence: Evidence) -> list[Origin]:
    """Return the record with one recent action dropped or changed to fit the cells that are now read otherwise."""
    position, observed = evidence.standing.position, evidence.observed
    if not (cells := observed.reading.revised & observed.against(position.bags)):
        return []
    expected, origins = _merge_bags(position.bags, observed.bags, cells), list[Origin]()
    for at in islice(position.back(), evidence.config.max_revision_depth):
        if at.before and at.last and (changed := find_differing_cells(at.before.bags, at.bags)):
            branches = [at.before, *generate_successors(at.before, cells | changed)] if changed & cells else []
            if isinstance(at.last.action, Rearrangement) and at.last.action.turn is not None:
                branches = []
                with suppress(Illegal):  # An edit that was taken from the table has that table's misreads in it.
                    edits = as_it_stands(at.before, _merge_bags(at.bags, observed.bags, cells))
                    branches = [edit for edit in edits if edit.turn == at.turn]
            lines = (try_replay(branch, position.since(at.length)) for branch in branches)
            origins += (_create_revision(position, line, 0) for line in lines if line and line.bags == expected)
    return origins


def list_deferred_origins(evidence: Evidence, *, strict: bool) -> list[DeferredOrigins]:
    """Return the other accounts of the past. If `strict`, a foul never stands merely because play goes on."""
    standing, config = evidence.standing, evidence.config
    generators = [
        (config.silent_action_cost, _generate_hidden_histories),
        (config.other_face_cost, _generate_other_faces),
        (config.replaced_move_cost, _generate_replacements),
        (config.alternative_margin, _generate_offered),
        (config.missed_action_cost, _generate_finished_turns),
    ]
    if not (standing.ahead or standing.abandoned):
        generators += [(config.rival_base_cost, _generate_rivals), (config.played_on_cost, _generate_undone_fouls)]
    if standing.fault and not (strict or standing.abandoned):
        is_lost = standing.fault.verdict.kind is Kind.LOST
        generators.append((0.0, _generate_adopted_tables if is_lost else _generate_allowed_fouls))
    return [DeferredOrigins(cost, partial(generate, evidence)) for cost, generate in generators]


def _generate_hidden_histories(evidence: Evidence) -> Iterator[Origin]:
    """Moves that were seen in order, but for cells that were hidden."""
    position, cost = evidence.standing.position, evidence.config.silent_action_cost
    for history in evidence.standing.hidden_histories:
        yield Origin(history, cost, OriginKind.REVISION, touched=find_differing_cells(position.bags, history.bags))


def _generate_other_faces(evidence: Evidence) -> Iterator[Origin]:
    """A recorded `?` had another face than the state assumes."""
    variants = evidence.standing.position.generate_roll_variants()
    return (Origin(variant, evidence.config.other_face_cost, OriginKind.REVISION) for variant in variants)


def _generate_replacements(evidence: Evidence) -> Iterator[Origin]:
    """The mover changed the last move. If that move was inferred, it may not have been the last."""
    config = evidence.config
    for line in evidence.standing.lines:
        if (moved := find_last_move(line)) and moved.before and moved.last:
            cost = config.replaced_move_cost + config.missed_action_cost * moved.last.inferred
            yield Origin(
                moved.before, cost, OriginKind.REPLACEMENT, touched=find_differing_cells(moved.before.bags, moved.bags)
            )


def _generate_offered(evidence: Evidence) -> Iterator[Origin]:
    """Players who play on over a question about the table have agreed with its likeliest answer."""
    position, notice = evidence.standing.position, evidence.standing.notice
    offered = notice.choices[0].position if notice and notice.choices and notice.topic is Topic.TABLE else None
    if offered and offered is not position and not evidence.cards:
        marked = mark_inferred_since(offered, position.shared_length(offered))
        touched = find_differing_cells(position.bags, offered.bags)
        cost = evidence.config.alternative_margin
        yield Origin(marked, cost, OriginKind.PLAYED_ON, remark=messages.PLAYED_ON_OVER_QUESTION, touched=touched)


def _generate_finished_turns(evidence: Evidence) -> Iterator[Origin]:
    """The dice were thrown with actions unspent, so some of the turn may have gone unseen."""
    standing, cost = evidence.standing, evidence.config.missed_action_cost
    position, game = standing.position, standing.position.game
    if standing.fault or not evidence.throws or not (skip := game.skip(position.state)):
        return
    if evidence.throws[-1].is_firm and (finished := find_finished_turn(position)):
        marked = mark_inferred_since(finished, position.shared_length(finished))
        yield Origin(marked, cost, OriginKind.PLAYED_ON, remark=messages.TWO_ACTIONS_AT_ONCE)
    if evidence.throws[-1].kind is ThrowKind.TENTATIVE:
        # Nobody has said that the rest was skipped. An edit gives way to the missing action if that shows later.
        with suppress(Illegal):
            edited = position.apply_legal(create_rearrangement(game, (), position.apply_legal(skip).turn))
            endings = (after for after in map(position.apply_legal, position.actions) if after.roll)
            rivals = tuple(Rival(ending, cost, edited.length) for ending in endings)
            announcement = Verdict(Kind.CORRECTED, messages.describe_unseen_turn_end(position))
            yield Origin(edited, cost, OriginKind.PLAYED_ON, announcement, rivals=rivals)


def _generate_rivals(evidence: Evidence) -> Iterator[Origin]:
    """A hypothesis that lost earlier was right, and what was recorded since follows from it."""
    position = evidence.standing.position
    for rival in evidence.standing.rivals:
        if line := try_replay(rival.position, position.since(rival.length)):
            yield _create_revision(position, line, rival.cost)


def _generate_undone_fouls(evidence: Evidence) -> Iterator[Origin]:
    """Players who notice a foul a move late put both moves back."""
    position = evidence.standing.position
    for at in islice(position.back(), evidence.config.max_revision_depth):
        is_allowed = at.last and isinstance(at.last.action, Rearrangement) and at.last.action.turn is None
        if is_allowed and at.before and not evidence.fit_cells(at.before).mismatches:
            yield _create_revision(position, at.before, evidence.config.played_on_cost)


def _generate_allowed_fouls(evidence: Evidence) -> Iterator[Origin]:
    """The foul stands, with the table as it was when it was called. Allowing today's table would swallow the reply."""
    standing, fault = evidence.standing, evidence.standing.fault
    assert fault
    position, foul, left = standing.position, fault.verdict, _get_fault_table(standing.position, fault)
    game, cost = position.game, evidence.config.played_on_cost
    dismissed = frozenset(change for change in evidence.cards if change.serial in fault.card_serials)
    lines = sorted((it for it in standing.lines if it.bags == position.bags), key=lambda it: it.turn != foul.side)
    # Whoever moves without rolling is taken to make the next throw, but it may have been the next player's.
    *since, called_at = islice(position.back(), max(position.length - fault.length, 0) + 1)
    rolls = [at.last.action.notation for at in reversed(since) if at.last and at.was_roll]
    options = [(line, list[str]()) for line in lines] + [(called_at, rolls)] * (
        bool(rolls) and called_at.bags == position.bags
    )
    for index, (start, later_rolls) in enumerate(options):
        if not (allowed := allowing(start, compute_shifts(game.board, start.bags, left))):
            continue
        carried_on = (shift for shift in evidence.list_shifts(allowed) if shift.source in foul.cells)
        if foul.side in game.movers(allowed.state, carried_on):
            continue  # The fouler is still busy with that piece.
        announcement = Verdict(Kind.ALLOWED, messages.describe_allowed_foul(allowed, foul.attempt))
        with suppress(Illegal):
            rolled = allowed
            for roll in later_rolls:
                rolled = play_forced_passes(rolled.play(roll))
            order_cost = evidence.config.silent_action_cost * bool(index)
            yield Origin(rolled, cost + order_cost, OriginKind.PLAYED_ON, announcement, dismissed_cards=dismissed)


def _generate_adopted_tables(evidence: Evidence) -> Iterator[Origin]:
    """Play went on from a table that could not be followed: a new game if it was the start, and otherwise an edit."""
    position, fault, config = evidence.standing.position, evidence.standing.fault, evidence.config
    assert fault
    left, cost = _get_fault_table(position, fault), config.played_on_cost
    dismissed = frozenset(change for change in evidence.cards if change.serial in fault.card_serials)
    if position.length and left == Position.start(position.game).bags:
        *_, start = position.back()
        announcement = Verdict(Kind.READY, messages.NEW_GAME)
        yield Origin(
            start, cost - config.silent_action_cost, OriginKind.PLAYED_ON, announcement, dismissed_cards=dismissed
        )
    # Putting scattered pieces back can look like a legal move too.
    if len(find_differing_cells(position.bags, evidence.observed.over(left))) < len(
        find_differing_cells(position.bags, left)
    ):
        return
    with suppress(Illegal):
        edits = as_it_stands(position, left)
        if edits[1:] and edits[1].roll and not edits[0].roll:
            # An edit keeps a turn that is under way, but play may have come round to that player again.
            edits += [edit for edit in as_it_stands(edits[1], left) if edit.turn == edits[0].turn]
        announcement = Verdict(Kind.CORRECTED, messages.TABLE_ADOPTED)
        yield from (Origin(edit, cost, OriginKind.PLAYED_ON, announcement, dismissed_cards=dismissed) for edit in edits)


def _create_revision(old: Position, new: Position, cost: float) -> Origin:
    return Origin(new, cost, OriginKind.REVISION, Verdict(Kind.CORRECTED, messages.describe_revision(old, new)))


def _get_fault_table(position: Position, fault: Fault) -> Bags:
    """Legal moves may have been accepted around the cells in dispute."""
    return _merge_bags(position.bags, fault.seen, fault.verdict.cells)


def _merge_bags(base: Bags, overlay: Bags, cells: frozenset[Cell]) -> Bags:
    """Return `base` with `cells` as they are in `overlay`."""
    kept = {cell: bag for cell, bag in base.items() if cell not in cells}
    return kept | {cell: bag for cell, bag in overlay.items() if cell in cells}
