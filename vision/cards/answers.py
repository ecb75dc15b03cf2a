"""What the card networks are shown, and the layout of their answers. Training and playing share both."""

from dataclasses import dataclass

KINDS = INDEX, DOMINO, FACE, BACK = range(4)
"""What the spotter marks: a card's corner index, a tile, and a whole card that is face up or face down."""
SUITED_SIZES = {INDEX: (6, 18), DOMINO: (12, 32), FACE: (20, 54), BACK: (20, 54)}
"""The sizes of frame, in pixels, at which it knows each. Every range is wider than one halving of the picture."""
STRIDE = 8

JOKER, STARS = "joker", "x"
ORDINARY_RANKS = ("A", *map(str, range(2, 11)), "J", "Q", "K")
TRUMP_RANKS = ("0", "1", *map(str, range(11, 22)))
"""With 2 to 10, these number the trumps of our printed tarot deck, whose sign is the star."""
RANKS = (*ORDINARY_RANKS, "N", *TRUMP_RANKS, JOKER)
SUITS = ("c", "d", "h", "s", STARS)
COVERED = 10
"""In place of a number of pips, for an end with something on it."""


@dataclass(frozen=True)
class ReaderShape:
    file: str
    kinds: tuple[int, ...]
    size: tuple[int, int]
    """The cut-out's width and height."""
    margin: tuple[float, float]
    """How far it reaches across and along, as multiples of the frame."""
    classes: tuple[int, int]
    """Of its two answers: rank and suit; the upper and the lower end; or face up or down, and nothing more."""


SPOTTER_FILE = "spotter.onnx"
INDEX_READER = ReaderShape("index.onnx", (INDEX,), (40, 56), (1.0, 1.4), (len(RANKS), len(SUITS)))
DOMINO_READER = ReaderShape("domino.onnx", (DOMINO,), (40, 72), (1.4, 1.26), (COVERED + 1, COVERED + 1))
CARD_READER = ReaderShape("card.onnx", (FACE, BACK), (40, 56), (1.4, 1.4), (2, 1))
READERS = INDEX_READER, DOMINO_READER, CARD_READER
