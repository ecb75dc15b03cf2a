"""Learns this table's look from confirmed positions, and gives a likelihood for each cell's content."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rules.pieces import Cell, Colour, Stack, Table
from vision.board.pose import BoardPose
from vision.pictures import Array, halved
from vision.tracking.appearance.pixels import Histograms, PixelClassifier, merge_histograms
from vision.tracking.appearance.scoring import Arrangement, ArrangementScorer, CellLikelihood, CellScore, Occupant
from vision.tracking.appearance.silhouettes import (
    BASE_SHAPE,
    OFFSETS_MM,
    Silhouette,
    Variant,
    compute_silhouettes,
    pad_map,
    unpad_map,
)
from vision.tracking.config import TrackerConfig
from vision.tracking.scene.cell_map import CellMap
from vision.tracking.scene.frame import COARSE_PIXELS_PER_MM, RectifiedFrame, make_kernel
from vision.tracking.scene.illumination import compute_surface_change, estimate_gain
from vision.tracking.scene.monochrome import match_colour_modes

_UNCHANGED_PIXEL_ODDS = 0.5
"""Likelihood ratio of an unchanged pixel. It is mild, since a piece may have the colour of its square."""
_CHANGED_FRACTION = 0.25
"""Fraction of some silhouette's pixels that must have changed for its cell to be scored."""
_FIT_ITERATIONS = 2
_OUTLIER_MARGIN = 1
_RIM_MM, _CORE_DEPTH_MM = 3, 12
_SHADOW_WINDOW_PIXELS = 33
_REFIT_SHIFT_MM = 20


@dataclass(frozen=True)
class _Reference:
    """A position, and the rectified board that shows it."""

    table: Table
    arrangement: Arrangement
    frame: RectifiedFrame
    stale_cells: Collection[Cell]
    """Cells in which `frame` already differs from `table`."""


