"""The likelihood of one cell's content, given the networks' detections in it."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from rules.pieces import Cell, Size, Stack
from vision.board.pose import BoardPose
from vision.cutouts import COLOURS
from vision.detection.detection import Detection
from vision.tracking.observers.cells.heaps import compute_heap_likelihood

type Holding = tuple[Stack, ...]
"""The stacks in one cell, sorted."""

MISS_RATE = 0.01
"""How often the networks detect nothing where a stack stands."""
_MISREAD_RATE, _MISCOUNT_RATE = 0.001, 0.006
"""How often they are confident of a wrong stack, and of a wrong one in the right colour."""
_TALL_PIECE_COUNT, _TALL_MISCOUNT_RATE = 4, 0.04
"""From this many pieces the classifier often miscounts, and its sizes then mean little."""
_OMISSION_ODDS = {Size.SMALL: 3, Size.MEDIUM: 1, Size.LARGE: 0.3}
"""Relative odds of a miscount that omits only one such piece. A smaller one adds less to the outline."""
_FOOT_ERROR_MM = 4
_MAX_DETECTIONS_PER_CELL = 20
_FOOT_SAMPLES_MM = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]) * _FOOT_ERROR_MM


@dataclass(frozen=True)
class CellDetections:
    """One pass of the networks over one cell."""

    detections: tuple[tuple[Detection, float], ...]
    """Each with the probability that it is a stack and stands in this cell."""
    proposal_count: int

    def compute_likelihood(self, holding: Holding) -> float:
        """Return the probability of these detections if the cell holds `holding`, matching the two greedily."""
        pairs = [
            (probability * _compute_match(detection, stack) / (1 - probability), stack_index, detection_index)
            for stack_index, stack in enumerate(holding)
            for detection_index, (detection, probability) in enumerate(self.detections)
        ]
        odds: dict[int, float] = {}
        matched = set()
        for match, stack_index, detection_index in sorted(pairs, reverse=True):
            if match > MISS_RATE and stack_index not in odds and detection_index not in matched:
                odds[stack_index] = match
                matched.add(detection_index)
        all_false = math.prod(1 - probability for _, probability in self.detections)
        return math.prod(odds.values()) * MISS_RATE ** (len(holding) - len(odds)) * all_false

    @cached_property
    def proposals(self) -> list[Holding]:
        """The likeliest holdings, best first."""
        best: list[tuple[float, Holding]] = [(1.0, ())]
        for detection, probability in self.detections:
            stacks = detection.stacks(self.proposal_count)
            options = [(1 - probability, ()), *((probability * weight, (stack,)) for stack, weight in stacks)]
            best = heapq.nlargest(self.proposal_count, ((a * b, (*x, *y)) for (a, x), (b, y) in product(best, options)))
        return [tuple(sorted(holding)) for _, holding in best]


def assign_detections(
    cells: Collection[Cell], detections: Sequence[Detection], pose: BoardPose, proposal_count: int
) -> dict[Cell, CellDetections]:
    """Return the detections in each of `cells`. A piece on a boundary counts in part for both cells."""
    assigned: dict[Cell | None, list[tuple[Detection, float]]] = defaultdict(list)
    for detection in detections:
        nearby = pose.cells_at(pose.to_board(detection.foot) + _FOOT_SAMPLES_MM)
        for cell in set(nearby):
            fraction = (nearby.count(cell) / len(nearby) * 3 + (cell == nearby[len(nearby) // 2])) / 4
            assigned[cell].append((detection, min(detection.real * fraction, 0.999)))
    ranked = {cell: sorted(assigned[cell], key=lambda pair: -pair[1])[:_MAX_DETECTIONS_PER_CELL] for cell in cells}
    return {cell: CellDetections(tuple(pairs), proposal_count) for cell, pairs in ranked.items()}


def match_stacks(detections: Sequence[Detection], holding: Holding) -> list[tuple[Detection, Stack]]:
    """Pair each detection with one stack of `holding`. Return no pairs if their counts differ."""
    remaining, pairs = list(holding), []
    for detection in detections if len(detections) == len(holding) else ():
        remaining.sort(key=detection.chance_of)
        pairs.append((detection, remaining.pop()))
    return pairs


def average_likelihood(passes: Sequence[CellDetections], holding: Holding) -> float:
    """Return the geometric mean over `passes`, since passes over a still table share their errors."""
    return float(math.prod(each.compute_likelihood(holding) for each in passes) ** (1 / max(len(passes), 1)))


@lru_cache(maxsize=2048)
def _compute_match(detection: Detection, stack: Stack) -> float:
    if detection.heaped:
        return compute_heap_likelihood(detection, stack) + _MISREAD_RATE
    pieces, miscount_rate = stack.pieces, _MISCOUNT_RATE
    miscounted = detection.colours[0, COLOURS.index(pieces[0].colour)] * detection.pose_chance(stack.pose)
    if len(pieces) >= _TALL_PIECE_COUNT:
        miscount_rate = _TALL_MISCOUNT_RATE
        shorter = {replace(stack, pieces=pieces[:i] + pieces[i + 1 :]): piece.size for i, piece in enumerate(pieces)}
        miscounted += sum(_OMISSION_ODDS[size] * detection.chance_of(rest) for rest, size in shorter.items())
    likelihood = (detection.chance_of(stack) + miscount_rate * miscounted) * detection.height_odds(stack)
    return float(likelihood + _MISREAD_RATE)
