from dataclasses import replace

import cv2
import numpy as np
import pytest

from rules.boards import BOARDS, markers
from rules.boards.sandships import SANDSHIPS
from scripts.films.printouts import TABLE_COLOR, assemble_board
from tests.printed import error, photographed
from vision.board.advice import get_missing_board_advice
from vision.board.markers import find_printed_board, identify_printed_board
from vision.board.pose import BoardPose
from vision.synthetic.paper import PIXELS_PER_MM, on_print

PRINTED = [board for board in BOARDS.values() if board.number]


def covered(table, indices):
    for index in indices:
        middle = on_print(SANDSHIPS, markers(SANDSHIPS)[index].centre).astype(int)
        cv2.circle(table, middle.tolist(), 16 * PIXELS_PER_MM, (120, 150, 200), -1)
    return table


@pytest.mark.parametrize(
    ("height", "elevation", "turn"), [(720, 30, 0), (720, 30, 130), (720, 55, 200), (720, 90, 270), (1080, 30, 80)]
)
def test_the_corners_come_in_order_from_any_side_and_height(height, elevation, turn):
    picture, truth = photographed(assemble_board(SANDSHIPS), SANDSHIPS, height, elevation, turn)
    assert error(SANDSHIPS, find_printed_board(picture, SANDSHIPS), truth) < 2


@pytest.mark.parametrize("board", PRINTED, ids=lambda board: board.id)
def test_every_printed_board_is_named_and_placed(board):
    picture, truth = photographed(assemble_board(board, "letter"), board, turn=10, fill=0.65)
    assert identify_printed_board(picture, PRINTED) is board
    assert error(board, find_printed_board(picture, board), truth) < 2


@pytest.mark.parametrize("board", [SANDSHIPS, BOARDS["senet"]], ids=lambda board: board.id)
@pytest.mark.parametrize("axis", [0, 1])
def test_a_mirrored_picture_gives_the_same_board_the_same_way_round(board, axis):
    picture, _ = photographed(assemble_board(board), board, turn=10, fill=0.65)
    mirrored, size = cv2.flip(picture, 1 - axis), picture.shape[1::-1]
    assert identify_printed_board(mirrored, PRINTED) is board
    true, seen = (BoardPose(board, find_printed_board(each, board), size) for each in (picture, mirrored))
    tip = true.raised(np.array([30, 20]), 40)
    tip[axis] = size[axis] - 1 - tip[axis]
    assert seen.raised(np.array([30, 20]), 40) == pytest.approx(tip, abs=1)
    assert seen.elevation == pytest.approx(true.elevation, abs=0.5)
    true, seen = (BoardPose(board, each.corners, size, printed=True) for each in (true, seen))
    assert (true.is_mirrored, seen.is_mirrored, seen.flipped.is_mirrored) == (False, True, False)


def test_sloppy_taping_covered_markers_and_a_shrunken_print_do_no_harm():
    table = covered(assemble_board(SANDSHIPS, slop=3), [0, 1, 2, 4, 9])
    picture, truth = photographed(table, SANDSHIPS, elevation=45, turn=20, fill=0.7)
    assert error(SANDSHIPS, find_printed_board(picture, SANDSHIPS), truth) < 7


def test_a_stray_copy_of_a_marker_is_ignored():
    table = assemble_board(SANDSHIPS)
    x, y = on_print(SANDSHIPS, markers(SANDSHIPS)[1].centre).astype(int)
    table[600:708, 300:408] = table[y - 54 : y + 54, x - 54 : x + 54]
    picture, truth = photographed(table, SANDSHIPS)
    assert error(SANDSHIPS, find_printed_board(picture, SANDSHIPS), truth) < 2


def test_one_row_of_markers_is_not_enough_to_place_the_board():
    hidden = [index for index, marker in enumerate(markers(SANDSHIPS)) if marker.centre[1] > 20]
    picture, _ = photographed(covered(assemble_board(SANDSHIPS), hidden), SANDSHIPS)
    assert identify_printed_board(picture, PRINTED) is SANDSHIPS
    assert find_printed_board(picture, SANDSHIPS) is None


def test_another_board_or_none_is_not_found():
    picture, _ = photographed(assemble_board(SANDSHIPS), SANDSHIPS)
    assert find_printed_board(picture, replace(SANDSHIPS, number=2)) is None
    bare = np.full((720, 1280, 3), TABLE_COLOR, np.uint8)
    assert find_printed_board(bare, SANDSHIPS) is None
    assert identify_printed_board(bare, PRINTED) is None


def test_another_games_board_is_named():
    picture, _ = photographed(assemble_board(SANDSHIPS), SANDSHIPS)
    [advice] = get_missing_board_advice(picture, BOARDS["senet"])
    assert advice.startswith('This is the board "sandships". Lay out "senet"')
