"""The reasoning between the networks and the referee, on detections with chosen probabilities."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from rules.boards import CHESSBOARD
from rules.pieces import Colour, Piece, Pose, Size, Stack
from vision.board.pose import BoardPose
from vision.cutouts import COLOURS, FACES, LEVELS
from vision.detection.detection import Detection
from vision.shapes import BASE, HEIGHT, RISE
from vision.tracking.observers.cells.conservation import PieceSupply, explain_cells
from vision.tracking.observers.cells.detections import CellDetections, assign_detections
from vision.tracking.observers.cells.likelihood import FusedLikelihood
from vision.tracking.observers.cells.set_calibration import SetCalibration

FROM_ABOVE = BoardPose(CHESSBOARD, [(0, 400), (400, 400), (400, 0), (0, 0)], (400, 400))
RED, BLUE = (Stack((Piece(Size.MEDIUM, colour),)) for colour in (Colour.RED, Colour.BLUE))
SUPPLY = PieceSupply(has_reserve=False, units=Counter((piece,) for piece in RED.pieces + BLUE.pieces))


def make_detection(foot=(25, 375), sizes=(0.01, 0.98, 0.01), more=0.001, **colours):
    probabilities = np.array([colours.get(colour, 0.001) for colour in COLOURS])
    foot = np.array(foot, float)
    return Detection(
        box=np.concatenate([foot - 12, foot + 12]),
        foot=foot,
        tip=foot,
        width=BASE[Size.MEDIUM],
        real=0.99,
        kind=np.array([0, 0.99, 0.01, 0]),
        face=np.ones(len(FACES)) / len(FACES),
        bottom=np.array(sizes),
        above=np.tile([1 - 3 * more, more, more, more], (LEVELS - 1, 3, 1)),
        colours=np.tile(probabilities / probabilities.sum(), (LEVELS, 1)),
    )


def explain_passes(before, passes, priors, supply):
    return explain_cells(before, {cell: FusedLikelihood(each) for cell, each in passes.items()}, priors, supply)


def read_cells(before, change_prior=0.5, supply=SUPPLY, **cells):
    looks = {cell: [CellDetections(((seen, seen.real),) if seen else (), 6)] for cell, seen in cells.items()}
    return {
        cell: posteriors[0]
        for cell, posteriors in explain_passes(before, looks, dict.fromkeys(cells, change_prior), supply).items()
    }


def test_the_piece_that_arrives_is_the_one_that_left_though_it_looks_otherwise():
    best = read_cells({"a1": (RED,)}, a1=None, h7=make_detection(black=0.8, red=0.2, sizes=(0.1, 0.3, 0.6)))
    assert (best["a1"].stacks, best["h7"].stacks) == ((), (RED,))
    assert best["h7"].chance > 0.9


def test_a_capture_is_told_from_a_lifted_piece():
    before = {"a1": (RED,), "b2": (BLUE,)}
    assert read_cells(before, a1=None, b2=make_detection(red=0.98))["b2"].stacks == (RED,)
    assert read_cells(before, a1=None, b2=make_detection(blue=0.98))["b2"].stacks == (BLUE,)


def test_a_capture_that_cannot_be_told_is_doubtful():
    best = read_cells({"a1": (RED,), "b2": (BLUE,)}, a1=None, b2=make_detection(red=0.2, blue=0.8))
    assert best["b2"].chance < 0.9


def test_a_straightened_piece_does_not_turn_into_another():
    best = read_cells({"a1": (RED,)}, a1=make_detection(orange=0.9, red=0.1))["a1"]
    assert best.stacks == (RED,)
    assert best.chance > 0.9


def test_pieces_that_leave_together_are_not_taken_to_hide_in_one_unseen_stack():
    before = {"a1": (RED,), "b2": (RED,), "c3": (RED,), "d4": (RED, BLUE)}
    best = read_cells(
        before, supply=PieceSupply(has_reserve=True), a1=None, b2=None, c3=None, d4=make_detection(blue=0.99)
    )["d4"]
    assert best.stacks == (BLUE,)
    assert best.chance > 0.9


def test_facets_do_not_make_a_lying_pyramid_a_lying_stack():
    seen = replace(make_detection(red=0.99, more=0.2), kind=np.array([0, 0.01, 0.99, 0]))
    best = read_cells({}, supply=PieceSupply(has_reserve=True), a1=seen)["a1"]
    assert best.stacks == (Stack(RED.pieces, Pose.LYING),)
    assert best.chance > 0.8


def test_a_piece_plainly_swapped_for_another_is_seen():
    assert read_cells({"a1": (RED,)}, a1=make_detection(blue=1, red=0))["a1"].stacks == (BLUE,)


def test_a_piece_added_from_a_pool_is_believed_only_where_there_are_pools():
    two = replace(make_detection(red=1), above=np.array([[[0.1, 0, 0.9, 0]] * 3] + [[[1, 0, 0, 0]] * 3] * 3))
    for has_reserve, pieces in ((True, 2), (False, 1)):
        best = read_cells({"a1": (RED,)}, supply=replace(SUPPLY, has_reserve=has_reserve), a1=None, c1=two)["c1"]
        assert best.stacks == (Stack(RED.pieces * pieces),)


def test_a_stack_too_tall_to_count_is_followed():
    tall = Stack(RED.pieces * 8)
    supply = PieceSupply(has_reserve=False, units=Counter((piece,) for piece in RED.pieces * 9))
    best = read_cells({"a1": (tall,), "c1": (RED,)}, supply=supply, c1=None, a1=make_detection(red=1, more=0.3))
    assert best["a1"].stacks == (Stack(RED.pieces * 9),)


def test_a_piece_on_a_line_is_doubted_in_both_cells():
    looks = assign_detections(["b1", "c1", "a8"], [make_detection(foot=(100.5, 375), red=1)], FROM_ABOVE, 6)
    posteriors = explain_passes(
        {"a8": (RED,)}, {cell: [look] for cell, look in looks.items()}, dict.fromkeys(looks, 0.8), SUPPLY
    )
    assert all(
        len([hypothesis for hypothesis in posteriors[cell] if hypothesis.chance > 0.05]) == 2 for cell in ("b1", "c1")
    )


def get_best_colour(calibration, seen):
    return calibration.calibrate_detections([seen], FROM_ABOVE)[0].stacks(1)[0][0].pieces[0].colour


def test_it_learns_that_this_red_looks_orange_and_one_wrong_example_does_not_undo_that():
    calibration, looks_orange = SetCalibration(), make_detection(orange=0.7, red=0.3)
    assert get_best_colour(calibration, looks_orange) == Colour.ORANGE
    calibration.add_examples([(looks_orange, RED)] * 6 + [(make_detection(blue=1), BLUE)] * 6, FROM_ABOVE)
    calibration.add_examples([(looks_orange, BLUE), (make_detection(blue=1), RED)], FROM_ABOVE)
    assert get_best_colour(calibration, looks_orange) == Colour.RED
    assert get_best_colour(calibration, make_detection(blue=1)) == Colour.BLUE


SLANTED = BoardPose(CHESSBOARD, [(240, 650), (1040, 650), (920, 180), (360, 180)], (1280, 720))


def make_spire(count):
    return Stack((Piece(Size.LARGE, Colour.RED), *[Piece(Size.SMALL, Colour.RED)] * (count - 1)))


def detect_spire(count):
    """A spire whose pieces the reader cannot count, as high as `count` pieces would be."""
    spot = np.array([175.0, 175.0])
    seen = make_detection(SLANTED.to_pixels(spot)[0], sizes=(0.01, 0.01, 0.98), red=1)
    above = np.tile([0.4, 0.6, 0, 0], (LEVELS - 1, 3, 1))
    tip = SLANTED.raised(spot, HEIGHT[Size.LARGE] + RISE * (count - 1))
    return replace(seen, above=above, tip=tip, width=BASE[Size.LARGE] * SLANTED.pixels_per_mm(spot))


@pytest.mark.parametrize(("before", "after"), [(3, 4), (4, 4), (6, 5), (8, 9)])
def test_a_spire_is_followed_by_its_height(before, after):
    calibration = SetCalibration()
    calibration.add_examples([(detect_spire(before), make_spire(before))], SLANTED)
    [seen] = calibration.calibrate_detections([detect_spire(after)], SLANTED)
    looks, supply = {"d4": [CellDetections(((seen, seen.real),), 6)]}, PieceSupply(has_reserve=True, units=SUPPLY.units)
    posteriors = explain_passes({"d4": (make_spire(before),)}, looks, {"d4": 0.5}, supply)["d4"]
    assert posteriors[0].stacks == (make_spire(after),)
    assert (
        sum(
            hypothesis.chance
            for hypothesis in posteriors
            if [len(stack.pieces) for stack in hypothesis.stacks] == [after]
        )
        > 0.8
    )


def test_a_tall_spire_that_the_reader_undercounts_may_have_gained_any_size():
    def make_red_stack(letters):
        return Stack(tuple(Piece(next(size for size in Size if size.letter == each), Colour.RED) for each in letters))

    calibration = SetCalibration()
    calibration.add_examples([(detect_spire(3), make_spire(3))], SLANTED)
    [seen] = calibration.calibrate_detections([detect_spire(4)], SLANTED)
    looks, supply = {"d4": [CellDetections(((seen, seen.real),), 6)]}, PieceSupply(has_reserve=True, units=SUPPLY.units)
    probabilities = {
        hypothesis.stacks: hypothesis.chance
        for hypothesis in explain_passes({"d4": (make_red_stack("LSS"),)}, looks, {"d4": 0.5}, supply)["d4"]
    }
    assert probabilities[(make_red_stack("LSSS"),)] < 0.85
    assert probabilities[(make_red_stack("LMSS"),)] > 0.1
