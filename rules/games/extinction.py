"""Extinction, by Liam Bryan. Each size preys on one other, and four captures of one size win."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from rules.about import About, Rule
from rules.boards import CHESSBOARD
from rules.errors import Illegal, Unreadable
from rules.game import Action, Game, Outcome, Score, Tally
from rules.games import lessons
from rules.layout import Bags, Layout, Pile, Shift, Side, Token
from rules.parts.box import check_box, only_piece
from rules.pieces import Cell, Size

PAWN, DRONE, QUEEN = Size
NAMES = {PAWN: "Pawn", DRONE: "Drone", QUEEN: "Queen"}
PREY = {PAWN: QUEEN, DRONE: PAWN, QUEEN: DRONE}
MOVEMENT_DESCRIPTIONS = {
    PAWN: "one or two squares diagonally",
    DRONE: "one or two squares along a rank or file",
    QUEEN: "like a chess knight",
}
HOME = {PAWN: "b4 c4 d4 d3 d2", DRONE: "a4 b3 c3 c2 d1", QUEEN: "a3 a2 b2 b1 c1"}
"""The first player's pieces. The second player's are the same, turned half round."""

TRIOS, CAPTURES_TO_WIN = 5, 4
PASS = Action("pass", "Has no move, and passes", implied=True)

_CENTRALITY = {cell: 7 - abs(ord(cell[0]) - ord("d") - 0.5) - abs(int(cell[1]) - 4.5) for cell in CHESSBOARD.cells}

Pieces = Mapping[Cell, Token]


@dataclass(frozen=True)
class State:
    pieces: frozenset[tuple[Cell, Token]]
    turn: Side = 0
    passes: int = 0


class Extinction(Game[State]):
    about = About(
        id="extinction",
        title="Extinction",
        credit="Designed by Liam Bryan, 2000",
        summary="Each size hunts one other. Capture four of one size to win.",
        equipment="A chessboard, and five trios for each player",
        needs="Chessboard",
        minutes="30-60",
        lesson=lessons.EXTINCTION,
        player_counts=(2,),
        piece_names=NAMES,
        setup=(
            "Set the board diagonally between you, with a corner pointing at each player.",
            "Take five trios each. Your pieces may be of several colours, if your opponent has none of them.",
            "Stand them as the diagram shows, leaving your own corner square empty.",
        ),
        sheet=(
            Rule("Set the board diagonally between you. Take turns to move one piece."),
            Rule(f"A Pawn (small) moves {MOVEMENT_DESCRIPTIONS[PAWN]}, not through a piece. It captures only Queens."),
            Rule(
                f"A Drone (medium) moves {MOVEMENT_DESCRIPTIONS[DRONE]}, not through a piece. It captures only Pawns."
            ),
            Rule(f"A Queen (large) moves {MOVEMENT_DESCRIPTIONS[QUEEN]}, over anything. It captures only Drones."),
            Rule("Capture by moving onto the opposing piece, which leaves the board."),
            Rule("Whoever has captured four pieces of one size wins."),
            Rule("A player with no move passes. Two passes in a row draw.", house=True),
            Rule(
                "The game was made for black against clear. Here any colours will do, and a side may have several.",
                house=True,
            ),
        ),
    )
    board = CHESSBOARD
    mirrors = True
    trios = TRIOS

    def start(self) -> State:
        first = {cell: Token(size, 0) for size, cells in HOME.items() for cell in cells.split()}
        second = {_rotate_half_turn(cell): Token(token.size, 1) for cell, token in first.items()}
        return State(frozenset((first | second).items()))

    def turn(self, state: State) -> Side:
        return state.turn

    def actions(self, state: State) -> list[Action]:
        return list(_generate_moves(dict(state.pieces), state.turn)) or [PASS]

    def read(self, state: State, text: str) -> Action:
        if text == PASS.notation:
            if PASS not in self.actions(state):
                raise Illegal("You may pass only when you have no move.")
            return PASS
        match = re.fullmatch(r"([a-h][1-8])([-x])([a-h][1-8])", text)
        if not match:
            raise Unreadable(f'"{text}" is not a move. Write d4-e3, c3xc5 for a capture, or pass.')
        source, mark, target = match.groups()
        pieces = dict(state.pieces)
        if source not in pieces:
            raise Illegal(f"There is no piece on {source}.")
        self.check_turn(state, pieces[source].side)
        _check_path(pieces, source, target)
        _check_landing(pieces, source, target)
        action = _create_move(source, target, pieces[source], pieces.get(target))
        if action.notation != text:
            cause = f"There is nothing to capture on {target}" if mark == "x" else "A capture is marked with an x"
            raise Illegal(f"{cause}: write {action.notation}.")
        return action

    def apply(self, state: State, action: Action) -> State:
        if action == PASS:
            return replace(state, turn=1 - state.turn, passes=state.passes + 1)
        source, target = action.cells
        pieces = dict(state.pieces)
        # The pieces that stay are shared with the last state, which keeps a long game small.
        removed = {(cell, pieces[cell]) for cell in action.cells if cell in pieces}
        return State(state.pieces - removed | {(target, pieces[source])}, 1 - state.turn)

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        check_box(self, bags)
        return State(frozenset((cell, only_piece(cell, bag)) for cell, bag in bags.items()), turn)

    def layout(self, state: State) -> Layout:
        return {cell: (Pile((token,)),) for cell, token in sorted(state.pieces)}

    def score(self, state: State) -> Score:
        return tuple(
            tuple(Tally(f"{NAMES[size]}s", _count_captures(state, side, size), CAPTURES_TO_WIN, size) for size in Size)
            for side in (0, 1)
        )

    def outcome(self, state: State) -> Outcome | None:
        remaining = Counter([token for _, token in state.pieces])
        for side, size in product((1 - state.turn, state.turn), NAMES):
            if TRIOS - remaining[Token(size, 1 - side)] >= CAPTURES_TO_WIN:
                return Outcome((side,), f"{self.name(side)} captured four {NAMES[size]}s.")
        return Outcome((), "Neither player could move.") if state.passes >= 2 else None

    def evaluate(self, state: State) -> list[float]:
        """Return a value that is convex in each size's captures, with a small bonus for central pieces."""
        values, remaining = [0.0, 0.0], [[0] * 4, [0] * 4]
        for cell, (size, side) in state.pieces:
            remaining[side][size] += 1
            values[side] += _CENTRALITY[cell]
        return [
            values[side] / 100 + sum((TRIOS - count) ** 1.4 for count in remaining[1 - side][1:]) for side in (0, 1)
        ]

    def attempt(self, state: State, shift: Shift) -> str | None:
        if not (shift.source and shift.target):
            return None
        victim = dict(state.pieces).get(shift.target)
        mark = "x" if victim and victim.side != shift.tokens[0].side else "-"
        return f"{shift.source}{mark}{shift.target}"


