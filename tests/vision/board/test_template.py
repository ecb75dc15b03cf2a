import numpy as np
import pytest

from rules.boards import BOARDS
from tests.printed import error, photographed
from tests.wooden import wooden
from vision.board.template import BoardTemplate
from vision.tracking import Tracker

SENET, UR, SANDSHIPS = (BOARDS[name] for name in ("senet", "ur", "sandships"))


def marked(board, **wood):
    picture, corners = photographed(wooden(board, **wood), board, elevation=55)
    return BoardTemplate.taken(picture, board, corners)


@pytest.mark.parametrize("board", [SENET, UR, SANDSHIPS], ids=lambda board: board.id)
@pytest.mark.parametrize(("elevation", "turn"), [(45, 20), (60, 170)])
def test_a_board_is_found_again_from_elsewhere_with_other_pieces_on_it(board, elevation, turn):
    picture, truth = photographed(wooden(board, pieces=8, pieces_seed=1), board, elevation=elevation, turn=turn, seed=1)
    assert error(board, marked(board, pieces=4).find(picture), truth) < 2


def test_another_board_or_a_bare_table_is_not_taken_for_it():
    template = marked(SENET)
    picture, corners = photographed(wooden(UR, seed=1), UR)
    assert template.find(picture, corners) is None
    assert template.find(np.full_like(picture, 90), corners) is None


def test_a_board_that_looks_the_same_turned_round_is_found_only_if_that_makes_no_odds():
    table = wooden(SENET, pieces=6)
    table = np.minimum(table, table[::-1, ::-1])
    picture, corners = photographed(table, SENET, elevation=55)
    template = BoardTemplate.taken(picture, SENET, corners)
    picture, truth = photographed(table, SENET, turn=10, seed=1)
    assert template.find(picture) is None
    found = BoardTemplate(template.flat, free_turns=[2]).find(picture)
    assert min(error(SENET, np.roll(found, turn, axis=0), truth) for turn in (0, 2)) < 2


def test_a_plain_grid_is_not_placed_one_cell_along():
    picture, truth = photographed(wooden(SENET, grain=0), SENET, elevation=55, fill=0.7)
    along = np.array([truth[1] - truth[0]] * 2 + [truth[2] - truth[3]] * 2) / 10
    template = marked(SENET, grain=0)
    assert error(SENET, template.find(picture, truth + along / 20), truth) < 2
    assert template.find(picture, truth + along) is None


def test_the_tracker_finds_a_known_board_and_follows_a_nudge(eye):
    tracker, table = Tracker(SENET, eye), wooden(SENET, pieces=5)
    tracker.set_template(marked(SENET))
    for second, turn in enumerate((0, 3, 25)):
        picture, truth = photographed(table, SENET, turn=turn)
        for frame in range(10):
            tracker.process_frame(picture, 5 * second + frame / 2)
        assert error(SENET, np.array(tracker.view.corners), truth) < 2
