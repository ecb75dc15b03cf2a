"""Scores what each cell may hold by compositing the pieces' silhouettes over per-pixel likelihood ratios.

Static evidence says whether the pixels under a silhouette look like a piece of its colour. Temporal evidence says
whether the pixels that a change of content would alter have in fact changed since the confirmed position.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import starmap
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from rules.pieces import Cell, Colour, Stack
from vision.pictures import Array
from vision.tracking.appearance.silhouettes import OFFSETS_MM, SHAPES_MM, Silhouette, Variant
from vision.tracking.config import TrackerConfig

_CHANGE_COST = 3
"""Log likelihood that a change of content must gain before it explains the pixels of other cells."""
_MAX_STATIC_MARGIN = 8
"""Bound on the static log likelihood ratio between two contents, since a shadow can pass for a pale piece."""
_NUDGED_FRACTION = 0.6
"""Fraction of its silhouette that changes when a piece is nudged, or replaced by one of the same colour."""
_OPACITY = 0.9
_SHAPE_PSEUDOCOUNT = 0.3
_FITTED_VARIANT_WEIGHT = 0.5
"""Probability that a confirmed piece has the shape and position that were fitted to it."""
_MAX_ITERATIONS = 70


class Occupant(NamedTuple):
    colour: Colour
    variant: Variant = Variant()


type Arrangement = Mapping[Cell, Occupant]


@dataclass(frozen=True)
class CellLikelihood:
    """Log likelihoods of one cell's pixels, up to a common constant."""

    held: tuple[Stack, ...]
    unchanged: float
    """If it still holds `held`, its confirmed content."""
    changed: Mapping[Colour | None, float]
    """If it holds another piece of each colour, or none."""
    known_stacks: Collection[Stack]
    """Each kind of piece that this game has had."""

    def get_log_likelihood(self, holding: tuple[Stack, ...]) -> float:
        if holding == self.held:
            return self.unchanged
        if len(holding) > 1:
            return min(self.changed.values())
        return self.changed.get(holding[0].pieces[-1].colour if holding else None, min(self.changed.values()))


class CellScore(NamedTuple):
    unchanged: float
    changed: dict[Colour | None, float]
    variants: dict[Colour, Variant]
    """The best variant for a piece of each colour."""


