"""The referee's state of one game: the position and the current verdict. It does not depend on a camera."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from rules.assistance.corrections import infer_shifts_from_notation
from rules.layout import Shift
from rules.pieces import Table
from rules.position import Position
from rules.referee import Event, Kind, Overruled, Standing, Tapped, Verdict, begin, judge


class Match:
    def __init__(self, position: Position) -> None:
        self.standing: Standing = begin(position)
        self.strict = False
        """Whether a foul must be undone even when play goes on."""
        self.verdict_count = 0
        self.refused_tap: tuple[Verdict, Sequence[Shift]] | None = None
        """The verdict on an illegal tap that is still displayed, and the shifts that it would have made."""
        self.latest_verdicts: tuple[Verdict, ...] = ()
        """The verdicts of the last event that had any."""
        self._accepted = Verdict(Kind.READY)
        self._tables: WeakKeyDictionary[Position, Table] = WeakKeyDictionary()

    @property
    def position(self) -> Position:
        return self.standing.position

    @property
    def verdict(self) -> Verdict:
        """The verdict to display now."""
        return self.refused_tap[0] if self.refused_tap else self.standing.shown or self._accepted

    def judge(self, event: Event, *, unwatched: bool = False) -> list[Verdict]:
        """Pass `event` to the referee, and return the new verdicts. A reading must use the game's cell names."""
        if isinstance(event, Overruled):
            event = replace(event, colours=self._tables.get(event.position))
        self.standing, verdict = judge(self.standing, event, strict=self.strict, unwatched=unwatched)
        self._tables[self.position] = self.standing.table
        if verdict is None:
            return []
        self.latest_verdicts = tuple(verdict.in_order())
        refused = isinstance(event, Tapped) and verdict.kind is Kind.ILLEGAL
        self.refused_tap = (
            (verdict, infer_shifts_from_notation(self.position, verdict.attempt or "")) if refused else None
        )
        return [self.announce(each) for each in verdict.in_order()]

    def refuse(self, reason: str, changes: Sequence[Shift]) -> None:
        """Display an illegal verdict with `reason` for a tapped move that has no notation."""
        self.refused_tap = self.announce(Verdict(Kind.ILLEGAL, reason)), changes

    def restart(self, position: Position) -> None:
        """Reset the referee to `position`, with no verdict."""
        self.standing, self.refused_tap = begin(position), None

    def announce(self, verdict: Verdict) -> Verdict:
        self.verdict_count += 1
        if verdict.kind in (Kind.READY, Kind.LEGAL, Kind.RESTORED, Kind.CORRECTED, Kind.ALLOWED):
            self._accepted = verdict
        return verdict
