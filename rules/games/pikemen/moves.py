"""Pikemen's moves: pointing and charging."""

from collections.abc import Iterator, Mapping
from functools import cache

from rules.boards.compass import DIRECTIONS, STEPS, describe_direction
from rules.game import Action
from rules.layout import Token
from rules.parts.squares import beyond
from rules.pieces import Cell, Size

UP = "up"
"""The notation for an upright piece, whose token has no direction."""

Pieces = Mapping[Cell, Token]


def generate_moves(pieces: Pieces, source: Cell) -> Iterator[Action]:
    piece = pieces[source]
    yield from (
        create_point_action(source, piece.size, direction)
        for direction in (*DIRECTIONS, "")
        if direction != piece.points
    )
    for target in _list_squares_ahead(source, piece.points):
        occupant = pieces.get(target)
        if not occupant or not _find_capture_error(piece, occupant, target):
            yield from (
                create_charge_action(source, target, piece.size, occupant and occupant.size, direction)
                for direction in (*DIRECTIONS, "")
            )
        if occupant:
            break


@cache
def create_point_action(cell: Cell, size: Size, direction: str) -> Action:
    return Action(f"point {cell} {direction or UP}", f"{size.word.title()} {cell} {_describe_pose(direction)}", (cell,))


@cache
def create_charge_action(source: Cell, target: Cell, size: Size, occupant: Size | None, direction: str) -> Action:
    mark, verb = ("x", f"takes {occupant.word}") if occupant else ("-", "charges to")
    description = f"{size.word.title()} {source} {verb} {target} and {_describe_pose(direction)}"
    return Action(f"{source}{mark}{target} {direction or UP}", description, (source, target))


def count_threatened_pips(pieces: Pieces, source: Cell) -> int:
    """Return the pips of the piece that the one on `source` could capture, or 0."""
    for target in _list_squares_ahead(source, pieces[source].points):
        if occupant := pieces.get(target):
            return 0 if _find_capture_error(pieces[source], occupant, target) else occupant.size
    return 0


def parse_direction(action: Action) -> str:
    return action.notation.rpartition(" ")[2].replace(UP, "")


def find_charge_error(pieces: Pieces, source: Cell, target: Cell) -> str | None:
    """Return why the piece on `source` cannot charge to `target`, or None."""
    piece = pieces[source]
    if not piece.points:
        return f"An upright piece cannot move. The {piece.size.word} on {source} must first spend a turn pointing."
    line = _list_squares_ahead(source, piece.points)
    if target not in line:
        return f"A piece charges the way it points, and the one on {source} points {describe_direction(piece.points)}."
    if blocked := [cell for cell in line[: line.index(target)] if cell in pieces]:
        return f"A piece cannot charge through another, and {blocked[0]} is in the way."
    return _find_capture_error(piece, pieces[target], target) if target in pieces else None


def _find_capture_error(piece: Token, occupant: Token, cell: Cell) -> str | None:
    if occupant.side == piece.side:
        return f"You cannot capture your own piece, and {cell} is yours."
    if not occupant.points and occupant.size >= piece.size:
        return f"Only a larger piece can capture an upright one, and {cell} is an upright {occupant.size.word}."
    return None


def _describe_pose(direction: str) -> str:
    return f"points {describe_direction(direction)}" if direction else "stands up"


@cache
def _list_squares_ahead(source: Cell, direction: str) -> tuple[Cell, ...]:
    if not direction:
        return ()
    files, ranks = STEPS[direction]
    return tuple(filter(None, (beyond(source, files * distance, ranks * distance) for distance in range(1, 8))))
