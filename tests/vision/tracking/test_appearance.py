"""Rendered pieces that the networks cannot read, followed by their appearance."""

from functools import cache

import numpy as np
import pytest

from rules.boards import CHESSBOARD
from rules.pieces import Colour, Piece, Size, Stack
from rules.seating.orientation import orientations
from tests.vision.tracking.test_tracker import RIG, START
from vision.synthetic.film import FPS, moved
from vision.synthetic.stand_ins import StandInKind, StandInSet
from vision.synthetic.studio import Rig, Studio
from vision.tracking import Tracker

WHITE, BLACK = ((Stack((Piece(Size.SMALL, colour),)),) for colour in (Colour.WHITE, Colour.BLACK))
ARMIES = {f"{file}{rank}": WHITE if rank < 5 else BLACK for file in "abcdefgh" for rank in (1, 2, 7, 8)}


@cache
def create_studio(kind, elevation):
    studio = Studio(Rig(5007, (720, 480), elevation, 70, 1, 0.75, 0.35))
    studio.pyramids = StandInSet.sample(studio.rng, kind)
    return studio


class TrackedTable:
    def __init__(self, tracker):
        self.tracker, self.frame_count, self.orientation = tracker, 0, orientations(CHESSBOARD)[0]

    def show_image(self, image):
        """Return the readings of one second of `image`, in the renderer's cell names."""
        times = (self.frame_count + np.arange(FPS)) / FPS
        self.frame_count += FPS
        readings = [self.tracker.process_frame(image, time) for time in times]
        return [self.orientation.for_game(reading) for reading in readings if reading]

    def confirm_start(self, reading, is_start):
        [self.orientation] = [it for it in orientations(CHESSBOARD) if is_start(it.for_game(reading).table)]


def start_with_stand_ins(eye, image):
    table = TrackedTable(Tracker(CHESSBOARD, eye, stand_ins=True))
    table.tracker.expect_start([each.for_tracker(ARMIES) for each in orientations(CHESSBOARD)])
    return table, table.show_image(image)[-1]


@pytest.mark.parametrize(("kind", "elevation"), [(StandInKind.CHECKERS, 75), (StandInKind.CHESSMEN, 38)])
def test_a_move_and_a_capture_are_read_from_the_starting_position_alone(eye, kind, elevation):
    studio = create_studio(kind, elevation)
    table, reading = start_with_stand_ins(eye, studio.photograph(ARMIES))
    table.confirm_start(reading, ARMIES.__eq__)
    table.tracker.confirm(reading.table)
    for expected in (first := moved(ARMIES, "g7-b4"), moved(first, "e2xd7")):
        assert table.show_image(studio.photograph(expected))[-1].table == expected
        table.tracker.confirm(table.orientation.for_tracker(expected))


def test_a_move_made_before_the_start_was_seen_follows_it(eye):
    expected = moved(ARMIES, "e2-e4")
    image = create_studio(StandInKind.CHECKERS, 75).photograph(expected)
    table, reading = start_with_stand_ins(eye, image)
    table.confirm_start(reading, ARMIES.__eq__)
    table.tracker.confirm(reading.table)
    assert table.show_image(image)[-1].table == expected


@pytest.mark.parametrize("missing", [set(ARMIES), {"c2"}, {"f7", "g8"}], ids=["all", "one", "two"])
def test_missing_stand_ins_are_not_taken_on_trust(eye, missing):
    present = {cell: stacks for cell, stacks in ARMIES.items() if cell not in missing}
    _, reading = start_with_stand_ins(eye, create_studio(StandInKind.CHECKERS, 75).photograph(present))
    assert len(reading.table) == len(present)


class BlindRecognizer:
    """It detects nothing near `blind_pixels`."""

    def __init__(self, eye, blind_pixels):
        self.eye, self.blind_pixels = eye, blind_pixels

    def look(self, image, pose, *arguments, **options):
        detections = self.eye.look(image, pose, *arguments, **options)
        return [it for it in detections if all(np.linalg.norm(it.foot - each) > 25 for each in self.blind_pixels)]


def test_a_pyramid_that_the_detector_misses_is_allowed_for_at_the_start_and_followed(eye):
    studio, start = Studio(RIG), START | {"a1": START["b2"], "h8": START["g7"]}
    blind_pixels = studio.camera.project_flat(np.array([studio.centre("d3"), studio.centre("f2")]))
    table = TrackedTable(Tracker(CHESSBOARD, BlindRecognizer(eye, blind_pixels)))
    reading = table.show_image(studio.photograph(start))[-1]
    table.confirm_start(reading, lambda seen: seen.keys() == start.keys() - {"d3"} and seen["b2"] == start["b2"])
    hypotheses = table.orientation.for_game(reading).cells["d3"]
    assert sum(each.chance for each in hypotheses if each.stacks == start["d3"]) > 0.1
    table.tracker.confirm(table.orientation.for_tracker(start))
    expected = moved(start, "d3-f2")
    assert table.show_image(studio.photograph(expected))[-1].table == expected


def test_pyramids_of_a_side_s_second_colour_are_read_as_its_first(eye):
    start = START | {"a1": START["b2"], "h8": START["g7"]}
    first_colour = start["b2"][0].pieces[0].colour
    yellow = {cell: (Stack((Piece(start[cell][0].pieces[0].size, Colour.YELLOW),)),) for cell in ("a1", "b2")}
    studio, table = Studio(RIG), TrackedTable(Tracker(CHESSBOARD, eye, stand_ins=True))
    start_tables = [each.for_tracker(start) for each in orientations(CHESSBOARD)]
    table.tracker.expect_start(start_tables, {Colour.YELLOW: first_colour})
    reading = table.show_image(studio.photograph(start | yellow))[-1]
    table.confirm_start(reading, start.__eq__)
    table.tracker.confirm(reading.table)
    assert table.tracker._cells.evidence.network_weight == 1
    assert table.show_image(studio.photograph(moved(start | yellow, "b2-b4")))[-1].table == moved(start, "b2-b4")
