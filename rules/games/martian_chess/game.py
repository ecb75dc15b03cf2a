"""Martian Chess's turns, clock and score."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from rules.boards import CHESSBOARD, HALF_CHESSBOARD, Line
from rules.errors import Illegal, Unreadable
from rules.game import Action, Game, Outcome, Score, Tally
from rules.games.martian_chess.about import ABOUT
from rules.games.martian_chess.moves import (
    INDEX,
    NAMES,
    SQUARES,
    ZONE,
    ZONES,
    Squares,
    create_move,
    find_move_error,
    generate_legal_moves,
)
from rules.layout import NOBODY, Bags, Layout, Pile, Shift, Side, Token
from rules.parts.box import check_box, only_piece
from rules.pieces import Cell, Size

CLOCK = Action("clock", "Calls the clock")

_CORNER = ("LLM", "LMS", "MSS")
_CORNERS = {2: ("dcb123", "abc876"), 4: ("abc123", "abc876", "hgf876", "hgf123")}
"""Each player's files and ranks, counted from their corner."""

_PIPS = {size.letter: size for size in Size}
_PILES = {size.value: (Pile((Token(size, NOBODY),)),) for size in Size}
_QUIET_MOVES = {"clock": 7, "27": 27}


@dataclass(frozen=True, slots=True)
class State:
    squares: Squares
    scores: tuple[int, ...]
    turn: Side = 0

    quiet: int | None = None
    """The moves since the last capture that count toward a deadlock. None until the clock is called."""

    barred: tuple[int, int] | None = None
    """The (source, target) move that is forbidden, because it would undo the last one."""

    emptied: Side | None = None
    out: frozenset[Side] = frozenset()


