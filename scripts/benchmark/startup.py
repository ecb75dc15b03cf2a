"""Measures the time from starting a command to its response."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import closing
from statistics import median
from time import perf_counter

from companion_web.runtime.live_camera import DEMO_GAME, DEMO_VIDEO
from rules.games import find_game
from rules.position import Position
from rules.records import write_record
from scripts.benchmark.bench import Bench
from scripts.benchmark.processes import PYRAMIDS, create_data_directory, start_server
from scripts.benchmark.records import TYPICAL_ACTION_COUNT, build_unfinished_game
from scripts.benchmark.report import Row
from scripts.benchmark.screens import PageClient


def measure(bench: Bench) -> Iterator[Row]:
    runs = range(1 if bench.tiny else 5)
    camera_game = Position.start(find_game(DEMO_GAME)(["red", "blue"]))
    for label, unfinished in (
        ("command to page", None),
        ("command to page, resuming a game with a camera", camera_game),
    ):
        yield Row(label, 2, median(_time_page_load(bench, unfinished) for _ in runs), "s")
    with create_data_directory() as directory:
        record = directory / "game.txt"
        record.write_text(write_record(build_unfinished_game(TYPICAL_ACTION_COUNT)), encoding="utf-8")
        seconds = median(_time_command(["check", str(record)]) for _ in runs)
    yield Row("`pyramids check`", 0.3, seconds, "s", f"Sandships, {TYPICAL_ACTION_COUNT} actions")
    yield Row("`pyramids --help`", 0.3, median(_time_command(["--help"]) for _ in runs), "s")


def _time_page_load(bench: Bench, unfinished: Position | None) -> float:
    with create_data_directory(unfinished, camera=str(DEMO_VIDEO)) as data:
        start = perf_counter()
        with start_server(*bench.model_flags, data=data) as served, closing(PageClient(served.read_port())) as screen:
            screen.get("/")
            screen.get("/api/catalogue")
            if bool(screen.poll_state()["camera"]) != bool(unfinished):
                raise RuntimeError(f"The game was not resumed with its camera. {screen.state['problem']}")
            return perf_counter() - start


def _time_command(arguments: Sequence[str]) -> float:
    start = perf_counter()
    subprocess.run([*PYRAMIDS, *arguments], check=True, stdout=subprocess.DEVNULL)
    return perf_counter() - start
