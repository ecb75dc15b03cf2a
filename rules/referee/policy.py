"""Turns the margin between explanations into a decision: accept, wait, ask, object, or report the table lost."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from math import inf

from rules.layout import count_tokens, find_differing_cells
from rules.referee import messages
from rules.referee.beam_search import Fit, search_histories
from rules.referee.card_changes import list_card_changes, recognize_cards
from rules.referee.card_residuals import find_card_doubt
from rules.referee.carrying import leaves_no_trace_of_landing
from rules.referee.commits import commit_hypothesis, record_fault
from rules.referee.explain_illegal import explain_illegal
from rules.referee.hypothesis import Hypothesis, OriginKind
from rules.referee.likelihood import Evidence
from rules.referee.lost import create_lost_verdict
from rules.referee.origins import list_accepted_origins, list_deferred_origins, list_reread_origins
from rules.referee.partial_moves import describe_hidden_move, is_no_single_foul
from rules.referee.questions import ask_about_dice, ask_about_ignored_throw, ask_about_table, ask_about_unseen_roll
from rules.referee.residuals import Residual, ResidualKind, explain_unchanged, generate_prefix_residuals
from rules.referee.rolls import generate_roll_variants
from rules.referee.standing import Standing
from rules.referee.throws import ThrowKind, demote_throws
from rules.referee.verdicts import Kind, Topic, Verdict
from rules.rewinding import find_closer_ancestor


def decide(standing: Standing, *, strict: bool = False, may_revise: bool = True) -> Standing:
    """Return the state once its last reading and its pending throws are judged.

    If `strict`, no foul stands unasked. Unless `may_revise`, every history starts from the accepted position.
    """
    if standing.position.outcome or not standing.reading:
        return standing
    if standing.reading.cards is not None:
        standing = replace(standing, counted=recognize_cards(standing))
    evidence = Evidence(standing)
    origins = list_accepted_origins(evidence)
    root = Hypothesis.at(origins[0])
    deferred = list_deferred_origins(evidence, strict=strict) if may_revise else []
    if may_revise and not (standing.ahead or standing.abandoned) and (reread := list_reread_origins(evidence)):
        result = search_histories(evidence, reread)
        if result.fits and not evidence.fit_cells(result.fits[0].hypothesis.position).mismatches:
            return _Policy(evidence, result.fits, result.hypotheses, [], strict).decide()
    # Partial moves are found only by the search, so this first account is an upper bound.
    fallback = explain_unchanged(evidence, root, ())
    fits, hypotheses = search_histories(evidence, origins, deferred, fallback.cost if fallback else inf)
    residuals = list(generate_prefix_residuals(evidence, hypotheses))
    # No move is half made if the table shows a move and its reply whole.
    is_whole = any(_is_short_and_exact(evidence, fit.hypothesis) for fit in fits)
    under_way = [it for it in hypotheses if it.cards or not is_whole]
    if fallback and (unchanged := explain_unchanged(evidence, root, under_way)):
        residuals.insert(0, unchanged)
        if unchanged.kind is ResidualKind.PARTIAL:
            # Waiting loses nothing, so a half-made move is no reason to revise the record and add to it too.
            fits = [fit for fit in fits if not (_is_revision(fit.hypothesis) and fit.hypothesis.move_count)]
    return _Policy(evidence, fits, hypotheses, sorted(residuals, key=lambda it: round(it.cost, 6)), strict).decide()


def _is_revision(hypothesis: Hypothesis) -> bool:
    return hypothesis.origin.kind is OriginKind.REVISION and hypothesis.origin.announcement is not None


def _is_short_and_exact(evidence: Evidence, hypothesis: Hypothesis) -> bool:
    is_guess = hypothesis.origin.announcement or any(roll.throw.kind is ThrowKind.UNSEEN for roll in hypothesis.rolls)
    return hypothesis.turn_count <= 2 and not (is_guess or evidence.fit_cells(hypothesis.position).mismatches)


class _Policy:
    def __init__(
        self,
        evidence: Evidence,
        fits: Sequence[Fit],
        hypotheses: Sequence[Hypothesis],
        residuals: Sequence[Residual],
        strict: bool,
    ) -> None:
        self.evidence, self.standing, self.config = evidence, evidence.standing, evidence.config
        self.fits, self.hypotheses, self.residuals, self.strict = fits, hypotheses, residuals, strict
        self.observed = evidence.observed
        self.mismatches = evidence.fit_cells(self.standing.position).mismatches

    def decide(self) -> Standing:
        if self.fits and not (self.residuals and self.residuals[0].cost < self.fits[0].cost):
            return self._follow_fit(self.fits[0])
        return self._follow_residual(self.residuals[0]) if self.residuals else self._ask_question()

    # A legal history explains everything best.

    def _follow_fit(self, best: Fit) -> Standing:
        evidence, config = self.evidence, self.config
        look, limit = self._get_look(best.hypothesis), best.cost + config.margin
        alike = [fit for fit in self.fits if self._get_look(fit.hypothesis) == look]
        in_sight = [fit for fit in alike if fit.cost < limit and fit.hypothesis.touched.isdisjoint(evidence.hidden)]
        if not in_sight or self._has_hidden_twin(in_sight[0], alike):
            histories = [
                it.position
                for cost, it in alike
                if cost < limit and not (it.rolls or it.cards or it.origin.announcement)
            ]
            return replace(self._wait_for_hidden_cells(), hidden_histories=tuple(histories[: config.max_choice_count]))
        hypothesis = in_sight[0].hypothesis
        if self._is_fault_possible(hypothesis):
            return self.standing
        if self._is_implausible_run(hypothesis):
            return self._report_lost()
        if asking := self._ask_about_rolls(hypothesis):
            return asking
        is_contested = any(fit.cost < limit and self._get_look(fit.hypothesis) != look for fit in self.fits)
        may_be_foul = any(it.kind is ResidualKind.VIOLATION and it.cost < limit for it in self.residuals)
        is_card_guess = bool(hypothesis.unseen_steps)
        if is_contested or (may_be_foul and not is_card_guess) or not self._is_plainly_seen(hypothesis):
            if self.standing.position.game.hides_pieces and evidence.hidden and self._has_hidden_rival(limit):
                return self._wait_for_hidden_cells()
            is_sharp = not evidence.fit_cells(hypothesis.position).mismatches and may_be_foul
            question = messages.describe_foul_or_moves(hypothesis) if is_sharp else None
            return self._ask_question(question, hypothesis, may_be_foul=may_be_foul)
        is_single_move = hypothesis.origin.kind is OriginKind.ACCEPTED and hypothesis.action_count == 1
        may_be_lifted = is_single_move and leaves_no_trace_of_landing(
            hypothesis.position, self.standing.table, self.observed
        )
        if may_be_lifted and evidence.hidden:
            return self._wait_for_hidden_cells()
        if question := messages.ONLY_LIFTED if may_be_lifted else self._find_ambiguity(in_sight):
            return self._ask_question(
                question, hypothesis, [it.hypothesis for it in in_sight if it.hypothesis.move_count]
            )
        after = commit_hypothesis(evidence, hypothesis, self.fits)
        stale = find_differing_cells(evidence.observe(after.position).bags, after.position.bags) & evidence.hidden
        after = replace(after, in_step=stale.isdisjoint(self.observed.reading.cells))
        notice = ask_about_ignored_throw(after) or messages.describe_unread_cards(
            after.position, list_card_changes(after)
        )
        return replace(after, notice=notice, throws=demote_throws(after.throws))

    def _has_hidden_twin(self, best: Fit, alike: Sequence[Fit]) -> bool:
        """Return whether the change that `best` explains is as likely the visible half of another move."""
        hidden, limit = self.evidence.hidden, best.cost + self.config.tie_margin
        twins = (it for cost, it in alike if cost <= limit and it.touched & hidden and it.touched - hidden)
        return any(twin.position.bags != best.hypothesis.position.bags for twin in twins)

    def _get_look(self, hypothesis: Hypothesis) -> Hashable:
        """Hypotheses with one look cannot be told apart by any cell in sight."""
        position = hypothesis.position
        return frozenset((cell, position.bags.get(cell)) for cell in self.evidence.fit_cells(position).mismatches)

    def _is_plainly_seen(self, hypothesis: Hypothesis) -> bool:
        """Return whether each cell that only the reading vouches for shows the move, and the others hardly object."""
        position, config, notice = hypothesis.position, self.config, self.standing.notice
        observed = self.evidence.observe(position)
        asked = notice.cells if notice and notice.kind is Kind.UNSURE else frozenset()
        cells = hypothesis.unconfirmed - asked or hypothesis.unconfirmed
        strays = self.evidence.fit_cells(position).mismatches - hypothesis.touched
        stray_cost = sum(observed.compute_cell_cost(cell, position.bags) for cell in strays)
        return stray_cost <= config.max_stray_cost and self.evidence.shows_move(cells, position)

    def _is_fault_possible(self, hypothesis: Hypothesis) -> bool:
        """Return whether the foul that was called may still be on the table, for all that `hypothesis` says."""
        fault, observed, bags = self.standing.fault, self.observed, hypothesis.position.bags
        if not (fault and fault.verdict.kind is Kind.ILLEGAL) or hypothesis.origin.announcement:
            return False
        disputed = fault.verdict.cells
        return not disputed.isdisjoint(observed.hidden | observed.against(bags)) or any(
            observed.chance(cell, bags) < self.config.min_restore_probability
            and observed.compute_cell_cost(cell, fault.seen) <= self.config.margin
            for cell in disputed
        )

    def _is_implausible_run(self, hypothesis: Hypothesis) -> bool:
        """Some run of legal moves leads to a table that is being cleared, or put back, too."""
        if hypothesis.turn_count <= 2:
            return False
        start, end = self.standing.position, hypothesis.position
        capture_count = count_tokens(start.bags, *start.bags).total() - count_tokens(end.bags, *end.bags).total()
        is_rewound = find_closer_ancestor(start, self.observed.against) is not None
        is_roundabout = hypothesis.revisit_count > hypothesis.move_count // self.config.moves_per_revisit
        return is_rewound or is_roundabout or capture_count > self.config.max_unseen_capture_count

    def _find_ambiguity(self, alike: Sequence[Fit]) -> str | None:
        """Return the question to ask if the table does not tell the first of `alike` from something that matters."""
        cost, best = alike[0]
        position, game = best.position, best.position.game
        if not best.move_count:
            return None
        if best.cards or best.unseen_steps:
            close = [fit.hypothesis for fit in alike if fit.cost < cost + self.config.margin]
            return find_card_doubt(self.evidence, best, [fit.hypothesis for fit in alike], close)
        if any(roll.throw.is_doubtful for roll in best.rolls):
            return None
        ties = (it for total, it in alike[1:] if total <= cost + self.config.tie_margin and it.origin is best.origin)
        if any(game.matters(position.state, tie.position.state) for tie in ties):
            return messages.WHICH_CARDS if position.last and position.last.action.picks else messages.WHICH_MOVE
        return None

    def _ask_about_rolls(self, hypothesis: Hypothesis) -> Standing | None:
        """Return the state with a question if `hypothesis` has a roll in doubt that play has not gone on from."""
        position, notice = hypothesis.position, self.standing.notice
        for roll in hypothesis.rolls:
            is_followed = roll is not hypothesis.rolls[-1]
            if roll.throw.kind is ThrowKind.UNSEEN:
                offered = notice.choices[0].position if notice and notice.topic is Topic.UNSEEN_ROLL else None
                variants = [it.position for it in generate_roll_variants(roll, position, self.config)]
                variants = [variant for variant in variants if variant.bags == position.bags]
                if not offered or not (is_followed or (len(variants) == 1 and position.length > offered.length)):
                    return ask_about_unseen_roll(self.evidence, variants, hypothesis)
            elif roll.throw.is_doubtful and not is_followed:
                is_used = hypothesis.move_count > roll.parent.move_count or position.bags != roll.parent.position.bags
                others = (it.position for it in generate_roll_variants(roll, position, self.config))
                if not is_used or any(
                    other.bags == position.bags and position.game.matters(position.state, other.state)
                    for other in others
                ):
                    return ask_about_dice(self.evidence, roll, is_used=is_used)
        return None

    # Something remains that no legal history explains.

    def _follow_residual(self, best: Residual) -> Standing:
        hypothesis, limit = best.hypothesis, best.cost + self.config.margin
        if best.kind in (ResidualKind.VIOLATION, ResidualKind.LOST) and (steady := self.evidence.remove_flicker()):
            return decide(replace(self.standing, reading=steady), strict=self.strict)
        if best.kind is ResidualKind.VIOLATION and (rivals := [fit for fit in self.fits if fit.cost < limit]):
            if not rivals[0].hypothesis.touched.isdisjoint(self.evidence.hidden):
                return self._wait_for_hidden_cells()
            if asking := self._ask_about_rolls(rivals[0].hypothesis):
                return asking
            is_sharp = not self.evidence.fit_cells(rivals[0].hypothesis.position).mismatches
            question = messages.describe_foul_or_moves(rivals[0].hypothesis) if is_sharp else None
            return self._ask_question(question, hypothesis, may_be_foul=True)
        if best.kind is ResidualKind.HIDDEN:
            return self._wait_for_hidden_cells()
        if hypothesis.position is not self.standing.position:
            return self._accept_prefix(best)
        if best.kind is ResidualKind.VIOLATION:
            return self._apply_card_verdict(best.notice)
        if best.kind is ResidualKind.LOST:
            sure = [cell for cell in self.mismatches if self._is_sure(cell)]
            is_sure = self.standing.fault or 2 * len(sure) > len(self.mismatches) or self.observed.reading.revised
            return self._report_lost() if is_sure else self._ask_question()
        if best.kind is ResidualKind.UNCHANGED_FAULT:
            return self._repeat_objection()
        assert best.notice
        # A foul is over once only cards are waited for.
        fault = self.standing.fault if best.notice.cells else None
        throws = demote_throws(self.standing.throws)
        return replace(self.standing, notice=best.notice, fault=fault, throws=throws)

    def _accept_prefix(self, best: Residual) -> Standing:
        """Accept the hypothesis of `best`, and judge the rest of the evidence from there."""
        hypothesis, standing = best.hypothesis, self.standing
        if hypothesis.cards:
            alike = [it.hypothesis for it in self.residuals if it.hypothesis.used_cards == hypothesis.used_cards]
            close = [
                it.hypothesis
                for it in self.residuals
                if it.hypothesis.used_cards == hypothesis.used_cards and it.cost < best.cost + self.config.margin
            ]
            if question := find_card_doubt(self.evidence, hypothesis, alike, close):
                return self._ask_question(question, hypothesis, alike)
        ties = [
            Fit(it.cost, it.hypothesis)
            for it in self.residuals
            if it.hypothesis.position.bags == hypothesis.position.bags
        ]
        after = commit_hypothesis(self.evidence, hypothesis, [it for it in ties if it.hypothesis.rolls])
        if best.kind is ResidualKind.LAG:
            after = replace(after, ahead=standing.ahead + after.position.length - standing.position.length)
        else:
            fault = None if hypothesis.origin.announcement else standing.fault
            notice = standing.notice if fault else None
            visit_count = standing.visit_count and max(standing.visit_count - hypothesis.move_count, 1)
            after = replace(after, fault=fault, notice=notice, visit_count=visit_count, unwatched=standing.unwatched)
            after = decide(after, strict=self.strict, may_revise=False)
        is_called = after.notice and after.notice.kind in (Kind.ILLEGAL, Kind.LOST)
        roll = hypothesis.rolls[-1] if hypothesis.rolls else None
        if roll and roll.throw.is_doubtful and hypothesis.move_count == roll.parent.move_count and not is_called:
            has_moved = any(shift.target for shift in self.evidence.list_shifts(standing.position))
            return ask_about_dice(self.evidence, roll, is_used=has_moved and not standing.ahead)
        return after

    def _apply_card_verdict(self, verdict: Verdict | None) -> Standing:
        """`verdict` is the objection to the cards, or the question about them, if there is one."""
        standing, fault = self.standing, self.standing.fault
        if verdict and verdict.kind is Kind.UNSURE:
            return replace(standing, notice=verdict)
        if verdict:
            is_same = fault and (fault.verdict.reason, fault.verdict.cells) == (verdict.reason, verdict.cells)
            return replace(standing, notice=verdict) if is_same else record_fault(standing, self.observed, verdict)
        if not all(map(self._is_sure, self.mismatches)):
            return self._ask_question()
        verdict = explain_illegal(standing, self.observed, self.hypotheses)
        is_unanswered = standing.notice and standing.notice.kind is Kind.UNSURE and standing.notice.cells
        if self.evidence.may_hide_moves or (is_unanswered and not verdict.attempt):
            return self._ask_question(messages.MOVES_WENT_UNSEEN, may_be_foul=True)
        return record_fault(standing, self.observed, verdict)

    def _repeat_objection(self) -> Standing:
        standing, fault = self.standing, self.standing.fault
        assert fault
        seen = self.observed.over(standing.position.bags)
        has_gone_on = fault.verdict.kind is Kind.ILLEGAL and not self.strict and self.observed.against(fault.seen)
        if has_gone_on and is_no_single_foul(standing.position, seen):
            return self._report_lost()  # Play has gone on over the foul in a way that cannot be followed.
        charge = explain_illegal(standing, self.observed)
        notice = replace(fault.verdict, put_back=charge.put_back, cells=charge.cells)
        return replace(standing, notice=notice, throws=demote_throws(standing.throws))

    def _report_lost(self) -> Standing:
        return record_fault(self.standing, self.observed, create_lost_verdict(self.standing, self.observed))

    def _wait_for_hidden_cells(self) -> Standing:
        return replace(self.standing, notice=describe_hidden_move(self.mismatches))

    def _has_hidden_rival(self, limit: float) -> bool:
        return any(cost < limit and it.touched & self.evidence.hidden for cost, it in self.fits)

    def _is_sure(self, cell: str) -> bool:
        return self.observed.confidence(cell) >= self.config.min_object_probability

    def _ask_question(
        self,
        question: str | None = None,
        best: Hypothesis | None = None,
        offered: Sequence[Hypothesis] = (),
        *,
        may_be_foul: bool = False,
    ) -> Standing:
        """Ask `question`, offering `offered` or else the best history for each look. A roll before the doubt stands."""
        first_roll = best.rolls[0] if best and best.rolls and not best.rolls[0].parent.move_count else None
        if first_roll and first_roll.throw.kind is not ThrowKind.UNSEEN:
            if first_roll.throw.is_doubtful:
                return ask_about_dice(self.evidence, first_roll, is_used=True)
            # The same roll may be another player's, after a silent pass.
            rolled = [Fit(it.cost, it) for it in self.hypotheses if len(it.rolls) == 1 and not it.move_count]
            own = next((it for _, it in rolled if it.rolls[0] is first_roll), None)
            if first_roll.throw.is_firm and own and own.origin.kind is OriginKind.ACCEPTED:
                after = replace(commit_hypothesis(self.evidence, own, rolled), fault=self.standing.fault)
                return decide(after, strict=self.strict)
        if not offered:
            by_look = {self._get_look(it): it for _, it in reversed(self.fits) if it.touched or it.origin.announcement}
            offered = [it for _, it in self.fits if it is by_look.get(self._get_look(it))]
        return ask_about_table(self.evidence, question, offered, may_be_foul=may_be_foul)
