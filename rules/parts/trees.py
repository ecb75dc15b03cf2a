"""Sizes as they are written and stacked."""

from collections.abc import Iterable

from rules.layout import Pile, Side, Token
from rules.pieces import Size

SIZES = {size.letter.lower(): size for size in Size}
"""Each size by its letter in lower-case notation."""


def build_tree(sizes: Iterable[Size], side: Side) -> Pile:
    """Return a pile of `sizes` for `side`, with the largest at the bottom."""
    return Pile(tuple(Token(size, side) for size in sorted(sizes, reverse=True)))
