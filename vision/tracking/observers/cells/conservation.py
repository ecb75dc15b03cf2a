"""Reads the changed cells together. Pieces move; they seldom appear from nowhere, and never turn into others.

Nothing here knows a game, so an illegal move is read exactly as well as a legal one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from rules.pieces import Cell, Colour, Piece, Pose, Size, Stack, Table
from rules.reading import CellHypothesis
from vision.pictures import Array
from vision.tracking.observers.cells.detections import Holding
from vision.tracking.observers.cells.heaps import propose_heaps
from vision.tracking.observers.cells.likelihood import FusedLikelihood

type Hypotheses = tuple[CellHypothesis, ...]
"""For one cell, likeliest first."""
type Unit = tuple[Piece, ...]
"""What is conserved: one pyramid, or all that a stand-in stands for."""

# Prior odds of a table, for each piece that does this.
_LEAVE_ODDS = 0.3
_TOPPLE_ODDS, _LAY_DOWN_ODDS = 0.05, 0.5
"""The second applies in games whose pieces may lie on purpose."""
_STACKING_ODDS = 0.1
"""For each new stack, in a game that has none."""
_EXTRA_COLOUR_ODDS = 0.2
"""For each colour beyond the first that loses pieces at once."""
_EXCHANGE_ODDS = 0.02
"""Where kinds cannot be seen: for each piece that takes another's cell, beyond those that leave the board."""
_RESERVE_ODDS = 8
"""For accounting for a piece that came or went beside the board."""
_UNDETECTED_ODDS = 0.2
"""There are many ways to change a stack that was not detected, and they must not win by their number."""
_LYING_NEST_ODDS = 0.1
"""No game lays a whole stack on its side, but the facets of one lying pyramid can look like it."""

_BEAM_WIDTH = 1000


@dataclass
class PieceSupply:
    """The pieces that have been on the board in this game, and how the game uses them."""

    has_reserve: bool
    """Players keep pieces beside the board, to bring on."""
    units: Counter[Unit] = field(default_factory=Counter)
    is_rigid: bool = False
    """Each stack is one solid stand-in."""
    pointing: bool = False
    """Pieces are laid down and stood up on purpose."""
    heaps: bool = False
    """Stacks hide pieces."""
    is_colour_blind: bool = False
    """The camera shows no colour, so a piece's colour is known only by where it came from."""
    expected_gain: tuple[Colour, int] | None = None
    """The colour of which the reserve says that the board has gained 1 or -1."""

    @property
    def has_hues(self) -> bool:
        return any(unit[0].colour not in (Colour.BLACK, Colour.WHITE, Colour.CLEAR) for unit in self.units)

    def count_units(self, holdings: Iterable[Holding]) -> Counter[Unit]:
        if self.is_rigid:
            return Counter(stack.pieces for holding in holdings for stack in holding)
        return Counter((piece,) for piece in count_pieces(holdings).elements())

    def get_arrival_odds(self, piece: Piece, *, is_returning: bool) -> float:
        colours = {unit[0].colour for unit in self.units}
        if self.has_reserve and not (self.heaps or self.is_colour_blind):
            return 0.3 if piece.colour in colours or len(colours) < 2 else 0.02
        return 0.03 if is_returning else 0.01 if piece.colour in colours and not self.is_rigid else 0.001


