"""Works out each side's colours from the pieces in its starting cells."""

from collections import defaultdict

from rules.layout import Bags, Side
from rules.pieces import Cell, Colour
from rules.reading import Reading
from rules.text.sides import format_colours, parse_colours

_EXPLAINED = 0.15
"""A piece this likely to be of a colour that its side already has adds no new colour."""

_NEVER = 0.02

Chances = dict[Colour, float]


def find_players(reading: Reading, start: Bags, count: int) -> tuple[str, ...]:
    """The players' names, in the order of the sides in `start`."""
    pieces = [
        [_colour_chances(reading, cell) for cell, bag in start.items() if {token.side for token in bag} == {side}]
        for side in range(count)
    ]
    owner = {colour: max(range(count), key=lambda side: _weight(pieces[side], colour)) for colour in Colour}
    sides = [_fewest_colours(pieces[side], [c for c in Colour if owner[c] == side]) for side in range(count)]
    for side in range(count):
        sides[side] = _completed(side, sides)
    return tuple(map(format_colours, sides))


def _colour_chances(reading: Reading, cell: Cell) -> Chances:
    chances: Chances = defaultdict(float)
    for guess in reading.cells.get(cell, ()):
        for colour in {piece.colour for stack in guess.stacks for piece in stack.pieces}:
            chances[colour] += guess.chance
    return chances


def _weight(pieces: list[Chances], colour: Colour) -> float:
    return sum(chances[colour] for chances in pieces)


def _fewest_colours(pieces: list[Chances], allowed: list[Colour]) -> set[Colour]:
    chosen: set[Colour] = set()
    while allowed:
        unexplained = [chances for chances in pieces if sum(chances[colour] for colour in chosen) < _EXPLAINED]
        colour = max(allowed, key=lambda colour: _weight(unexplained, colour))
        certain = any(
            chances[colour] > 0.5 and sum(chances[known] for known in chosen) < _NEVER for chances in unexplained
        )
        # A side that starts in a single cell can never weigh more than 1.
        if _weight(unexplained, colour) <= (1 if chosen or len(pieces) > 1 else _EXPLAINED) and not certain:
            break
        chosen.add(colour)
        allowed = [other for other in allowed if other != colour]
    return chosen


def _completed(side: Side, sides: list[set[Colour]]) -> set[Colour]:
    """A side with no piece out yet borrows a colour, and one with most of a boxed set has all of it."""
    taken = {colour for other, colours in enumerate(sides) if other != side for colour in colours}
    if not sides[side]:
        return {next((colour for colour in (Colour.RED, Colour.BLUE, *Colour) if colour not in taken), Colour.PINK)}
    for box in (set(parse_colours("rainbow")), set(parse_colours("xeno"))):
        if len(sides[side] & box) >= len(box) - 1 and not box & taken:
            return sides[side] | box
    return sides[side]
