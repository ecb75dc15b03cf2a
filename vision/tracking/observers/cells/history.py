"""Guards against optional stopping: repeating a pass until it happens to be confident must not remove a doubt."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from rules.pieces import Cell
from vision.tracking.config import TrackerConfig
from vision.tracking.observers.cells.conservation import Hypotheses, rank_holdings
from vision.tracking.observers.cells.detections import CellDetections, Holding

_MAX_PASS_COUNT = 9


class PassHistory:
    """The passes over each cell since its pixels last changed."""

    def __init__(self, config: TrackerConfig) -> None:
        self._config = config
        self._passes: dict[Cell, list[CellDetections]] = {}
        self._sharpness: dict[Cell, float] = {}
        self._results: dict[Cell, set[Holding | None]] = defaultdict(set)
        """What each cell has confidently been read as, with None for an uncertain reading."""

    def discard_cells(self, cells: Collection[Cell]) -> None:
        for cell in cells:
            self._passes.pop(cell, None)
            self._results.pop(cell, None)

    def add_pass(self, cell: Cell, detections: CellDetections, sharpness: float) -> None:
        """A sharper image is new evidence and restarts the history, as does a first detection in the cell."""
        if earlier := self._passes.get(cell):
            is_first = detections.detections and not any(each.detections for each in earlier)
            if is_first or sharpness > self._config.sharper_ratio * self._sharpness[cell]:
                self.discard_cells([cell])
        if cell not in self._passes:
            self._sharpness[cell] = sharpness
        self._passes[cell] = [*self._passes.get(cell, ()), detections][-_MAX_PASS_COUNT:]

    def temper_posterior(
        self, cell: Cell, posterior: Hypotheses, explain_pass: Callable[[CellDetections], Hypotheses]
    ) -> Hypotheses:
        """Return `posterior`, unless it has turned confident while most passes, each taken alone, are not."""
        result, passes = self._get_confident_holding(posterior), self._passes.get(cell, ())
        self._results[cell].add(result)
        if result is None or len(self._results[cell]) == 1 or len(passes) <= 1:
            return posterior
        separate = [explain_pass(each) for each in passes]
        dissenting = [each for each in separate if self._get_confident_holding(each) != result]
        if 2 * len(dissenting) < len(separate):
            return posterior
        mean = _average_posteriors(separate)
        return _average_posteriors(dissenting) if self._get_confident_holding(mean) == result else mean

    def _get_confident_holding(self, posterior: Hypotheses) -> Holding | None:
        return posterior[0].stacks if posterior[0].chance >= self._config.confident_probability else None


def _average_posteriors(posteriors: Sequence[Hypotheses]) -> Hypotheses:
    weights: dict[Holding, float] = defaultdict(float)
    for hypothesis in (hypothesis for posterior in posteriors for hypothesis in posterior):
        weights[hypothesis.stacks] += hypothesis.chance
    return rank_holdings(weights)
