"""Builds the questions that the referee asks, each with its likely answers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from rules.errors import Illegal, Unreadable
from rules.layout import find_differing_cells
from rules.position import Position
from rules.referee import messages
from rules.referee.commits import commit_hypothesis
from rules.referee.history import play_forced_passes
from rules.referee.hypothesis import AssumedRoll, Hypothesis, OriginKind
from rules.referee.likelihood import Evidence
from rules.referee.standing import Standing
from rules.referee.throws import generate_faces
from rules.referee.verdicts import Choice, Kind, Topic, Verdict

MAX_CARD_CHOICE_COUNT = 13
"""A whole suit."""


def ask_about_table(
    evidence: Evidence, question: str | None, offered: Sequence[Hypothesis], *, may_be_foul: bool = False
) -> Standing:
    """Return the state with `question` on show, and the `offered` histories as its answers.

    With no `question`, it asks about the cells in doubt.
    """
    has_cards = any(hypothesis.cards or hypothesis.unseen_steps for hypothesis in offered)
    limit = MAX_CARD_CHOICE_COUNT if has_cards else evidence.config.max_choice_count
    positions = [_drop_trailing_roll(hypothesis) for hypothesis in offered[:limit]]
    notice = _create_question(evidence, question, positions, Topic.CARDS if has_cards else Topic.TABLE, may_be_foul)
    return replace(evidence.standing, notice=notice)


def ask_about_unseen_roll(evidence: Evidence, variants: Sequence[Position], hypothesis: Hypothesis) -> Standing:
    """Return the state with a question whose answers are `variants`: `hypothesis` with each roll that fits."""
    length = _drop_trailing_roll(hypothesis).length
    offered = variants[: evidence.config.max_choice_count]
    positions = [next(at for at in variant.back() if at.length <= length) for variant in offered]
    return replace(evidence.standing, notice=_create_question(evidence, messages.NO_ROLL, positions, Topic.UNSEEN_ROLL))


def ask_about_dice(evidence: Evidence, roll: AssumedRoll, *, is_used: bool) -> Standing:
    """Return the state with all before `roll` accepted, and a question about its throw, which stays pending."""
    standing, parent, throw = evidence.standing, roll.parent, roll.throw
    later = standing.throws[next(index for index, it in enumerate(standing.throws) if it is throw) + 1 :]
    if parent.move_count or parent.rolls or parent.origin.kind is not OriginKind.ACCEPTED:
        standing = commit_hypothesis(evidence, parent, ())
        standing = replace(standing, in_step=not evidence.fit_cells(parent.position).mismatches)
    before, choices = standing.position if standing.position.roll else parent.position, []
    for faces, _ in islice(generate_faces(throw, before, evidence.config), evidence.config.max_choice_count):
        with suppress(Illegal, Unreadable):
            choices.append(Choice(" ".join(map(str, faces)), play_forced_passes(before.after_roll(faces))))
    if len(throw.dice) > throw.die_count:
        choices.append(Choice(messages.ROLL_AGAIN, standing.position))
    notice = Verdict(Kind.UNSURE, messages.describe_doubtful_throw(throw), choices=tuple(choices), topic=Topic.DICE)
    return replace(standing, notice=notice, throws=(replace(throw, is_used=throw.is_used or is_used), *later))


def ask_about_ignored_throw(standing: Standing) -> Verdict | None:
    """Return what to say of the last pending throw, if it is incomplete, or came with actions unspent."""
    position, throw = standing.position, standing.throws[-1] if standing.throws else None
    if not throw or position.outcome:
        return None
    if throw.is_incomplete:
        missing_count = throw.die_count - len(throw.dice)
        return Verdict(Kind.UNFINISHED, messages.describe_missing_dice(missing_count)) if position.roll else None
    if not (throw.is_firm and (skip := position.game.skip(position.state))):
        return None
    skipped = position.apply_legal(skip)
    with suppress(Illegal, Unreadable):
        skipped = skipped if throw.is_doubtful else skipped.after_roll([die.face for die in throw.dice])
    choices = (Choice(messages.FINISH, position), Choice(messages.SKIP, skipped))
    return Verdict(Kind.UNSURE, messages.describe_unspent_actions(position), choices=choices)


def _create_question(
    evidence: Evidence, question: str | None, offered: Sequence[Position], topic: Topic, may_be_foul: bool = False
) -> Verdict:
    position, observed = evidence.standing.position, evidence.observed
    cells = observed.against(position.bags).union(
        *(find_differing_cells(position.bags, after.bags) for after in offered)
    )
    choices = [Choice(messages.describe_history(position, after), after) for after in offered]
    choices.append(Choice(messages.NO_PLAY if topic is Topic.CARDS else messages.NOTHING_CHANGED, position))
    if may_be_foul or all(observed.against(after.bags) for after in [position, *offered]):
        choices.append(Choice(messages.NOT_LEGAL))
    return Verdict(
        Kind.UNSURE, question or messages.describe_unclear(cells), choices=tuple(choices), cells=cells, topic=topic
    )


def _drop_trailing_roll(hypothesis: Hypothesis) -> Position:
    """A throw that follows the move in question stays pending, and is judged after the answer."""
    while hypothesis.rolls and hypothesis.rolls[-1].parent.move_count == hypothesis.move_count > 0:
        hypothesis = hypothesis.rolls[-1].parent
    return hypothesis.position
