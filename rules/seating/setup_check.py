"""Decides which cells are really wrong, given that looks alone read them only softly."""

from itertools import combinations

from rules.layout import NOBODY, Bags
from rules.observation import Observation
from rules.pieces import Cell, Colour

FORGIVEN = 2
"""How many wrong cells may be the eye's own fault."""

_PLAUSIBLE = 0.02
_OCCUPANCY = 0.8
"""Whether a cell is occupied is read far better than what occupies it."""

_CONFIDENT = 0.9
_SWAP_ODDS = 0.004


def wrong_cells(observed: Observation, wanted: Bags) -> frozenset[Cell]:
    unseen = observed.hidden & wanted.keys()
    against = observed.against(wanted)
    missing = {cell for cell in against & wanted.keys() if observed.chance(cell, {}) >= _OCCUPANCY}
    extra = {cell for cell in against - wanted.keys() if observed.chance(cell, {}) <= 1 - _OCCUPANCY}
    misread = {cell for cell in (against & wanted.keys()) - missing if observed.chance(cell, wanted) < _PLAUSIBLE}
    if len(misread) <= FORGIVEN:
        misread = {cell for cell in misread if observed.confidence(cell) >= _CONFIDENT}
    return unseen | missing | extra | misread | swapped_cells(observed, wanted)


def swapped_cells(observed: Observation, wanted: Bags) -> frozenset[Cell]:
    """Two misreads that mirror each other are no coincidence."""
    return frozenset(
        cell
        for one, other in combinations(observed.against(wanted) & wanted.keys(), 2)
        if (observed.bags.get(one), observed.bags.get(other)) == (wanted[other], wanted[one])
        and min(observed.confidence(one), observed.confidence(other)) >= _OCCUPANCY
        and observed.chance(one, wanted) * observed.chance(other, wanted) < _SWAP_ODDS
        for cell in (one, other)
    )


def likeness(observed: Observation, wanted: Bags) -> float:
    """How well a table fits, for choosing among turns. A piece of the right side counts even at the wrong size."""
    sides = sum(observed.bags[cell][0].side == bag[0].side for cell, bag in wanted.items() if cell in observed.bags)
    return sides + sum((cell in observed.bags) + observed.chance(cell, wanted) for cell in wanted)


def plainness(observed: Observation, wanted: Bags) -> float:
    """Breaks ties: pieces that are nobody's are most likely all one colour, and that black."""
    table = observed.reading.table
    spare = (cell for cell, bag in wanted.items() if bag[0].side == NOBODY and cell in table)
    colours = {table[cell][0].pieces[0].colour for cell in spare}
    return -sum(0.5 if colour is Colour.BLACK else 1 for colour in colours)
