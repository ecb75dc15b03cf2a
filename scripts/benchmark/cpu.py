"""The CPU that a second of video costs, stage by stage, beside a stock detector's on every frame."""

import json
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from io import StringIO
from time import process_time

import cv2

from companion_web.cli import main
from scripts.benchmark.bench import Bench, Clip
from scripts.benchmark.processes import call_in_subprocess
from scripts.benchmark.report import Row, Stages
from scripts.benchmark.stopwatch import time_stages

_STAGES = {
    "decoding": ["vision.sources.video.VideoFile._read"],
    "motion gate": ["vision.tracking.scene.motion_gate.MotionGate.admit_frame"],
    "scene": ["vision.tracking.scene.scene.Scene.update"],
    "board finding": ["vision.tracking.scene.board_locator.BoardLocator.find_pose"],
    "dice observer": ["vision.tracking.observers.dice.observer.DiceObserver.update"],
    "detector": ["vision.detection.networks.Detector.find"],
    "classifier": ["vision.detection.networks.Classifier.read"],
    "round the networks": ["vision.detection.eye.Eye.look"],
    "appearance and conservation": ["vision.tracking.observers.cells.evidence.TableEvidence.read_cells"],
    "rest of the tracker": ["vision.tracking.tracker.Tracker.process_frame", "vision.tracking.tracker.Tracker.confirm"],
    "referee": ["companion_web.play.session.Session.on_reading", "companion_web.play.session.Session.on_tap"],
}


def measure(bench: Bench) -> Iterator[Row | Stages]:
    clips, sample_seconds = bench.get_game_clips(), 0.25 if bench.tiny else 3
    for clip, baseline in zip(clips, call_in_subprocess(_time_baseline, clips, sample_seconds), strict=True):
        seconds, moves = call_in_subprocess(_time_stages, bench.get_watch_arguments(clip))
        stages = {stage: 1000 * elapsed / clip.seconds for stage, elapsed in seconds.items()}
        note = (
            f"{stages['in all']:.0f} ms against {baseline:.0f} ms; "
            f"{moves} of {len(clip.truth['record'])} actions accepted in {clip.seconds:.0f} s"
        )
        yield Row(f"CPU beside the baseline's: {clip.name}", 4, 100 * stages["in all"] / baseline, "%", note)
        yield Stages(clip.name, stages)


def _time_stages(arguments: Sequence[str]) -> tuple[dict[str, float], int]:
    """Run `pyramids` with `arguments`. Return the CPU seconds of each stage, and the number of accepted actions."""
    with time_stages(_STAGES, process_time) as stages, redirect_stdout(StringIO()) as output:
        start = process_time()
        if main(arguments):
            raise RuntimeError("pyramids watch refused the film.")
        elapsed = process_time() - start
    lines = map(json.loads, output.getvalue().splitlines())
    moves = sum(line["verdict"] == "legal" and not line.get("replaces") for line in lines)
    return {**stages, "loading, and all else": elapsed - sum(stages.values()), "in all": elapsed}, moves


def _time_baseline(clips: Sequence[Clip], sample_seconds: float) -> list[float]:
    """Return a stock detector's CPU milliseconds for each second of each clip, measured over the first
    `sample_seconds`.
    """
    import vision.training  # noqa: F401 - keeps Ultralytics offline

    # isort: split
    import torch
    from ultralytics import YOLO

    model, costs = YOLO("yolo11n.yaml"), []
    for clip in clips:
        video, frames = cv2.VideoCapture(str(clip.video)), round(sample_seconds * clip.rate)
        model.predict(video.read()[1], imgsz=640, device="cpu", verbose=False)
        torch.set_num_threads(1)  # Its own choice on a machine of two cores, but it counts those that it may not use.
        start = process_time()
        for _ in range(frames):
            model.predict(video.read()[1], imgsz=640, device="cpu", verbose=False)
        costs.append(1000 * (process_time() - start) * clip.rate / frames)
    return costs
