"""An untidy table, filmed and read by the real tracker and the shipped model."""

from copy import copy
from functools import cache
from unittest.mock import patch

import cv2
import numpy as np
import pytest

from rules.boards import CHESSBOARD
from rules.pieces import Colour, Piece, Size, Stack
from rules.seating.orientation import orientations
from scripts.films.disturbances import DISTURBANCES, SceneGeometry
from tests.vision.tracking.test_tracker import RIG, START, single
from vision.board.finding import locate_board
from vision.synthetic.dice import die
from vision.synthetic.film import FPS, Film, moved
from vision.synthetic.solids import shift
from vision.synthetic.studio import Studio
from vision.tracking import Tracker, TrackerConfig
from vision.tracking.scene import board_locator
from vision.tracking.scene.frame import RectifiedFrame
from vision.tracking.scene.illumination import estimate_gain
from vision.tracking.scene.stabilizer import Stabilizer

AFTER = moved(START, "d3-e4")


@cache
def _film():
    return Film(Studio(RIG), START)


@cache
def move():
    film = copy(_film())
    return [*film.move(AFTER)], film.picture


class Table:
    def __init__(self, eye, spoil=lambda picture, time: picture, **options):
        self.tracker, self.spoil, self.frames = Tracker(CHESSBOARD, eye, **options), spoil, 0
        reading = next(filter(None, (self._feed(_film().picture) for _ in range(FPS))))
        [self.seating] = [it for it in orientations(CHESSBOARD) if it.for_game(reading).table.get("b2") == START["b2"]]
        self.confirm(START)

    def confirm(self, table):
        self.tracker.confirm(self.seating.for_tracker(table))

    def see(self, pictures):
        return [self.seating.for_game(reading) for reading in map(self._feed, pictures) if reading]

    def play(self):
        """The move, and half a second more."""
        pictures, last = move()
        return self.see([*pictures, *[last] * (FPS // 2)])

    def _feed(self, picture):
        self.frames += 1
        return self.tracker.process_frame(self.spoil(picture, self.frames / FPS), self.frames / FPS)


def disturbed(kind):
    studio = _film().studio
    scale = studio.camera.pixels_per_mm(np.array([*studio.centre("d4"), 0]))
    return DISTURBANCES[kind](SceneGeometry(RIG.size, np.array(studio.corners), scale, np.random.default_rng(1)))


def pixel(cell):
    studio = _film().studio
    return studio.camera.project_flat(studio.centre(cell)[None])[0].astype(int)


@pytest.mark.parametrize("kind", ["shadow", "grain", "hand-held"])
def test_a_move_is_read_as_soon_as_the_hand_has_left(eye, kind):
    *earlier, last = Table(eye, disturbed(kind)).play()
    assert (last.table, last.hidden) == (AFTER, frozenset())
    assert all(reading.table in (START, AFTER) for reading in earlier)


def test_a_move_is_read_on_a_creeping_board_though_the_finder_and_the_steadier_disagree(eye, monkeypatch):
    def creep(picture, time):
        return np.roll(picture, round(6 * max(time - 0.5, 0)), axis=1)

    def a_little_off(*arguments):
        found = locate_board(*arguments)
        return found and found._replace(corners=found.corners + 5)

    table = Table(eye, creep)
    monkeypatch.setattr(board_locator, "locate_board", a_little_off)
    monkeypatch.setattr(Stabilizer, "is_misaligned", lambda *_: True)
    assert [reading.table for reading in table.play()][-1:] == [AFTER]


def test_a_piece_that_slides_by_fits_and_starts_is_read_where_it_ends(eye):
    table, film = Table(eye), copy(_film())
    things, frames = film.studio.set_out(START), []
    start, way = film.studio.centre("d3"), film.studio.centre("f3") - film.studio.centre("d3")
    piece = min(things, key=lambda thing: np.linalg.norm(thing.foot[:2] - start))
    for share in (0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1):
        drawn = film.studio.render([thing.moved(shift(*way * share)) if thing is piece else thing for thing in things])
        frames += [film.studio.webcam.take(drawn.light, np.random.default_rng(1))] * 3
    readings = table.see([*frames, *frames[-1:] * FPS])
    assert not any("e3" in reading.table for reading in readings)
    assert "f3" in readings[-1].table


def test_grain_does_not_wake_the_networks(eye, monkeypatch):
    table, looks = Table(eye, disturbed("grain")), []
    monkeypatch.setattr(eye, "look", lambda *arguments, **_: looks.append(arguments) or [])
    assert not table.see([_film().picture] * 2 * FPS)
    assert not table.tracker.view.busy
    assert not looks


def test_a_thing_that_stays_hides_only_what_it_covers_though_an_arm_touches_it(eye):
    def head(picture, time):
        middle = pixel("a3") + np.array([-100 + round(3 * np.sin(3 * time)), 0])
        return cv2.circle(picture.copy(), middle.tolist(), 115, (30, 45, 70), -1) if time > 0.6 else picture

    table = Table(eye, head)
    table.see([_film().picture] * 7 * FPS)
    said = {table.seating.game_cell(cell) for cell in table.tracker.view.hidden}
    last = table.play()[-1]
    assert last.table == AFTER
    for hidden in (said, last.hidden):
        assert "a3" in hidden
        assert {cell[0] for cell in hidden} <= {"a", "b"}


def test_a_thing_that_was_set_down_just_before_a_move_does_not_keep_the_arms_trail_hidden(eye):
    def mug(picture, time):
        middle = pixel("a3") + np.array([-100, 0])
        return cv2.circle(picture.copy(), middle.tolist(), 115, (30, 45, 70), -1) if time > arrival else picture

    arrival = np.inf
    table = Table(eye, mug)
    arrival = table.frames / FPS
    table.see([_film().picture] * (FPS // 2))
    assert table.play()[-1].table == AFTER


def test_a_piece_that_leaves_a_cell_in_glare_is_missed_there(eye):
    x, y = np.meshgrid(*map(np.arange, RIG.size)) - pixel("d3")[:, None, None]
    veil = 0.85 * np.exp(-(x * x + y * y) / 90**2, dtype=np.float32)[..., None]
    table = Table(eye, lambda picture, _: cv2.convertScaleAbs(picture * (1 - veil) + 250 * veil))
    assert table.play()[-1].table == AFTER
    assert any("Glare" in advice for advice in table.tracker.view.advice)


def test_a_wrong_answer_is_looked_at_again_with_the_next_move_and_not_before(eye):
    table = Table(eye)
    table.confirm(moved(START, "f6-f5"))
    assert not table.see([_film().picture] * 2 * FPS)
    last = table.play()[-1]
    assert (last.table, last.revised) == (AFTER, {"f5", "f6"})


def test_players_are_believed_about_a_size(eye):
    table, told = Table(eye), {"f6": single(Size.LARGE, Colour.BLUE)}
    table.confirm(START | told)
    last = table.play()[-1]
    assert (last.table, last.revised) == (AFTER | told, frozenset())


def test_asked_to_look_again_it_reads_the_table_though_nothing_is_new(eye):
    table = Table(eye)
    table.tracker.request_reading()
    assert [reading.table for reading in table.see([_film().picture] * 3)] == [START]


@pytest.mark.parametrize(("places", "scattered"), [([(200, 30), (290, 60)], [2, 5]), ([(230, 60), (260, 60)], [])])
def test_dice_that_keep_their_faces_may_have_been_rolled_unless_they_were_slid_together(eye, places, scattered):
    def shown(spots):
        dice = [
            die(np.random.default_rng(3), face).set_down(*spot, 0.4) for face, spot in zip((2, 5), spots, strict=True)
        ]
        return [studio.photograph(START, dice)] * FPS

    studio, table = Studio(RIG), Table(eye, dice=True)
    assert any(reading.throw for reading in table.see(shown([(130, 20), (160, 20)]) * 3))
    readings = table.see(shown(places))
    assert [each for reading in readings for each in reading.throw] == []
    assert sorted(each.face for reading in readings for each in reading.scattered) == scattered


@pytest.mark.parametrize("disturbance", [None, "shadow"])
def test_a_piece_that_comes_or_goes_beside_the_board_should_have_left_or_joined_it(eye, disturbance):
    table, studio = Table(eye, *[disturbed(disturbance)] if disturbance else [], stacks=True), _film().studio
    spare = studio.put_beside(studio.pyramids.build(Stack((Piece(Size.MEDIUM, Colour.RED),))), [])
    gains = []
    for image in (_film().picture, studio.retake(_film().picture, [spare], spare.hull), _film().picture):
        table.see([image] * 2 * FPS)
        gains.append(table.tracker._cells.evidence.supply.expected_gain)
    assert gains == [None, (Colour.RED, -1), (Colour.RED, 1)]


def test_in_grain_a_dark_hand_is_not_taken_for_a_change_of_light():
    rng, table = np.random.default_rng(1), np.full((320, 320, 3), 70.0)
    table[:, :200] = 20 + 50 * np.kron(np.indices((8, 5)).sum(axis=0) % 2, np.ones((40, 40)))[..., None]
    with_hand = cv2.circle(table.copy(), (265, 160), 50, (25, 25, 25), -1)
    before, now = (
        RectifiedFrame(cv2.convertScaleAbs(it + rng.normal(0, 6, (320, 320, 1)))) for it in (table, with_hand)
    )
    assert np.abs(estimate_gain(now, before, TrackerConfig().new_edge_log)[35:45, 61:71]).max() < 0.1


def test_the_edge_of_a_deep_shadow_sweeps_the_board_without_a_look_at_every_frame(eye):
    def sweeping(picture, time):
        light = 1 - 0.6 * np.clip((830 - 250 * max(time - 0.35, 0) - np.arange(RIG.size[0])) / 40, 0, 1)
        return cv2.convertScaleAbs(picture * light[:, None])

    table = Table(eye, sweeping)
    with patch.object(eye, "look", wraps=eye.look) as look:
        readings = table.play() + table.see([move()[1]] * 2 * FPS)
    assert readings[-1].table == AFTER
    assert len({id(call.args[0]) for call in look.call_args_list}) <= 4
