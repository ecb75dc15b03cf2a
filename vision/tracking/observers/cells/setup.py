"""Reads the table before any has been confirmed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import exp

import numpy as np

from rules.pieces import Cell, Colour, Piece, Size, Stack, Table
from rules.reading import Reading
from vision.pictures import Array
from vision.tracking.appearance import AppearanceModel
from vision.tracking.config import TrackerConfig
from vision.tracking.observers.cells.conservation import (
    Hypotheses,
    PieceSupply,
    explain_cells,
    rank_holdings,
)
from vision.tracking.observers.cells.detections import MISS_RATE, CellDetections, average_likelihood
from vision.tracking.observers.cells.likelihood import FusedLikelihood
from vision.tracking.scene import Scene

_MIN_EXAMPLE_COUNT = 6
_MAX_EARLY_CELL_COUNT = 4
_MAX_MISSED_PIECE_ODDS = 0.9
"""Appearance lets an expected piece pass that the detector missed. It never makes an empty cell count as wrong."""
_NOMINAL_LOOKS = {
    Colour.WHITE: (1, 0, 0),
    Colour.CLEAR: (0.6, 0, 0),
    Colour.BLACK: (-1, 0, 0),
    Colour.RED: (-0.3, 2, -1),
    Colour.PINK: (0.3, 1, 0),
    Colour.ORANGE: (0.1, 1, -1.5),
    Colour.YELLOW: (0.5, 0, -2),
    Colour.GREEN: (-0.3, -2, -1),
    Colour.CYAN: (0.2, -1.5, 1),
    Colour.BLUE: (-0.4, -1, 2),
    Colour.PURPLE: (-0.5, 1, 1),
}
"""Roughly the luminance, red over green, and blue over yellow that each name suggests."""


def read_pyramid_setup(
    appearance: AppearanceModel | None,
    scene: Scene,
    passes: Mapping[Cell, Sequence[CellDetections]],
) -> dict[Cell, Hypotheses]:
    """Return the networks' posteriors, with weight for any missed piece that looks like those which they found."""
    weights = {
        cell: {holding: average_likelihood(each, holding) for holding in FusedLikelihood(each).proposals}
        for cell, each in passes.items()
    }
    table = Reading({cell: rank_holdings(each) for cell, each in weights.items()}).table
    if appearance and len(table) >= _MIN_EXAMPLE_COUNT:
        likelihoods, _ = appearance.fit_table(table, scene.board_background, scene.pose)
        for cell in weights.keys() - table.keys():
            log_odds, colour = max((value, colour) for colour, value in likelihoods[cell].changed.items() if colour)
            odds = _MAX_MISSED_PIECE_ODDS * (1 - exp(-max(log_odds, 0)))
            for holding in ((Stack((Piece(size, colour),)),) for size in Size if odds > MISS_RATE):
                weights[cell][holding] = max(weights[cell].get(holding, 0), odds * weights[cell][()] / len(Size))
    return {cell: rank_holdings(each) for cell, each in weights.items()}


def read_stand_in_setup(
    config: TrackerConfig, appearance: AppearanceModel, scene: Scene, start_tables: Sequence[Table]
) -> tuple[Mapping[Cell, Hypotheses], set[Cell]]:
    """Return the best fitting of `start_tables` but for the cells that confidently differ, and those of early moves.

    Pieces that have only changed cells are taken for the first moves, and are left in their starting cells here.
    If the pieces do not stand out from the board at all, the table is empty.
    """
    frame, pose = scene.board_background, scene.pose
    descriptors = appearance.describe_cells(frame, pose)
    occupancy = _score_occupancy(descriptors, pose.board.dark)
    table = max(
        start_tables,
        key=lambda each: (round(sum(occupancy[cell] for cell in each), 6), _score_colours(descriptors, each)),
    )
    likelihoods, contrast = appearance.fit_table(table, frame, pose)
    if contrast < config.min_stand_in_odds:
        return {}, set()
    fused = {cell: FusedLikelihood(appearance=each, network_weight=0) for cell, each in likelihoods.items()}
    supply = PieceSupply(has_reserve=False, is_rigid=True)
    supply.units = supply.count_units(table.values())
    differing = {
        cell: each
        for cell, each in explain_cells(
            table, fused, dict.fromkeys(fused, config.appearance_change_prior), supply
        ).items()
        if sum(it.chance for it in each if it.stacks == table.get(cell, ())) < 1 - config.confident_probability
    }
    posteriors = {**Reading.of(table).cells, **differing}
    is_conserved = supply.count_units(each[0].stacks for each in posteriors.values()) == supply.units
    if is_conserved and len(differing) <= _MAX_EARLY_CELL_COUNT:
        return Reading.of(table).cells, set(differing)
    return posteriors, set()


def _score_occupancy(descriptors: Mapping[Cell, Array], dark_cells: frozenset[Cell]) -> dict[Cell, float]:
    """Return how textured each cell is, and how unlike the smoothest cells of its shade, in ranks from 0 to 2."""
    cells, values = list(descriptors), np.array(list(descriptors.values()))
    distances = np.zeros(len(cells))
    for shade in (mask := np.array([cell in dark_cells for cell in cells]), ~mask):
        if shade.any():
            smooth = values[shade][values[shade, 3] <= np.quantile(values[shade, 3], 0.25)]
            distances[shade] = np.linalg.norm(values[shade, :3] - np.median(smooth[:, :3], axis=0), axis=1)
    ranks = (distances.argsort().argsort() + values[:, 3].argsort().argsort()) / len(cells)
    return dict(zip(cells, ranks.tolist(), strict=True))


def _score_colours(descriptors: Mapping[Cell, Array], table: Table) -> float:
    """Return the covariance between the cells' colours and those that the names in `table` suggest."""
    looks: dict[Colour, list[Array]] = defaultdict(list)
    for cell, stacks in table.items():
        looks[stacks[0].pieces[0].colour].append(descriptors[cell][:3])
    measured, nominal = np.array([np.mean(each, axis=0) for each in looks.values()]), [_NOMINAL_LOOKS[c] for c in looks]
    return float(np.vdot(measured - measured.mean(axis=0), nominal))
