"""Maps stacks to their top pieces, which are all that a camera sees. The rest is tracked from the set-up."""

from collections.abc import Iterable
from dataclasses import replace

from rules.errors import Illegal
from rules.games.volcano.eruptions import INDEX, SQUARES, Pieces, State, replace_captured
from rules.games.volcano.nests import CAP_COLOURS, COLOURS
from rules.layout import NOBODY, Bag, Bags, Token, token
from rules.parts.box import only_piece
from rules.pieces import Cell, Colour, Piece, Size, Stack

CAP = token(Size.SMALL, NOBODY, Colour.BLACK)
CAP_COUNT = 6


def create_token(piece: Piece) -> Token:
    """Return the token for `piece`. Black and white caps have the same one."""
    return token(piece.size, NOBODY, Colour.BLACK if piece.colour in CAP_COLOURS else piece.colour)


def get_top_tokens(stacks: Iterable[Stack]) -> Bag:
    return tuple(sorted(create_token(stack.pieces[-1]) for stack in stacks))


def find_caps(bags: Bags) -> frozenset[Cell]:
    return frozenset(cell for cell, bag in bags.items() if CAP in bag)


def apply_tops(state: State, bags: Bags) -> tuple[State, Pieces]:
    """Return the state whose stacks have the tops `bags`, and the pieces that had to leave the board.

    Raises Illegal. A stack is taken down to its new top if it contains that. Otherwise the piece is added, from
    wherever one is free.
    """
    caps = find_caps(bags)
    if len(caps) != CAP_COUNT:
        raise Illegal(f"The six caps never leave the board, and that shows {len(caps)}.")
    requested_tops = {
        cell: _get_top_piece(cell, bags[cell]) if cell in bags else None for cell in SQUARES if cell not in caps
    }
    stacks, loose, added_tops = list(state.stacks), list[Piece](), {}
    for cell, top in requested_tops.items():
        stack = state.get_stack(cell)
        if top is None or top in stack:
            height = len(stack) - stack[::-1].index(top) if top else 0
            stacks[INDEX[cell]] = stack[:height]
            loose += stack[height:]
        else:
            added_tops[cell] = top
    for cell, top in added_tops.items():
        holders = sorted(range(len(state.captured)), key=lambda side: side != state.turn)
        if top in loose:
            loose.remove(top)
        elif (side := next((side for side in holders if top in state.captured[side]), None)) is not None:
            held = list(state.captured[side])
            held.remove(top)
            state = replace_captured(state, side, tuple(held))
        elif sum(stack.count(top) for stack in stacks) >= 3:
            raise Illegal(f"All three {top.colour} {top.size.word}s are on the board, so none can go on {cell}.")
        stacks[INDEX[cell]] += (top,)
    return replace(state, stacks=tuple(stacks), caps=caps), tuple(loose)


def _get_top_piece(cell: Cell, bag: Bag) -> Piece:
    top = only_piece(cell, bag)
    if top.colour not in COLOURS or top.side != NOBODY:
        raise Illegal(f"The piece on {cell} must be a cap, or have the colour of a nest.")
    return Piece(top.size, Colour(top.colour))
