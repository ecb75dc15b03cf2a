"""Generates the layouts that the user copies onto the board."""

import random
from collections.abc import Sequence
from itertools import cycle, islice, product
from math import dist

from rules.boards import Board
from rules.pieces import Cell, Colour, Piece, Pose, Size, Stack

LAYOUT_COUNT = 3
MAX_PIECES_PER_LAYOUT = 20
_MIN_SPACING_MM = 75
"""Preferred distance between stacks, at which one does not occlude another."""
_PIECES_PER_TALL_STACK = 6
_PIECES_PER_LYING_PIECE = 9

type Layout = dict[Cell, Stack]


def generate_layouts(board: Board, colours: Sequence[Colour], seed: int) -> list[Layout]:
    """Return `LAYOUT_COUNT` layouts that need one trio of each of `colours`, using all pieces about equally."""
    rng = random.Random(seed)
    pieces = [Piece(size, colour) for colour, size in product(rng.sample(colours, len(colours)), Size)]
    supply, piece_count = cycle(pieces), min(len(pieces), MAX_PIECES_PER_LAYOUT, len(board.cells) * 2 // 3)
    layouts = []
    for _ in range(LAYOUT_COUNT):
        stacks = _build_stacks(rng.sample(list(islice(supply, piece_count)), piece_count))
        layouts.append(dict(zip(_choose_cells(board, len(stacks), rng), stacks, strict=True)))
    return layouts


def _build_stacks(pieces: Sequence[Piece]) -> list[Stack]:
    """Group `pieces` into a few two-piece trees, a few lying pieces and single upright ones."""
    remaining, stacks = list(pieces), []
    for _ in range(len(pieces) // _PIECES_PER_TALL_STACK):
        pairs = ((bottom, top) for bottom, top in product(remaining, remaining) if bottom.size == top.size + 1)
        if pair := next(pairs, None):
            stacks.append(Stack(pair))
            remaining = [piece for piece in remaining if piece not in pair]
    lying_count = len(pieces) // _PIECES_PER_LYING_PIECE
    poses = [Pose.LYING] * lying_count + [Pose.UPRIGHT] * len(remaining)
    return stacks + [Stack((piece,), pose) for piece, pose in zip(remaining, poses, strict=False)]


def _choose_cells(board: Board, count: int, rng: random.Random) -> list[Cell]:
    """Return `count` random cells, `_MIN_SPACING_MM` apart as far as `board` allows."""
    candidates = rng.sample(list(board.cells), len(board.cells))
    chosen: list[Cell] = []

    def compute_spacing(cell: Cell) -> float:
        return min([_MIN_SPACING_MM, *(dist(board.centre(cell), board.centre(other)) for other in chosen)])

    for _ in range(count):
        chosen.append(max(candidates, key=compute_spacing))
        candidates.remove(chosen[-1])
    return rng.sample(chosen, count)
