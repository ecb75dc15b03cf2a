"""Tables, records and a tracker that reads from a script, for testing the session apart from the eye."""

from collections import deque

import numpy as np

from rules.boards import CHESSBOARD
from rules.games import find_game
from rules.pieces import Colour, Piece, Stack
from rules.position import Position
from rules.reading import CellHypothesis, Reading
from rules.seating import Orientation
from rules.text.sides import parse_colours
from vision.labelled.labels import Labels
from vision.view import View

EXTINCTION = find_game("extinction")

WHOLE_GAME = ["a4-a5", "e6-d5", "a5-c5", "h5-h4", "c5xd5", "h4-h3", "d5xe5", "h3-h2", "e5xf5", "h2-h1", "f5xg5"]
"""The first player's Drone takes four Pawns."""


def table_after(*moves, players=("red", "blue")):
    """The starting table once pieces have been carried, legally or not."""
    game = EXTINCTION(players)
    table = {}
    for cell, ((size, side),) in Position.start(game).bags.items():
        colours = parse_colours(players[side])
        table[cell] = (Stack((Piece(size, Colour(colours[len(table) % len(colours)])),)),)
    for move in moves:
        table[move[3:]] = table.pop(move[:2])
    return table


def seen(*moves, players=("red", "blue"), turn=0):
    return Reading.of(Orientation(CHESSBOARD, turn).for_tracker(table_after(*moves, players=players)))


def doubtful(move, after=()):
    """A move that is as likely as not."""
    piece, source, target = table_after(*after)[move[:2]], move[:2], move[3:]
    cells = {
        source: (CellHypothesis((), 0.55), CellHypothesis(piece, 0.45)),
        target: (CellHypothesis(piece, 0.55), CellHypothesis((), 0.45)),
    }
    return Reading({**seen(*after).cells, **cells})


class ScriptedTracker:
    next_frame_time = 0.0

    def __init__(self):
        self.view = View((640, 480))
        self.readings = deque()
        self.confirmed = []
        self.template = None
        self._handed_out = None

    def process_frame(self, picture, time):
        return self.readings.popleft() if self.readings else None

    def confirm(self, table):
        self.confirmed.append(table)

    def enable_image_capture(self):
        pass

    def take_labelled_image(self, name, game):
        if not self.confirmed or self.confirmed[-1] == self._handed_out:
            return None
        self._handed_out = self.confirmed[-1]
        return np.zeros((48, 64, 3), np.uint8), Labels(name, pieces=(), game=game)

    def request_reading(self):
        pass

    def set_template(self, template):
        self.template = template

    def set_corners(self, corners):
        self.view = View(self.view.size, corners)
