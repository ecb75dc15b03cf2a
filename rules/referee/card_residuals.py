"""What to say when cards or dominoes are doubtful, or fit no completed play."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import dist

from rules.errors import Illegal, Unreadable
from rules.layout import Shift
from rules.observation import Observation
from rules.pieces import Cell
from rules.position import Position
from rules.referee import messages
from rules.referee.card_changes import MIN_CARD_PROBABILITY, Change, summarize_changes
from rules.referee.explain_illegal import explain_illegal
from rules.referee.hypothesis import Hypothesis
from rules.referee.likelihood import Evidence
from rules.referee.partial_moves import describe_hidden_move, is_between, is_no_single_foul
from rules.referee.questions import ask_about_table
from rules.referee.standing import Standing
from rules.referee.verdicts import Kind, Verdict

MAX_RUNNER_UP_RATIO = 0.1
MAX_NEIGHBOUR_DISTANCE = 1.45
"""In cell widths."""


def find_card_doubt(
    evidence: Evidence, best: Hypothesis, alike: Sequence[Hypothesis], close: Sequence[Hypothesis]
) -> str | None:
    """Return the question that the cards of `best` raise, if any. `alike` fit the table too, and `close` as well."""
    position, game = best.position, best.position.game
    if best.unseen_steps:
        return messages.describe_unseen_card(is_unread=any(not change.cell for change in evidence.all_cards))
    doubtful = [change for change, name in best.cards if _is_doubtful(evidence, change, name, best, alike)]
    # Players who play a later card over a question have agreed with its likeliest answer.
    own = game.discarded(position.last.action) if position.last else ()
    discards = [change for change in evidence.cards if change.is_sure and not change.cell and change.name not in own]
    if doubtful and not any(change.look > max(each.look for each in doubtful) for change in discards):
        return messages.describe_doubtful_card(
            is_tile=bool(doubtful[0].cell and game.card_places and game.card_places.dominoes)
        )
    latest = max((change.look for change, _ in best.cards if not change.cell), default=-1)
    if any(it.is_likely and not it.cell and it.look <= latest for it in evidence.list_unused_cards(best)):
        return messages.CARD_LEFT_OVER
    rivals = (it.position.state for it in close if it.action_count == best.action_count and it.origin is best.origin)
    if any(game.matters(position.state, it) or game.lying(position.state) != game.lying(it) for it in rivals):
        return messages.WHICH_PLAY
    return None


def explain_card_residual(standing: Standing, evidence: Evidence, hypotheses: Sequence[Hypothesis]) -> Verdict:
    """Return the verdict if no play shows in full: one is under way, a rule is broken, or something is misread."""
    position, observed, changes = standing.position, evidence.observed, evidence.all_cards
    plays = [it for it in hypotheses if it.cards or it.unseen_steps]
    sure = [change for change in changes if change.is_sure]
    seen, mismatches = observed.over(position.bags), observed.against(position.bags)
    moves, on_cells = evidence.list_shifts(position), {change for change in sure if change.cell}
    has_moved = any(shift.target for shift in moves)
    is_under_way = any(
        play.cards and on_cells <= play.used_cards and is_between(position.bags, play.position.bags, seen)
        for play in plays
    )
    if standing.fault and standing.fault.verdict.cells & observed.hidden:
        return standing.fault.verdict
    shown = [play for play in plays if not play.unseen_steps]
    if behind := [play for play in shown if _is_behind_another(play, observed)]:
        return _create_question(evidence, messages.PYRAMID_BEHIND_ANOTHER, behind)
    attempt, reason = _find_broken_rule(position, sure, moves)
    is_done = has_moved or any(not change.lifted or summarize_changes(sure).played for change in on_cells)
    if is_under_way or not is_done or not (reason or has_moved):
        awaited = messages.describe_awaited_play(position, changes, "" if is_under_way else reason)
        return Verdict(Kind.UNFINISHED, awaited, cells=mismatches, awaits_tap=True)
    if observed.hidden and any(shift.source is None for shift in moves):
        return describe_hidden_move(mismatches)
    if is_no_single_foul(position, seen):
        return Verdict(Kind.LOST)
    since = min((change.look for change in sure if not change.lifted), default=0)
    is_doubtful = any(not change.is_sure and change.look >= since for change in changes)
    threshold = evidence.config.min_object_probability
    if is_doubtful or any(_get_certainty(cell, position, observed, plays) < threshold for cell in mismatches):
        possible = [it for it in shown if evidence.fit_cells(it.position).cost <= evidence.config.max_misread_cost]
        return _create_question(evidence, messages.TABLE_MISFITS_CARDS, possible)
    foul = explain_illegal(standing, observed) if mismatches else Verdict(Kind.ILLEGAL, side=position.turn)
    cells = foul.cells.union(change.cell for change in on_cells if change.cell)
    return replace(foul, reason=reason or foul.reason, attempt=attempt or foul.attempt, cells=cells)


def _create_question(evidence: Evidence, question: str, offered: Sequence[Hypothesis]) -> Verdict:
    notice = ask_about_table(evidence, question, offered).notice
    assert notice
    return notice


def _is_doubtful(evidence: Evidence, change: Change, name: str, best: Hypothesis, alike: Sequence[Hypothesis]) -> bool:
    """A likely name is as good as a sure one if the rest of the play bears it out, and no other."""
    probability = change.names[name]
    others = (other for it in alike for each, other in it.cards if each is change and other != name)
    is_borne_out = (best.touched or (change.cell and len(best.cards) > 1)) and all(
        change.names[other] < MAX_RUNNER_UP_RATIO * probability for other in others
    )
    return probability < (evidence.config.min_accept_probability if is_borne_out else MIN_CARD_PROBABILITY)


def _get_certainty(cell: Cell, position: Position, observed: Observation, plays: Sequence[Hypothesis]) -> float:
    """Where the cards could change nothing, it is enough to be sure that something has changed."""
    if any(cell in play.touched for play in plays):
        return observed.confidence(cell)
    return 1 - observed.chance(cell, position.bags)


def _is_behind_another(play: Hypothesis, observed: Observation) -> bool:
    """All is as `play` leaves it, but that one pyramid seems to be in the next cell, perhaps as several."""
    board, bags = play.position.game.board, play.position.bags
    gains = {cell: len(observed.bags.get(cell, ())) - len(bags.get(cell, ())) for cell in observed.against(bags)}
    match sorted(gains, key=gains.__getitem__):
        case [source, target] if source in play.touched and target in bags.keys() - play.touched:
            reach = min(dist(*pair) for pair in pairwise(board.cells[source])) * MAX_NEIGHBOUR_DISTANCE
            is_near = dist(board.centre(source), board.centre(target)) < reach
            return gains[source] == -1 and gains[target] > 0 and is_near
    return False


def _find_broken_rule(position: Position, changes: Sequence[Change], moves: Sequence[Shift]) -> tuple[str | None, str]:
    """Return what was tried, and why it will not do, if the game can say."""
    game, attempt = position.game, None
    try:
        attempt = game.card_attempt(position.state, summarize_changes(changes), moves)
        after = position.play(attempt) if attempt else None
    except Illegal as refusal:
        return attempt, str(refusal)
    except Unreadable:
        return None, ""
    if after and after.last and any(shift.target for shift in moves):
        return None, messages.describe_misplayed_cards(after.last.action.words)
    return None, ""
