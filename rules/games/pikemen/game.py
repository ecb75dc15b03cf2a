"""Pikemen's turns and score."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from rules.boards import CHESSBOARD
from rules.errors import Illegal, Unreadable
from rules.game import Action, Game, Outcome, Score, Tally
from rules.games.pikemen.about import ABOUT
from rules.games.pikemen.moves import (
    UP,
    count_threatened_pips,
    create_charge_action,
    create_point_action,
    find_charge_error,
    generate_moves,
    parse_direction,
)
from rules.layout import NOBODY, Bag, Bags, Layout, Pile, Shift, Side, Token, token
from rules.parts.box import check_box, only_piece
from rules.pieces import Cell, Colour, Pose, Size, Stack

_CORNER = {2: ("LLLMS", "LMMS", "LMS", "MS", "S"), 4: ("LLM", "LMS", "MSS")}
_CORNERS = {2: ("abcde12345", "hgfed87654"), 4: ("abcde12345", "abcde87654", "hgfed87654", "hgfed12345")}
"""Each player's files and ranks, counted from their corner."""

_SIZES = {size.letter: size for size in Size}
_MOVE = re.compile(r"(?:point ([a-h][1-8])|([a-h][1-8])[-x]([a-h][1-8])) (up|[ns][ew]?|[ew])")


@dataclass(frozen=True)
class State:
    pieces: frozenset[tuple[Cell, Token]]
    scores: tuple[int, ...]
    turn: Side = 0


