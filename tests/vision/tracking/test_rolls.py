"""Rolls as people throw them, filmed beside a Forge mat and read by the real tracker and the shipped model."""

from copy import copy
from functools import cache
from itertools import chain
from unittest.mock import patch

import cv2
import numpy as np
import pytest

from rules.boards.forge import FORGE
from scripts.films.printouts import assemble_board
from vision.synthetic.film import FPS, Film
from vision.synthetic.studio import Rig, Studio
from vision.tracking import Tracker
from vision.tracking.observers.dice.search import DiceSearch

RIG = Rig(seed=21, size=(1120, 720), elevation=68, bearing=0, scale=1, fill=0.48, harshness=0.2)
SPOT = np.array([200.0, -100.0])
FIRST, SECOND = [1, 2, 4, 5, 6], [3, 3, 4, 4, 6]


@cache
def _film():
    return Film(Studio(RIG, FORGE, assemble_board(FORGE)), {})


class Table:
    """A film in front of a tracker that has seen the bare mat."""

    def __init__(self, eye, **spoil):
        self.film, self.tracker, self.frames = copy(_film()), Tracker(FORGE, eye, dice=True, stacks=True), 0
        self.film.dice, self.film.studio.rng = [], np.random.default_rng(1)
        self.see(self.film.wait(0.6), **spoil)
        self.tracker.confirm({})

    def see(self, *shots, spoil=lambda picture, frame: picture):
        """The readings that have a throw."""
        readings = []
        for picture in chain(*shots):
            self.frames += 1
            if self.frames / FPS >= self.tracker.next_frame_time:
                readings.append(self.tracker.process_frame(spoil(picture, self.frames), self.frames / FPS))
        return [reading for reading in readings if reading and reading.throw]


@pytest.fixture
def table(eye):
    return Table(eye)


def assert_rolls(readings, *rolls):
    """Each roll came whole, in a reading of its own. The networks, which have other tests, may misread one die."""
    assert [len(reading.throw) for reading in readings] == [len(roll) for roll in rolls]
    for reading, roll in zip(readings, rolls, strict=True):
        faces = [die.face for die in reading.throw]
        assert sum(min(faces.count(face), roll.count(face)) for face in set(roll)) >= len(roll) - (len(roll) > 2)
        assert set(reading.throw) <= set(reading.dice)


def webcam(picture, frame):
    """Hunting exposure, bands of mains flicker, grain and compression."""
    bands = 1 + 0.04 * np.sin(np.arange(len(picture), dtype=np.float32) / 40 + 2.1 * frame)[:, None, None]
    grain = np.random.default_rng(frame).standard_normal((*picture.shape[:2], 1), np.float32)
    spoilt = cv2.convertScaleAbs(picture * bands * np.float32(0.9 + 0.12 * np.sin(frame / 2)) + 3 * grain)
    return cv2.imdecode(cv2.imencode(".jpg", spoilt, [cv2.IMWRITE_JPEG_QUALITY, 75])[1], cv2.IMREAD_COLOR)


@pytest.mark.parametrize(("seconds", "softness"), [(0.6, 25), (0.6, 5), (0.34, 25)])
def test_rolls_that_lie_for_a_moment_under_a_moving_shadow_are_each_read(table, seconds, softness):
    film = table.film
    for faces in (FIRST, SECOND):
        shots = film.toss(faces, SPOT), film.hover(seconds, softness=softness), film.scoop()
        assert_rolls(table.see(*shots, film.wait(0.25), spoil=webcam), faces)
    assert not table.see(film.wait(1), spoil=webcam)


def test_a_die_that_spins_on_is_waited_for(table):
    film = table.film
    assert_rolls(table.see(film.toss(FIRST, SPOT, spin=3.2), film.hover(0.6), film.scoop(), film.wait(0.5)), FIRST)


def test_a_roll_is_reported_while_the_hand_still_hovers(table):
    film = table.film
    assert_rolls(table.see(film.toss(FIRST, SPOT), film.hover(1)), FIRST)
    assert not table.see(film.hover(1.5), film.scoop())
    assert_rolls(table.see(film.toss(SECOND, SPOT), film.hover(0.6)), SECOND)


def test_the_same_faces_thrown_again_are_a_new_roll(table):
    film = table.film
    for _ in range(2):
        assert_rolls(table.see(film.toss([4], SPOT), film.hover(0.6), film.scoop(), film.wait(0.25)), [4])


def test_dice_that_are_kept_are_not_thrown_again(table):
    film = table.film
    table.see(film.toss(FIRST, SPOT), film.hover(1))
    [reading] = table.see(film.scoop(keep=film.dice[:2]), film.toss([3, 3, 6], SPOT), film.hover(1))
    assert_rolls([reading], [3, 3, 6])
    assert len(reading.dice) == 5


def test_each_lifting_of_a_cup_is_one_roll(table):
    film = table.film
    shots = [shot for faces in (FIRST, SECOND) for shot in (film.pour(faces, SPOT), film.hover(0.6))]
    assert_rolls(table.see(*shots, film.scoop(), film.wait(0.5)), FIRST, SECOND)


def test_dice_that_pause_in_a_hand_are_no_roll(table):
    film = table.film
    shots = film.hold_out(SECOND, SPOT, 1.2), film.toss(FIRST, SPOT), film.hover(0.6), film.scoop(), film.wait(0.5)
    assert_rolls(table.see(*shots), FIRST)


def test_dice_dropped_one_after_another_are_one_roll(table):
    film = table.film
    table.see(film.toss([1, 2, 4], SPOT), film.hover(1), film.scoop())
    shots = [shot for face in (3, 5, 6) for shot in (film.toss([face], SPOT), film.hover(0.5))]
    assert_rolls(table.see(*shots, film.hover(0.25)), [3, 5, 6])


