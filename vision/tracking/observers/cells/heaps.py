"""Stacks in any order of sizes. Only the top and the outline are read; the rest is followed from table to table."""

from collections.abc import Iterable, Sequence

import numpy as np

from rules.pieces import Colour, Piece, Pose, Stack
from vision.cutouts import COLOURS
from vision.detection.detection import Detection
from vision.shapes import outside_of

_MAX_LIFTED_COUNT = 4
"""Pieces taken from one heap between two tables."""
_PROPOSAL_COUNT = 12
_SIZE_ERROR_RATE, _WIDTH_ERROR_RATE, _HEIGHT_ERROR_RATE = 0.12, 0.05, 0.05
"""Pieces show through one another, so the classifier often miscounts by one, or misplaces the tip."""
_CLEAR_COLOUR_ERROR_RATE, _CLEAR_SIZE_ERROR_RATE = 0.6, 0.3
"""How often a clear piece is given the colour of the one under it, and a wrong size."""


def compute_heap_likelihood(detection: Detection, heap: Stack) -> float:
    """Return the probability of `detection` if `heap` stands there."""
    if heap.pose is Pose.LYING:
        return 0
    top, outside = heap.pieces[-1], outside_of(heap)
    stacks, weights = zip(*detection.stacks(_PROPOSAL_COUNT), strict=True)
    colours = np.average(detection.colours[[len(stack.pieces) - 1 for stack in stacks]], axis=0, weights=weights)
    colour = colours[COLOURS.index(top.colour)]
    if top.colour is Colour.CLEAR and heap.pieces[1:]:
        colour += _CLEAR_COLOUR_ERROR_RATE * colours[COLOURS.index(heap.pieces[-2].colour)]
    size = np.average([stack.pieces[-1].size == top.size for stack in stacks], weights=weights)
    size += _SIZE_ERROR_RATE + _CLEAR_SIZE_ERROR_RATE * (top.colour is Colour.CLEAR)
    width = detection.bottom[outside.pieces[0].size - 1]
    width += _WIDTH_ERROR_RATE + _CLEAR_SIZE_ERROR_RATE * (outside.pieces[0].colour is Colour.CLEAR)
    return float(min(colour, 1) * size * width * (detection.height_fit(outside) + _HEIGHT_ERROR_RATE))


def propose_heaps(held: Sequence[Stack], moved: Iterable[Stack], detected: Iterable[Stack]) -> set[tuple[Stack, ...]]:
    """Return what a cell may now hold: less of its heap, or one more piece from a `moved` or `detected` stack."""
    pieces = held[0].pieces if held else ()
    arrivals = {piece for stack in moved for piece in stack.pieces[-_MAX_LIFTED_COUNT:]}
    arrivals |= {stack.pieces[-1] for stack in detected}
    heaps: list[tuple[Piece, ...]] = [(), *(pieces[:-count] for count in range(1, _MAX_LIFTED_COUNT + 1))]
    heaps += [(*base, piece) for base in (pieces, pieces[:-1]) for piece in arrivals]
    return {(Stack(heap),) if heap else () for heap in heaps}


def select_tree_examples(examples: Iterable[tuple[Detection, Stack]]) -> list[tuple[Detection, Stack]]:
    """Return the examples whose heap looks like an ordinary tree, labelled as the classifier would list it."""
    outsides = ((detection, outside_of(heap)) for detection, heap in examples)
    return [(detection, stack) for detection, stack in outsides if _is_tree(stack)]


def _is_tree(stack: Stack) -> bool:
    sizes = [piece.size for piece in stack.pieces]
    return sizes == sorted(sizes, reverse=True)
