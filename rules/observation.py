"""A reading as the rules see it: chances are summed over all that the game does not tell apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set
from math import log, prod

from rules.game import AnyGame
from rules.layout import (
    NOBODY,
    Bag,
    Bags,
    Heap,
    Layout,
    Pile,
    Side,
    Token,
    count_tokens,
    find_differing_cells,
    get_bags,
)
from rules.pieces import Cell, Colour, Piece, Stack, Table
from rules.reading import Reading
from rules.text.sides import map_colours_to_sides, parse_colours

_EMPTY: Mapping[Bag, float] = {(): 1.0}

MIN_PROBABILITY = 1e-5
"""Stands for 0 in a logarithm."""

MIN_CROWD_SIZE = 4
"""Among this many pieces the sizes are hard to see, though their number is not."""


class Observation:
    def __init__(self, reading: Reading, game: AnyGame, gone: Set[Side] = frozenset()) -> None:
        """The colours of players who are `gone` are nobody's."""
        self.reading = reading
        self.hidden = reading.hidden
        self.game = game
        self.gone = gone
        owners = map_colours_to_sides(game.players) if game.owned_by_colour else {}
        self._sides = {colour: side for colour, side in owners.items() if side not in gone}
        self._chances: dict[Cell, dict[Bag, float]] = {}
        for cell, guesses in reading.cells.items():
            for guess in guesses:
                self._chances.setdefault(cell, defaultdict(float))[self.bag(guess.stacks)] += guess.chance
        likeliest = {cell: max(chances, key=chances.__getitem__) for cell, chances in self._chances.items()}
        self.bags: Bags = {cell: bag for cell, bag in likeliest.items() if bag}
        """The likeliest table, with what was last seen in hidden cells."""

    @classmethod
    def from_bags(cls, game: AnyGame, bags: Bags) -> Observation:
        """Return the observation that shows exactly `bags`."""
        observed = cls(Reading({}), game)
        observed.bags, observed._chances = bags, {cell: {bag: 1.0} for cell, bag in bags.items()}
        return observed

    def token(self, piece: Piece) -> Token:
        return self.bag([Stack((piece,))])[0]

    def piece(self, token: Token, among: Iterable[Piece]) -> Piece:
        """One of these pieces that the token may stand for, or else one in its side's usual colour."""
        usual = Piece(token.size, token.colour or self._usual_colour(token.side))
        return next((piece for piece in among if self.token(piece) == token.with_direction("")), usual)

    def bag(self, stacks: Iterable[Stack]) -> Bag:
        return self.game.bag(stacks, self._sides)

    def chance(self, cell: Cell, bags: Bags) -> float:
        """The chance that a cell holds what `bags` says."""
        return self._chances.get(cell, _EMPTY).get(bags.get(cell, ()), 0.0)

    def compute_cell_cost(self, cell: Cell, bags: Bags) -> float:
        """Return the negative log odds that `cell` holds what `bags` says, against its likeliest content.

        In a crowd the number of pieces is weighed first, so that doubt about their sizes does not dilute it.
        """
        probability = max(self.chance(cell, bags), MIN_PROBABILITY)
        if max(len(bags.get(cell, ())), len(self.bags.get(cell, ()))) < MIN_CROWD_SIZE:
            return log(max(self.confidence(cell), probability) / probability)
        same_count = self._list_same_count(cell, bags) or [probability]
        count_odds = max(sum(self._list_same_count(cell, self.bags)) / max(sum(same_count), probability), 1)
        return log(count_odds * max(*same_count, probability) / probability)

    def compute_completion_probability(self, cell: Cell, before: Bags, after: Bags) -> float:
        """Return the probability that `cell` is as in `after`, given that it is somewhere between that and `before`."""
        either = count_tokens(before, cell) | count_tokens(after, cell)
        chances = self._chances.get(cell, _EMPTY).items()
        return self.chance(cell, after) / (sum(rng for bag, rng in chances if Counter(bag) <= either) or 1)

    def _list_same_count(self, cell: Cell, bags: Bags) -> list[float]:
        """Return the probability of each content that gives every side as many pieces in `cell` as `bags` does."""
        sides = Counter(token.side for token in bags.get(cell, ()))
        chances = self._chances.get(cell, _EMPTY).items()
        return [rng for bag, rng in chances if Counter(token.side for token in bag) == sides]

    def confidence(self, cell: Cell) -> float:
        return self.chance(cell, self.bags)

    def against(self, bags: Bags) -> frozenset[Cell]:
        """The cells in sight that seem not to hold what `bags` says."""
        return find_differing_cells(self.bags, bags) - self.hidden

    def odds(self, bags: Bags) -> float:
        """How likely a table is beside the likeliest one, from 0 to 1."""
        return prod(self.chance(cell, bags) / (self.confidence(cell) or 1) for cell in self.against(bags))

    def over(self, bags: Bags) -> Bags:
        """The likeliest table, taking hidden cells to hold what `bags` says."""
        visible = {cell: bag for cell, bag in self.bags.items() if cell not in self.hidden}
        return visible | {cell: bags[cell] for cell in self.hidden if cell in bags}

    def paint(self, layout: Layout, old: Table) -> Table:
        """A layout in real colours: those seen, or else those of the pieces that moved from the `old` table."""
        bags = get_bags(layout)
        kept = {cell: stacks for cell, stacks in old.items() if self.bag(stacks) == bags.get(cell)}
        moved = Counter(piece for cell in old if cell not in kept for stack in old[cell] for piece in stack.pieces)

        def pick(cell: Cell, token: Token) -> Piece:
            staying = [piece for stack in old.get(cell, ()) for piece in stack.pieces if moved[piece] > 0]
            piece = self.piece(token, [*staying, *moved.elements()])
            moved[piece] -= 1
            return piece

        def painted(cell: Cell, pile: Pile) -> Stack:
            return Stack(tuple(pick(cell, token) for token in pile.tokens), pile.pose, pile.tokens[0].points)

        table = {}
        for cell, piles in layout.items():
            seen = (guess.stacks for guess in self.reading.cells.get(cell, ()) if self.bag(guess.stacks) == bags[cell])
            known = next(seen, None) or kept.get(cell)
            if known and isinstance(piles[0], Heap):
                buried = (self.piece(token, ()) for token in piles[0].tokens[:-1])
                known = (Stack((*buried, known[0].pieces[-1])),)
            table[cell] = known or tuple(painted(cell, pile) for pile in piles)
        return table

    def _usual_colour(self, side: Side) -> Colour:
        if side == NOBODY:
            return next((colour for colour in (Colour.BLACK, *Colour) if colour not in self._sides), Colour.BLACK)
        return parse_colours(self.game.players[side])[0]
