import cv2
import numpy as np
import pytest

from vision.board.chessboard import find_chessboard, refine_chessboard

SIZE = (960, 600)
OUTLINE = np.array([(0, 0), (8, 0), (8, 8), (0, 8)], float)
PIXELS_A_SQUARE = 32
TABLE = 24
"""In squares, with the board in the middle."""

# Dark squares, light squares and rim, in blue, green and red.
LOOKS = {
    "vinyl": ((70, 110, 30), (200, 225, 230), (200, 225, 230)),
    "pale wood": ((95, 130, 165), (115, 155, 190), (95, 130, 165)),
    "red and black": ((25, 25, 25), (40, 35, 190), (25, 25, 25)),
    "red and green": ((40, 40, 190), (40, 125, 30), (220, 220, 220)),
    "grey cloth": ((90, 90, 90), (135, 135, 135), (60, 60, 60)),
}


def camera(elevation=55, turn=20, zoom=1.0, shift=(0, 0)):
    """The homography from squares (a1's outer corner at 0, 0) to pixels."""
    up, about = np.radians([elevation, turn])
    centred = np.array([[1, 0, -4], [0, 1, -4], [0, 0, 1]])
    turned = np.array([[np.cos(about), -np.sin(about), 0], [np.sin(about), np.cos(about), 0], [0, 0, 1]])
    tilted = np.array([[1, 0, 0], [0, -np.sin(up), 0], [0, np.cos(up), 18]])
    lens = np.array([[850 * zoom, 0, SIZE[0] / 2 + shift[0]], [0, 850 * zoom, SIZE[1] / 2 + shift[1]], [0, 0, 1]])
    return lens @ tilted @ turned @ centred


def seen(view, places):
    return cv2.perspectiveTransform(np.array([places], float), view)[0]