def test_rolls_are_reported_one_by_one_while_the_board_is_out_of_sight(table):
    def covered(picture, frame):
        corners = np.array(table.film.studio.corners)
        outline = corners.mean(axis=0) + (corners - corners.mean(axis=0)) * (1.3, 1.6) + 3 * np.sin(frame)
        return cv2.fillConvexPoly(picture, outline.astype(np.int32), (60, 70, 90))

    film = table.film
    for faces in (FIRST, SECOND):
        assert_rolls(
            table.see(film.toss(faces, SPOT), film.hover(0.6), film.scoop(), film.wait(0.25), spoil=covered), faces
        )


def test_something_that_never_stops_moving_holds_up_no_roll(table):
    def candle(picture, frame):
        return cv2.circle(picture, (400 + frame * 5 % 13, 660), 8, (40, 200, 255), -1)

    film = table.film
    assert not table.see(film.wait(5.5), spoil=candle)
    assert_rolls(table.see(film.toss(FIRST, SPOT), film.wait(1), spoil=candle), FIRST)


def test_after_a_long_pause_a_roll_is_read_and_the_dice_that_lay_there_are_not(table):
    film = table.film
    table.see(film.toss([2, 5], SPOT), film.hover(1), film.wait(0.5), [film.picture] * 20 * FPS)
    [reading] = table.see(film.toss([3, 4, 6], SPOT), film.hover(1))
    assert_rolls([reading], [3, 4, 6])
    assert len(reading.dice) == 5


def test_a_throw_that_lacks_a_die_is_looked_at_from_closer(table, eye, monkeypatch):
    def short_sighted(*arguments, closer=1, **options):
        return [each for each in look(*arguments, closer=closer, **options) if closer > 1.5 or each.top_face()[0] != 6]

    film, look = table.film, eye.look
    table.see(film.toss([1, 2, 4], SPOT), film.hover(1), film.scoop())
    monkeypatch.setattr(eye, "look", short_sighted)
    assert_rolls(table.see(film.toss([3, 5, 6], SPOT), film.wait(2.5)), [3, 5, 6])


def test_a_die_that_the_pictures_edge_cuts_is_doubtful(eye):
    whole = Table(eye)
    whole.see(whole.film.toss([5], SPOT), whole.film.wait(1))
    [die] = (track.detection for track in whole.tracker._list_resting_dice())
    assert die.real * die.top_face()[1] > 0.9

    def cropped(picture, frame):
        return np.ascontiguousarray(picture[: round(die.tip[1] + 0.5 * die.width)])

    cut = Table(eye, spoil=cropped)
    [reading] = cut.see(cut.film.toss([5], SPOT), cut.film.wait(2), spoil=cropped)
    assert reading.throw[0].chance < 0.7


def test_a_quick_roll_is_read_while_other_dice_lie_on_the_mat(table):
    film = table.film
    table.see(film.toss([2], film.studio.centre("4")), film.wait(2.5))
    row = list(film.dice)
    assert_rolls(table.see(film.toss(FIRST, SPOT), film.hover(0.34), film.scoop(keep=row), film.wait(0.5)), FIRST)


def test_dice_are_watched_less_often_while_they_lie_untouched(table):
    film = table.film
    table.see(film.toss(FIRST, SPOT), film.wait(2.5))

    def arm(picture, frame):
        return cv2.rectangle(picture, (100 + frame * 20 % 200, 0), (400 + frame * 20 % 200, 170), (40, 90, 160), -1)

    with patch.object(DiceSearch, "update", autospec=True, side_effect=DiceSearch.update) as watched:
        assert not table.see(film.wait(2), spoil=arm)
    assert 0 < watched.call_count <= FPS


def test_a_knocked_camera_throws_no_dice(table):
    def knocked(picture, frame):
        return np.roll(picture, 12 * min(frame - start, 4), axis=1)

    film = table.film
    table.see(film.toss(FIRST, SPOT), film.wait(1.5))
    start = table.frames
    assert not table.see(film.wait(2.5), spoil=knocked)


def test_the_networks_rest_while_only_a_shadow_moves(table, eye, monkeypatch):
    film, looks = table.film, []
    table.see(film.toss(FIRST, SPOT), film.hover(1.5), film.wait(1.5))
    monkeypatch.setattr(eye, "look", lambda *_, **options: looks.append(options) or [])

    def shadow(picture, frame):
        depth = np.exp(-(((np.arange(picture.shape[1]) - frame * 45 % 1100) / 90) ** 2))
        return (picture * (1 - 0.4 * depth[:, None])).astype(np.uint8)

    assert not table.see(film.wait(2), spoil=shadow)
    assert not [options for options in looks if options.get("only_dice")]


def test_dice_that_lie_still_are_not_thrown_by_a_camera_that_creeps_and_stops(table):
    film = table.film
    assert_rolls(table.see(film.toss(FIRST, SPOT), film.wait(1)), FIRST)
    start = table.frames

    def creeping(picture, frame):
        shift = np.array([[1, 0, 1.5], [0, 1, -0.7]]) * (1, 1, min(frame - start, 30))
        return cv2.warpAffine(picture, shift, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)

    before = np.array([die.box[:2] for die in table.tracker.view.dice])
    assert not table.see(film.wait(6), spoil=creeping)
    after = np.array([die.box[:2] for die in table.tracker.view.dice])
    assert after - before == pytest.approx(np.tile((45, -21), (5, 1)), abs=2)
    assert_rolls(table.see(film.scoop(), film.toss(SECOND, SPOT), film.wait(1), spoil=creeping), SECOND)
