"""Runs a report's frames through the tracker and the referee, each from the position logged with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import cv2
import numpy as np

from companion_web.play.camera_link import create_tracker
from companion_web.play.session import Session
from companion_web.play.stand_ins import get_colour_aliases, list_start_tables, resolve_kinds
from companion_web.reports.frame_log import LoggedFrame
from companion_web.reports.summary import ReadingSummary, summarize_reading
from rules.pieces import Table
from rules.position import Position
from rules.reading import Reading
from rules.records import write_record
from rules.referee import Standing, Verdict, begin, judge
from vision.detection.eye import Eye
from vision.tracking import Tracker

_REPEAT_COUNT, _FRAME_INTERVAL_SECONDS = 40, 0.1
"""Each frame is repeated until the tracker has run every inference that it needs."""


def replay_frames(frames: Sequence[LoggedFrame], eye: Eye) -> Iterator[ReadingSummary]:
    """Yield a summary for each of `frames`.

    The first has no predecessor, so its whole table is read and nothing is judged.
    """
    first = frames[0]
    tracker = create_tracker(first.position.game, eye, stand_ins=first.stand_ins)
    if first.stand_ins:
        tables = [first.confirmed] if first.confirmed else list_start_tables(first.position)
        tracker.expect_start(tables, get_colour_aliases(first.position.game))
    clock = count(0, _FRAME_INTERVAL_SECONDS)
    standing: Standing | None = None
    told: Table | None = None
    for before, frame in zip((None, *frames), frames, strict=False):
        confirmed = frame.confirmed if before else None
        for told in frame.told if before else ():
            tracker.confirm(told)
        if confirmed not in (None, told):
            tracker.confirm(told := confirmed or {})
        readings = _repeat_frame(frame, tracker, clock, place=not before or before.corners != frame.corners)
        verdicts: list[Verdict] = []
        if confirmed is not None:
            standing, verdicts = _judge_readings(frame, standing, readings)
        elif readings and frame.confirmed is None:
            verdicts = _check_setup(frame.position, readings[-1], eye)
        yield (
            summarize_reading(_merge_readings(readings), confirmed, frame.seating, verdicts)
            if readings
            else ReadingSummary()
        )


def _repeat_frame(frame: LoggedFrame, tracker: Tracker, clock: Iterator[float], *, place: bool) -> list[Reading]:
    image = cv2.imdecode(np.frombuffer(frame.jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert image is not None
    readings = [tracker.process_frame(image, next(clock))]  # The tracker must know the picture's size.
    if place and frame.corners:
        tracker.set_corners(frame.corners)
    readings += [tracker.process_frame(image, next(clock)) for _ in range(_REPEAT_COUNT)]
    return list(filter(None, readings))


def _judge_readings(
    frame: LoggedFrame, standing: Standing | None, readings: Sequence[Reading]
) -> tuple[Standing, list[Verdict]]:
    """Return the referee's state and verdicts after `readings`. It is reset if the logged game went another way."""
    if standing is None or write_record(standing.position) != write_record(frame.position):
        table = frame.seating.for_game(Reading.of(frame.confirmed or {})).table
        standing = begin(frame.position, table, pending_action_count=frame.ahead)
    verdicts: list[Verdict] = []
    for reading in map(frame.seating.for_game, readings):
        standing, verdict = judge(standing, resolve_kinds(standing.position, reading) if frame.stand_ins else reading)
        verdicts += verdict.in_order() if verdict else ()
    return standing, verdicts


def _check_setup(position: Position, reading: Reading, eye: Eye) -> list[Verdict]:
    session = Session(position)
    session.use_camera(create_tracker(position.game, eye))  # one of its own, as a ready table is confirmed to it
    return session.on_reading(reading)


def _merge_readings(readings: Sequence[Reading]) -> Reading:
    last = readings[-1]
    return replace(last, throw=tuple(die for each in readings for die in each.throw))
