"""Converts between states and the pieces on the printed mat. The bank is whatever is not on the mat.

Colour is nobody's, so every token's side is `NOBODY`, and a ship's owner is the direction in which it points.
"""

from collections import Counter
from functools import lru_cache

from rules.boards.homeworlds import HOME_CELLS
from rules.errors import Illegal
from rules.games.homeworlds.pieces import (
    COLOUR_OF,
    COLOURS,
    COPY_COUNT,
    PIECES,
    PIPS_OF,
    Piece,
    describe_piece,
    make_piece,
)
from rules.games.homeworlds.state import HOME_KEYS, Pieces, State, System, choose_key, start_turn
from rules.layout import NOBODY, Bag, Bags, Layout, Pile, Side, Token, token
from rules.pieces import Cell, Pose, Size, Stack

SHIP_DIRECTIONS = ("N", "S")
"""By owner."""

SIDEWAYS = "E"
"""The direction of a lying piece that points away from neither player."""


def read_direction(stack: Stack) -> str:
    """Return one of `SHIP_DIRECTIONS` for a ship within 45 degrees of it, else `SIDEWAYS`, or "" for a star."""
    if stack.pose is Pose.UPRIGHT and not stack.points:
        return ""
    return stack.points[:1] if stack.points[:1] in SHIP_DIRECTIONS else SIDEWAYS


def get_owner(piece: Token) -> Side:
    return SHIP_DIRECTIONS.index(piece.points) if piece.points in SHIP_DIRECTIONS else NOBODY


def get_piece(piece: Token) -> Piece:
    """Raises Illegal if the token's colour is not in the game."""
    if piece.colour not in COLOURS or piece.side != NOBODY:
        raise Illegal("Every piece in Homeworlds is red, yellow, green or blue.")
    return make_piece(COLOURS.index(piece.colour), piece.size)


def build_layout(state: State) -> Layout:
    """Return the layout of the systems that have a cell."""
    return {system.cell: _build_piles(system) for system in state.systems if system.cell and system.stars}


@lru_cache(maxsize=1 << 12)
def _build_piles(system: System) -> tuple[Pile, ...]:
    groups = zip(("", *SHIP_DIRECTIONS), (system.stars, *system.fleets), strict=True)
    return tuple(
        Pile(
            (token(Size(PIPS_OF[piece]), NOBODY, COLOURS[COLOUR_OF[piece]], direction),),
            Pose.LYING if direction else Pose.UPRIGHT,
        )
        for direction, pieces in groups
        for piece in pieces
    )


def build_bag(system: System) -> Bag:
    return tuple(sorted(pile.tokens[0] for pile in _build_piles(system)))


def arrange_state(state: State, bags: Bags, turn: Side, reserved_keys: tuple[str, ...]) -> State:
    """Return `state` with the pieces in `bags` on the mat and `turn` to move. Raises Illegal."""
    keys = {system.cell: system.key for system in state.systems}
    homes = [_read_system(key, cell, bags.get(cell, ())) for key, cell in zip(HOME_KEYS, HOME_CELLS, strict=True)]
    others = [system for system in state.systems if not system.cell]
    for cell in sorted(bags.keys() - set(HOME_CELLS), key=lambda cell: (cell not in keys, cell)):
        if bags[cell]:
            used = (*reserved_keys, *(system.key for system in others))
            key = keys.get(cell) or (cell.lower() if cell.lower() not in used else choose_key(state, used))
            others.append(_read_system(key, cell, bags[cell]))
    systems = (*homes, *sorted(others))
    in_play = Counter(piece for system in systems for piece in system.stars + system.fleets[0] + system.fleets[1])
    for piece, count in in_play.items():
        if count > COPY_COUNT:
            raise Illegal(f"That makes {count} {describe_piece(piece)}s, and the game has {COPY_COUNT}.")
    first, second = (was_set_up or bool(home.stars) for was_set_up, home in zip(state.has_set_up, homes, strict=True))
    bank = tuple(COPY_COUNT - in_play[piece] for piece in PIECES)
    after = state._replace(systems=systems, bank=bank, has_set_up=(first, second))
    is_mid_turn = turn == state.turn and (after == state or start_turn(state, turn) != state)
    return after if is_mid_turn and not state.losers else start_turn(after, turn)


def _read_system(key: str, cell: Cell, bag: Bag) -> System:
    def select_pieces(direction: str) -> Pieces:
        return tuple(sorted(get_piece(piece) for piece in bag if piece.points == direction))

    if any(piece.points and get_owner(piece) == NOBODY for piece in bag):
        raise Illegal(f"A ship on {cell} must point north or south, away from its owner.")
    stars, fleets = select_pieces(""), (select_pieces(SHIP_DIRECTIONS[0]), select_pieces(SHIP_DIRECTIONS[1]))
    is_home = key in HOME_KEYS
    if bag and not stars:
        raise Illegal(f"The ships on {cell} need a star.")
    if len(stars) > 1 + is_home:
        raise Illegal(f"{cell} has {len(stars)} stars. A homeworld has at most two, and any other system one.")
    if not (is_home or any(fleets)):
        raise Illegal(f"The star on {cell} has no ship, so it returns to the bank.")
    return System(key, cell, stars, fleets)
