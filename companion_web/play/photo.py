"""Derives a position from the labels of a single image."""

from collections import defaultdict

from rules.errors import BadInput
from rules.game import AnyGame
from rules.layout import Bags
from rules.pieces import Cell, Colour, Piece, Pose, Size, Stack
from rules.position import Position
from rules.reading import Reading
from rules.referee import observe
from rules.seating.from_table import likely_seats, seat_from_table
from vision.labelled.labels import Labels


def infer_position(labels: Labels, game: AnyGame, *, named: bool) -> Position:
    """Return a position of `game` that starts from `labels`. Unless `named`, the players are the colours seen.

    Raises BadInput if the image has no board, or shows a table that the game cannot hold.
    """
    setup = seat_from_table(game, _convert_to_reading(labels, game), named=named)
    if not setup.ready:
        raise BadInput(f"{setup.verdict.reason} Check the game and its players, or take a clearer picture.")
    return setup.position


def infer_table(labels: Labels, game: AnyGame, *, named: bool) -> tuple[Position, Bags]:
    """Return the starting position with its players, and the pieces in `labels`, valid or not. Raises BadInput."""
    if game.hides_pieces:  # No edit could say what lies in its stacks.
        start = infer_position(labels, game, named=named)
        return start, start.bags
    reading = _convert_to_reading(labels, game)
    setup = seat_from_table(game, reading, named=named)
    if setup.ready:
        return Position.start(setup.game), setup.position.bags
    seated, seating = likely_seats(game, reading, named=named)[0]
    start = Position.start(seated)
    return start, observe(start, seating.for_game(reading)).bags


def _convert_to_reading(labels: Labels, game: AnyGame) -> Reading:
    if not labels.corners:
        raise BadInput(f"No board for {game.about.title} is in the picture. Take one that shows all four corners.")
    table: dict[Cell, list[Stack]] = defaultdict(list)
    for label in labels.pieces or ():
        if label.cell and label.size and label.colour:
            piece, stacks = Piece(Size[label.size.upper()], Colour(label.colour)), table[label.cell]
            under = stacks.pop().pieces if label.level and stacks else ()
            stacks.append(Stack((*under, piece), Pose(label.pose or Pose.UPRIGHT), label.points or ""))
    return Reading.of({cell: tuple(stacks) for cell, stacks in table.items()})
