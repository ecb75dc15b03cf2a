"""Generates a record's comments: fouls that were undone, and actions that were inferred."""

from collections.abc import Iterator, Sequence

from rules.records.notes import Comment
from rules.referee import Kind, RefereeView, Standing, Verdict


def generate_comments(before: Standing, after: Standing, verdicts: Sequence[Verdict]) -> Iterator[Comment]:
    """Yield the comments for the `verdicts` of one reading, which took the referee from `before` to `after`."""
    length, foul = before.position.length, RefereeView(before).objection
    if (
        foul
        and foul.kind is Kind.ILLEGAL
        and RefereeView(after).objection is not foul
        and _was_put_back(foul, verdicts)
    ):
        name = before.position.game.name(before.position.turn if foul.side is None else foul.side)
        text = f"Foul by {name}, put back{f': {foul.attempt}' if foul.attempt else ''}. {foul.reason}"
        yield Comment(min(length, after.position.length), text)
    for verdict in verdicts:
        length += len(verdict.played) - verdict.replaces
        if verdict.kind is Kind.ALLOWED and foul:
            yield Comment(length, f"{verdict.reason} {foul.reason}")
        elif verdict.kind is Kind.READY and verdict.replaces:
            dropped = ", ".join(played.action.notation for played in before.position.history)
            yield Comment(length, f"{verdict.reason} Played before that: {dropped}.")
        elif verdict.reason and verdict.played and verdict.kind is Kind.LEGAL:
            yield Comment(length, verdict.reason)


def _was_put_back(foul: Verdict, verdicts: Sequence[Verdict]) -> bool:
    """Return whether `foul` was undone, and not made legal by a later event such as a missing roll."""
    if not verdicts or verdicts[0].kind not in (Kind.RESTORED, Kind.LEGAL):
        return False
    return all(played.action.notation != foul.attempt for played in verdicts[0].played)
