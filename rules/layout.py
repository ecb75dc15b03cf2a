"""A table as the rules see it: each pyramid is a token with a size, a side, and perhaps a colour and a direction."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import dist
from typing import Any, NamedTuple, Self, cast

from rules.boards import Board
from rules.pieces import Cell, Colour, Pose, Size

Side = int
"""A player's index in the turn order."""

NOBODY: Side = -1
"""The side of a pyramid whose colour no player has."""

SCORED: Cell = "scored"
"""The pseudo-cell of an arrangement that holds the pyramids that have left the board by scoring."""


class Token(NamedTuple):
    size: Size
    side: Side

    @property
    def colour(self) -> Colour | None:
        """The pyramid's colour, in a game where colour matters but does not give the owner. Otherwise None."""
        return None

    @property
    def points(self) -> str:
        """The compass direction of a lying pyramid, in a game where it matters. Otherwise empty."""
        return ""

    def with_direction(self, direction: str) -> Token:
        """Return this token pointing in `direction`."""
        return self if direction == self.points else token(self.size, self.side, self.colour, direction)


class _DetailedToken(Token):
    """A token that also compares by colour and direction, and still unpacks as `size, side`."""

    __slots__ = ()

    def __new__(cls, *attributes: object) -> Self:
        return tuple.__new__(cls, attributes)

    def __iter__(self) -> Iterator[Any]:
        return iter(self[:2])

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.size, self.side, self.colour, self.points

    def __repr__(self) -> str:
        return f"token{self.__getnewargs__()}"

    @property
    def colour(self) -> Colour | None:
        return cast("Colour | None", self[-2])

    @property
    def points(self) -> str:
        return str(self[-1])


def token(size: Size, side: Side, colour: Colour | None = None, points: str = "") -> Token:
    """Return a token, which has a `colour` or a direction `points` only if one is given."""
    return _DetailedToken(size, side, colour, points) if colour or points else Token(size, side)


class Pile(NamedTuple):
    """One token or several nested ones, from the bottom up."""

    tokens: tuple[Token, ...]
    pose: Pose = Pose.UPRIGHT

    @property
    def shown(self) -> tuple[Token, ...]:
        """The tokens that a camera is expected to see."""
        return self.tokens


class Heap(Pile):
    """A pile in any order of sizes. A piece may hide others, so only the top one is compared with the table."""

    __slots__ = ()

    @property
    def shown(self) -> tuple[Token, ...]:
        return self.tokens[-1:]


Layout = Mapping[Cell, tuple[Pile, ...]]
"""The piles that each cell should hold. Empty cells are omitted."""

Bag = tuple[Token, ...]
"""The visible tokens of a cell, sorted. Tables are compared as bags, so attributes that tokens lack are ignored."""

Bags = Mapping[Cell, Bag]


@dataclass(frozen=True)
class Shift:
    """Tokens that moved from `source` to `target`, either of which is None for off the board.

    `tokens` have their final direction. A token that only changed direction has the same `source` and `target`.
    """

    tokens: Bag
    source: Cell | None
    target: Cell | None


def get_bags(layout: Layout) -> Bags:
    """Return the visible tokens of each cell of `layout`."""
    return {cell: tuple(sorted(token for pile in piles for token in pile.shown)) for cell, piles in layout.items()}


def find_differing_cells(first: Bags, second: Bags) -> frozenset[Cell]:
    """Return the cells whose bags differ between `first` and `second`."""
    return frozenset(cell for cell, bag in first.items() ^ second.items() if bag)


def compute_shifts(board: Board, before: Bags, after: Bags) -> list[Shift]:
    """Return shifts that turn `before` into `after`, matching equal tokens greedily by distance on `board`."""
    cells = sorted(find_differing_cells(before, after))
    departures = [(cell, token) for cell in cells for token in _find_surplus_tokens(before, after, cell)]
    arrivals = [(cell, token) for cell in cells for token in _find_surplus_tokens(after, before, cell)]
    pairs = [
        (start, end) for start in departures for end in arrivals if start[1].with_direction(end[1].points) == end[1]
    ]
    routes: dict[tuple[Cell | None, Cell | None], list[Token]] = defaultdict(list)
    for start, end in sorted(pairs, key=lambda pair: dist(board.centre(pair[0][0]), board.centre(pair[1][0]))):
        if start in departures and end in arrivals:
            departures.remove(start)
            arrivals.remove(end)
            routes[start[0], end[0]].append(end[1])
    for cell, token in departures:
        routes[cell, None].append(token)
    for cell, token in arrivals:
        routes[None, cell].append(token)
    return [Shift(tuple(sorted(tokens)), source, target) for (source, target), tokens in routes.items()]


def find_moving_sides(changes: Iterable[Shift]) -> set[Side]:
    """Return the sides whose tokens arrive in a cell, in a game where colour gives the owner.

    See also `Game.movers`.
    """
    return {shift.tokens[0].side for shift in changes if shift.target}


def count_tokens(bags: Bags, *cells: Cell) -> Counter[Token]:
    """Return the number of each token in `cells`."""
    return Counter(token for cell in cells for token in bags.get(cell, ()))


def _find_surplus_tokens(first: Bags, second: Bags, cell: Cell) -> Iterable[Token]:
    """Return the tokens that `cell` holds in `first` and not in `second`."""
    return (count_tokens(first, cell) - count_tokens(second, cell)).elements()
