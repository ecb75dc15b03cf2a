"""Place pyramids in turn. A small, a medium and a large in a line score for whoever owns the medium."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rules.about import About, Option, Rule
from rules.errors import Illegal, Unreadable
from rules.game import Action, Game, Outcome, Score, Tally
from rules.layout import Bags, Layout, Pile, Shift, Side, Token
from rules.parts.box import check_box, only_piece
from rules.parts.squares import beyond
from rules.parts.trees import SIZES
from rules.pieces import Cell, Size
from staircase.boards import BOARDS

DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))


@dataclass(frozen=True)
class State:
    pieces: frozenset[tuple[Cell, Token]] = frozenset()
    turn: Side = 0


class Staircase(Game[State]):
    about = About(
        id="staircase",
        title="Staircase",
        credit="An example game for Pyramid Companion",
        summary="Line up a small, your medium and a large.",
        equipment="The printed board, and two trios for each player",
        player_counts=(2, 3, 4, 5),
        options=(Option("board-size", "Squares along a side", tuple(BOARDS)),),
        setup=("Lay out the empty board, and keep your pyramids beside it.",),
        sheet=(
            Rule("Take turns to stand one of your pyramids on an empty square. It stays there."),
            Rule("A staircase is a small, a medium and a large in a line, of any colours. The medium's owner scores."),
            Rule("The game ends when the player who is due cannot place. The most staircases win."),
        ),
    )
    board = BOARDS["4"]
    trios = 2

    def __init__(self, players: Sequence[str], options: Mapping[str, str] | None = None) -> None:
        super().__init__(players, options)
        self.board = BOARDS[self.options["board-size"]]

    def start(self) -> State:
        return State()

    def turn(self, state: State) -> Side:
        return state.turn

    def actions(self, state: State) -> Iterator[Action]:
        empty = sorted(self.board.cells.keys() - dict(state.pieces).keys())
        return (_create_placement(size, cell) for size in self._list_remaining_sizes(state) for cell in empty)

    def read(self, state: State, text: str) -> Action:
        match = re.fullmatch(r"([sml]) ?([a-z]\d)", text)
        if not match:
            raise Unreadable(f'"{text}" is not a move. Write a size and a square, as in M b2.')
        size, cell = SIZES[match[1]], match[2]
        if cell not in self.board.cells:
            raise Illegal(f"This board has no {cell}.")
        if cell in dict(state.pieces):
            raise Illegal(f"A pyramid goes on an empty square, and {cell} is taken.")
        if size not in self._list_remaining_sizes(state):
            raise Illegal(f"{self.name(state.turn)} has no {size.word} left.")
        return _create_placement(size, cell)

    def apply(self, state: State, action: Action) -> State:
        placed = action.cells[0], Token(SIZES[action.notation[0].lower()], state.turn)
        return State(state.pieces | {placed}, (state.turn + 1) % len(self.players))

    def layout(self, state: State) -> Layout:
        return {cell: (Pile((token,)),) for cell, token in sorted(state.pieces)}

    def score(self, state: State) -> Score:
        owners = list(_find_staircase_owners(state))
        return tuple((Tally("staircases", owners.count(side)),) for side in range(len(self.players)))

    def outcome(self, state: State) -> Outcome | None:
        if any(self.actions(state)):
            return None
        counts = [tally.value for (tally,) in self.score(state)]
        winners = tuple(side for side, count in enumerate(counts) if count == max(counts))
        return Outcome(winners, f"{self.name(state.turn)} cannot place, and the best score is {max(counts)}.")

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        check_box(self, bags)
        return State(frozenset((cell, only_piece(cell, bag)) for cell, bag in bags.items()), turn)

    def attempt(self, state: State, shift: Shift) -> str | None:
        return f"{shift.tokens[0].size.letter} {shift.target}" if shift.target and not shift.source else None

    def objection(self, state: State, shift: Shift) -> str | None:
        if shift.source and shift.target:
            return f"A pyramid stays where it was placed, and that one stood on {shift.source}."
        if shift.target:
            self.check_turn(state, shift.tokens[0].side)
        return None

    def _list_remaining_sizes(self, state: State) -> list[Size]:
        placed = [token for _, token in state.pieces]
        return [size for size in Size if placed.count(Token(size, state.turn)) < self.trios]


def _create_placement(size: Size, cell: Cell) -> Action:
    return Action(f"{size.letter} {cell}", f"{size.word.title()} on {cell}", (cell,))


def _find_staircase_owners(state: State) -> Iterator[Side]:
    """Yield the owner of the medium of each staircase in `state`."""
    sizes: dict[Cell | None, Size] = {cell: token.size for cell, token in state.pieces}
    for cell, (size, side) in state.pieces:
        for files, ranks in DIRECTIONS:
            ends = {sizes.get(beyond(cell, files, ranks)), sizes.get(beyond(cell, -files, -ranks))}
            if size is Size.MEDIUM and ends == {Size.SMALL, Size.LARGE}:
                yield side
