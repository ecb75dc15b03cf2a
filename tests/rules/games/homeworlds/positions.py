"""Builds positions of Homeworlds from short descriptions."""

from functools import reduce

from rules.games.homeworlds import Homeworlds
from rules.layout import NOBODY, token
from rules.pieces import Colour, Size
from rules.position import Position

COLOURS = {colour[0].upper(): colour for colour in (Colour.RED, Colour.YELLOW, Colour.GREEN, Colour.BLUE)}


def play(position, *notations):
    return reduce(Position.play, notations, position)


def start_game(*notations):
    return play(Position.start(Homeworlds(["ann", "bob"])), *notations)


def parse_bag(text):
    """Parse "stars / Ann's ships / Bob's ships", such as "B2 Y1 / G3 / R1"."""
    groups = zip(text.split("/"), ("", "N", "S"), strict=False)
    pieces = ((piece, direction) for group, direction in groups for piece in group.split())
    return tuple(sorted(token(Size(int(piece[1])), NOBODY, COLOURS[piece[0]], way) for piece, way in pieces))


def arrange(turn=0, **systems):
    """Return a position with `systems` by cell, and ordinary homeworlds unless they are given."""
    systems = {"Home1": "B2 Y1 / G3", "Home2": "Y3 B1 / / G3"} | systems
    game = Homeworlds(["ann", "bob"])
    return Position(game, game.arranged(game.start(), {cell: parse_bag(text) for cell, text in systems.items()}, turn))
