import numpy as np
import pytest

from rules.boards import CHESSBOARD
from vision.board.advice import get_view_advice
from vision.board.pose import BoardPose
from vision.board.stretch import UprightPyramid, refine_pixel_aspect
from vision.synthetic.camera import Pinhole

SIZE = (1280, 720)


def placed(elevation=50, bearing=20, roll=0, pixels_per_mm=1.3):
    camera = Pinhole.aimed_at(
        (200, 200),
        distance=800,
        elevation=elevation,
        bearing=bearing,
        pixels_per_mm=pixels_per_mm,
        size=SIZE,
        roll=roll,
    )
    return camera, BoardPose(CHESSBOARD, camera.project_flat(np.array(CHESSBOARD.corners)), SIZE)


@pytest.mark.parametrize("elevation", [25, 45, 65, 90])
@pytest.mark.parametrize("bearing", [0, 45, 200])
def test_the_corners_give_the_camera_s_angle_and_where_a_tip_shows(elevation, bearing):
    camera, placement = placed(elevation, bearing)
    assert placement.elevation == pytest.approx(elevation, abs=2)
    assert placement.pixels_per_mm(np.array([50, 350])) == pytest.approx(
        camera.pixels_per_mm(np.array([50, 350, 0])), rel=0.02
    )
    assert placement.raised(np.array([50, 350]), 40) == pytest.approx(camera.project(np.array([50, 350, 40])), abs=3)


@pytest.mark.parametrize(("aspect", "offset"), [(0.75, (0, 0)), (1, (250, -120))])
def test_stretched_or_cropped_image_gives_true_verticals(aspect, offset):
    camera, undistorted = placed(bearing=30)
    placement = BoardPose(CHESSBOARD, undistorted.corners * (aspect, 1) + offset, (round(1280 * aspect), 720))
    expected = camera.project(np.array([50, 350, 40])) * (aspect, 1) + offset
    assert placement.pixel_aspect == pytest.approx(aspect, rel=0.02)
    assert placement.raised(np.array([50, 350]), 40) == pytest.approx(expected, abs=4)


@pytest.mark.parametrize("aspect", [0.75, 1, 4 / 3])
@pytest.mark.parametrize(("elevation", "bearing"), [(40, 0), (55, 30), (70, 92)])
def test_pyramids_reveal_a_stretch_that_the_board_does_not(aspect, elevation, bearing):
    camera, undistorted = placed(elevation, bearing)
    placement = BoardPose(CHESSBOARD, undistorted.corners * (aspect, 1), (round(1280 * aspect), 720))
    pyramids = [
        UprightPyramid(
            *(camera.project(np.array([(x, y, 0), (x, y, 33.5)])) * (aspect, 1)),
            19.8 * camera.pixels_per_mm(np.array([x, y, 0])) * aspect / placement.pixel_aspect,
        )
        for x, y in np.random.default_rng(1).uniform(0, 400, (8, 2))
    ]
    assert refine_pixel_aspect(placement, pyramids).pixel_aspect == pytest.approx(aspect, rel=0.03)


@pytest.mark.parametrize("roll", [0, 90, 180, 270])
def test_the_quarter_turns_make_pieces_point_up(roll):
    camera, placement = placed(roll=roll)
    marks = np.zeros(SIZE[::-1])
    for value, height in ((1, 0), (2, 40)):
        x, y = camera.project(np.array([200, 200, height])).astype(int)
        marks[y, x] = value
    foot, tip = (np.argwhere(np.rot90(marks, placement.quarter_turns) == value)[0] for value in (1, 2))
    assert tip[0] < foot[0] - 20


@pytest.mark.parametrize(
    ("view", "grey", "word"),
    [({"pixels_per_mm": 0.6}, 150, "coarse"), ({"elevation": 15}, 150, "low"), ({}, 30, "dark"),
     ({"pixels_per_mm": 3}, 150, "out of the picture")],
)  # fmt: skip
def test_a_bad_view_gets_one_piece_of_advice(view, grey, word):
    [advice] = get_view_advice(np.full((*SIZE[::-1], 3), grey, np.uint8), placed(**view)[1])
    assert word in advice


def test_a_steep_view_is_a_fault_only_where_pieces_stack():
    picture = np.full((*SIZE[::-1], 3), 150, np.uint8)
    steep, usual = (placed(elevation=degrees)[1] for degrees in (80, 60))
    assert any("too steep" in advice for advice in get_view_advice(picture, steep, stacks=True))
    assert not any(
        "too steep" in each for each in get_view_advice(picture, steep) + get_view_advice(picture, usual, stacks=True)
    )


def test_a_good_view_gets_none():
    assert get_view_advice(np.full((*SIZE[::-1], 3), 150, np.uint8), placed()[1]) == ()
