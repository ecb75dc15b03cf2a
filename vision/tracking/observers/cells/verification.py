"""Reads again what was confirmed without a confident reading, so that no misread or wrong answer lasts."""

from collections import Counter
from collections.abc import Collection, Mapping
from math import inf

from rules.pieces import Cell, Piece, Table
from rules.reading import CellHypothesis, Reading
from vision.tracking.config import TrackerConfig
from vision.tracking.observers.cells.changes import CellChanges
from vision.tracking.observers.cells.conservation import Hypotheses, count_pieces

type Posteriors = Mapping[Cell, Hypotheses]


class DeferredVerification:
    def __init__(self, config: TrackerConfig) -> None:
        self.due_time = inf
        self._config = config
        self._overruled: set[Cell] = set()
        """Confirmed otherwise than read. They wait for the next move, as players may yet correct the table."""
        self._uncertain: set[Cell] = set()
        """Confirmed as read, but without confidence."""
        self._active: set[Cell] = set()
        """Those of either kind that are being read again."""

    def confirm(self, table: Table, previous: Table, reading: Reading, time: float) -> None:
        """Record that `table` follows `previous`, where the newest `reading` may have said otherwise."""
        self._release_cells(self._active - reading.hidden)
        for cell in {*table, *reading.cells} - reading.hidden:
            held, (best, *_) = table.get(cell, ()), reading.cells.get(cell, (CellHypothesis(()),))
            if best.stacks != held:
                # Players who overrule the verification too are not contradicted again.
                self._overruled |= {cell} - reading.revised
                self._uncertain.discard(cell)
            elif held != previous.get(cell, ()) and best.chance < self._config.confident_probability:
                self._uncertain.add(cell)
                self.due_time = time + self._config.verification_seconds

    def take_due_cells(self, changes: CellChanges, time: float, changed: Collection[Cell] = ()) -> set[Cell]:
        """Return the cells to verify now.

        A cell that changed strongly is read as any other. So is one that `changed` under a hand, unless overruled.
        """
        self._release_cells(changes.strong | changes.visited.intersection(changed) - self._overruled)
        due = set(self._overruled if changes.strong else ())
        if time >= self.due_time:
            due, self.due_time = due | self._uncertain, inf
        due -= self._active
        self._active |= due
        return due

    def apply_results(self, posteriors: Posteriors, confirmed: Table) -> tuple[Posteriors, frozenset[Cell]]:
        """Return `posteriors` with each verified cell upheld unless confidently contradicted, and the contradicted."""
        verified = self._active & posteriors.keys()
        arrived, left = _count_changes(posteriors.keys() - self._active, posteriors, confirmed)
        for cell in verified:
            gained, lost = _count_changes({cell}, posteriors, confirmed)
            if lost & arrived or gained & left:  # It is part of a move.
                self._release_cells({cell})
        revised = frozenset(c for c in verified & self._active if self._is_contradicted(c, posteriors[c][0], confirmed))
        upheld = {cell: (CellHypothesis(confirmed.get(cell, ())),) for cell in self._active - revised}
        return {**posteriors, **upheld}, revised

    def _is_contradicted(self, cell: Cell, best: CellHypothesis, confirmed: Table) -> bool:
        """Players know their colours and sizes better than the networks, which can dispute only a stack's presence."""
        held = confirmed.get(cell, ())
        differs = len(best.stacks) != len(held) if cell in self._overruled else best.stacks != held
        return differs and best.chance >= self._config.confident_probability

    def _release_cells(self, cells: Collection[Cell]) -> None:
        for each in (self._overruled, self._uncertain, self._active):
            each.difference_update(cells)


def _count_changes(
    cells: Collection[Cell], posteriors: Posteriors, confirmed: Table
) -> tuple[Counter[Piece], Counter[Piece]]:
    """Return the pieces that `cells` have gained, and those that they have lost."""
    old = count_pieces(confirmed.get(cell, ()) for cell in cells)
    new = count_pieces(posteriors[cell][0].stacks for cell in cells)
    return new - old, old - new
