"""Renders the demo video. Run from the checkout, with FFmpeg on the PATH: python -m scripts.make_demo"""

import subprocess
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

import cv2

from rules.games import find_game
from rules.position import Position
from rules.referee import begin
from vision.pictures import Picture
from vision.synthetic.film import FPS, Film, moved
from vision.synthetic.studio import Rig, Studio

VIDEO = Path(__file__).parent.parent / "companion_web" / "demo" / "extinction.mp4"
RIG = Rig(seed=10, harshness=0.1, fill=0.78)
MOVES = ["d3-f1", "g5-e3", "c3xe3", "h5-g5", "e3xe5", "e6-d5", "e5xd5", "f8-d7", "d5xf5"]
SLIP_BEFORE, SLIP = 2, "c4-c6"
"""The illegal move, which is put back, and the number of moves before it."""


def generate_frames() -> Iterator[Picture]:
    table = begin(Position.start(find_game("extinction")(["red", "blue"]))).table
    film = Film(Studio(RIG), {cell: stacks for cell, stacks in table.items() if cell != "e5"})
    yield from film.wait(3)
    yield from film.move(table, side=1)
    yield from film.wait(3)
    for number, move in enumerate(MOVES):
        if number == SLIP_BEFORE:
            for shown, pause in ((moved(table, SLIP), 5), (table, 2)):
                yield from film.move(shown, number % 2)
                yield from film.wait(pause)
        table = moved(table, move)
        yield from film.move(table, number % 2)
        yield from film.wait(1.7)
    yield from film.wait(3)


def main() -> None:
    ArgumentParser(prog="python -m scripts.make_demo", description=__doc__).parse_args()
    raw = ["-f", "rawvideo", "-pix_fmt", "bgr24", "-s", "{}x{}".format(*RIG.size), "-r", str(FPS), "-i", "-"]
    coded = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "23", "-pix_fmt", "yuv420p", str(VIDEO)]
    with subprocess.Popen(["ffmpeg", "-y", "-loglevel", "error", *raw, *coded], stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin
        for frame in generate_frames():
            cv2.putText(
                frame, "Rendered, not filmed", (20, 36), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (255, 255, 255), 2, cv2.LINE_AA
            )
            ffmpeg.stdin.write(frame.tobytes())


if __name__ == "__main__":
    main()
