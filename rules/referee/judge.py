"""The entry point: takes each event, and says only what is new."""

from collections.abc import Sequence
from dataclasses import replace

from rules.errors import Illegal
from rules.pieces import Table
from rules.position import Position
from rules.reading import Reading
from rules.referee import messages
from rules.referee.config import DEFAULT_CONFIG, RefereeConfig
from rules.referee.eliminated import add_removal_reminder, observe
from rules.referee.events import Answer, Event, Overruled, Tapped, Waited
from rules.referee.lost import create_lost_verdict
from rules.referee.overruling import continue_guiding, overrule, restore_denied_reading
from rules.referee.policy import decide
from rules.referee.standing import Fault, Standing
from rules.referee.taps import take_answer, take_tap
from rules.referee.throws import add_throw, restore_hidden_dice
from rules.referee.verdicts import Kind, Verdict
from rules.text.notation import normalize_notation


def begin(
    position: Position,
    table: Table | None = None,
    config: RefereeConfig = DEFAULT_CONFIG,
    *,
    alternatives: Sequence[Position] = (),
    pending_action_count: int = 0,
) -> Standing:
    """Return the state at `position`. `table` gives the real colours; with no camera, leave it out.

    `alternatives` fit the same table. The table has yet to follow the last `pending_action_count` actions.
    """
    painted = observe(position).paint(position.game.layout(position.state), table or {})
    return Standing(position, painted, others=tuple(alternatives), ahead=pending_action_count, config=config)


def begin_again(standing: Standing, table: Table) -> Standing:
    """Return the state at the same position with `table`, which has other cell names. Only the dice carry over."""
    return Standing(
        standing.position, table, throws=standing.throws, idle_faces=standing.idle_faces, config=standing.config
    )


def guide_pieces(standing: Standing) -> Standing:
    """Return the state in which the next tapped move is not judged on the table: the players are guided to make it."""
    return replace(standing, abandoned=(*standing.abandoned, standing.position.bags)) if standing.reading else standing


def judge(
    standing: Standing, event: Event, *, strict: bool = False, unwatched: bool = False
) -> tuple[Standing, Verdict | None]:
    """Return the new state, and a verdict unless there is nothing new to say. If `strict`, no foul stands unasked.

    Nobody is accused over a table that changed while it was `unwatched`.
    Readings are in the game's cell names. A refused tap is an `illegal` verdict that changes nothing.
    Raises BadInput for a tap that cannot be read, or an answer to no question.
    """
    before = standing
    standing = replace(standing, in_step=False, lost=None, remark="", correction=None, unwatched=unwatched)
    match event:
        case Tapped(notation):
            try:
                after = restore_denied_reading(take_tap(standing, notation))
            except Illegal as refusal:
                verdict = Verdict(
                    Kind.ILLEGAL, str(refusal), attempt=normalize_notation(notation), side=standing.position.turn
                )
                return standing, verdict
        case Answer(index):
            if way_back := _find_way_back(before, index):
                return judge(standing, way_back)
            after = take_answer(standing, index)
        case Reading():
            standing = replace(standing, denied=None)
            after = decide(_add_reading(standing, event), strict=strict)
            if before.lost and after.notice and after.notice.cells == before.lost.cells:
                after = replace(after, lost=before.lost)
        case Overruled():
            verdict = _add_actions(Verdict(Kind.CORRECTED, event.words), standing.position, event.position)
            return add_removal_reminder(restore_denied_reading(overrule(standing, event))), verdict
        case Waited():
            lost = create_lost_verdict(standing, observe(standing.position, standing.reading))
            return replace(standing, lost=lost), lost
    if standing.abandoned:
        after = continue_guiding(standing, after, tapped=isinstance(event, Tapped))
    after = add_removal_reminder(after)
    if correction := after.correction:
        verdict = _add_actions(correction.verdict, before.position, correction.position)
        return after, replace(verdict, then=_find_news(Standing(correction.position, after.table), after))
    return after, _find_news(before, after)


def _add_reading(standing: Standing, reading: Reading) -> Standing:
    """Return the state with `reading` as the evidence, and its dice and hand visits added to those pending."""
    earlier, notice = standing.reading, standing.notice
    reading = restore_hidden_dice(earlier, reading, standing.position.roll)
    throws, idle_faces = add_throw(standing.throws, standing.idle_faces, reading, standing.lines, standing.config)
    visit_count, unseen_seconds = reading.visit_count, reading.unseen_seconds
    if notice and not standing.fault and visit_count is not None and standing.visit_count is not None:
        # Visits that were each seen to make part of one move are no sign of several moves.
        was_blind = notice.kind is Kind.UNSURE or bool(earlier and earlier.hidden)
        visit_count = standing.visit_count + visit_count if was_blind else max(standing.visit_count, visit_count)
        unseen_seconds = max(unseen_seconds, standing.unseen_seconds)
    return replace(
        standing,
        reading=reading,
        throws=throws,
        idle_faces=idle_faces,
        visit_count=visit_count,
        unseen_seconds=unseen_seconds,
    )


def _find_way_back(standing: Standing, index: int) -> Overruled | None:
    shown = standing.shown
    choice = shown.choices[index] if shown and shown.kind is Kind.LOST and 0 <= index < len(shown.choices) else None
    return Overruled(choice.position, f"{choice.words}.") if choice and choice.position else None


def _add_actions(verdict: Verdict, old: Position, new: Position) -> Verdict:
    """Return `verdict` with the lines of the record that `new` adds to `old`, and the number that it replaces."""
    shared = old.shared_length(new)
    dropped, added = old.since(shared), new.since(shared)
    same_count = 0
    for was, now in zip(dropped, added, strict=False):
        if (was.side, was.action.notation) != (now.side, now.action.notation):
            break
        same_count += 1
    return replace(verdict, played=added[same_count:], replaces=len(dropped) - same_count)


def _find_news(before: Standing, after: Standing) -> Verdict | None:
    objection = after.fault.verdict if after.fault and after.fault is not before.fault else None
    news = after.notice if _get_wording(after.notice) != _get_wording(before.notice) else None
    question = news if news and news.kind is Kind.UNSURE else None
    legal = _add_actions(Verdict(Kind.LEGAL, after.remark, then=objection or question), before.position, after.position)
    if legal.played:
        return legal
    if legal.replaces:
        return replace(legal, kind=Kind.CORRECTED, reason=messages.describe_revision(before.position, after.position))
    if objection:
        return objection
    if not after.notice and (before.lost or before.fault) and not _is_foul(before.fault):
        return Verdict(Kind.READY, messages.TABLE_MATCHES)
    if (_is_foul(before.fault) and not after.fault) or (before.abandoned and not after.abandoned):
        return Verdict(Kind.RESTORED, messages.PIECES_BACK, side=before.fault.verdict.side if before.fault else None)
    return news if news and news.kind is not Kind.ILLEGAL else None


def _is_foul(fault: Fault | None) -> bool:
    return fault is not None and fault.verdict.kind is Kind.ILLEGAL


def _get_wording(verdict: Verdict | None) -> object:
    return verdict and (verdict.kind, verdict.reason, verdict.put_back, {choice.words for choice in verdict.choices})
