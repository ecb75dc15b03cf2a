"""The benchmark's settings and its videos, each rendered when it is first needed."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, cycle, islice
from pathlib import Path
from typing import Any

import cv2

from vision.sources.webcam import MOTION_JPEG

WEBCAM_RATE = 30
_ACTION_COUNT = 45


@dataclass(frozen=True)
class Clip:
    game: str
    players: str
    video: Path
    taps: Path
    height: int
    rate: int
    frames: int
    truth: dict[str, Any]

    @property
    def name(self) -> str:
        return f"{self.game.title()}, {self.height}p, {self.rate} fps"

    @property
    def seconds(self) -> float:
        return self.frames / self.rate


@dataclass(frozen=True)
class Bench:
    directory: Path
    model: Path | None
    tiny: bool

    @property
    def model_flags(self) -> list[str]:
        return ["--model", str(self.model)] if self.model else []

    def get_watch_arguments(self, clip: Clip) -> list[str]:
        """Return the arguments with which `pyramids` referees `clip`."""
        game = ["--game", clip.game, "--players", clip.players, "--taps", str(clip.taps)]
        return ["watch", str(clip.video), *game, "--json", *self.model_flags]

    def get_game_clips(self, seed: int = 1) -> list[Clip]:
        return [
            self.get_clip("extinction", 720, _ACTION_COUNT, seed),
            self.get_clip("sandships", 1080, _ACTION_COUNT, seed),
        ]

    def generate_clips(self, verdicts: int) -> Iterator[Clip]:
        """Yield clips with successive seeds until they hold `verdicts` verdicts."""
        for seed in count(1):
            for clip in self.get_game_clips(seed):
                yield clip
                verdicts -= sum(bool(act["verdict"]) for act in clip.truth["acts"])
                if verdicts <= 0:
                    return

    def get_full_table_clip(self) -> Clip:
        return self.get_clip("extinction", 1080, 6)

    def get_clip(self, game: str, height: int, length: int, seed: int = 1) -> Clip:
        # Imported here, to keep the renderer out of the processes that are measured.
        from scripts.films.rendering import TAPS_NAME, TRUTH_NAME, Scenario, render_video

        script = Scenario(game, "red,blue", seed, 4 if self.tiny else length, height, fps=WEBCAM_RATE, mjpeg=True)
        directory = self.directory / f"{game}-{height}p-{script.length}-take-{seed}"
        if not (directory / TRUTH_NAME).exists():
            render_video(script, directory)
        truth = json.loads((directory / TRUTH_NAME).read_text(encoding="utf-8"))
        frames = truth["acts"][-1]["until"]
        return Clip(
            game, script.players, directory / script.video, directory / TAPS_NAME, height, WEBCAM_RATE, frames, truth
        )


def create_still_video(clip: Clip, seconds: int) -> Path:
    """Return a video of `seconds` that repeats the first second of `clip`, with its noise."""
    path = clip.video.with_stem(f"still-{seconds}")
    if not path.exists():
        capture = cv2.VideoCapture(str(clip.video))
        opening = [capture.read()[1] for _ in range(clip.rate)]
        # Under another name until it is whole, so that an interrupted run leaves nothing to be reused.
        partial_path = path.with_stem("unfinished")
        video = cv2.VideoWriter(str(partial_path), MOTION_JPEG, clip.rate, opening[0].shape[1::-1])
        for frame in islice(cycle(opening), seconds * clip.rate):
            video.write(frame)
        video.release()
        partial_path.replace(path)
    return path