class Pikemen(Game[State]):
    about = ABOUT
    board = CHESSBOARD
    mirrors = True
    pointing = True
    turn_rule = "A turn points or moves only one piece"

    def __init__(self, players: Sequence[str], options: Mapping[str, str] | None = None) -> None:
        super().__init__(players, options)
        self.trios = 5 if len(players) == 2 else 3
        self.goal = int(self.options["goal"])

    def start(self) -> State:
        count = len(self.players)
        pieces = (
            (file + rank, Token(_SIZES[letter], side))
            for side, lines in enumerate(_CORNERS[count])
            for rank, row in zip(lines[5:], _CORNER[count], strict=False)
            for file, letter in zip(lines, row, strict=False)
        )
        return State(frozenset(pieces), (0,) * count)

    def turn(self, state: State) -> Side:
        return state.turn

    def still_in(self, state: State) -> list[Side]:
        return sorted({piece.side for _, piece in state.pieces})

    def fallen(self, state: State, seen: Bags) -> frozenset[Side]:
        return self.get_eliminated_sides(state)

    def withdrawn(self, state: State, side: Side) -> State:
        return self._create_state(
            frozenset(placed for placed in state.pieces if placed[1].side != side), state.scores, state.turn
        )

    def bag(self, stacks: Iterable[Stack], owners: Mapping[Colour, Side]) -> Bag:
        seen = ((piece, stack.points) for stack in stacks for piece in stack.pieces)
        return tuple(
            sorted(token(piece.size, owners.get(piece.colour, NOBODY), points=direction) for piece, direction in seen)
        )

    def actions(self, state: State) -> Iterator[Action]:
        return self._generate_moves(state, self.board.cells)

    def actions_near(self, state: State, cells: frozenset[Cell]) -> Iterator[Action]:
        """Return the moves that start from `cells`, since every move changes its source square."""
        return self._generate_moves(state, cells)

    def read(self, state: State, text: str) -> Action:
        if text == "pass":
            raise Illegal("There is no passing. You must point a piece, or charge with one.")
        if not (match := _MOVE.fullmatch(text)):
            raise Unreadable(f'"{text}" is not a move. Write point e1 NE, e1-g3 N, or g3xg6 up for a capture.')
        source, target, direction = match[1] or match[2], match[3], match[4].replace(UP, "").upper()
        pieces = dict(state.pieces)
        if not (piece := pieces.get(source)):
            raise Illegal(f"There is no piece on {source}.")
        self.check_turn(state, piece.side)
        if not target:
            if direction == piece.points:
                raise Illegal(f"Pointing must change a piece, and the one on {source} is that way already.")
            return create_point_action(source, piece.size, direction)
        if rule := find_charge_error(pieces, source, target):
            raise Illegal(rule)
        action = create_charge_action(
            source, target, piece.size, pieces[target].size if target in pieces else None, direction
        )
        if action.notation.lower() != text:
            cause = "A capture is marked with an x" if target in pieces else f"There is nothing to capture on {target}"
            raise Illegal(f"{cause}: write {action.notation}.")
        return action

    def apply(self, state: State, action: Action) -> State:
        pieces, source, target = dict(state.pieces), action.cells[0], action.cells[-1]
        piece = pieces.pop(source)
        occupant, pieces[target] = pieces.get(target), token(piece.size, piece.side, points=parse_direction(action))
        scores = _add_pips(state.scores, state.turn, occupant.size) if occupant else state.scores
        return self._create_state(frozenset(pieces.items()), scores, state.turn + 1)

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        check_box(self, bags)
        pieces = frozenset((cell, only_piece(cell, bag)) for cell, bag in bags.items())
        if not pieces:
            raise Illegal("There must be pieces on the board.")
        return self._create_state(pieces, state.scores, turn)

    def allowed(self, state: State, bags: Bags, mover: Side) -> State:
        """Return the arranged state, crediting `mover` with the opposing pieces that have left the board."""
        after = super().allowed(state, bags, mover)
        pips_before, pips_after = (
            sum(piece.size for _, piece in compared.pieces if piece.side != mover) for compared in (state, after)
        )
        return replace(after, scores=_add_pips(state.scores, mover, max(pips_before - pips_after, 0)))

    def layout(self, state: State) -> Layout:
        pieces = sorted(state.pieces)
        return {cell: (Pile((piece,), Pose.LYING if piece.points else Pose.UPRIGHT),) for cell, piece in pieces}

    def score(self, state: State) -> Score:
        return tuple((Tally("Pips", pips, self.goal),) for pips in state.scores)

    def outcome(self, state: State) -> Outcome | None:
        for side in (active_sides := self.still_in(state)):
            if state.scores[side] >= self.goal:
                return Outcome((side,), f"{self.name(side)} captured {state.scores[side]} pips.")
        return Outcome(tuple(active_sides), "Every other player is out.") if len(active_sides) < 2 else None

    def evaluate(self, state: State) -> list[float]:
        """Return each side's captured pips, plus a bonus for each capture that it threatens."""
        values, pieces = [50 * pips for pips in state.scores], dict(state.pieces)
        for cell, piece in state.pieces:
            if piece.points:
                values[piece.side] += 6 * count_threatened_pips(pieces, cell)
        return [value / 50 for value in values]

    def attempt(self, state: State, shift: Shift) -> str | None:
        if not (shift.source and shift.target):
            return None
        piece, occupant = shift.tokens[0], dict(state.pieces).get(shift.target)
        if shift.source == shift.target:
            return create_point_action(shift.source, piece.size, piece.points).notation
        victim = occupant.size if occupant and occupant.side != piece.side else None
        return create_charge_action(shift.source, shift.target, piece.size, victim, piece.points).notation

    def _generate_moves(self, state: State, sources: Iterable[Cell]) -> Iterator[Action]:
        pieces = dict(state.pieces)
        for source in sorted(pieces.keys() & sources):
            if pieces[source].side == state.turn:
                yield from generate_moves(pieces, source)

    def _create_state(self, pieces: frozenset[tuple[Cell, Token]], scores: tuple[int, ...], side: Side) -> State:
        """Return a state with `side` due, or else the next side that has a piece."""
        return State(pieces, scores, self.find_next_active_side(State(pieces, scores), side))


def _add_pips(scores: tuple[int, ...], side: Side, pips: int) -> tuple[int, ...]:
    return (*scores[:side], scores[side] + pips, *scores[side + 1 :])
