"""The other faces that a hypothesis's rolls may have had, and how a roll in doubt is recorded."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from operator import and_
from typing import NamedTuple

from rules.actions.unread_rolls import UNREAD, create_unread_roll
from rules.errors import Illegal, Unreadable
from rules.position import Position
from rules.referee import messages
from rules.referee.config import RefereeConfig
from rules.referee.hypothesis import AssumedRoll, Hypothesis
from rules.referee.throws import Faces, ThrowKind, generate_faces

MIN_RECORDED_PROBABILITY = 0.5
"""A doubtful die must be likelier than this for its face to be written, as inferred, and not as `?`."""


class RollVariant(NamedTuple):
    faces: Faces
    cost: float
    position: Position


class RecordedRolls(NamedTuple):
    position: Position
    remark: str

    variants: list[RollVariant]
    """Histories with other faces, where the record names faces that are not certain."""


def generate_roll_variants(roll: AssumedRoll, end: Position, config: RefereeConfig) -> Iterator[RollVariant]:
    """Yield the history `end` once for each set of faces that `roll` may have had and that its later actions allow."""
    before = next(at for at in end.back() if at.length == roll.parent.position.length)
    later = end.since(before.length + 1)
    for faces, cost in generate_faces(roll.throw, before, config):
        with suppress(Illegal, Unreadable):
            yield RollVariant(faces, cost, before.after_roll(faces).replay(later))


def record_rolls(hypothesis: Hypothesis, config: RefereeConfig) -> RecordedRolls:
    """Return the position of `hypothesis` with each roll that was not plainly seen written as such."""
    end, remark, others = hypothesis.position, "", list[RollVariant]()
    for roll in hypothesis.rolls:
        variants = list(generate_roll_variants(roll, end, config))
        is_seen = roll.throw.kind in (ThrowKind.THROWN, ThrowKind.SCATTERED) and not roll.throw.is_doubtful
        rolled = next(at for at in end.back() if at.length == roll.parent.position.length + 1)
        if is_seen or not _is_unread(roll, variants, end):
            others += (it for it in variants if it.position.bags == end.bags and it.faces != roll.faces)
        else:
            assert rolled.before and rolled.last
            known = sorted(reduce(and_, (Counter(variant.faces) for variant in variants)).elements(), key=str)
            faces = [*known, *[UNREAD] * (len(roll.faces) - len(known))]
            rolled = rolled.before.apply_legal(create_unread_roll(faces, rolled.last.action))
        if not is_seen:
            assert rolled.last
            end = rolled.mark_inferred().replay(end.since(rolled.length))
            remark = messages.describe_inferred_roll(
                rolled.last.action.notation, is_seen=roll.throw.kind is not ThrowKind.UNSEEN
            )
    return RecordedRolls(end, remark, others)


def _is_unread(roll: AssumedRoll, variants: list[RollVariant], end: Position) -> bool:
    """A reader gives `?` any legal face, so it is written only if all leave the same table and score."""
    if len(variants) < 2 or any((it.position.bags, it.position.score) != (end.bags, end.score) for it in variants):
        return False
    dice = roll.throw.dice
    is_as_read = Counter(die.face for die in dice) == Counter(roll.faces)
    return not (is_as_read and all(die.chance > MIN_RECORDED_PROBABILITY for die in dice))
