"""Pieces as integers, `3 * colour + pips - 1`, so that the opponent's search can copy and hash states cheaply."""

from rules.pieces import Colour, Size

type Piece = int
type ColourIndex = int

COLOURS = (Colour.RED, Colour.YELLOW, Colour.GREEN, Colour.BLUE)
RED, YELLOW, GREEN, BLUE = range(len(COLOURS))

PIECES = range(3 * len(COLOURS))
NO_PIECE: Piece = -1
COPY_COUNT = 3
"""The number of copies of each piece in the game."""

COLOUR_OF = tuple(piece // 3 for piece in PIECES)
PIPS_OF = tuple(piece % 3 + 1 for piece in PIECES)


def make_piece(colour: ColourIndex, pips: int) -> Piece:
    return 3 * colour + pips - 1


def format_piece(piece: Piece) -> str:
    """Return the notation of `piece`, such as "G3", or "-" for `NO_PIECE`."""
    return "-" if piece == NO_PIECE else f"{COLOURS[COLOUR_OF[piece]][0].upper()}{PIPS_OF[piece]}"


def describe_piece(piece: Piece) -> str:
    """Return `piece` in words, such as "large green"."""
    return f"{Size(PIPS_OF[piece]).word} {COLOURS[COLOUR_OF[piece]]}"