def draw(view, look="vinyl", *, squares=(8, 8), pieces=30, chequered_cloth=False, seed=0):
    """A board with triangles standing on its first and last two ranks, on a cluttered table."""
    random = np.random.default_rng(seed)
    dark, light, rim = LOOKS[look]
    corner = (TABLE - 8) / 2
    ys, xs = (np.indices((TABLE * PIXELS_A_SQUARE,) * 2) + 0.5) / PIXELS_A_SQUARE - corner
    table = np.full((*xs.shape, 3), (80, 115, 150), np.uint8)
    if chequered_cloth:
        table[:] = 235
        table[((xs + 0.3 * ys) // 1.2 + (ys - 0.3 * xs) // 1.2) % 2 == 0] = (40, 40, 170)
    for _ in range(40):
        centre = random.integers(0, len(table), 2).tolist()
        cv2.circle(table, centre, int(random.integers(5, 30)), random.integers(0, 256, 3).tolist(), -1)
    beyond = np.maximum.reduce([-xs, -ys, xs - squares[0], ys - squares[1]])
    table[beyond < 0.5] = rim
    table[beyond < 0] = light
    table[(beyond < 0) & ((xs // 1 + ys // 1) % 2 == 0)] = dark

    step = 1 / PIXELS_A_SQUARE
    to_squares = np.array([[step, 0, step / 2 - corner], [0, step, step / 2 - corner], [0, 0, 1]])
    picture = cv2.warpPerspective(table, view @ to_squares, SIZE, borderValue=(60, 60, 60))
    homes = [(file + 0.5, rank + 0.5) for rank in (0, 1, 6, 7) for file in range(8)]
    for home in random.permutation(homes)[:pieces]:
        foot, *around = seen(view, home + random.uniform(-0.15, 0.15, 2) + np.array([(0, 0), (1, 0), (0, 1)]))
        side = np.linalg.norm(around - foot, axis=1).max() * random.uniform(0.6, 1)
        triangle = foot + side * np.array([(-0.3, 0.15), (0.3, 0.15), (0, -0.8)])
        cv2.fillPoly(picture, [triangle.round().astype(np.int32)], random.integers(0, 256, 3).tolist())
    noise = 3 * random.standard_normal(picture.shape, np.float32)
    return (cv2.GaussianBlur(picture, (0, 0), 0.8) + noise).clip(0, 255).astype(np.uint8)


def squares_off(view, corners):
    """From a1, h1, h8, a8, or from the same starting at h8, the other dark corner."""
    assert corners is not None
    places = seen(np.linalg.inv(view), corners)
    return min(np.linalg.norm(places - np.roll(OUTLINE, turn, axis=0), axis=1).max() for turn in (0, 2))


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize(("elevation", "turn"), [(90, 0), (60, 135), (40, 250), (25, 10)])
def test_a_board_is_found_anticlockwise_from_a_dark_corner(look, elevation, turn):
    view = camera(elevation, turn)
    assert squares_off(view, find_chessboard(draw(view, look))) < 0.15


def test_corners_are_within_half_a_pixel_and_the_same_every_time():
    view = camera()
    picture = draw(view, pieces=0)
    corners = find_chessboard(picture)
    assert np.abs(corners - seen(view, OUTLINE)).max() < 0.5
    assert np.array_equal(corners, find_chessboard(picture))


@pytest.mark.parametrize(
    "view",
    [camera(zoom=0.3, shift=(250, -120)), camera(90, 0, zoom=1.58), camera(70, 45, zoom=1.2)],
    ids=["far away", "filling the picture", "a corner cut off"],
)
def test_a_board_is_found_at_any_size(view):
    assert squares_off(view, find_chessboard(draw(view))) < 0.15


def test_a_board_is_found_in_dim_light_and_under_glare():
    view = camera()
    picture = draw(view)
    ys, xs = np.indices(picture.shape[:2])
    glare = 0.85 * np.exp(-((xs - 560) ** 2 + (ys - 250) ** 2) / 120**2)[..., None]
    for lit in (picture // 8, (picture * (1 - glare) + 255 * glare).astype(np.uint8)):
        assert squares_off(view, find_chessboard(lit)) < 0.15


def test_a_board_is_found_through_a_cheap_lens():
    view = camera(70, 10, zoom=1.2)
    lens, bend = np.array([[700, 0, 480], [0, 700, 300], [0, 0, 1.0]]), np.array([0.15, 0, 0, 0])
    bent = cv2.undistort(draw(view), lens, bend)
    corners = cv2.undistortPoints(seen(view, OUTLINE)[None], lens, bend, P=lens).reshape(4, 2)
    bent_view, _ = cv2.findHomography(OUTLINE, corners)
    assert squares_off(bent_view, find_chessboard(bent)) < 0.2


def test_a_board_is_told_from_the_chequered_cloth_under_it():
    view = camera()
    assert squares_off(view, find_chessboard(draw(view, "pale wood", chequered_cloth=True))) < 0.15


@pytest.mark.parametrize("squares", [(0, 0), (7, 7), (8, 7), (8, 9), (10, 10), (16, 16)])
def test_other_chequered_things_are_not_a_board(squares):
    assert find_chessboard(draw(camera(zoom=0.8), squares=squares, pieces=0, chequered_cloth=True)) is None


def test_a_board_with_files_out_of_the_picture_is_refused():
    assert find_chessboard(draw(camera(90, 0, shift=(380, 0)))) is None


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 900, 3), (240, 320, 3)])
def test_blank_and_noisy_pictures_hold_no_board(shape):
    for picture in (np.zeros(shape, np.uint8), np.random.default_rng(0).integers(0, 256, shape, np.uint8)):
        assert find_chessboard(picture) is None
        assert refine_chessboard(picture, OUTLINE * 25) is None


@pytest.mark.parametrize("first", range(4))
def test_refining_snaps_corners_and_keeps_their_order(first):
    view = camera()
    outline = np.roll(OUTLINE, first, axis=0)
    angles = np.random.default_rng(first).uniform(0, 2 * np.pi, 4)
    guess = seen(view, outline + np.stack([np.cos(angles), np.sin(angles)], axis=1) / 3)
    assert np.abs(refine_chessboard(draw(view), guess) - seen(view, outline)).max() < 2


@pytest.mark.parametrize("left", [0, 2.5, 5.3])
def test_refining_works_with_an_arm_over_a_third_of_the_board(left):
    view = camera()
    picture = draw(view)
    arm = seen(view, [(left, -3), (left + 2.7, -3), (left + 2.7, 8), (left, 8)])
    cv2.fillPoly(picture, [arm.astype(np.int32)], (120, 150, 200))
    assert squares_off(view, refine_chessboard(picture, seen(view, OUTLINE + 0.2))) < 0.15


@pytest.mark.parametrize("slide", [(1, 0), (1, 1), (0, -2), (12, 0)])
def test_refining_refuses_a_board_that_slid_by_whole_squares(slide):
    view = camera()
    assert refine_chessboard(draw(view), seen(view, OUTLINE + slide)) is None


@pytest.mark.parametrize("corners", [np.zeros((4, 2)), OUTLINE[[0, 2, 1, 3]] * 50, np.full((4, 2), np.nan)])
def test_refining_refuses_corners_that_outline_nothing(corners):
    assert refine_chessboard(draw(camera()), corners) is None
