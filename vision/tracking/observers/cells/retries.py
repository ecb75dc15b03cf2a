"""Decides whether a pass over the cells is reported, or which cells get another."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping

from rules.pieces import Cell, Table
from rules.reading import CellHypothesis, Reading
from vision.tracking.config import TrackerConfig
from vision.tracking.observers.cells.changes import CellChanges
from vision.tracking.observers.cells.conservation import Hypotheses, count_pieces
from vision.tracking.observers.cells.evidence import TableEvidence

_MIN_TRACED_PROBABILITY = 0.05
_TALL_PIECE_COUNT = 4


class RetryPolicy:
    def __init__(
        self, config: TrackerConfig, cells: Collection[Cell], evidence: TableEvidence, request: Callable[[float], None]
    ) -> None:
        """`request` asks the scheduler to read the board by a given time."""
        self.unread = set(cells)
        self.suspects: set[Cell] = set()
        """Cells that seem empty, but may hold a piece that has gone missing."""
        self.immediate: set[Cell] = set()
        """Cells to read again in the same frame, as another crop may be all that they need."""
        self._config, self._cells, self._evidence, self._request = config, frozenset(cells), evidence, request
        self._searched: set[Cell] = set()
        self._deferred: set[Cell] = set()
        """Suspects that wait for a hand to leave."""
        self._hidden = frozenset[Cell]()
        self._stable_since: dict[Cell, tuple[CellHypothesis, float]] = {}
        self._pass_count = self._setup_pass_count = self._passes_since_change = 0

    @property
    def is_retrying(self) -> bool:
        """A change has been read, and is to be read again before it is reported."""
        return self._pass_count > 0

    def restart(self) -> None:
        self._evidence.recognition.discard_cells(self._cells)
        self.unread = set(self._cells)

    def select_cells(self, changes: CellChanges, changed: set[Cell], time: float) -> set[Cell]:
        """Add the `changed` cells to the unread ones, and return those to read now."""
        self.unread |= changed
        self._stable_since = {cell: each for cell, each in self._stable_since.items() if cell not in changed}
        if changes.strong & changes.visited:
            self._pass_count = 0
        if self._evidence.confirmed is None:
            self._plan_setup(changes, time)
        return self.unread - changes.hidden

    def accept_pass(
        self, posteriors: Mapping[Cell, Hypotheses], last: Table, changes: CellChanges, time: float
    ) -> bool:
        """Return whether to report `posteriors`. If not, the next pass is planned. `last` was reported before."""
        self._pass_count += 1
        if self._evidence.confirmed is not None and self._plan_retry(posteriors, last, changes, time):
            return False
        self.unread, self._pass_count, self._searched = self.unread & changes.hidden, 0, set()
        self._deferred, self._hidden = self._deferred if changes.hidden else set(), changes.hidden
        return True

    def _plan_setup(self, changes: CellChanges, time: float) -> None:
        """Read all cells at each change, since the scale is fitted to them all, and again while the camera settles."""
        recognition = self._evidence.recognition
        if self.unread - changes.hidden:
            recognition.discard_cells(self._cells - changes.hidden)
            # The camera settles only once, so a later change gets one more pass, and not several.
            remaining_count = self._config.setup_pass_count if recognition.is_tinted else 2
            self._setup_pass_count = min(self._setup_pass_count, self._config.setup_pass_count - remaining_count)
            self._passes_since_change = 0
        if self._setup_pass_count < self._config.setup_pass_count:
            self.unread, self._setup_pass_count = set(self._cells), self._setup_pass_count + 1
            self._request(time + self._config.setup_interval_seconds)
            # The second pass over a tinted board is white-balanced. If that one is confirmed, so are all later ones.
            self._passes_since_change += 1
            if recognition.is_balanced != (is_balanced := recognition.is_tinted and self._passes_since_change == 2):
                recognition.is_balanced = is_balanced
                recognition.discard_cells(self._cells)

    def _plan_retry(
        self, posteriors: Mapping[Cell, Hypotheses], last: Table, changes: CellChanges, time: float
    ) -> bool:
        config, evidence, table = self._config, self._evidence, Reading(posteriors).table
        differing = {cell for cell in posteriors if table.get(cell) != last.get(cell)}
        uncertain = {
            c for c in self.unread & posteriors.keys() if posteriors[c][0].chance < config.confident_probability
        }
        # A slight doubt is left to the deferred verification, and one far from the move does not matter.
        size_limit = _TALL_PIECE_COUNT if evidence.network_weight else 0
        doubted = {
            cell for cell in uncertain if _sum_same_colours(posteriors[cell], size_limit) < config.retry_probability
        }
        unstable = self._find_unstable_cells({cell: posteriors[cell][0] for cell in doubted}, time)
        unstable &= differing | evidence.strongly_changed if differing else unstable
        suspects, sources = set[Cell](), set[Cell]()
        if evidence.network_weight:
            suspects = self._find_suspects(table, last, differing, changes)
            sources = self._find_sources(posteriors, last, differing | uncertain) - self._searched - changes.hidden
        is_clear = all(posteriors[cell][0].chance >= config.single_pass_probability for cell in differing)
        limit = config.max_pass_count if unstable or suspects or sources else config.default_pass_count
        if is_clear and not (uncertain or changes.hidden or suspects or sources):
            limit = 1
        if not (differing or uncertain or suspects) or self._pass_count >= limit:
            return False
        self.suspects |= suspects
        self.unread = (self.unread & changes.hidden) | differing | uncertain | suspects | sources
        self._searched |= sources
        evidence.raise_prior(sources & evidence.visited)
        if differing and not differing & table.keys():
            # The piece may have landed so faintly that its cell hardly changed.
            evidence.raise_prior(evidence.touched - last.keys(), config.touched_prior)
            if not changes.hidden and self._pass_count == 1:
                self.unread |= evidence.visited or self._cells
        self.immediate = self.unread - changes.hidden if suspects else set()
        if not self.immediate:
            should_wait = self._pass_count >= config.default_pass_count and not sources
            self._request(time + config.retry_seconds * should_wait)
        return True

    def _find_unstable_cells(self, best: Mapping[Cell, CellHypothesis], time: float) -> set[Cell]:
        """Return the cells whose `best` hypothesis changed lately. A doubt that outlasts a wait is no passing blur."""
        for cell, new in best.items():
            old, _ = self._stable_since.get(cell, (None, time))
            if not old or old.stacks != new.stacks or abs(old.chance - new.chance) > self._config.retry_drift:
                self._stable_since[cell] = new, time
        return {cell for cell in best if time < self._stable_since[cell][1] + self._config.retry_seconds}

    def _find_suspects(self, table: Table, last: Table, differing: set[Cell], changes: CellChanges) -> set[Cell]:
        """Return the empty cells in which a piece may have been overlooked, and that have not been searched."""
        evidence, has_arrival = self._evidence, bool(differing & table.keys())
        missing = count_pieces(last.values()) - count_pieces(table.values())
        emptied = differing - table.keys()
        # If something arrived, a cell that changed strongly is where it came from.
        suspects = emptied - evidence.strongly_changed if has_arrival else set(emptied)
        suspects |= {cell for cell in emptied if missing & count_pieces([last[cell]])}
        if missing and (evidence.supply.has_reserve or not has_arrival):
            suspects |= evidence.touched - table.keys() - last.keys()
        if not differing:  # A strong change with no detection may be a piece from beside the board.
            suspects |= (changes.strong & changes.visited) - table.keys()
        suspects -= self.suspects | changes.hidden
        if changes.hidden - self._hidden and not has_arrival:
            self._deferred |= suspects  # What is missing is probably under the hand that has just come to rest.
            return set()
        if count_pieces((evidence.confirmed or {}).values()) - count_pieces(table.values()):
            suspects |= self._deferred - table.keys() - self.suspects - changes.hidden
        return suspects

    def _find_sources(self, posteriors: Mapping[Cell, Hypotheses], last: Table, changed: set[Cell]) -> set[Cell]:
        """Return the cells from which a piece that seems to come from nowhere may have left unnoticed, as in glare."""
        before = count_pieces(last.values()) | count_pieces((self._evidence.confirmed or {}).values())
        table = Reading(posteriors).table
        arrived = {
            piece
            for cell in changed
            for hypothesis in posteriors[cell][:2]
            if hypothesis.chance > _MIN_TRACED_PROBABILITY
            for piece in count_pieces({**table, cell: hypothesis.stacks}.values()) - before
        }
        # With a reserve it has probably come from there, so only the hand's own path is searched.
        cells = self._evidence.visited if self._evidence.supply.has_reserve else self._cells
        return {cell for cell in cells - changed if arrived & count_pieces([last.get(cell, ())]).keys()}


def _sum_same_colours(posterior: Hypotheses, size_limit: int) -> float:
    """Return the best hypothesis's probability; from `size_limit` pieces, whose sizes never show, its colours'."""
    counts = [Counter(piece.colour for piece in count_pieces([each.stacks]).elements()) for each in posterior]
    if counts[0].total() < size_limit:
        return posterior[0].chance
    keys = counts if size_limit else [count.keys() for count in counts]
    return sum(each.chance for each, key in zip(posterior, keys, strict=True) if key == keys[0])
