"""What cards and dominoes are called."""

from vision.cards.answers import COVERED, JOKER, ORDINARY_RANKS, STARS, SUITS, TRUMP_RANKS

ORDINARY_CARDS = tuple(rank + suit for suit in SUITS if suit != STARS for rank in ORDINARY_RANKS)
CARDS = (
    *ORDINARY_CARDS,
    *(f"N{suit}" for suit in SUITS if suit != STARS),
    *(rank + STARS for rank in (*ORDINARY_RANKS, *TRUMP_RANKS)),
    JOKER,
)
"""Knights, stars and the numbers of trumps are on the decks that we print."""
TILES = tuple(f"{high}:{low}" for high in range(COVERED) for low in range(high + 1))
PARTLY_COVERED_TILES = (*(f"{pips}:?" for pips in range(COVERED)), "?:?")
