"""Half a chessboard, in renders."""

import numpy as np
import pytest

from rules.boards import CHESSBOARD, HALF_CHESSBOARD
from rules.pieces import Colour, Piece, Size, Stack
from vision.board.finding import locate_board
from vision.board.pose import BoardPose
from vision.synthetic.paper import drawn_print
from vision.synthetic.studio import Rig, Studio
from vision.tracking import Tracker

RIG = Rig(seed=5, size=(960, 600), bearing=30)
QUEEN = (Stack((Piece(Size.LARGE, Colour.RED),)),)
TABLE = dict.fromkeys(["b1", "c2", "d1", "d3", "a8", "b7", "c6", "a6"], QUEEN)


def true_corners(studio):
    return studio.camera.project_flat(np.array(HALF_CHESSBOARD.corners) * studio.rig.scale)


def error(found, corners):
    return min(np.abs(np.roll(found.corners, turn, axis=0) - corners).max() for turn in (0, 2))


@pytest.mark.parametrize("board", [HALF_CHESSBOARD, CHESSBOARD], ids=["alone", "with the other half"])
def test_the_half_with_the_pieces_is_found(board):
    studio = Studio(RIG, board)
    found = locate_board(studio.photograph(TABLE), HALF_CHESSBOARD)
    assert error(found, true_corners(studio)) < 5
    assert not found.printed


@pytest.mark.parametrize("cells", ["a2 b4 c6 d7", "e2 f4 g6 h7", "b1 d2 f3 g4", "b5 d6 f7 g8"])
def test_any_of_the_four_halves_of_a_whole_board_is_found(cells):
    studio = Studio(RIG, CHESSBOARD)
    found = locate_board(studio.photograph(dict.fromkeys(cells.split(), QUEEN)), HALF_CHESSBOARD)
    half = BoardPose(HALF_CHESSBOARD, found.corners, RIG.size)
    assert all(half.cell_at(studio.camera.project_flat(studio.centre(cell)[None])[0]) for cell in cells.split())


def test_the_other_half_may_run_out_of_the_picture():
    studio = Studio(RIG, CHESSBOARD)
    corners = true_corners(studio)
    right = round(corners[:, 0].max()) + 20
    assert right < max(x for x, _ in studio.corners)
    assert error(locate_board(studio.photograph(TABLE)[:, :right].copy(), HALF_CHESSBOARD), corners) < 5


def test_captured_pieces_on_the_other_half_do_not_draw_it_away():
    studio = Studio(RIG, CHESSBOARD)
    picture = studio.photograph(dict.fromkeys(["b2", "e1", "f2", "g4", "h5", "f7", "g8"], QUEEN))
    knocked = true_corners(studio) + 25
    assert error(locate_board(picture, HALF_CHESSBOARD, knocked), true_corners(studio)) < 5


def test_our_print_is_found_by_its_markers():
    studio = Studio(Rig(seed=5, scale=1, fill=0.65, bearing=90), HALF_CHESSBOARD, drawn_print(HALF_CHESSBOARD))
    found = locate_board(studio.photograph({}), HALF_CHESSBOARD)
    assert found.printed
    assert np.abs(found.corners - true_corners(studio)).max() < 5


def watch(tracker, picture, start):
    for frame in range(8):
        tracker.process_frame(picture, start + frame / 4)


def test_until_set_up_ends_the_tracker_goes_to_the_half_that_fills(eye):
    studio, tracker = Studio(RIG, CHESSBOARD), Tracker(HALF_CHESSBOARD, eye)
    watch(tracker, studio.photograph({"h4": QUEEN, "g5": QUEEN}), 0)
    assert np.abs(np.mean(tracker.view.corners, axis=0) - true_corners(studio).mean(axis=0)).max() > 50
    watch(tracker, studio.photograph(TABLE), 2)
    assert min(np.abs(np.roll(tracker.view.corners, turn, 0) - true_corners(studio)).max() for turn in (0, 2)) < 5


def test_four_files_that_players_mark_stay_marked(eye):
    studio, tracker = Studio(RIG, CHESSBOARD), Tracker(HALF_CHESSBOARD, eye)
    picture = studio.photograph({})
    middle = studio.camera.project_flat((np.array(HALF_CHESSBOARD.corners) + np.array([100, 0])) * RIG.scale)
    tracker.process_frame(picture, 0)
    tracker.set_corners(middle.tolist())
    watch(tracker, picture, 30)
    assert np.abs(tracker.view.corners - middle).max() < 1