class MartianChess(Game[State]):
    about = ABOUT
    board = HALF_CHESSBOARD
    mirrors = True
    owned_by_colour = False
    trios = 0

    def __init__(self, players: Sequence[str], options: Mapping[str, str] | None = None) -> None:
        super().__init__(players, options)
        self.board = HALF_CHESSBOARD if len(players) == 2 else CHESSBOARD
        # A promotion brings on a piece that was never on the board, so there may be more than three each.
        self.spare_trios = 6 * len(players)
        self._limit = _QUIET_MOVES[self.options["deadlock"]]
        self._in_teams = len(players) == 4 and self.options["teams"] == "on"

    def start(self) -> State:
        squares = bytearray(len(SQUARES))
        for lines in _CORNERS[len(self.players)]:
            for file, column in zip(lines[:3], _CORNER, strict=True):
                for rank, letter in zip(lines[3:], column, strict=True):
                    squares[INDEX[file + rank]] = _PIPS[letter]
        return State(bytes(squares), (0,) * len(self.players), quiet=None if self.options["deadlock"] == "clock" else 0)

    def turn(self, state: State) -> Side:
        return state.turn

    def owner(self, state: State, cell: Cell | None, token: Token) -> Side:
        return ZONE[INDEX[cell]] if cell else state.turn

    def territories(self) -> list[list[Cell]]:
        return [[SQUARES[index] for index in zone] for zone in ZONES[: len(self.players)]]

    def overlay_art(self) -> list[Line]:
        """The two canals of a whole chessboard. The half board has its own."""
        side, middle = CHESSBOARD.width, CHESSBOARD.width / 2
        canals = [((0, middle), (side, middle)), ((middle, 0), (middle, side))] if self.board is CHESSBOARD else []
        return [*(Line(canal, 9, "accent") for canal in canals), *(Line(canal, 7, "water") for canal in canals)]

    def team(self, side: Side) -> tuple[Side, ...]:
        return (side % 2, side % 2 + 2) if self._in_teams else (side,)

    def still_in(self, state: State) -> list[Side]:
        return [side for side in range(len(self.players)) if side not in state.out]

    def withdrawn(self, state: State, side: Side) -> State:
        state = replace(state, out=state.out | {side})
        return replace(state, turn=self.find_next_active_side(state, state.turn))

    def actions(self, state: State) -> list[Action]:
        return [
            *generate_legal_moves(self.board, state.squares, state.turn, state.barred),
            *[CLOCK] * (state.quiet is None),
        ]

    def read(self, state: State, text: str) -> Action:
        if text == CLOCK.notation:
            return self._read_clock(state)
        if text == "pass":
            raise Illegal("There is no passing. You must move a piece in your zone.")
        match = re.fullmatch(r"([a-h][1-8])[-x]([a-h][1-8])(\+[sml])?", text)
        if not match:
            raise Unreadable(f'"{text}" is not a move. Write d3-d5, c4xb5 to capture, b2-c3+M to promote, or clock.')
        action = self._validate_move(state, match[1], match[2])
        if action.notation.lower() != text:
            raise Illegal(f"That is not how this move is written ({action.words}): write {action.notation}.")
        return action

    def apply(self, state: State, action: Action) -> State:
        if not action.cells:
            return replace(state, quiet=0)
        source, target = INDEX[action.cells[0]], INDEX[action.cells[1]]
        squares, side, scores = bytearray(state.squares), state.turn, state.scores
        size, occupant, crossed = squares[source], squares[target], ZONE[target] != side
        squares[source], squares[target] = 0, size if crossed else size + occupant
        quiet = None if state.quiet is None else 0 if occupant and crossed else state.quiet + 1
        if occupant and crossed:
            scores = (*scores[:side], scores[side] + occupant, *scores[side + 1 :])
        barred = (target, source) if crossed and len(scores) == 2 else None
        emptied = side if crossed and not any(map(squares.__getitem__, ZONES[side])) else None
        turn = self.find_next_active_side(state, side + 1) if state.out else (side + 1) % len(scores)
        return State(bytes(squares), scores, turn, quiet, barred, emptied, state.out)

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        if any(token.side != NOBODY for bag in bags.values() for token in bag):
            raise Illegal("In Martian Chess a piece belongs to its zone. Leave the player's name out.")
        check_box(self, bags)
        squares = bytes(only_piece(cell, bags[cell]).size if cell in bags else 0 for cell in SQUARES)
        empty = (side for side in self.still_in(state) if not any(squares[index] for index in ZONES[side]))
        barred = state.barred if (squares, turn) == (state.squares, state.turn) else None
        return replace(
            state,
            squares=squares,
            turn=self.find_next_active_side(state, turn),
            barred=barred,
            emptied=next(empty, None),
        )

    def allowed(self, state: State, bags: Bags, mover: Side) -> State:
        """Return the arranged state, crediting `mover` with whatever has left the board."""
        after = super().allowed(state, bags, mover)
        taken = max(sum(state.squares) - sum(after.squares), 0)
        scores = tuple(score + taken * (side == mover) for side, score in enumerate(state.scores))
        return replace(after, scores=scores, quiet=None if state.quiet is None else 0 if taken else state.quiet + 1)

    def layout(self, state: State) -> Layout:
        return {cell: _PILES[size] for cell, size in zip(SQUARES, state.squares, strict=True) if size}

    def score(self, state: State) -> Score:
        return tuple(
            (Tally("Pips", pips), *[Tally("Team", self._get_team_score(state, side))] * self._in_teams)
            for side, pips in enumerate(state.scores)
        )

    def prompt(self, state: State) -> str:
        if state.quiet is None or (left := self._limit - state.quiet) > _QUIET_MOVES["clock"]:
            return ""
        return f"The game ends unless there is a capture {f'within {left} moves' if left > 1 else 'on this move'}."

    def outcome(self, state: State) -> Outcome | None:
        if state.emptied is None and (state.quiet or 0) < self._limit:
            return None
        totals = {side: self._get_team_score(state, side) for side in self.still_in(state)}
        best = max(totals.values())
        leaders = tuple(side for side, total in totals.items() if total == best)
        if state.emptied is None:
            ending = f"{self._limit} moves went by with no capture"
            if len(leaders) == len(totals):
                return Outcome((), f"{ending}, and the scores are level.")
        else:
            ending = f"{self.name(state.emptied)}'s zone is empty"
            if state.emptied in leaders and leaders != self.team(state.emptied):
                return Outcome(self.team(state.emptied), f"{ending}, which breaks the tie at {best}.")
        return Outcome(leaders, f"{ending}, and the highest score is {best}.")

    def evaluate(self, state: State) -> list[float]:
        """Return each side's captured pips, plus a bonus for those in its zone.

        A lead counts for more once the clock runs.
        """
        lead_weight = 1 if state.quiet is None else 1.1
        in_zone = [sum(map(state.squares.__getitem__, ZONES[side])) for side in range(len(self.players))]
        return [lead_weight * self._get_team_score(state, side) + pips / 10 for side, pips in enumerate(in_zone)]

    def attempt(self, state: State, shift: Shift) -> str | None:
        if not (shift.source and shift.target):
            return None
        source, target = INDEX[shift.source], INDEX[shift.target]
        size, occupant = shift.tokens[0].size, state.squares[target]
        if ZONE[source] == ZONE[target] and size + occupant > Size.LARGE:
            return f"{shift.source}x{shift.target}"
        return create_move(source, target, size, occupant).notation

    def charge(self, state: State, changes: Sequence[Shift]) -> tuple[str | None, str] | None:
        """Explain a failed promotion, which appears in `changes` as two removed pieces and a new one."""
        added = [(shift.target, shift.tokens[0].size) for shift in changes if shift.target and not shift.source]
        removed_cells = {shift.source for shift in changes if shift.source and not shift.target}
        if len(changes) != 3 or len(added) != 1 or len(removed_cells) != 2 or added[0][0] not in removed_cells:
            return None
        ((target, size),), (source,) = added, removed_cells - {added[0][0]}
        attempt = f"{source}-{target}+{size.letter}"
        try:
            action = self._validate_move(state, source, target)
        except Illegal as refusal:
            return attempt, str(refusal)
        return attempt, f"That move does not leave a {NAMES[size]} on {target}: {action.words}."

    def halfway(self, state: State, action: Action) -> Iterator[Layout]:
        """Yield the layout in which the two pieces of a promotion stand together, before they are replaced."""
        if "+" in action.notation:
            layout = dict(self.layout(state))
            source, target = action.cells
            layout[target] += layout.pop(source)
            yield layout

    def _read_clock(self, state: State) -> Action:
        if self.options["deadlock"] != "clock":
            raise Illegal("Nobody calls the clock in this game: 27 moves with no capture end it.")
        if state.quiet is not None:
            raise Illegal("The clock has been called already, and is still running.")
        return CLOCK

    def _validate_move(self, state: State, start: Cell, end: Cell) -> Action:
        """Return the move from `start` to `end`. Raises Illegal."""
        if outside := [cell for cell in (start, end) if cell not in self.board.cells]:
            raise Illegal(f"With two players the files run from a to d, so {outside[0]} is off the board.")
        source, target = INDEX[start], INDEX[end]
        if not (size := state.squares[source]):
            raise Illegal(f"There is no piece on {start}.")
        if ZONE[source] != state.turn:
            piece, due = f"{NAMES[Size(size)]} on {start}", self.name(state.turn)
            raise Illegal(f"It is {due}'s turn, and the {piece} is in {self.name(ZONE[source])}'s zone.")
        if rule := find_move_error(self.board, state.squares, source, target):
            raise Illegal(rule)
        if (source, target) == state.barred:
            raise Illegal(f"That piece has just crossed the canal, so it may not go straight back to {end}.")
        return create_move(source, target, size, state.squares[target])

    def _get_team_score(self, state: State, side: Side) -> int:
        return sum(state.scores[member] for member in self.team(side))
