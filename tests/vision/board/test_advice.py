import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from companion_web.cli import main
from rules.boards import BOARDS, CHESSBOARD
from scripts.films.printouts import assemble_board
from tests.printed import photographed
from vision.board.advice import NO_BOARD, get_missing_board_advice, get_view_advice
from vision.board.pose import BoardPose
from vision.labelled.sets import open_set
from vision.pictures import read_picture, write_picture

TABLES = open_set(Path(__file__).parents[3] / "datasets" / "tables")


def view(path, labels):
    picture = read_picture(path)
    return picture, BoardPose(CHESSBOARD, labels.corners, picture.shape[1::-1])


def blurred(picture, placement):
    return cv2.GaussianBlur(picture, (0, 0), 2.2 * placement.pixels_per_mm(placement.middle))


def glaring(picture, placement):
    middle = placement.to_pixels([placement.middle])[0].astype(int).tolist()
    return cv2.circle(picture, middle, round(80 * placement.pixels_per_mm(placement.middle)), (250, 252, 255), -1)


def veiled(picture, placement):
    """Glare that only pales the dark squares."""
    x, y = (
        np.meshgrid(*map(np.arange, picture.shape[1::-1])) - placement.to_pixels([placement.middle])[0][:, None, None]
    )
    veil = 0.8 * np.exp(-(x * x + y * y) / (100 * placement.pixels_per_mm(placement.middle)) ** 2)[..., None]
    return (picture * (1 - veil) + 255 * veil).astype(np.uint8)


def dark(picture, _):
    return picture // 5


def test_usable_views_get_no_advice():
    assert [labels.file for path, labels in TABLES[::4] if get_view_advice(*view(path, labels))] == []


@pytest.mark.parametrize(
    ("spoil", "word"), [(blurred, "blurred"), (glaring, "Glare"), (veiled, "Glare"), (dark, "too dark")]
)
def test_a_spoilt_picture_gets_the_one_piece_of_advice(spoil, word):
    for each in TABLES[:6]:
        picture, placement = view(*each)
        [advice] = get_view_advice(spoil(picture, placement), placement)
        assert word in advice


@pytest.mark.parametrize("board", [board for board in BOARDS.values() if board.number], ids=lambda board: board.id)
def test_white_paper_in_good_light_is_neither_glare_nor_blur(board):
    picture, corners = photographed(assemble_board(board), board)
    advice = get_view_advice(cv2.convertScaleAbs(picture, alpha=1.5), BoardPose(board, corners, picture.shape[1::-1]))
    assert not [each for each in advice if "Glare" in each or "blurred" in each]


def test_a_board_wholly_out_of_the_picture_is_only_cut_off():
    picture, placement = view(*TABLES[0])
    advice = get_view_advice(picture[:4, :4], placement)
    assert advice == ("Part of the board is out of the picture. Move the camera back.",)


@pytest.mark.parametrize(("grey", "words"), [(20, ["too dark"]), (130, []), (255, ["Glare"])])
def test_with_no_board_the_light_is_still_judged(grey, words):
    first, *rest = get_missing_board_advice(np.full((720, 1280, 3), grey, np.uint8))
    assert first == NO_BOARD
    assert all(word in advice for word, advice in zip(words, rest, strict=True))


def test_doctor_knows_a_printed_board_and_says_what_is_wrong_with_the_view(tmp_path, capsys):
    board = BOARDS["ur"]
    write_picture(tmp_path / "view.jpg", photographed(assemble_board(board), board, elevation=88)[0])
    assert main(["doctor", str(tmp_path / "view.jpg"), "--json"]) == 0
    findings = {line["check"]: line for line in map(json.loads, capsys.readouterr().out.splitlines())}
    assert '"ur"' in findings["board"]["detail"]
    assert not findings["view"]["ok"]
    assert "too steep" in findings["view"]["detail"]
