"""A Sandships game of the usual length and one ten times as long: checked, and tapped in on the page."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from random import Random
from statistics import median
from time import perf_counter
from timeit import repeat

from rules.game import PIP_DIE
from rules.games.sandships import Sandships
from rules.position import Position
from rules.records import read_record, write_record
from scripts.benchmark.bench import Bench
from scripts.benchmark.processes import call_in_subprocess, create_data_directory, start_server
from scripts.benchmark.report import Row, compute_percentile
from scripts.benchmark.screens import PageClient

TYPICAL_ACTION_COUNT = 160
"""The length of a typical game, including rolls."""


def build_unfinished_game(length: int, seed: int = 0) -> Position:
    """Return a random two-player game of `length` actions that avoids any move that would end it."""
    rng, position = Random(seed), Position.start(Sandships(["red", "blue"]))
    while position.length < length:
        if position.roll:
            position = position.after_roll(rng.choices(PIP_DIE.faces, k=3))
        else:
            after = position.after(rng.choice(position.actions))
            position = position.play("skip") if after.outcome else after
    return position


def measure_check(bench: Bench) -> Iterator[Row]:
    length = 20 if bench.tiny else TYPICAL_ACTION_COUNT
    records = [write_record(build_unfinished_game(length, seed)) for seed in range(10)]
    usual = call_in_subprocess(_time_record_check, records) / len(records)
    long = call_in_subprocess(_time_record_check, [write_record(build_unfinished_game(10 * length))])
    note = f"{1000 * long:.0f} ms for {10 * length} actions against {1000 * usual:.0f} ms for {length}"
    yield Row("checking a record ten times as long", 12, long / usual, "times", note)


def _time_record_check(records: list[str]) -> float:
    return min(repeat(lambda: [read_record(record) for record in records], number=1, repeat=3))


def measure_page(bench: Bench) -> Iterator[Row]:
    """Send the same taps alternately to two servers, one of whose games is first padded with skipped turns."""
    moves = [
        played.action.notation for played in build_unfinished_game(12 if bench.tiny else TYPICAL_ACTION_COUNT).history
    ]
    start = padded = build_unfinished_game(0)
    while padded.length < 9 * TYPICAL_ACTION_COUNT or padded.turn != start.turn:
        padded = padded.play("roll 1 2 4").play("skip")
    with ExitStack() as stack:
        tables = []
        for position in (start, padded):
            data = stack.enter_context(create_data_directory(position))
            port = stack.enter_context(start_server(data=data)).read_port()
            tapper, observer = (stack.enter_context(closing(PageClient(port, name))) for name in ("tapper", "onlooker"))
            observer.poll_state()
            tables.append((tapper, observer))
        usual, long = zip(*([_time_page_update(move, *table) for table in tables] for move in moves), strict=True)
    note = f"from a tap to another screen; median {1000 * median(usual):.1f} ms of {len(usual)}"
    yield Row("verdict to the page, 95th percentile", 50, 1000 * compute_percentile(usual, 95), "ms", note)
    note = f"median {1000 * median(long):.1f} ms, after {padded.length} more actions"
    yield Row("a move on the page, in a game ten times as long", 1, median(long) / median(usual), "times", note)


def _time_page_update(move: str, tapper: PageClient, observer: PageClient) -> float:
    """Return the seconds from posting `move` on `tapper` to its arrival on `observer`."""
    before = observer.state["game"]
    observer.request_state()
    start = perf_counter()
    tapper.post_command("tap", notation=move, moment=before["moment"])
    after = observer.receive_state()["game"]
    seconds = perf_counter() - start
    if after["length"] != before["length"] + 1:
        raise RuntimeError(f"The page did not show {move}: {after['headline']['text']}")
    return seconds
