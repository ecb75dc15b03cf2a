"""Summarises the reading and the verdicts of one frame as text that is comparable between versions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rules.pieces import Pose, Stack, Table
from rules.reading import Reading
from rules.referee import Verdict
from rules.seating import Orientation


@dataclass(frozen=True)
class ReadingSummary:
    read: Sequence[str] = ()
    ruled: Sequence[str] = ()


def summarize_reading(
    reading: Reading, confirmed: Table | None, seating: Orientation, verdicts: Iterable[Verdict]
) -> ReadingSummary:
    """Return the cells of `reading` that differ from `confirmed`, in the game's cell names, and the `verdicts`."""
    reading, before = seating.for_game(reading), seating.for_game(Reading.of(confirmed or {})).table
    table = reading.table
    changed = sorted(cell for cell in {*table, *before} if sorted(table.get(cell, ())) != sorted(before.get(cell, ())))
    read = [f"{cell}: {' and '.join(map(_format_stack, table.get(cell, ()))) or 'empty'}" for cell in changed]
    if reading.hidden:
        read.append(f"out of sight: {' '.join(sorted(reading.hidden))}")
    if reading.throw:
        read.append(f"thrown: {' '.join(sorted(str(die.face) for die in reading.throw))}")
    return ReadingSummary(read, list(map(_format_verdict, verdicts)))


def _format_stack(stack: Stack) -> str:
    words = " under ".join(f"{piece.size.word} {piece.colour}" for piece in stack.pieces)
    return f"{words} lying" if stack.pose is Pose.LYING else words


def _format_verdict(verdict: Verdict) -> str:
    moves = ", ".join(played.action.notation for played in verdict.played) or verdict.attempt
    return " ".join(filter(None, [f"{verdict.kind}:", moves, verdict.reason]))
