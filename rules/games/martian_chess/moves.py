"""Martian Chess's moves. A board is a `bytes` with one entry for each square, so that a search copies it cheaply."""

from collections.abc import Iterator
from functools import cache

from rules.boards import Board
from rules.boards.compass import STEPS
from rules.game import Action
from rules.layout import Side
from rules.parts.squares import beyond
from rules.pieces import Cell, Size

PAWN, DRONE, QUEEN = Size
NAMES = {PAWN: "Pawn", DRONE: "Drone", QUEEN: "Queen"}
MOVEMENT_DESCRIPTIONS = {
    PAWN: "one square diagonally",
    DRONE: "one or two squares along a rank or file",
    QUEEN: "any distance along a rank, file or diagonal",
}

SQUARES = tuple(f"{file}{rank}" for file in "abcdefgh" for rank in range(1, 9))
INDEX = {cell: index for index, cell in enumerate(SQUARES)}

ZONE: tuple[Side, ...] = tuple(((0, 1), (3, 2))[cell[0] > "d"][cell[1] > "4"] for cell in SQUARES)
"""The side that owns each square, clockwise from a1."""

ZONES = tuple(tuple(index for index, owner in enumerate(ZONE) if owner == side) for side in range(4))

Squares = bytes
"""The pips of the piece on each of `SQUARES`, or 0."""

Rays = tuple[tuple[int, ...], ...]


@cache
def compute_rays(board: Board) -> dict[int, dict[int, Rays]]:
    """Return, by size and square index, the squares in each direction of movement on an empty `board`."""

    def build_ray(cell: Cell, files: int, ranks: int, max_distance: int) -> tuple[int, ...]:
        ahead = (beyond(cell, files * distance, ranks * distance) for distance in range(1, max_distance + 1))
        return tuple(INDEX[square] for square in ahead if square and square in board.cells)

    steps = list(STEPS.values())
    movements = {PAWN: (steps[1::2], 1), DRONE: (steps[::2], 2), QUEEN: (steps, 7)}
    return {
        size: {
            INDEX[cell]: tuple(build_ray(cell, *direction, max_distance) for direction in directions)
            for cell in board.cells
        }
        for size, (directions, max_distance) in movements.items()
    }


def generate_legal_moves(
    board: Board, squares: Squares, side: Side, barred: tuple[int, int] | None
) -> Iterator[Action]:
    lines, own = compute_rays(board), {squares[index] for index in ZONES[side]}
    for source in ZONES[side]:
        if size := squares[source]:
            for ray in lines[size][source]:
                for target in ray:
                    occupant = squares[target]
                    if not occupant:
                        if (source, target) != barred:
                            yield create_move(source, target, size, 0)
                        continue
                    # A promotion adds two pieces' pips, and is open only to a zone that lacks the piece made.
                    if ZONE[target] != side or (size + occupant <= QUEEN and size + occupant not in own):
                        yield create_move(source, target, size, occupant)
                    break


@cache
def create_move(source: int, target: int, size: int, occupant: int) -> Action:
    start, end, name = SQUARES[source], SQUARES[target], NAMES[Size(size)]
    if not occupant:
        return Action(f"{start}-{end}", f"{name} {start} to {end}", (start, end))
    other = NAMES[Size(occupant)]
    if ZONE[source] != ZONE[target]:
        return Action(f"{start}x{end}", f"{name} {start} takes {other} {end}", (start, end))
    promoted = Size(size + occupant)
    description = f"{name} {start} joins {other} {end} to make a {NAMES[promoted]}"
    return Action(f"{start}-{end}+{promoted.letter}", description, (start, end))


def find_move_error(board: Board, squares: Squares, source: int, target: int) -> str | None:
    """Return why the piece on `source` cannot end on `target`, or None."""
    size, occupant = Size(squares[source]), squares[target]
    name, end = NAMES[size], SQUARES[target]
    ray = next((ray for ray in compute_rays(board)[size][source] if target in ray), None)
    if ray is None:
        return f"A {name} moves {MOVEMENT_DESCRIPTIONS[size]}, so it cannot go from {SQUARES[source]} to {end}."
    if blocked := [SQUARES[index] for index in ray[: ray.index(target)] if squares[index]]:
        return f"A {name} cannot move through a piece, and {blocked[0]} is in the way."
    if not occupant or ZONE[target] != ZONE[source]:
        return None
    if size + occupant > QUEEN:
        return f"The {NAMES[Size(occupant)]} on {end} is in your own zone, so you cannot capture it."
    promoted = NAMES[Size(size + occupant)]
    if any(squares[index] == size + occupant for index in ZONES[ZONE[source]]):
        return (
            f"The piece on {end} is yours. You may join two pieces into a {promoted} only while you have no {promoted}."
        )
    return None