def explain_cells(
    before: Table, likelihoods: Mapping[Cell, FusedLikelihood], change_priors: Mapping[Cell, float], supply: PieceSupply
) -> dict[Cell, Hypotheses]:
    """Return the posterior of each cell in `likelihoods`, given that the table was `before`."""

    def weigh_options(cell: Cell, moved: Iterable[Stack]) -> dict[Holding, float]:
        return _weigh_holdings(before.get(cell, ()), likelihoods[cell], change_priors[cell], moved)

    hypotheses: dict[Cell, Hypotheses] = {cell: (CellHypothesis(before.get(cell, ())),) for cell in likelihoods}
    doubted = {cell for cell in likelihoods if weigh_options(cell, ())[before.get(cell, ())] < 0.99}
    cells = [cell for cell in likelihoods if cell in doubted or change_priors[cell] >= 0.1]
    if not cells:
        return hypotheses
    moved = {stack for cell in doubted for stack in before.get(cell, ())}
    options = [weigh_options(cell, moved) for cell in cells]
    tables = _enumerate_tables(_estimate_weights(options, supply))
    weights = _compute_priors(tables, options, supply.units - supply.count_units(before.values()), supply)
    for column, each in zip(tables.T, options, strict=True):
        weights *= np.array(list(each.values()))[column]
    for cell, column, each in zip(cells, tables.T, options, strict=True):
        hypotheses[cell] = rank_holdings(dict(zip(each, np.bincount(column, weights, len(each)).tolist(), strict=True)))
    return hypotheses


def count_pieces(holdings: Iterable[Holding]) -> Counter[Piece]:
    return Counter(piece for holding in holdings for stack in holding for piece in stack.pieces)


def rank_holdings(weights: Mapping[Holding, float]) -> Hypotheses:
    total = sum(weights.values())
    ranked = sorted(((weight / total, holding) for holding, weight in weights.items()), reverse=True)
    return tuple(CellHypothesis(holding, probability) for probability, holding in ranked if probability > 1e-4)


def _weigh_holdings(
    held: Holding, likelihood: FusedLikelihood, change_prior: float, moved: Iterable[Stack]
) -> dict[Holding, float]:
    """Return the probability of each thing that one cell may hold, ignoring the others. `held` comes first."""
    holdings = set(likelihood.proposals)
    if likelihood.has_heaps:
        holdings = propose_heaps(held, moved, (stack for holding in holdings for stack in holding))
    elif likelihood.detection_count:
        holdings |= _propose_rearrangements(held, moved)
    if likelihood.appearance:
        holdings |= {(stack,) for stack in (*moved, *likelihood.appearance.known_stacks)}
    priors = {held: 1 - change_prior}
    for holding in holdings - {held}:
        is_undetected = len(holding) > likelihood.detection_count and not likelihood.appearance
        is_nested = any(stack.pose is Pose.LYING and stack.pieces[1:] and stack not in held for stack in holding)
        priors[holding] = change_prior * _UNDETECTED_ODDS**is_undetected * _LYING_NEST_ODDS**is_nested
    weights = {holding: prior * likelihood.compute(holding) for holding, prior in priors.items()}
    total = sum(weights.values())
    return {holding: weight / total for holding, weight in weights.items() if weight > 1e-5 * total or holding == held}


def _propose_rearrangements(held: Holding, moved: Iterable[Stack]) -> set[Holding]:
    """Return holdings one move away, which the classifier may not propose: a misread mover, or too tall a stack."""
    holdings: list[Holding] = []
    for stack in moved:
        holdings += [(stack,), (*held, stack), (Stack(stack.pieces[-1:]),)]
    for index, stack in enumerate(held):
        others = (*held[:index], *held[index + 1 :])
        variants = _vary_by_one_piece(stack.pieces)
        holdings += [(*others, Stack(pieces, stack.pose, stack.points)) if pieces else others for pieces in variants]
        holdings += [(*others, Stack((*stack.pieces, other.pieces[-1]))) for other in moved if other is not stack]
    return {tuple(sorted(holding)) for holding in holdings}


def _vary_by_one_piece(pieces: tuple[Piece, ...]) -> Iterator[tuple[Piece, ...]]:
    """Yield `pieces` with any one removed, or with one more of the top's colour inserted by size."""
    yield from (pieces[:level] + pieces[level + 1 :] for level in range(len(pieces)))
    for size in Size:
        level = sum(piece.size >= size for piece in pieces)
        yield (*pieces[:level], Piece(size, pieces[-1].colour), *pieces[level:])


