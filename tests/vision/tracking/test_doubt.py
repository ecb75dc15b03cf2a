"""Looking longer at the same picture is no new evidence. The real eye finds things, and the tests choose its doubts."""

from dataclasses import replace
from itertools import chain, repeat

import cv2
import numpy as np
import pytest

from rules.boards import CHESSBOARD
from rules.pieces import Colour, Piece, Size, Stack
from vision.cutouts import COLOURS, FACES
from vision.synthetic.dice import die
from vision.synthetic.studio import Rig, Studio
from vision.tracking import Tracker, TrackerConfig
from vision.tracking.observers.cells.conservation import PieceSupply
from vision.tracking.observers.cells.evidence import TableEvidence

RED, BLUE = ((Stack((Piece(Size.LARGE, colour),)),) for colour in (Colour.RED, Colour.BLUE))
START = {"b2": RED, "g7": BLUE}


@pytest.fixture(scope="module")
def pictures():
    studio = Studio(Rig(seed=11, size=(960, 600), scale=0.8, harshness=0.2))
    six = die(np.random.default_rng(3), 6).set_down(220, 60, 0.4)
    return {
        "start": studio.photograph(START),
        "die": studio.photograph(START, [six]),
        "stack": studio.photograph({**START, "e4": RED}),
        "both": studio.photograph({**START, "e4": RED}, [six]),
    }


class Wavering:
    """An eye that changes what it says of one thing, look by look. The last opinion stays."""

    def __init__(self, eye, change, opinions):
        self.eye, self.change, self.opinions = eye, change, chain(opinions, repeat(opinions[-1]))

    def look(self, *arguments, only_dice=False, **options):
        seen = self.eye.look(*arguments, only_dice=only_dice, **options)
        return [self.change(each, self.opinions) if each.is_die == only_dice else each for each in seen]


def with_face(detection, opinions):
    if not detection.is_die:
        return detection
    chances = next(opinions)
    return replace(detection, real=0.99, face=np.array([chances.get(face, 0.001) for face in FACES]))


def with_colour(detection, opinions):
    if detection.real < 0.5 or np.hypot(*(detection.foot - (480, 300))) > 70:
        return detection
    red = next(opinions)
    chances = [{Colour.RED: red, Colour.BLUE: 1 - red}.get(colour, 1e-4) for colour in COLOURS]
    alone = np.broadcast_to([1 - 3e-4, 1e-4, 1e-4, 1e-4], detection.above.shape)
    sure = {"real": 0.999, "bottom": np.array([1e-4, 1e-4, 1]), "above": alone}
    return replace(detection, colours=np.tile(chances, (len(detection.colours), 1)), **sure)


def watch(eye, start, frames, **options):
    tracker = Tracker(CHESSBOARD, eye, **options)
    first = [tracker.process_frame(start, frame / 12) for frame in range(8)]
    tracker.confirm([*filter(None, first)][-1].table)
    return [*filter(None, (tracker.process_frame(picture, frame / 12) for frame, picture in enumerate(frames, 8)))]


def passed_over(picture):
    """A sheet of paper crosses the picture, and leaves all as it was."""
    crossing = [cv2.rectangle(picture.copy(), (x, 0), (x + 260, 600), (200, 200, 200), -1) for x in range(0, 960, 240)]
    return [*crossing, *[picture] * 12]


@pytest.mark.parametrize("later", [{6: 0.99}, {5: 0.99}], ids=["the same face", "another face"])
def test_a_doubtful_die_that_has_not_moved_stays_doubtful_and_is_thrown_once(eye, pictures, later):
    wavering = Wavering(eye, with_face, [{6: 0.55, 5: 0.4}, later])
    frames = [*[pictures["die"]] * 18, *passed_over(pictures["die"]), *[pictures["both"]] * 12]
    readings = watch(wavering, pictures["start"], frames, dice=True)
    assert [each.face for reading in readings for each in reading.throw] == [6]
    assert (len(readings[-1].table), len(readings[-1].dice)) == (3, 1)
    assert all(each.chance < 0.7 for reading in readings for each in reading.dice)


def test_a_die_that_comes_out_of_a_shadow_is_read_anew(eye, pictures):
    wavering, dim = Wavering(eye, with_face, [{5: 0.55, 6: 0.4}, {6: 0.99}]), pictures["die"] // 5 * 3
    readings = watch(wavering, pictures["start"], [dim] * 6 + [pictures["die"]] * 12, dice=True)
    assert [(each.face, each.chance > 0.9) for reading in readings for each in reading.throw] == [(6, True)]


def test_a_die_that_cannot_be_read_is_thrown_as_a_doubtful_one(eye, pictures):
    wavering = Wavering(eye, with_face, [{"cocked": 0.95, 3: 0.03}])
    readings = watch(wavering, pictures["start"], [pictures["die"]] * 18, dice=True)
    [thrown] = [each for reading in readings for each in reading.throw]
    assert thrown.chance < 0.1


@pytest.mark.parametrize(
    ("opinions", "sure"), [((0.6, 0.9999, 0.6), False), ((0.6, 0.6, 0.9999, 0.6), False), ((0.6, 0.9999), True)]
)
def test_a_doubtful_stack_turns_sure_only_if_most_looks_are_sure(eye, pictures, opinions, sure):
    wavering = Wavering(eye, with_colour, opinions)
    [reading] = watch(wavering, pictures["start"], [pictures["stack"]] * 24, stacks=True)
    [cell] = [cell for cell, stacks in reading.table.items() if cell[0] in "de"]
    assert reading.table[cell] == RED
    assert (reading.cells[cell][0].chance >= 0.9) == sure


class ShortSighted:
    """An eye that finds what stands in the middle of the board only from close up, and then with this chance."""

    def __init__(self, eye, real=1.0):
        self.eye, self.real = eye, real

    def look(self, *arguments, closer=1, **options):
        seen = self.eye.look(*arguments, closer=closer, **options)
        middle = [each for each in seen if np.hypot(*(each.foot - (480, 300))) < 70]
        found = [replace(each, real=each.real * self.real) for each in middle if closer > 1.3]
        return [each for each in seen if each not in middle] + found


def test_a_plain_change_with_nothing_to_show_for_it_is_looked_at_from_closer(eye, pictures):
    [reading] = watch(ShortSighted(eye), pictures["start"], [pictures["stack"]] * 12, stacks=True)
    assert len(reading.table) == 3


@pytest.mark.parametrize(("real", "stays"), [(0.8, True), (1.0, False)], ids=["faint", "plain"])
def test_only_a_piece_that_was_plain_to_see_is_gone_when_it_is_not_found_again(eye, pictures, real, stays):
    image, tracker = pictures["stack"], Tracker(CHESSBOARD, eye)
    tracker.process_frame(image, 0)
    scene, evidence = (
        tracker.scene,
        TableEvidence(TrackerConfig(), ShortSighted(eye, real), PieceSupply(has_reserve=True)),
    )
    cell = next(scene.pose.cell_at(it.foot) for it in eye.look(image, scene.pose) if 410 < it.foot[0] < 550)
    evidence.confirm({}, scene, ())
    evidence.read_cells(scene, image, [cell], suspects={cell})
    evidence.confirm({cell: RED}, scene, ())
    evidence.raise_prior([cell])
    assert (evidence.read_cells(scene, image, [cell], suspects=set())[cell][0].stacks == RED) == stays
