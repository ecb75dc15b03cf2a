"""Plays the demo's game over and over on a real server while screens come and go, and fails if the server grows."""

import shutil
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from math import ceil
from pathlib import Path
from random import Random
from statistics import median
from threading import Event
from time import monotonic
from types import SimpleNamespace
from unittest.mock import patch

import cv2
import psutil

from companion_web import cli
from companion_web.play.session import Session
from companion_web.runtime.live_camera import DEMO_GAME, DEMO_VIDEO
from rules.referee import Verdict
from scripts.benchmark.processes import create_data_directory, start_server
from scripts.benchmark.screens import PageClient
from vision.pictures import Picture
from vision.sources import Frame
from vision.sources.video import VideoFile

CLIENT_COUNT = 8
GROWTH_TOLERANCES = {"memory in MB": 10, "threads": 0, "open files": CLIENT_COUNT}
"""The rise in each measure that does not count as growth. Each connected client holds a file."""

_WARM_UP_FRACTION = 0.1
_UNTHROTTLED_SERVER = (sys.executable, "-c", "from scripts.soak import serve_unthrottled; serve_unthrottled()")


def main() -> int:
    parser = ArgumentParser(prog="python -m scripts.soak", description=__doc__)
    parser.add_argument("--hours", type=float, default=3, help="of video (default 3)")
    capture = cv2.VideoCapture(str(DEMO_VIDEO))
    game_hours = capture.get(cv2.CAP_PROP_FRAME_COUNT) / capture.get(cv2.CAP_PROP_FPS) / 3600
    games, start = max(ceil(parser.parse_args().hours / game_hours), 4), monotonic()
    moves, samples, traffic = _run_soak_test(games)
    print(f"{games * game_hours:.2f} hours of video in {(monotonic() - start) / 60:.1f} minutes.")
    print(f"{sum(moves)} moves were refereed in {games} games, {min(moves)} to {max(moves)} in each.")
    print(f"{CLIENT_COUNT} screens had", ", ".join(f"{number} {name}" for name, number in traffic.items()) + ".\n")
    grown = _report_growth(samples[ceil(_WARM_UP_FRACTION * games) :])
    errors = [f"The server's {name} grew." for name in grown]
    errors += ["Not every game was refereed to the same end."] * (not 0 < min(moves) == max(moves))
    print("", *errors or ["Nothing grew."], sep="\n")
    return int(bool(errors))


def _run_soak_test(games: int) -> tuple[list[int], list[dict[str, float]], Counter[str]]:
    """Play `games` games.

    Return each one's move count, the server's resource use after each, and the clients' traffic.
    """
    moves, samples, finished = [], [], Event()
    with (
        create_data_directory() as data,
        start_server(data=data, program=_UNTHROTTLED_SERVER) as served,
        ThreadPoolExecutor(CLIENT_COUNT) as pool,
    ):
        port = served.read_port()
        video = shutil.copy(DEMO_VIDEO, data)  # The demo itself is never saved.
        screens = [pool.submit(_run_reconnecting_client, port, number, finished) for number in range(CLIENT_COUNT)]
        with closing(PageClient(port, "players")) as players:
            try:
                for game in range(1, games + 1):
                    moves.append(_play_game(players, Path(video)))
                    samples.append(_measure_resources(served.process))
                    print(f"game {game} of {games}: {moves[-1]} moves, {samples[-1]}", file=sys.stderr)
            finally:
                finished.set()
            players.post_command("leave")  # which ends the long polls
        return moves, samples, sum((screen.result() for screen in screens), Counter[str]())


def _play_game(players: PageClient, video: Path) -> int:
    players.post_command("start", game=DEMO_GAME, camera=str(video))
    while (game := players.poll_state()["game"])["headline"]["tone"] not in ("blind", "over"):
        if players.state["problem"]:
            raise RuntimeError(players.state["problem"])
    return int(game["length"])


def _run_reconnecting_client(port: int, number: int, finished: Event) -> Counter[str]:
    """Until `finished` is set, open the page, poll it for a while and disconnect during a long poll.

    Return the traffic counts.
    """
    rng, traffic = Random(number), Counter[str]()
    while not finished.wait(rng.uniform(0, 1)):
        with closing(PageClient(port, f"screen {number}")) as screen:
            screen.get("/")
            screen.get("/api/catalogue")
            for _ in range(rng.randint(1, 20)):
                if finished.wait(0.5):
                    break
                traffic.update(states=bool(screen.poll_state()), pictures=screen.poll_frame())
            screen.request_state()
        traffic.update(drops=1)
    return traffic


def _measure_resources(process: psutil.Process) -> dict[str, float]:
    if sys.platform == "win32":
        files = process.num_handles()
    else:
        files = process.num_fds()
    return dict(
        zip(GROWTH_TOLERANCES, (round(process.memory_info().rss / 1e6), process.num_threads(), files), strict=True)
    )


def _report_growth(samples: Sequence[dict[str, float]]) -> list[str]:
    """Print the median of the first, middle and last tenth of `samples`, and return the measures that grew."""
    width, grown = ceil(len(samples) / 10), []
    print("| server | start | middle | end |\n| --- | --- | --- | --- |")
    for name, tolerance in GROWTH_TOLERANCES.items():
        offsets = 0, (len(samples) - width) // 2, len(samples) - width
        start, middle, end = (median(sample[name] for sample in samples[offset : offset + width]) for offset in offsets)
        print(f"| {name} | {start:g} | {middle:g} | {end:g} |")
        grown += [name] * (end > start + tolerance)
    return grown


def serve_unthrottled() -> None:
    """Run `pyramids`, delivering each video frame as soon as the previous one has been processed."""
    process_frame, next_frame, processed = Session.on_frame, VideoFile._take_frame, Event()

    def process_and_signal(session: Session, picture: Picture, time: float) -> list[Verdict]:
        try:
            return process_frame(session, picture, time)
        finally:
            processed.set()

    def wait_and_read_frame(video: VideoFile) -> Frame | None:
        frame = next_frame(video)
        if not frame or frame.index:
            processed.wait(10)
        processed.clear()
        return frame

    with (
        patch.object(Session, "on_frame", process_and_signal),
        patch.object(VideoFile, "_take_frame", wait_and_read_frame),
        patch("vision.sources.live.time", SimpleNamespace(monotonic=count(step=3600).__next__)),
    ):
        sys.exit(cli.main())


if __name__ == "__main__":
    sys.exit(main())