def _estimate_weights(options: Sequence[Mapping[Holding, float]], supply: PieceSupply) -> list[list[float]]:
    """Return each option's weight times a bound on its prior, by which the beam search ranks partial tables."""
    source_odds: dict[Unit, float] = defaultdict(float)
    for each in options:
        held, unchanged = next(iter(each.items()))
        for unit in supply.count_units([held]):
            source_odds[unit] = max(source_odds[unit], min((1 - unchanged) / max(unchanged, 1e-9), 1))

    def estimate_prior(holding: Holding, held: Holding) -> float:
        gained = supply.count_units([holding]) - supply.count_units([held])
        odds = (max(source_odds[unit], supply.get_arrival_odds(unit[0], is_returning=True)) for unit in gained)
        return 1 if holding == held else _LEAVE_ODDS * min(odds, default=1)

    return [
        [weight * estimate_prior(holding, next(iter(each))) for holding, weight in each.items()] for each in options
    ]


def _enumerate_tables(options: Sequence[Sequence[float]]) -> Array:
    """Return a row of option indices for each of the tables of most weight. The unchanged table is the first."""
    scores, tables = np.ones(1), np.zeros((1, 0), int)
    for each in options:
        extended = np.outer(scores, each).ravel()
        best = np.argsort(-extended, kind="stable")[:_BEAM_WIDTH]
        scores = extended[best] / extended[best[0]]
        tables = np.column_stack([tables[best // len(each)], best % len(each)])
    return np.vstack([np.zeros(len(options), int), tables[tables.any(axis=1)]])


def _compute_priors(
    tables: Array, options: Sequence[Mapping[Holding, float]], off_board: Counter[Unit], supply: PieceSupply
) -> Array:
    kinds = list(supply.count_units(holding for each in options for holding in each))
    gains, replaced = np.zeros((len(tables), len(kinds) + 2), int), np.zeros(len(tables), int)
    for column, each in zip(tables.T, options, strict=True):
        counts = np.array([_count_contents(holding, kinds, supply) for holding in each])
        gains += counts[column] - counts[0]
        piece_counts = counts[:, :-2]
        replaced += ((piece_counts > piece_counts[0]).any(axis=1) & (piece_counts < piece_counts[0]).any(axis=1))[
            column
        ]
    gains, toppled, stacked = gains[:, :-2], np.abs(gains[:, -2]), np.maximum(gains[:, -1], 0)
    left, arrived = np.maximum(-gains, 0), np.maximum(gains, 0)
    returned = np.minimum(arrived, [off_board[unit] for unit in kinds])
    priors = (
        _LEAVE_ODDS ** left.sum(axis=1) * (1 if supply.has_reserve or supply.is_rigid else _STACKING_ODDS) ** stacked
    )
    priors *= (_LAY_DOWN_ODDS if supply.has_reserve or supply.pointing else _TOPPLE_ODDS) ** toppled
    priors *= (_EXCHANGE_ODDS if supply.is_rigid or supply.is_colour_blind else 1) ** np.maximum(
        replaced + np.minimum(gains.sum(axis=1), 0), 0
    )
    colours = list({unit[0].colour for unit in kinds})
    colour_gains = gains @ np.eye(len(colours), dtype=int)[[colours.index(unit[0].colour) for unit in kinds]]
    priors *= _EXTRA_COLOUR_ODDS ** np.maximum((colour_gains < 0).sum(axis=1) - 1, 0)
    if supply.expected_gain and supply.expected_gain[0] in colours:
        colour, gain = supply.expected_gain
        priors[colour_gains[:, colours.index(colour)] == gain] *= _RESERVE_ODDS
    for is_returning, counts in ((True, returned), (False, arrived - returned)):
        odds = np.array([supply.get_arrival_odds(unit[0], is_returning=is_returning) for unit in kinds])
        priors *= np.prod(odds**counts, axis=1)
    return np.asarray(priors)


def _count_contents(holding: Holding, kinds: Sequence[Unit], supply: PieceSupply) -> list[int]:
    """Return the count of each of `kinds` in `holding`, then of its lying stacks, then of its stacks of several."""
    units = supply.count_units([holding])
    lying, tall = sum(stack.pose is Pose.LYING for stack in holding), sum(len(it.pieces) > 1 for it in holding)
    return [*(units[kind] for kind in kinds), lying, tall]
