"""Plays videos in real time, and measures verdict latency, the CPU of a still table, and memory."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from math import inf
from statistics import median
from time import monotonic, sleep

from scripts.benchmark.bench import WEBCAM_RATE, Bench, Clip, create_still_video
from scripts.benchmark.processes import PYRAMIDS, create_data_directory, start_process, start_server
from scripts.benchmark.report import Row, compute_percentile
from scripts.benchmark.screens import Json, PageClient, open_page
from vision.sources.pacing import MAX_FPS

_MAX_MEGABYTES = 250
_VERDICT_COUNT = 200
_SETTLING_SECONDS, _SPARE_SECONDS = 4, 12


def measure_delay(bench: Bench) -> Iterator[Row]:
    delays, peak_mb = defaultdict[str, list[float]](list), defaultdict[str, float](float)
    for clip in bench.generate_clips(8 if bench.tiny else _VERDICT_COUNT):
        with start_process(*PYRAMIDS, *bench.get_watch_arguments(clip), "--live") as watch:
            watch.start_memory_sampling()
            *verdicts, end = map(json.loads, watch.lines)
        if end["verdict"] != "end":
            raise RuntimeError("pyramids watch stopped before the end of the film.")
        delays[clip.name] += _compute_delays(clip, verdicts)
        peak_mb[clip.name] = max(peak_mb[clip.name], watch.peak_mb)
    for name, latencies in {"all films": list(chain(*delays.values())), **delays}.items():
        received_count = len(latencies) - latencies.count(inf)
        note = f"median {median(latencies):.2f} s; {received_count} of {len(latencies)} verdicts came"
        yield Row(
            f"hand leaves to verdict, 95th percentile: {name}", 0.35, compute_percentile(latencies, 95), "s", note
        )
    for name, megabytes in peak_mb.items():
        yield Row(f"peak memory of `get_watch_arguments`: {name}", _MAX_MEGABYTES, megabytes, "MB")


def _compute_delays(clip: Clip, verdicts: Sequence[Json]) -> Iterator[float]:
    """Yield the latency of each expected verdict, rounded up to the next frame that is read.

    It is infinite if the verdict is missing.
    """
    start_frame = 0
    for act in clip.truth["acts"]:
        lines = [line for line in verdicts if start_frame <= line["frame"] < act["until"]]
        start_frame = act["until"]
        if act["verdict"]:
            last = max((line["frame"] for line in lines if line["verdict"] == act["verdict"]), default=inf)
            yield max(last + clip.rate / MAX_FPS - act["hand gone"], 0) / clip.rate


def measure_still_table(bench: Bench) -> Iterator[Row]:
    clip, seconds = bench.get_full_table_clip(), 2 if bench.tiny else 16
    video = create_still_video(clip, _SETTLING_SECONDS + seconds + _SPARE_SECONDS)
    with create_data_directory() as data, start_server(*bench.model_flags, data=data) as served:
        served.start_memory_sampling()
        port, process = served.read_port(), served.process
        with closing(PageClient(port)) as screen, open_page(port) as taken:
            screen.post_command("start", game=clip.game, players=clip.players, camera=str(video.absolute()))
            while (tone := screen.poll_state()["game"]["headline"]["tone"]) == "setup":
                pass
            sleep(_SETTLING_SECONDS)
            start, spent, pictures = monotonic(), sum(process.cpu_times()[:2]), taken["pictures"]
            sleep(seconds)
            share = (sum(process.cpu_times()[:2]) - spent) / (monotonic() - start)
            note = f"{taken['pictures'] - pictures} pictures sent in {seconds} s"
            headline = json.loads(screen.get("/api/state"))["game"]["headline"]
            if {tone, headline["tone"]} != {"ready"}:
                raise RuntimeError(f"The still table was not being watched: {headline['text']}")
    film = f"{clip.height}p, {WEBCAM_RATE} fps"
    yield Row(f"a still table with the page open: {film}", 5, 100 * share, "% of a core", note)
    yield Row(f"peak memory of the server: {film}", _MAX_MEGABYTES, served.peak_mb, "MB")
