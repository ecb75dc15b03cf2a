"""Courier: larges fetch cargo from the far rank, and raid each other on the way home."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import NamedTuple

from rules.about import About, Option, Rule
from rules.boards import CHESSBOARD
from rules.errors import Illegal, Unreadable
from rules.game import Action, Game, Outcome, Score, Tally
from rules.games import lessons
from rules.layout import SCORED, Bag, Bags, Layout, Shift, Side, Token
from rules.parts.box import check_box, only_side
from rules.parts.squares import DIAGONALS, FAR_RANK, HOME_RANK, SQUARE, beyond, get_rank, list_dark_squares
from rules.parts.trees import SIZES, build_tree
from rules.pieces import Cell, Size

CARGO = (Size.SMALL, Size.MEDIUM)
TRIOS, QUIET_TURNS_TO_END = 4, 100
PASS = Action("pass", "Has no move, and passes", implied=True)

_MOVE = re.compile(rf"({SQUARE})-({SQUARE})(?:\+([sml]))?(?: raid ({SQUARE})(?:-({SQUARE}))?)?")


class Carrier(NamedTuple):
    side: Side
    cargo: Size | None = None


class Move(NamedTuple):
    source: Cell
    target: Cell
    load: Size | None = None
    raided: Cell | None = None
    sent_to: Cell | None = None


Carriers = Mapping[Cell, Carrier]


@dataclass(frozen=True)
class State:
    carriers: frozenset[tuple[Cell, Carrier]]
    delivered: tuple[tuple[Size, ...], ...] = ((), ())
    turn: Side = 0
    passes: int = 0
    turns_since_delivery: int = 0


class Courier(Game[State]):
    about = About(
        id="courier",
        title="Courier",
        credit='From the "Pyramids" collection at nerderium.com; the title is ours',
        summary="Fetch your cargo from the far rank, and raid your rival's on its way home.",
        equipment="A chessboard, and four trios for each player",
        needs="Chessboard",
        minutes="20-40",
        lesson=lessons.COURIER,
        player_counts=(2,),
        options=(Option("cargo", "Pieces to deliver, half of them mediums", ("8", "4", "2")),),
        setup=(
            "Turn the board so that each player has a dark corner on the left.",
            "Put your four larges on the dark squares of your home rank.",
            "Your mediums and smalls are your source pool: keep them off the board, by the far rank.",
        ),
        sheet=(
            Rule("Move one large to the next dark square ahead, or to either side, with no opponent on it."),
            Rule("An empty large heads for the far rank, and a loaded one for home. With no move, pass."),
            Rule(
                "Ahead is two ranks, or one diagonal step with one rank to go. Sideways is two files. "
                "Your own larges block a square too.",
                house=True,
            ),
            Rule("On the far rank an empty large takes on a piece from your pool. At home it delivers it."),
            Rule(
                "After a move you may raid an opposing large diagonally from you. It loses its cargo, "
                "and goes to a free dark square of its home rank, its owner's choice, if there is one."
            ),
            Rule("A raid reaches one square, hits one loaded large, and returns the cargo to its pool.", house=True),
            Rule("The first to carry all their pieces home wins."),
            Rule("Two passes in a row draw. After fifty turns each with no delivery, the most wins.", house=True),
            Rule(
                "The source does not say plainly how a large moves, so that is our reading. It always has eight "
                "pieces to carry, and no limit on turns: the shorter games and the fifty turns are ours.",
                house=True,
            ),
        ),
    )
    board = CHESSBOARD
    mirrors = True
    trios = TRIOS
    stacks = True
    whole_stacks = True

    def start(self) -> State:
        return State(
            frozenset((square, Carrier(side)) for side in (0, 1) for square in list_dark_squares(HOME_RANK[side]))
        )

    def turn(self, state: State) -> Side:
        return state.turn

    def actions(self, state: State) -> list[Action]:
        return [_create_action(state, move) for move in self._generate_moves(state)] or [PASS]

    def read(self, state: State, text: str) -> Action:
        if text == PASS.notation:
            if PASS not in self.actions(state):
                raise Illegal("You may pass only when you have no move.")
            return PASS
        move, carriers = _parse_move(text), dict(state.carriers)
        if move.source not in carriers:
            raise Illegal(f"There is no large on {move.source}.")
        self.check_turn(state, carriers[move.source].side)
        _check_route(carriers, move)
        self._check_load(state, move)
        _check_raid(_apply_move(carriers, move), move)
        return _create_action(state, move)

    def apply(self, state: State, action: Action) -> State:
        after = replace(state, turn=1 - state.turn, passes=0, turns_since_delivery=state.turns_since_delivery + 1)
        if action == PASS:
            return replace(after, passes=state.passes + 1)
        move = _parse_move(action.notation.lower())
        carriers = _apply_move(dict(state.carriers), move)
        if cargo := _get_delivered_cargo(state, move):
            carriers[move.target] = Carrier(state.turn)
            delivered = list(state.delivered)
            delivered[state.turn] = tuple(sorted((*delivered[state.turn], cargo)))
            after = replace(after, delivered=tuple(delivered), turns_since_delivery=0)
        if move.raided:
            del carriers[move.raided]
            carriers[move.sent_to or move.raided] = Carrier(1 - state.turn)
        return replace(after, carriers=frozenset(carriers.items()))

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        check_box(self, bags)
        cargo = {cell: tuple(token for token in bag if token.size in CARGO) for cell, bag in bags.items()}
        check_box(self, cargo, int(self.options["cargo"]) // 2)
        scored, carriers = cargo.pop(SCORED, ()), {}
        if scored != bags.get(SCORED, ()):
            raise Illegal("Only smalls and mediums are delivered.")
        for square, load in cargo.items():
            if len(load) > 1 or len(bags[square]) != len(load) + 1:
                raise Illegal(f"A square holds one large with one piece of cargo at most, and {square} does not.")
            carriers[square] = Carrier(only_side(square, bags[square]), load[0].size if load else None)
        delivered = tuple(tuple(size for size, owner in scored if owner == side) for side in (0, 1))
        return State(frozenset(carriers.items()), delivered, turn)

    def scored(self, state: State) -> Bag:
        return tuple(sorted(Token(size, side) for side, sizes in enumerate(state.delivered) for size in sizes))

    def layout(self, state: State) -> Layout:
        return _build_layout(dict(state.carriers))

    def score(self, state: State) -> Score:
        return tuple((Tally("delivered", len(pieces), int(self.options["cargo"])),) for pieces in state.delivered)

    def outcome(self, state: State) -> Outcome | None:
        first, second = map(len, state.delivered)
        leaders = () if first == second else (int(second > first),)
        if max(first, second) == int(self.options["cargo"]):
            return Outcome(leaders, f"{self.name(int(second > first))} delivered every piece.")
        if state.passes >= 2:
            return Outcome((), "Neither player could move.")
        if state.turns_since_delivery >= QUIET_TURNS_TO_END:
            return Outcome(leaders, "Fifty turns each went by with no delivery.")
        return None

    def evaluate(self, state: State) -> list[float]:
        """Return 2 for each delivery, plus each large's share of its round trip while there is cargo left for it."""
        values = []
        for side, delivered in enumerate(state.delivered):
            progress = [
                (abs(get_rank(square) - HOME_RANK[side]), carrier.cargo)
                for square, carrier in state.carriers
                if carrier.side == side
            ]
            trips = sorted((15 - ranks if cargo else ranks for ranks, cargo in progress), reverse=True)
            values.append(2 * len(delivered) + sum(trips[: int(self.options["cargo"]) - len(delivered)]) / 8)
        return values

    def objection(self, state: State, shift: Shift) -> str | None:
        size = max(shift.tokens).size
        if size in CARGO and shift.source and shift.target:
            return "Cargo travels only on the large that loaded it."
        if size in CARGO and shift.target:
            return "A large takes on one piece from its own pool, and only when it arrives empty on the far rank."
        return None

    def halfway(self, state: State, action: Action) -> Iterator[Layout]:
        if action != PASS:
            move = _parse_move(action.notation.lower())
            carriers = _apply_move(dict(state.carriers), move)
            yield _build_layout(carriers)
            if move.raided and move.sent_to:
                carriers[move.sent_to] = carriers.pop(move.raided)
                yield _build_layout(carriers)

    def _generate_moves(self, state: State) -> Iterator[Move]:
        carriers = dict(state.carriers)
        for source in sorted(square for square in carriers if carriers[square].side == state.turn):
            for target in sorted(_find_targets(source, carriers[source]) - carriers.keys()):
                loads: Sequence[Size | None] = self._list_loads(state, source, target) or [None]
                for move in (Move(source, target, load) for load in loads):
                    yield move
                    for raided in _list_diagonal_neighbours(target):
                        if raided in carriers and carriers[raided].side != state.turn and carriers[raided].cargo:
                            homes: Sequence[Cell | None] = _list_free_home_squares(
                                _apply_move(carriers, move), 1 - state.turn
                            ) or [None]
                            yield from (move._replace(raided=raided, sent_to=home) for home in homes)

    def _list_loads(self, state: State, source: Cell, target: Cell) -> list[Size]:
        """Return the sizes that the large on `source` could load on reaching `target`."""
        if get_rank(target) != FAR_RANK[state.turn] or dict(state.carriers)[source].cargo:
            return []
        used_sizes = [
            *state.delivered[state.turn],
            *(carrier.cargo for _, carrier in state.carriers if carrier.side == state.turn),
        ]
        return [size for size in CARGO if used_sizes.count(size) < int(self.options["cargo"]) // 2]

    def _check_load(self, state: State, move: Move) -> None:
        loads = self._list_loads(state, move.source, move.target)
        if loads and not move.load:
            choice = " or ".join(size.word for size in loads)
            raise Illegal(f"An empty large that ends on the far rank must take on a piece: add a {choice}.")
        if move.load and move.load not in loads:
            if get_rank(move.target) != FAR_RANK[state.turn] or dict(state.carriers)[move.source].cargo:
                raise Illegal("Only an empty large that ends its move on the far rank takes on a piece.")
            raise Illegal(f"{self.name(state.turn)}'s source pool has no {move.load.word}.")


@lru_cache(maxsize=4096)
def _parse_move(text: str) -> Move:
    if not (match := _MOVE.fullmatch(text)):
        raise Unreadable(f'"{text}" is not a move. Write c3-c5, g7-h8+M, d6-d4 raid e5-b8, or pass.')
    return Move(match[1], match[2], SIZES.get(match[3]), match[4], match[5])


def _create_action(state: State, move: Move) -> Action:
    notation, description = f"{move.source}-{move.target}", f"Large {move.source} to {move.target}"
    if move.load:
        notation, description = f"{notation}+{move.load.letter}", f"{description}, loads a {move.load.word}"
    if cargo := _get_delivered_cargo(state, move):
        description += f", delivers a {cargo.word}"
    if raid := tuple(square for square in (move.raided, move.sent_to) if square):
        notation = f"{notation} raid {'-'.join(raid)}"
        description += f", raids {' and sends it to '.join(raid)}. Its cargo goes back to the pool"
    return Action(notation, description, (move.source, move.target), raid)


@cache
def _find_targets(source: Cell, carrier: Carrier) -> set[Cell]:
    """Return the squares that `carrier` could reach from `source` on an empty board."""
    rank_distance = (HOME_RANK if carrier.cargo else FAR_RANK)[carrier.side] - get_rank(source)
    forward_offsets = (
        [(-1, rank_distance), (1, rank_distance)]
        if abs(rank_distance) == 1
        else [(0, 2 if rank_distance > 0 else -2)] * bool(rank_distance)
    )
    return {square for direction in [*forward_offsets, (-2, 0), (2, 0)] if (square := beyond(source, *direction))}


@cache
def _list_diagonal_neighbours(square: Cell) -> list[Cell]:
    return [other for direction in DIAGONALS if (other := beyond(square, *direction))]


def _apply_move(carriers: Carriers, move: Move) -> dict[Cell, Carrier]:
    """Return `carriers` after `move` and its loading, but before any delivery or raid."""
    landed = dict(carriers)
    side, cargo = landed.pop(move.source)
    return landed | {move.target: Carrier(side, cargo or move.load)}


def _get_delivered_cargo(state: State, move: Move) -> Size | None:
    return dict(state.carriers)[move.source].cargo if get_rank(move.target) == HOME_RANK[state.turn] else None


def _list_free_home_squares(carriers: Carriers, side: Side) -> list[Cell]:
    return [square for square in list_dark_squares(HOME_RANK[side]) if square not in carriers]


def _build_layout(carriers: Carriers) -> Layout:
    return {
        square: (build_tree([Size.LARGE, cargo] if cargo else [Size.LARGE], side),)
        for square, (side, cargo) in sorted(carriers.items())
    }


def _check_route(carriers: Carriers, move: Move) -> None:
    carrier = carriers[move.source]
    if move.target not in _find_targets(move.source, carrier):
        mover, goal = ("A loaded large", "home") if carrier.cargo else ("An empty large", "the far rank")
        raise Illegal(
            f"{mover} goes to the next dark square toward {goal}, or two files to the side, "
            f"so it cannot go from {move.source} to {move.target}."
        )
    if move.target in carriers:
        raise Illegal(f"A large needs an empty square, and {move.target} is taken.")


def _check_raid(landed: Carriers, move: Move) -> None:
    if not move.raided:
        return
    victim = landed.get(move.raided)
    if move.raided not in _list_diagonal_neighbours(move.target):
        raise Illegal(f"A raid reaches one square diagonally, and {move.raided} is not next to {move.target}.")
    if not victim or victim.side == landed[move.target].side:
        raise Illegal(f"There is no opposing large to raid on {move.raided}.")
    if not victim.cargo:
        raise Illegal(f"Only a loaded large can be raided, and {move.raided} is empty.")
    homes = _list_free_home_squares(landed, victim.side)
    if homes and move.sent_to not in homes:
        raise Illegal(f"A raided large goes to a free dark square of its home rank: {' or '.join(homes)}.")
    if move.sent_to and not homes:
        raise Illegal("The raided large's home rank has no free dark square, so it stays where it is.")
