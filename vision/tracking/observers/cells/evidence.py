"""Accumulates the evidence since the last confirmed table, and computes each cell's posterior from it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from rules.pieces import Cell, Colour, Table
from rules.reading import Reading
from vision.detection.eye import Eye
from vision.pictures import Picture
from vision.tracking.appearance import AppearanceModel, CellLikelihood
from vision.tracking.config import TrackerConfig
from vision.tracking.observers.cells.changes import CellChanges
from vision.tracking.observers.cells.conservation import Hypotheses, PieceSupply, count_pieces, explain_cells
from vision.tracking.observers.cells.detections import CellDetections, Holding, average_likelihood
from vision.tracking.observers.cells.likelihood import FusedLikelihood
from vision.tracking.observers.cells.recognition import CellRecognition
from vision.tracking.observers.cells.setup import read_pyramid_setup, read_stand_in_setup
from vision.tracking.scene import Scene
from vision.tracking.scene.frame import RectifiedFrame
from vision.tracking.stack_outlines import project_stacks

_FAINT_PIECE_ODDS = 0.05
"""Scales the change prior of a piece that was always faint. Not finding it again says little."""
_STACK_TOP_FRACTIONS = np.linspace(0.5, 1.1, 5)
"""Of the way from a stack's foot to its tip, and on to where one more piece would show."""
_MIN_READABLE_ODDS = 0.2
"""Likelihood of a confirmed piece, over that of the networks' best proposal, below which it is unreadable."""
_MIN_NETWORK_WEIGHT = 0.3
"""Below this fraction of readable pieces, the networks are not run."""