class AppearanceModel:
    """For boards whose cells each hold one piece. It tells colours apart, and leaves sizes to conservation."""

    def __init__(self, config: TrackerConfig, cell_map: CellMap) -> None:
        self._config, self._cell_map, self._classifier = config, cell_map, PixelClassifier(cell_map)
        self._silhouettes: tuple[BoardPose, dict[Cell, Silhouette]] | None = None
        self._reference: _Reference | None = None
        self._known_stacks: set[Stack] = set()
        self._history: Histograms = {}
        self._newest_histograms: Histograms = {}
        self._newest_variants: dict[Cell, dict[Colour, Variant]] = {}

    def confirm(
        self,
        table: Table,
        frame: RectifiedFrame,
        feet: Mapping[Cell, Sequence[Array]],
        stale_cells: Collection[Cell] = (),
    ) -> None:
        """Make `table` the reference. `frame` shows it but for `stale_cells`, and `feet` are measured positions."""
        old, arrangement = self._reference.arrangement if self._reference else {}, {}
        for cell, occupant in _arrange_table(table).items():
            variant = self._newest_variants.get(cell, {}).get(occupant.colour, old.get(cell, occupant).variant)
            for foot in feet.get(cell, ())[:1]:
                distances = np.linalg.norm(OFFSETS_MM + self._cell_map.board.centre(cell) - foot, axis=1)
                variant = variant._replace(offset=int(distances.argmin()))
            arrangement[cell] = occupant._replace(variant=variant)
        self._known_stacks.update(*table.values())
        if self._newest_histograms:
            self._history = merge_histograms(self._newest_histograms, self._history, self._config.appearance_decay)
        self._reference = _Reference(table, arrangement, frame, stale_cells)
        self._newest_histograms, self._newest_variants = {}, {}

    def observe(self, frame: RectifiedFrame, pose: BoardPose) -> dict[Cell, CellLikelihood]:
        """Return the likelihoods of the cells in which `frame` may differ from the confirmed position."""
        reference = self._reference
        if reference is None or not reference.table:
            return {}
        silhouettes, change = self._get_silhouettes(pose), pad_map(self._measure_change(frame, reference.frame), 0)
        for silhouette in (silhouettes[cell] for cell in reference.stale_cells):
            change[silhouette.window] = np.maximum(change[silhouette.window], silhouette.draw_mask(Variant()))
        # The pieces that have not moved are examples in this frame's own light.
        weights = (unpad_map(cv2.dilate(change, make_kernel(3))) < 0.5).astype(np.float32)
        odds = self._learn_pixel_odds(frame, pose, reference.arrangement, weights, self._history)
        change_odds = _UNCHANGED_PIXEL_ODDS * (self._config.changed_pixel_odds / _UNCHANGED_PIXEL_ODDS) ** change
        visible = pad_map(self._cell_map.rectifier.compute_visible_mask(pose), False)
        changed = [
            cell
            for cell, each in silhouettes.items()
            if (each.sum_values(change[each.window]).max(axis=1) / each.areas).max() > _CHANGED_FRACTION
        ]
        scorer = ArrangementScorer(
            self._config, silhouettes, reference.arrangement, odds, np.where(visible, change_odds, 1)
        )
        return self._collect_likelihoods(scorer.explain_cells(changed), reference.table, self._known_stacks)

    def fit_table(
        self, table: Table, frame: RectifiedFrame, pose: BoardPose
    ) -> tuple[dict[Cell, CellLikelihood], float]:
        """Learn the pieces' shapes and colours from a `table` that is mostly right.

        Return every cell's likelihoods, and the median odds of a pixel at a piece's base against the board.
        """
        arrangement, silhouettes = _arrange_table(table), self._get_silhouettes(pose)
        weights = np.ones(self._cell_map.rectifier.coarse_shape, np.float32)
        odds = self._learn_pixel_odds(frame, pose, arrangement, weights, {})
        for _ in range(_FIT_ITERATIONS):
            scorer = ArrangementScorer(self._config, silhouettes, arrangement, odds)
            arrangement = {
                c: Occupant(it.colour, scorer.score_cell(c).variants[it.colour]) for c, it in arrangement.items()
            }
            odds = self._learn_pixel_odds(frame, pose, arrangement, weights, {})
        bases = (
            (silhouettes[cell], odds[it.colour], Variant(BASE_SHAPE, it.variant.offset))
            for cell, it in arrangement.items()
        )
        contrast = np.median([np.average(each[it.window], weights=it.draw_mask(base)) for it, each, base in bases])
        scores = ArrangementScorer(self._config, silhouettes, arrangement, odds).explain_cells(silhouettes)
        # A cell that is not as `table` says has taught the wrong colours, so they are learned again without it.
        outliers = pad_map(np.zeros_like(weights), 0)
        for cell, score in scores.items():
            colour = max(score.changed, key=score.changed.__getitem__)
            if score.changed[colour] > score.unchanged + _OUTLIER_MARGIN:
                variant = score.variants[colour] if colour else arrangement[cell].variant
                outliers[silhouettes[cell].window] += silhouettes[cell].draw_mask(variant)
        if outliers.any():
            odds = self._learn_pixel_odds(frame, pose, arrangement, (unpad_map(outliers) < 0.1).astype(np.float32), {})
            scores = ArrangementScorer(self._config, silhouettes, arrangement, odds).explain_cells(silhouettes)
        return self._collect_likelihoods(scores, table, set().union(*table.values())), float(contrast)

    def describe_cells(self, frame: RectifiedFrame, pose: BoardPose) -> dict[Cell, Array]:
        """Return the mean luminance, two chromas and texture at the centre of each cell. It needs no position."""
        features = self._classifier.extract_features(frame.image, np.ones(self._cell_map.rectifier.coarse_shape, bool))
        maps = [pad_map(halved(each), 0) for each in (*cv2.split(features.colours), features.textures)]
        masks = {
            cell: (it.window, it.draw_mask(Variant(BASE_SHAPE))) for cell, it in self._get_silhouettes(pose).items()
        }
        return {cell: np.array([np.average(it[w], weights=mask) for it in maps]) for cell, (w, mask) in masks.items()}

    def _collect_likelihoods(
        self, scores: Mapping[Cell, CellScore], table: Table, stacks: Collection[Stack]
    ) -> dict[Cell, CellLikelihood]:
        self._newest_variants = {cell: score.variants for cell, score in scores.items()}
        return {c: CellLikelihood(table.get(c, ()), it.unchanged, it.changed, stacks) for c, it in scores.items()}

    def _get_silhouettes(self, pose: BoardPose) -> dict[Cell, Silhouette]:
        cached = self._silhouettes
        if cached is None or cached[0].size != pose.size or cached[0].shift_mm(pose) > _REFIT_SHIFT_MM:
            self._silhouettes = cached = pose, compute_silhouettes(pose, self._cell_map.rectifier)
        return cached[1]

    def _measure_change(self, frame: RectifiedFrame, reference: RectifiedFrame) -> Array:
        """Return the coarse probability that each pixel's surface differs from `reference`."""
        frame, reference = match_colour_modes(frame, reference)
        gain = cv2.medianBlur(halved(estimate_gain(frame, reference, self._config.new_edge_log)), 5)
        image, old = (cv2.GaussianBlur(each.image, (0, 0), 0.7) for each in (frame, reference))
        difference = compute_surface_change(image, old, gain)
        noise = float(np.percentile(difference[::2, ::2][self._cell_map.cell_mask], 80))
        squared = np.square(difference / max(self._config.min_changed_pixel_log, 3 * noise))
        change = cv2.convertScaleAbs(halved(squared / (1 + squared)), alpha=255)
        # What has changed over an area much larger than a piece is a shadow that the gain did not follow.
        return np.asarray(cv2.subtract(change, cv2.medianBlur(change, _SHADOW_WINDOW_PIXELS)) / np.float32(255))

    def _learn_pixel_odds(
        self,
        frame: RectifiedFrame,
        pose: BoardPose,
        arrangement: Arrangement,
        weights: Array,
        history: Histograms,
    ) -> dict[Colour, Array]:
        """Return padded pixel odds, from the histograms of `frame` under `weights` and those of `history`."""
        colours = dict.fromkeys((it.colour for it in arrangement.values()), pad_map(np.ones_like(weights), 1))
        coverage = ArrangementScorer(self._config, self._get_silhouettes(pose), arrangement, colours).compute_coverage()
        coverage = {colour: unpad_map(opacity) for colour, opacity in coverage.items()}
        bare = np.sum(list(coverage.values()), axis=0) < 0.05
        bins = self._classifier.extract_features(frame.image, bare).compute_bins()
        cores = {colour: _find_cores(opacity > 0.7) * weights for colour, opacity in coverage.items()}
        self._newest_histograms = self._classifier.count_pixels(bins, bare * weights, cores)
        histograms = merge_histograms(self._newest_histograms, history, 1 - self._config.appearance_decay)
        odds = self._classifier.compute_odds(bins, histograms, self._config.max_pixel_odds)
        visible = self._cell_map.rectifier.compute_visible_mask(pose)
        return {colour: pad_map(np.where(visible, each, 1), 1) for colour, each in odds.items()}


def _find_cores(mask: Array) -> Array:
    """Return weights that grow from the edge of `mask` inward, since a silhouette's rim is often board or shadow."""
    distance_mm = cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3) / COARSE_PIXELS_PER_MM
    return np.asarray(np.clip((distance_mm - _RIM_MM) / _CORE_DEPTH_MM, 0, 1) ** 2)


def _arrange_table(table: Table) -> Arrangement:
    return {cell: Occupant(stacks[0].pieces[-1].colour) for cell, stacks in table.items()}