def _count_captures(state: State, side: Side, size: Size) -> int:
    prey = Token(size, 1 - side)
    return TRIOS - sum(token == prey for _, token in state.pieces)


def _generate_moves(pieces: Pieces, side: Side) -> Iterator[Action]:
    for source, mover in sorted(pieces.items()):
        if mover.side == side:
            prey = Token(PREY[mover.size], 1 - side)
            for target, crossed in _find_targets(mover.size, source).items():
                if crossed not in pieces and pieces.get(target, prey) == prey:
                    yield _create_move(source, target, mover, pieces.get(target))


@cache
def _create_move(source: Cell, target: Cell, mover: Token, victim: Token | None) -> Action:
    mark, verb = ("x", f"takes {NAMES[victim.size]}") if victim else ("-", "to")
    return Action(f"{source}{mark}{target}", f"{NAMES[mover.size]} {source} {verb} {target}", (source, target))


def _check_path(pieces: Pieces, source: Cell, target: Cell) -> None:
    size = pieces[source].size
    reach = _find_targets(size, source)
    if target not in reach:
        raise Illegal(
            f"A {NAMES[size]} moves {MOVEMENT_DESCRIPTIONS[size]}, so it cannot go from {source} to {target}."
        )
    if reach[target] in pieces:
        raise Illegal(f"A {NAMES[size]} cannot move through a piece, and {reach[target]} is in the way.")


def _check_landing(pieces: Pieces, source: Cell, target: Cell) -> None:
    mover, victim = pieces[source], pieces.get(target)
    if victim is None:
        return
    if victim.side == mover.side:
        raise Illegal(f"You cannot land on your own piece, and {target} is your {NAMES[victim.size]}.")
    if victim.size != PREY[mover.size]:
        attacker, prey = NAMES[mover.size], NAMES[PREY[mover.size]]
        raise Illegal(f"A {attacker} captures only {prey}s, and {target} is a {NAMES[victim.size]}.")


@cache
def _find_targets(size: Size, source: Cell) -> Mapping[Cell, Cell | None]:
    """Return each square that a piece of `size` reaches from `source` on an empty board, with the square that it
    crosses.
    """
    reach: dict[Cell, Cell | None] = {}
    for target in sorted(CHESSBOARD.cells):
        files, ranks = ord(target[0]) - ord(source[0]), int(target[1]) - int(source[1])
        step = sorted((abs(files), abs(ranks)))
        if step == {PAWN: [1, 1], DRONE: [0, 1], QUEEN: [1, 2]}[size]:
            reach[target] = None
        elif step == {PAWN: [2, 2], DRONE: [0, 2]}.get(size):
            reach[target] = f"{chr(ord(source[0]) + files // 2)}{int(source[1]) + ranks // 2}"
    return reach


def _rotate_half_turn(cell: Cell) -> Cell:
    return cell.translate(str.maketrans("abcdefgh12345678", "hgfedcba87654321"))