class TableEvidence:
    def __init__(
        self, config: TrackerConfig, recognizer: Eye, supply: PieceSupply, appearance: AppearanceModel | None = None
    ) -> None:
        self.confirmed: Table | None = None
        self.start_tables: Sequence[Table] = ()
        """With stand-ins: the position that the players say is set up, in each orientation."""
        self.supply, self.recognition = supply, CellRecognition(config, recognizer, supply)
        self.visited: set[Cell] = set()
        """The cells that a hand has passed over since the table last changed."""
        self._config, self._appearance = config, appearance
        self._change_priors: dict[Cell, float] = {}
        self._faint: set[Cell] = set()
        """The cells whose pieces the networks could hardly find when they were confirmed."""
        self._unreadable: set[Cell] = set()
        """The cells whose pieces the networks did not read as confirmed. Appearance and conservation follow them."""
        self._appearance_cache: tuple[RectifiedFrame, dict[Cell, CellLikelihood]] | None = None
        self._newest_table: Table = {}
        self._early_moves: set[Cell] = set()
        """The cells of moves that were made before the stand-ins' starting position was first seen."""

    @property
    def strongly_changed(self) -> set[Cell]:
        return {cell for cell, prior in self._change_priors.items() if prior >= self._config.strong_change_prior}

    @property
    def touched(self) -> set[Cell]:
        """The cells that have changed, if only faintly, under a hand."""
        return self.visited & self._change_priors.keys()

    @property
    def network_weight(self) -> float:
        """The fraction of the confirmed pieces that the networks read, or 0 if that is too few to run them for."""
        fraction = 1 - len(self._unreadable) / len(self.confirmed) if self.confirmed and self.start_tables else 1
        return fraction if fraction >= _MIN_NETWORK_WEIGHT else 0

    def add_changes(self, changes: CellChanges, scene: Scene) -> set[Cell]:
        """Return the cells that changed enough to be read again, and discard their earlier passes."""
        config, confirmed, sigmas = self._config, self.confirmed or {}, self._include_stack_tops(changes, scene)
        # Where nothing has moved, a faint change is one of light, and a pass could only misread a faint piece.
        thresholds = (config.strong_change_sigma, config.faint_change_sigma)
        changed = {cell for cell, sigma in sigmas.items() if sigma > thresholds[cell in changes.visited]}
        # A piece that left without changing its cell's pixels may return in the same way.
        emptied = {
            cell for cell in self.recognition.passes if cell in confirmed and not self.recognition.feet.get(cell)
        }
        changed |= (changes.visited & emptied) - self.strongly_changed - changes.hidden
        for cell in changed:
            # An occupied cell also changes strongly when its piece is only straightened.
            is_touched = cell in confirmed and sigmas[cell] < 2 * config.strong_change_sigma
            strong_prior = config.touched_prior if is_touched else config.strong_change_prior
            self.raise_prior([cell], strong_prior if sigmas[cell] >= config.strong_change_sigma else None)
        self.recognition.discard_cells(changed)
        self.visited |= changes.visited
        return changed

    def raise_prior(self, cells: Collection[Cell], prior: float | None = None) -> None:
        """Raise the probability that `cells` hold something else to `prior`; by default, that of a faint change."""
        for cell in cells:
            self._change_priors[cell] = max(self._change_priors.get(cell, 0), prior or self._config.faint_change_prior)

    def expect_gain(self, colour: Colour, gain: int) -> set[Cell]:
        """Record what the reserve says, and return the cells in which such a change could have been missed."""
        self.supply.expected_gain = colour, gain
        held = {cell: count_pieces([stacks]) for cell, stacks in (self.confirmed or {}).items()}
        cells = {cell for cell, pieces in held.items() if any(piece.colour == colour for piece in pieces)}
        self.raise_prior(cells)
        return cells

    def read_cells(
        self, scene: Scene, image: Picture, cells: Collection[Cell], suspects: set[Cell]
    ) -> Mapping[Cell, Hypotheses]:
        """Run a pass over `cells` of `image`, and return the posterior of every cell that may hold something."""
        if self.confirmed is None and self.start_tables and self._appearance:
            posteriors, self._early_moves = read_stand_in_setup(
                self._config, self._appearance, scene, self.start_tables
            )
            if Reading(posteriors).table in self.start_tables:  # To learn which of the pieces the networks can read.
                self.recognition.run_pass(image, scene.pose, cells, suspects)
        elif self.confirmed is None:
            self.recognition.run_pass(image, scene.pose, cells, suspects)
            posteriors = read_pyramid_setup(self._appearance, scene, self.recognition.passes)
        else:
            if self.network_weight:
                self.recognition.run_pass(image, scene.pose, cells, suspects)
            posteriors = {**Reading.of(self.confirmed).cells, **self._compute_posteriors(scene, self.confirmed)}
        self._newest_table = Reading(posteriors).table
        return posteriors

    def confirm(self, table: Table, scene: Scene, unread: Collection[Cell]) -> set[Cell]:
        """Start afresh from `table`, keeping what is known of `unread` cells. Return any cells to read at once."""
        early_moves, self._early_moves = self._early_moves, set()
        if table != self.confirmed:
            self._assess_networks(table)
            self.recognition.learn_table(table, {*unread, *self._unreadable})
            self.visited.intersection_update(unread)
            if self._appearance and scene.epoch:
                feet = {cell: feet for cell, feet in self.recognition.feet.items() if cell not in self._unreadable}
                self._appearance.confirm(table, scene.board_background, feet, early_moves)
        self.confirmed, self._appearance_cache = table, None
        self.supply.units |= self.supply.count_units(table.values())
        self.supply.has_reserve |= not table
        self.supply.expected_gain = None
        self._change_priors = {cell: prior for cell, prior in self._change_priors.items() if cell in unread}
        self.recognition.reset()
        return early_moves

    def _include_stack_tops(self, changes: CellChanges, scene: Scene) -> dict[Cell, float]:
        """Return each cell's change, or its stack's top's if greater. Adding to a stack changes little else."""
        sigmas, pose, limits = dict(changes.sigmas), scene.pose, np.subtract(scene.cell_map.rectifier.size, 1)
        stacks = project_stacks(self.confirmed or {}, self.recognition.feet, pose) if self.supply.has_reserve else ()
        for stack in stacks:
            if stack.cell in sigmas:
                pixels = np.array(stack.foot) + np.subtract(stack.tip, stack.foot) * _STACK_TOP_FRACTIONS[:, None]
                rectified = scene.cell_map.rectifier.to_pixels(np.array([pose.to_board(pixel) for pixel in pixels]))
                x, y = np.clip(rectified, 0, limits).astype(int).T
                weight = 0.8 if stack.cell in changes.visited else 0.5
                sigmas[stack.cell] = max(sigmas[stack.cell], weight * float(changes.sigma_map[y, x].max()))
        return sigmas

    def _compute_posteriors(self, scene: Scene, confirmed: Table) -> dict[Cell, Hypotheses]:
        """Fuse the appearance model in, unless the networks alone account for every piece with confidence."""
        likelihoods = {cell: FusedLikelihood(passes) for cell, passes in self.recognition.passes.items()}
        posteriors = self._explain_cells(likelihoods)
        if self._appearance and not (self.network_weight and self._is_conclusive(posteriors, confirmed)):
            if self._appearance_cache is None or self._appearance_cache[0] is not scene.board_background:
                self._appearance_cache = (
                    scene.board_background,
                    self._appearance.observe(scene.board_background, scene.pose),
                )
            appearances = self._appearance_cache[1]
            cells = sorted(appearances.keys() | likelihoods.keys())
            unreadable = {stack for cell in self._unreadable.intersection(cells) for stack in confirmed[cell]}
            likelihoods = {
                cell: FusedLikelihood(
                    self.recognition.passes.get(cell, ()), appearances.get(cell), self.network_weight, unreadable
                )
                for cell in cells
            }
            posteriors = self._explain_cells(likelihoods)

        def explain_pass(cell: Cell, detections: CellDetections) -> Hypotheses:
            return self._explain_cells({**likelihoods, cell: replace(likelihoods[cell], passes=[detections])})[cell]

        temper = self.recognition.history.temper_posterior
        return {cell: temper(cell, each, partial(explain_pass, cell)) for cell, each in posteriors.items()}

    def _is_conclusive(self, posteriors: Mapping[Cell, Hypotheses], confirmed: Table) -> bool:
        old = count_pieces(confirmed.get(cell, ()) for cell in posteriors)
        is_conserved = old == count_pieces(each[0].stacks for each in posteriors.values())
        is_confident = all(each[0].chance >= self._config.single_pass_probability for each in posteriors.values())
        return is_conserved and is_confident and self._unreadable.isdisjoint(posteriors)

    def _explain_cells(self, likelihoods: Mapping[Cell, FusedLikelihood]) -> dict[Cell, Hypotheses]:
        config, priors = self._config, {}
        for cell, likelihood in likelihoods.items():
            priors[cell] = self._change_priors.get(cell, config.unchanged_prior)
            if likelihood.appearance:  # It has weighed the changed pixels itself, and knows whose they are.
                priors[cell] += (config.appearance_change_prior - priors[cell]) * (1 - likelihood.network_weight)
            elif cell in self._faint and priors[cell] < config.strong_change_prior:
                is_found = any(map(self.recognition.has_confident_detection, likelihood.passes))
                priors[cell] *= 1 if is_found else _FAINT_PIECE_ODDS
        return explain_cells(self.confirmed or {}, likelihoods, priors, self.supply)

    def _assess_networks(self, table: Table) -> None:
        """Record which of the newly confirmed pieces the networks read faintly, or not at all."""
        previous, passes = self.confirmed or {}, self.recognition.passes
        for cell in {cell for cell in (*table, *previous) if table.get(cell) != previous.get(cell)}:
            self._faint.discard(cell)
            self._unreadable.discard(cell)
            if cell not in table:
                continue
            if not all(map(self.recognition.has_confident_detection, passes.get(cell, ()))):
                self._faint.add(cell)
            # What players overruled is verified against the networks first.
            is_accepted = self.confirmed is None or self._newest_table.get(cell) == table[cell]
            if self._appearance and is_accepted and not _is_readable(passes.get(cell, ()), table[cell]):
                self._unreadable.add(cell)


def _is_readable(passes: Sequence[CellDetections], holding: Holding) -> bool:
    best = max(average_likelihood(passes, each) for each in FusedLikelihood(passes).proposals)
    return bool(passes) and average_likelihood(passes, holding) >= _MIN_READABLE_ODDS * best
