"""Recognises a table that has gone backwards, as after a take-back or when the pieces are set up for a new game."""

from collections.abc import Callable, Set

from rules.layout import Bags
from rules.pieces import Cell
from rules.position import Position


def find_closer_ancestor(position: Position, find_mismatches: Callable[[Bags], Set[Cell]]) -> Position | None:
    """Return the earlier position that fits a table best, or None if none fits better than `position`.

    `find_mismatches` returns the cells in which the table contradicts the given bags. The newest position wins a tie.
    With reversible moves some legal sequence leads to such a table too, but nobody is likely to have played it.
    """
    closest = min(position.back(), key=lambda ancestor: len(find_mismatches(ancestor.bags)))
    return None if closest is position else closest
