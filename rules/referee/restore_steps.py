"""Says how to turn the table that is seen into another."""

from rules.boards.compass import describe_direction
from rules.game import AnyGame
from rules.layout import Bags, Shift, compute_shifts
from rules.observation import Observation
from rules.pieces import Table
from rules.referee.verdicts import Arrow


def arrows(game: AnyGame, observed: Observation, seen: Bags, wanted: Table) -> tuple[Arrow, ...]:
    goal = {cell: observed.bag(stacks) for cell, stacks in wanted.items()}
    found = []
    for shift in compute_shifts(game.board, seen, goal):
        if shift.target:
            stacks = wanted[shift.target]
        else:
            stacks = tuple(
                stack for guess in observed.reading.cells.get(shift.source or "", ()) for stack in guess.stacks
            )
        pieces = [piece for stack in stacks for piece in stack.pieces]
        carried = tuple(observed.piece(token, pieces) for token in shift.tokens)
        found.append(Arrow(carried, shift.source, shift.target, describe_instruction(game, shift)))
    return tuple(found)


def describe_instruction(game: AnyGame, shift: Shift) -> str:
    pieces = game.describe(shift.tokens)
    way = shift.tokens[0].points
    pose = f", pointing {describe_direction(way)}" if way else ", upright" * game.pointing
    if shift.source == shift.target:
        return (
            f"Point {pieces} on {shift.source} {describe_direction(way)}."
            if way
            else f"Stand {pieces} up on {shift.source}."
        )
    if shift.source and shift.target:
        return f"Move {pieces} from {shift.source} to {shift.target}{pose}."
    return f"Take {pieces} off {shift.source}." if shift.source else f"Put {pieces} on {shift.target}{pose}."
