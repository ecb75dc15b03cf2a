"""A picture that was read without fault gives the position that it shows."""

from itertools import chain
from random import Random

import numpy as np
import pytest

from companion_web.play.photo import infer_position, infer_table
from rules.errors import BadInput
from rules.game.conformance import generate_random_actions
from rules.games import GAMES
from rules.position import Position
from rules.referee import begin
from vision.detection.single_image import piece_labels
from vision.labelled.labels import Labels


def after(name, length):
    start = Position.start(GAMES[name](GAMES[name].usual_players(2)))
    return next(at for at, _ in generate_random_actions(start, Random(1)) if at.length == length)


def photo_of(position):
    spot, table = np.zeros(2), begin(position).table
    pieces = (piece_labels(stack, cell, np.zeros(4), spot, spot) for cell in table for stack in table[cell])
    return Labels("photo.jpg", ((0, 0), (1, 0), (1, 1), (0, 1)), tuple(chain(*pieces)))


@pytest.mark.parametrize("name", ["extinction", "draughts", "martian-chess", "pikemen"])
def test_a_photo_shows_the_position(name):
    position = after(name, 5)
    assert infer_position(photo_of(position), position.game, named=True).bags == position.bags


def test_volcano_is_read_from_a_photo_of_its_start_and_of_nothing_later():
    start, later = after("volcano", 1), after("volcano", 30)
    assert infer_table(photo_of(start), start.game, named=False)[0].state == start.state
    with pytest.raises(BadInput, match="cannot be joined later"):
        infer_table(photo_of(later), later.game, named=False)
