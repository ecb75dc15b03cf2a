"""Takes what the players say on the page: an action, or the answer to a question."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from rules.errors import BadInput, Illegal, Unreadable
from rules.position import Position
from rules.reading import Reading
from rules.referee.card_changes import dismiss_cards
from rules.referee.commits import accept, record_fault
from rules.referee.eliminated import observe
from rules.referee.explain_illegal import explain_illegal
from rules.referee.history import list_silent_successors, resolve_unread_roll
from rules.referee.policy import decide
from rules.referee.standing import Standing
from rules.referee.throws import ThrowKind, demote_throws
from rules.referee.verdicts import Topic


def take_tap(standing: Standing, notation: str) -> Standing:
    """Return the state after a tapped action. Raises Unreadable or Illegal."""
    positions, refusals = [], []
    for line in standing.lines:
        try:
            positions.append(resolve_unread_roll(line.play(notation)))
        except Illegal as refusal:
            refusals.append(refusal)
    positions = [position for position in positions if position.bags == positions[0].bags]
    if standing.reading and (later := _play_after_silent_passes(standing.position, notation)):
        positions = sorted(positions + later, key=lambda position: not _is_on_table(standing, position))
    if not positions:
        raise refusals[0]
    return _accept_positions(standing, positions)


def take_answer(standing: Standing, index: int) -> Standing:
    """Return the state after an answer to the open question. Raises BadInput if there is no such choice."""
    notice = standing.notice
    if not (notice and 0 <= index < len(notice.choices)):
        raise BadInput("That question has already been settled. Look at the page again.")
    observed, chosen = observe(standing.position, standing.reading), notice.choices[index].position
    if not chosen:
        return record_fault(standing, observed, explain_illegal(standing, observed))
    if chosen is standing.position:
        throws = () if notice.topic is Topic.DICE else demote_throws(standing.throws)
        standing = replace(standing, counted=dismiss_cards(standing), throws=throws)
    elif not notice.cells:
        # The question was about dice or cards, so the answer says nothing about what the table shows.
        return _accept_positions(standing, [chosen, *_list_other_rollers(standing, chosen)])
    positions = standing.lines if chosen is standing.position else [chosen]
    after = replace(
        accept(_update_throws(standing, chosen), positions, observe(chosen, standing.reading)), in_step=True
    )
    return _judge_pending_throws(after)


def _list_other_rollers(standing: Standing, chosen: Position) -> list[Position]:
    """Return the histories in which the roll of `chosen` was the next player's, after a silent pass."""
    rolls = [
        at.last.action.notation
        for at in islice(chosen.back(), max(chosen.length - standing.position.length, 0))
        if at.last and at.was_roll
    ]
    others = []
    for passed in list_silent_successors(standing.position) if len(rolls) == 1 else ():
        with suppress(Illegal, Unreadable):
            others.append(passed.play(rolls[0]))
    return others


def _accept_positions(standing: Standing, positions: Sequence[Position]) -> Standing:
    """Accept what the players have said, whether or not the table shows it yet."""
    position = positions[0]
    standing = _update_throws(standing, position)
    if _is_on_table(standing, position):
        after = accept(standing, positions, observe(position, standing.reading))
        return _judge_pending_throws(replace(after, in_step=True))
    after = accept(standing, positions, observe(position))
    # The roll or card that was missing may be all it takes to explain the table, or show it to be wrong.
    if standing.reading and not standing.ahead and position.bags == standing.position.bags:
        return decide(after, may_revise=False)
    after = replace(after, ahead=standing.ahead + after.position.length - standing.position.length)
    is_late_card = standing.notice and position.last and position.last.action.picks
    is_throw_pending = any(throw.is_firm for throw in after.throws)
    return decide(after, may_revise=False) if is_late_card or is_throw_pending else after


def _judge_pending_throws(standing: Standing) -> Standing:
    """Judge the throws that waited for the players' word, with the table taken to be as they said."""
    if not (standing.reading and any(throw.is_firm for throw in standing.throws)):
        return standing
    told = replace(standing.reading, cells=Reading.of(standing.table).cells, hidden=frozenset(), revised=frozenset())
    return replace(decide(replace(standing, reading=told), may_revise=False), reading=standing.reading)


def _update_throws(standing: Standing, position: Position) -> Standing:
    """Return the state without the throws that the rolls in `position` stand for.

    A throw that was made just before a card that calls for it now counts.
    """
    throws = list(standing.throws)
    new = list(islice(position.back(), position.length - standing.position.shared_length(position)))
    for rolled in reversed(new):
        if throws and rolled.was_roll and rolled.before and rolled.last:
            written = position.game.write_roll(rolled.before.state, [die.face for die in throws[0].dice])
            if throws[0].is_doubtful or not throws[0].is_firm or written == rolled.last.action.notation:
                del throws[0]
    is_called_for = position.roll and position.last and position.last.action.picks
    if (
        throws
        and is_called_for
        and throws[-1].kind is ThrowKind.TENTATIVE
        and throws[-1].game_length == standing.position.length
    ):
        throws[-1] = replace(throws[-1], kind=ThrowKind.THROWN)
    return replace(standing, throws=tuple(throws))


def _is_on_table(standing: Standing, position: Position) -> bool:
    if not standing.reading:
        return False
    observed = observe(position, standing.reading)
    cost = sum(observed.compute_cell_cost(cell, position.bags) for cell in observed.against(position.bags))
    return cost <= standing.config.max_misread_cost


def _play_after_silent_passes(position: Position, notation: str) -> list[Position]:
    """Cards may be a later player's, if those before could have passed without a word. The table will tell."""
    found = []
    for _ in position.game.players[1:]:
        if not (passed := list_silent_successors(position)):
            break
        position = passed[0]
        with suppress(Illegal):
            found.append(position.play(notation))
    return [after for after in found if after.last and after.last.action.picks]
