"""The measurements of the pieces, in millimetres."""

import math
from itertools import pairwise

from rules.pieces import Pose, Size, Stack

BASE = {Size.SMALL: 14.3, Size.MEDIUM: 19.8, Size.LARGE: 25.4}
_ALONG_A_FACE = {Size.SMALL: 25.4, Size.MEDIUM: 34.9, Size.LARGE: 44.5}
HEIGHT = {size: math.sqrt(_ALONG_A_FACE[size] ** 2 - (BASE[size] / 2) ** 2) for size in Size}

RISE = 7.0
"""How much each piece added to a stack raises its tip."""


def middles_of_levels(stack: Stack) -> list[float]:
    """How far from the stack's foot to its tip lies the middle of what shows of each piece."""
    tips = [HEIGHT[stack.pieces[0].size] + RISE * level for level in range(len(stack.pieces))]
    bases = [max(tip - HEIGHT[piece.size], 0) for tip, piece in zip(tips, stack.pieces, strict=True)]
    middles = [(base + end) / 2 for base, end in pairwise(bases)] + [bases[-1] + (tips[-1] - bases[-1]) / 3]
    shares = [middle / tips[-1] for middle in middles]
    # A lying stack's foot is under its middle, not its base.
    return [2 * share - 1 for share in shares] if stack.pose is Pose.LYING else shares


def outside_of(heap: Stack) -> Stack:
    """Without the pieces that are nested inside the last one to reach the table."""
    tip, first = -RISE, 0
    for level, piece in enumerate(heap.pieces):
        first = level if HEIGHT[piece.size] >= tip + RISE else first
        tip = max(tip + RISE, HEIGHT[piece.size])
    return Stack(heap.pieces[first:])
