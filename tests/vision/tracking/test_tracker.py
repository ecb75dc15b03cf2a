"""Rendered video through the real tracker and the shipped model."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from rules.boards import CHESSBOARD
from rules.pieces import Colour, Piece, Size, Stack
from rules.seating.orientation import orientations
from vision.synthetic.dice import die
from vision.synthetic.film import FPS, Film, moved
from vision.synthetic.studio import Rig, Studio
from vision.tracking import Tracker

RIG = Rig(seed=11, size=(960, 600), scale=0.8, harshness=0.2)


def single(size, colour):
    return (Stack((Piece(size, colour),)),)


START = {
    "b2": single(Size.LARGE, Colour.RED),
    "c3": single(Size.MEDIUM, Colour.RED),
    "d3": single(Size.SMALL, Colour.RED),
    "e6": single(Size.SMALL, Colour.BLUE),
    "f6": single(Size.MEDIUM, Colour.BLUE),
    "g7": single(Size.LARGE, Colour.BLUE),
}


class Watched:
    """A film in front of a tracker that has seen the start, with readings in the film's own cell names."""

    def __init__(self, eye, **options):
        self.film, self.tracker, self.frames = Film(Studio(RIG), START), Tracker(CHESSBOARD, eye, **options), 0
        self.tracker.enable_image_capture()
        self.seating, self.fed = orientations(CHESSBOARD)[0], 0
        reading = self.see(self.film.wait(0.6))[-1]
        [self.seating] = [each for each in orientations(CHESSBOARD) if each.for_game(reading).table == START]
        self.tracker.confirm(self.seating.for_tracker(START))

    def see(self, *shots, spoil=lambda picture: picture):
        readings = []
        for picture in (picture for shot in shots for picture in shot):
            self.frames += 1
            if self.frames / FPS >= self.tracker.next_frame_time:
                self.fed += 1
                readings.append(self.tracker.process_frame(spoil(picture), self.frames / FPS))
        return [self.seating.for_game(reading) for reading in readings if reading]

    def play(self, table, **options):
        return self.see(self.film.move(table), self.film.wait(1), **options)


@pytest.fixture
def watched(eye):
    return Watched(eye)


def test_a_move_and_a_capture_each_give_one_sure_reading(watched):
    for table in (first := moved(START, "c3-a7"), moved(first, "g7xd3")):
        [reading] = watched.play(table)
        assert reading.table == table
        assert min(guesses[0].chance for guesses in reading.cells.values()) > 0.9
        watched.tracker.confirm(watched.seating.for_tracker(table))


def test_it_asks_for_fewer_pictures_of_a_still_table_and_of_a_hand_over_the_board(watched):
    for shot, most in ((watched.film.wait(3), 0.4), (watched.film.move(moved(START, "g7-a7")), 0.85)):
        frames, fed = watched.frames, watched.fed
        watched.see(shot)
        assert 0.3 < (watched.fed - fed) / (watched.frames - frames) < most


def test_what_is_under_a_resting_hand_is_hidden_and_not_empty(watched):
    readings = watched.see(watched.film.rest("d3", 2.5))
    assert {"c3", "d3"} <= readings[-1].hidden
    readings += watched.see(watched.film.wait(1))
    assert not readings[-1].hidden
    assert all(reading.table == START for reading in readings)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda picture: cv2.warpAffine(picture, cv2.getRotationMatrix2D((300, 200), 4, 0.95), RIG.size),
        lambda picture: np.ascontiguousarray(picture[::-1, ::-1]),
        lambda picture: (picture * (0.35, 0.45, 0.6)).astype(np.uint8),
        lambda picture: cv2.resize(picture, None, fx=1.3, fy=1.3),
    ],
    ids=["knocked", "turned over", "lamp off", "new resolution"],
)
def test_after_a_disturbance_cells_keep_their_names_and_pieces(watched, spoil):
    assert all(reading.table == START for reading in watched.see(watched.film.wait(2.5), spoil=spoil))
    table = moved(START, "d3-e4")
    assert watched.play(table, spoil=spoil)[-1].table == table


def test_a_confirmed_table_is_handed_out_once_with_its_labels(watched):
    picture, labels = watched.tracker.take_labelled_image("1.jpg", "a game")
    assert picture.shape[1::-1] == RIG.size
    assert {piece.cell for piece in labels.pieces} == set(watched.seating.for_tracker(START))
    assert watched.tracker.take_labelled_image("2.jpg", "a game") is None


def test_with_no_board_the_view_says_so(eye):
    tracker = Tracker(CHESSBOARD, eye)
    assert tracker.process_frame(np.full((360, 640, 3), 120, np.uint8), 0) is None
    assert tracker.view.corners is None
    assert "No board" in tracker.view.advice[0]


def test_a_roll_is_an_event_and_a_nudge_or_a_carry_is_not(eye):
    watched = Watched(eye, dice=True)
    studio = watched.film.studio
    watched.film.studio.webcam = replace(studio.webcam, noise=0)

    def show(*steps):
        """Each step is a die's face and place, for one frame; the last stays."""
        dice = [[die(np.random.default_rng(3), face).set_down(x, y, 0.4)] if face else [] for face, x, y in steps]
        pictures = [studio.photograph(START, each) for each in dice]
        return [each.face for reading in watched.see(pictures, pictures[-1:] * FPS) for each in reading.throw]

    assert show((4, 220, 60)) == [4]
    assert show((4, 228, 64)) == []
    assert show((4, 60, 220)) == []
    assert show((2, 190, 100), (6, 215, 80), (3, 240, 65), (4, 255, 55)) == [4]
    assert show((5, 350, 40)) == [5]
    assert show((None, 0, 0)) == []


def thrown(eye, dice):
    watched = Watched(eye, dice=True)
    picture = watched.film.studio.photograph(START, dice)
    return [each for reading in watched.see([picture] * 2 * FPS) for each in reading.throw]


def test_eighteen_black_dice_in_a_heap_are_all_found(eye):
    """Black on black has no edge, so a neighbour's pip may be counted."""
    faces = [1 + number * 5 % 7 % 6 for number in range(18)]
    dice = [die(np.random.default_rng(3), face) for face in faces]
    step = 1.35 * dice[0].width  # Their corners touch.
    dice = [each.set_down(170 + i % 6 * step, 30 + i // 6 * step, i) for i, each in enumerate(dice)]
    read = Counter(each.face for each in thrown(eye, dice))
    assert read.total() == 18
    assert (read & Counter(faces)).total() >= 17


def test_most_cocked_dice_are_doubtful_and_flat_ones_are_not(eye):
    """One that leans straight away from the camera looks flat."""

    def doubtful(cocked):
        dice = [die(np.random.default_rng(3), f, cocked).set_down(100 + 33 * f, 25, f) for f in range(1, 7)]
        read = thrown(eye, dice)
        assert len(read) == 6
        return sum(each.chance < 0.7 for each in read)

    assert doubtful(cocked=False) == 0
    assert doubtful(cocked=True) >= 4
