"""Checks on an arrangement of pieces, for `Game.arranged`. Each function raises Illegal."""

from collections import Counter

from rules.errors import Illegal
from rules.game import AnyGame
from rules.layout import NOBODY, Bag, Bags, Side, Token
from rules.pieces import Cell


def check_box(game: AnyGame, bags: Bags, trios: int | None = None, spare_trios: int | None = None) -> None:
    """Check that `bags` has at most `trios` for each player and `spare_trios` unowned. Both default to the game's."""
    trios = game.trios if trios is None else trios
    spare_trios = game.spare_trios if spare_trios is None else spare_trios
    for cell, bag in bags.items():
        if not spare_trios and any(token.side == NOBODY for token in bag):
            raise Illegal(f"A piece on {cell} is in no player's colour.")
    for (size, side), count in Counter(token for bag in bags.values() for token in bag).items():
        if count > (limit := spare_trios if side == NOBODY else trios):
            noun = game.about.piece_names[size]
            raise Illegal(f"That gives {game.name(side)} {count} {noun}s, and the box has {limit}.")


def only_piece(cell: Cell, bag: Bag) -> Token:
    """Return the one token in `bag`. Raises Illegal, naming `cell`, if there are several."""
    if len(bag) > 1:
        raise Illegal(f"Only one piece can stand on {cell}.")
    return bag[0]


def only_side(cell: Cell, bag: Bag) -> Side:
    """Return the side that owns every token in `bag`. Raises Illegal, naming `cell`, if there are several."""
    if len({token.side for token in bag}) > 1:
        raise Illegal(f"Only one player's pieces can stand on {cell}.")
    return bag[0].side
