"""Converts between python-chess pieces and the tokens that the referee compares.

The referee compares sizes and sides only, so each piece type is a distinct stack of sizes. The king and the rook share
no size, so the two shifts of a castling move cannot be confused.
"""

import chess

from rules.about import Figure
from rules.errors import Illegal
from rules.layout import NOBODY, Bag, Layout
from rules.parts.box import only_side
from rules.parts.trees import build_tree
from rules.pieces import Cell, Size

SIZES_BY_TYPE = {
    chess.PAWN: (Size.SMALL,),
    chess.KNIGHT: (Size.MEDIUM,),
    chess.KING: (Size.LARGE,),
    chess.ROOK: (Size.SMALL, Size.MEDIUM),
    chess.BISHOP: (Size.SMALL, Size.LARGE),
    chess.QUEEN: (Size.SMALL, Size.MEDIUM, Size.LARGE),
}

type Colors = tuple[chess.Color, chess.Color]
"""Indexed by side."""

_BASE = "M-14 20V15H14V20Z"
_OUTLINES = {
    chess.PAWN: "M-10 15Q-4 9-3.5 1H-7V-2H-3.5A7 7 0 1 1 3.5-2H7V1H3.5Q4 9 10 15Z",
    chess.KNIGHT: "M-10 15Q-10 6-1-3Q-5-2-10 2L-16-3L-6-15L-5-20L-1-16Q15-13 12 15Z",
    chess.KING: "M-10 15L-15-4Q-12-12-2-8V-14H-6V-18H-2V-22H2V-18H6V-14H2V-8Q12-12 15-4L10 15Z",
    chess.ROOK: "M-10 15L-7-6L-12-9V-17H-7V-13H-2.5V-17H2.5V-13H7V-17H12V-9L7-6L10 15Z",
    chess.BISHOP: "M-9 15L-4 5Q-15-4-1.5-16A2.7 2.7 0 1 1 1.5-16L4-13L0-5L2-4L6-10.5Q12-1 4 5L9 15Z",
    chess.QUEEN: "M-10 15L-18-12L-9-1L-8-18L-2.5-3L0-21L2.5-3L8-18L9-1L18-12L10 15Z",
}
FIGURES = {
    "".join(size.letter for size in reversed(sizes)): Figure(
        chess.piece_name(piece_type), chess.piece_symbol(piece_type).upper(), _BASE + _OUTLINES[piece_type]
    )
    for piece_type, sizes in SIZES_BY_TYPE.items()
}

_TYPES_BY_SIZES = {sizes: piece_type for piece_type, sizes in SIZES_BY_TYPE.items()}
_PILES = {
    (piece_type, side): (build_tree(sizes, side),) for piece_type, sizes in SIZES_BY_TYPE.items() for side in (0, 1)
}


def find_piece_type(tokens: Bag) -> chess.PieceType | None:
    """Return the piece type that `tokens` encode, or None if they encode none."""
    return _TYPES_BY_SIZES.get(tuple(sorted(token.size for token in tokens)))


def decode_piece(cell: Cell, tokens: Bag, colors: Colors) -> chess.Piece:
    """Return the piece that `tokens` encode. Raises Illegal, naming `cell`, if they encode none."""
    side, piece_type = only_side(cell, tokens), find_piece_type(tokens)
    if side == NOBODY or piece_type is None:
        raise Illegal(f"What stands on {cell} is not one player's chessman.")
    return chess.Piece(piece_type, colors[side])


def encode_layout(pieces: dict[chess.Square, chess.Piece], colors: Colors) -> Layout:
    return {
        chess.SQUARE_NAMES[square]: _PILES[piece.piece_type, colors.index(piece.color)]
        for square, piece in pieces.items()
    }
