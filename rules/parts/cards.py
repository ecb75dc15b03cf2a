"""Playing cards. Hands are secret, so a game knows only how many cards are left and which are face up."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from rules.errors import Illegal, Unreadable


@dataclass(frozen=True, order=True)
class Card:
    suit: str
    value: int
    rank: str = field(compare=False)
    notation: str = field(compare=False)

    @property
    def words(self) -> str:
        return f"the {self.rank} of {self.suit}"

    @property
    def picks(self) -> tuple[str, str]:
        """The labels of the two buttons that select the card."""
        return self.suit.title(), self.rank


class Deck:
    def __init__(self, cards: Iterable[Card], examples: str) -> None:
        self.cards = tuple(cards)
        self._examples = examples
        self._by_text = {card.notation.lower(): card for card in self.cards}

    def read(self, text: str) -> Card:
        """Return the card with the notation `text`. Raises Unreadable."""
        if text.lower() not in self._by_text:
            raise Unreadable(f'"{text}" is not a card in this game. Write cards like {self._examples}.')
        return self._by_text[text.lower()]

    def list_cards_except(self, face_up: frozenset[Card]) -> list[Card]:
        """Return the cards that are not in `face_up`."""
        return [card for card in self.cards if card not in face_up]


def build_suit(suit: str, letter: str) -> list[Card]:
    """Return the thirteen cards of `suit`, whose notation ends in `letter`."""
    ranks = ["Ace", *map(str, range(2, 11)), "Jack", "Queen", "King"]
    return [
        Card(suit, value, rank, (rank if rank.isdigit() else rank[0]) + letter) for value, rank in enumerate(ranks, 1)
    ]


FOUR_SUITS = [card for suit in ("clubs", "diamonds", "hearts", "spades") for card in build_suit(suit, suit[0])]


@dataclass(frozen=True)
class Piles:
    """The draw pile and the discards."""

    left: int
    discards: frozenset[Card] = frozenset()
    absent: frozenset[Card] = frozenset()
    """The cards that a smaller deck lacks."""

    virtual: frozenset[Card] = frozenset()
    """The computer's discards. They count towards a reshuffle, but a person may still hold the real card."""

    @property
    def out_of_play(self) -> frozenset[Card]:
        return self.discards | self.absent if self.absent else self.discards

    @property
    def reminder(self) -> str:
        """A sentence to append to a prompt if this turn's draw empties the pile, or an empty string."""
        return "" if self.left else " After this turn, shuffle the discards into a new draw pile."

    def draw_card(self) -> Piles:
        """Return the piles after one draw. An empty draw pile is first refilled from the discards."""
        if self.left:
            return Piles(self.left - 1, self.discards, self.absent, self.virtual)
        return Piles(max(len(self.discards) + len(self.virtual) - 1, 0), absent=self.absent)

    def discard_cards(self, cards: Iterable[Card]) -> Piles:
        """Return the piles with `cards` added to the discards."""
        return Piles(self.left, self.discards.union(cards), self.absent, self.virtual)

    def mark_virtual(self, before: Piles) -> Piles:
        """Return these piles with the cards that were discarded since `before` moved to `virtual`."""
        cards = self.discards - before.discards
        return replace(self, discards=self.discards - cards, virtual=self.virtual | cards)

    def check_in_play(self, card: Card) -> None:
        """Raise Illegal if `card` is discarded, or absent from this deck."""
        if card in self.absent:
            raise Illegal(f"Nobody can hold {card.words}: this deck has none.")
        if card in self.discards:
            raise Illegal(f"Nobody can hold {card.words}: it lies in the discard pile.")