class ArrangementScorer:
    """All maps are coarse and padded. Without `change_odds`, only static evidence counts."""

    def __init__(
        self,
        config: TrackerConfig,
        silhouettes: Mapping[Cell, Silhouette],
        confirmed: Arrangement,
        piece_odds: Mapping[Colour, Array],
        change_odds: Array | None = None,
    ) -> None:
        self.arrangement = dict(confirmed)
        """The best explanation so far. Each cell is scored given the others' contents in it."""
        self._config, self._silhouettes, self._confirmed = config, silhouettes, confirmed
        self._piece_odds, self._change_odds = piece_odds, change_odds
        self._vacated: dict[Cell, Variant | None] = {}
        """For each cell that the explanation changes, the variant of the piece that left it."""
        self._departures: dict[Cell, Variant] = {}
        shape_counts = (
            np.bincount([it.variant.shape for it in confirmed.values()], minlength=len(SHAPES_MM)) + _SHAPE_PSEUDOCOUNT
        )
        offset_weights = np.exp(-np.square(OFFSETS_MM / config.placement_spread_mm).sum(axis=1) / 2)
        shape_prior = shape_counts / shape_counts.sum()
        self._prior = np.outer(shape_prior, offset_weights / offset_weights.sum())
        # A large silhouette has more pixels, but hardly more independent ones.
        self._scale = config.independent_sample_count / np.mean([it.areas @ shape_prior for it in silhouettes.values()])
        self._composite_layers()

    def explain_cells(self, cells: Collection[Cell]) -> dict[Cell, CellScore]:
        """Greedily apply the change that gains most until none gains, and return the final scores of `cells`."""
        scores = {cell: self.score_cell(cell) for cell in cells}
        for _ in range(_MAX_ITERATIONS if cells else 0):
            gain, cell, colour, is_changed = max(starmap(self._find_best_step, scores.items()), key=itemgetter(0))
            if gain <= 0:
                break
            self._set_state(
                cell, Occupant(colour, scores[cell].variants[colour]) if colour else None, is_changed=is_changed
            )
            scores |= self._score_neighbours(cell, cells)
        for cell in list(self._vacated):
            self._share_with_rivals(cell, scores)
        return scores

    def score_cell(self, cell: Cell) -> CellScore:
        silhouette, old = self._silhouettes[cell], self._confirmed.get(cell)
        transmittance, behind = self._transmittances[cell], self._behind[cell]
        scale, weight = self._scale, transmittance / (self._in_front[cell] + transmittance * behind)
        static = {
            colour: scale * silhouette.sum_values(np.log1p(_OPACITY * weight * (odds[silhouette.window] - behind)))
            for colour, odds in self._piece_odds.items()
        }
        change_gain, log_prior = self._compute_change_gain(cell), np.log(self._prior)
        temporal = scale * silhouette.sum_values(np.log1p(change_gain))
        evidence: dict[Colour | None, float] = {None: 0.0}
        evidence.update((colour, _sum_logs(each + log_prior)) for colour, each in static.items())
        floor = max(evidence.values()) - _MAX_STATIC_MARGIN
        bounded = {colour: float(np.logaddexp(each, floor)) for colour, each in evidence.items()}
        if old is None:
            totals = {colour: each + temporal + log_prior for colour, each in static.items()}
            bounded.update((c, _sum_logs(each) + bounded[c] - evidence[c]) for c, each in totals.items())
            return CellScore(bounded[None], bounded, _find_best_variants(totals))
        # A departure explains the changed pixels of an occupied cell, whatever has come in its place.
        old_prior = (1 - _FITTED_VARIANT_WEIGHT) * self._prior
        old_prior[old.variant] += _FITTED_VARIANT_WEIGHT
        departure = temporal + np.log(old_prior)
        self._departures[cell] = _find_best_variants({old.colour: departure})[old.colour]
        nudge = _sum_logs(scale * silhouette.sum_values(np.log1p(_NUDGED_FRACTION * change_gain)) + np.log(old_prior))
        changed = {c: each + (nudge if c == old.colour else _sum_logs(departure)) for c, each in bounded.items()}
        unchanged = bounded[old.colour] + np.logaddexp(0, nudge + np.log(self._config.nudge_prior))
        return CellScore(
            float(unchanged), changed, _find_best_variants({c: it + log_prior for c, it in static.items()})
        )

    def compute_coverage(self) -> dict[Colour, Array]:
        """Return for each colour the opacity with which its pieces show at each pixel."""
        coverage = {colour: np.zeros_like(odds) for colour, odds in self._piece_odds.items()}
        for cell, (colour, variant) in self.arrangement.items():
            silhouette = self._silhouettes[cell]
            coverage[colour][silhouette.window] += silhouette.draw_mask(variant) * self._transmittances[cell]
        return coverage

    def _set_state(self, cell: Cell, occupant: Occupant | None, *, is_changed: bool) -> None:
        self.arrangement.pop(cell, None)
        self._vacated.pop(cell, None)
        if occupant:
            self.arrangement[cell] = occupant
        if is_changed:
            self._vacated[cell] = self._departures.get(cell)
        self._composite_layers()

    def _score_neighbours(self, cell: Cell, cells: Collection[Cell]) -> dict[Cell, CellScore]:
        overlaps = self._silhouettes[cell].overlaps
        return {
            other: self.score_cell(other) for other in cells if other != cell and overlaps(self._silhouettes[other])
        }

    def _share_with_rivals(self, cell: Cell, scores: dict[Cell, CellScore]) -> None:
        """Where a neighbour would explain the change in `cell` nearly as well, make `scores` say that either may be.

        Each is scored given the other, so the greedy choice would otherwise seem certain.
        """
        occupant, score = self.arrangement.get(cell), scores[cell]
        if occupant and cell in self._confirmed:
            return
        colour = occupant and occupant.colour
        self._set_state(cell, self._confirmed.get(cell), is_changed=False)
        rivals = self._score_neighbours(
            cell,
            [it for it in scores if it not in self._vacated and (it in self._confirmed) == (cell in self._confirmed)],
        )
        self._set_state(cell, occupant, is_changed=True)
        gains = {other: each.changed[colour] - each.unchanged for other, each in rivals.items()}
        if not gains or (excess := gains[rival := max(gains, key=gains.__getitem__)] - _CHANGE_COST) <= 0:
            return
        lead = score.changed[colour] - score.unchanged - gains[rival]
        if lead < _MAX_STATIC_MARGIN:
            scores[cell] = score._replace(changed={c: each - excess for c, each in score.changed.items()})
            scores[rival] = scores[rival]._replace(
                changed=scores[rival].changed | {colour: scores[rival].unchanged + _CHANGE_COST}
            )

    def _find_best_step(self, cell: Cell, score: CellScore) -> tuple[float, Cell, Colour | None, bool]:
        """Return the gain of the best state for `cell`, the cell, that state's colour, and whether it is a change."""
        old, current = self._confirmed.get(cell), self.arrangement.get(cell)
        states = {(colour, True): value - _CHANGE_COST for colour, value in score.changed.items()}
        states[old and old.colour, False] = score.unchanged
        best = max(states, key=states.__getitem__)
        return states[best] - states[current and current.colour, cell in self._vacated], cell, *best

    def _composite_layers(self) -> None:
        """For each cell's window, compute the odds of what is behind it, and the odds and transmittance in front."""
        template = next(iter(self._piece_odds.values()))
        behind, in_front, transmittance = np.ones_like(template), np.zeros_like(template), np.ones_like(template)
        masks = {
            cell: _OPACITY * self._silhouettes[cell].draw_mask(it.variant) for cell, it in self.arrangement.items()
        }
        self._behind, self._in_front, self._transmittances = {}, {}, {}
        for cell, silhouette in reversed(list(self._silhouettes.items())):
            window = silhouette.window
            self._behind[cell] = behind[window].copy()
            if occupant := self.arrangement.get(cell):
                behind[window] += masks[cell] * (self._piece_odds[occupant.colour][window] - behind[window])
        for cell, silhouette in self._silhouettes.items():
            window = silhouette.window
            self._in_front[cell], self._transmittances[cell] = in_front[window].copy(), transmittance[window].copy()
            if occupant := self.arrangement.get(cell):
                shown = masks[cell] * transmittance[window]
                in_front[window] += shown * self._piece_odds[occupant.colour][window]
                transmittance[window] -= shown

    def _compute_change_gain(self, cell: Cell) -> Array:
        """Return the relative gain in each pixel's likelihood if `cell` changed it, given the other changed cells."""
        if self._change_odds is None:
            return np.zeros_like(self._behind[cell])
        unexplained = np.ones_like(self._change_odds)
        for other in self._vacated.keys() - {cell}:
            silhouette, occupant = self._silhouettes[other], self.arrangement.get(other)
            for variant in filter(None, (self._vacated[other], occupant and occupant.variant)):
                unexplained[silhouette.window] *= 1 - silhouette.draw_mask(variant) * self._transmittances[other]
        window = self._silhouettes[cell].window
        excess, unexplained = self._change_odds[window] - 1, unexplained[window]
        return np.asarray(self._transmittances[cell] * unexplained * excess / (1 + (1 - unexplained) * excess))


def _sum_logs(log_values: Array) -> float:
    """Return the log of the sum of the exponentials."""
    largest = log_values.max()
    return float(largest + np.log(np.exp(log_values - largest).sum()))


def _find_best_variants(scores: Mapping[Colour, Array]) -> dict[Colour, Variant]:
    return {colour: Variant(*divmod(int(each.argmax()), len(OFFSETS_MM))) for colour, each in scores.items()}
