"""The ways a board can be turned."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from rules.boards import Board, Polygon, compass
from rules.pieces import Cell, Stack, Table
from rules.reading import Reading


@dataclass(frozen=True)
class Orientation:
    """Renames cells between the tracker and the game."""

    board: Board
    turn: int = 0
    """The game's first corner is the tracker's corner of this number. If it is odd, a chessboard's a1 is light."""

    mirrored: bool = False
    """The game's near and far sides are swapped as well."""

    def game_cell(self, cell: Cell) -> Cell:
        turned = _turned(self.board, -self.turn % 4)[cell]
        return _mirrored(self.board)[turned] if self.mirrored else turned

    def tracker_cell(self, cell: Cell) -> Cell:
        return _turned(self.board, self.turn)[_mirrored(self.board)[cell] if self.mirrored else cell]

    def for_game(self, reading: Reading) -> Reading:
        ways = {self._tracker_way(way): way for way in compass.DIRECTIONS}
        cells = {
            self.game_cell(cell): tuple(replace(guess, stacks=_pointed(guess.stacks, ways)) for guess in guesses)
            if any(stack.points for guess in guesses for stack in guess.stacks)
            else guesses
            for cell, guesses in reading.cells.items()
        }
        dice = tuple(replace(die, cell=die.cell and self.game_cell(die.cell)) for die in reading.dice)
        hidden, revised = (frozenset(map(self.game_cell, each)) for each in (reading.hidden, reading.revised))
        cards = reading.cards and tuple(replace(c, cell=c.cell and self.game_cell(c.cell)) for c in reading.cards)
        return replace(reading, cells=cells, dice=dice, cards=cards, hidden=hidden, revised=revised)

    def for_tracker(self, table: Table) -> Table:
        ways = {way: self._tracker_way(way) for way in compass.DIRECTIONS}
        return {self.tracker_cell(cell): _pointed(stacks, ways) for cell, stacks in table.items()}

    def game_corners(self, corners: Polygon) -> Polygon:
        """The tracker's corners, in the order of the game's `board.corners`."""
        turned = corners[self.turn :] + corners[: self.turn]
        return turned[::-1] if self.mirrored else turned

    def _tracker_way(self, way: str) -> str:
        return compass.rotate_direction(compass.mirror_direction(way) if self.mirrored else way, self.turn)


def orientations(board: Board, *, mirrors: bool = False) -> list[Orientation]:
    """Each turn that lays the board's cells on one another, and its groups too; with `mirrors`, their images."""
    groups = {frozenset(board.cells), *board.groups}
    return [
        Orientation(board, turn, mirrored)
        for mirrored in ((False, True) if mirrors else (False,))
        for turn in range(4)
        if {frozenset(_turned(board, turn)[cell] for cell in group) for group in groups} == groups
    ]


def _pointed(stacks: tuple[Stack, ...], ways: Mapping[str, str]) -> tuple[Stack, ...]:
    return tuple(replace(stack, points=ways[stack.points]) if stack.points else stack for stack in stacks)


@cache
def _turned(board: Board, turn: int) -> Mapping[Cell, Cell]:
    names = {}
    for cell in board.cells:
        x, y = board.centre(cell)
        for _ in range(turn):
            x, y = (1 - y / board.height) * board.width, x / board.width * board.height
        names[cell] = (board.cell_at((x, y)) or "") if turn else cell
    return names


@cache
def _mirrored(board: Board) -> Mapping[Cell, Cell]:
    centres = {cell: board.centre(cell) for cell in board.cells}
    return {cell: board.cell_at((x, board.height - y)) or "" for cell, (x, y) in centres.items()}
