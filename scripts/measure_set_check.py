"""Measures what Check my set gains, on rendered tables. Run from the checkout: python -m scripts.measure_set_check"""

from argparse import ArgumentParser
from collections import Counter

import numpy as np

from rules.boards import CHESSBOARD
from rules.errors import BadInput
from rules.pieces import Colour
from vision.detection.eye import Eye
from vision.pictures import Picture
from vision.set_check.check import SetCheck, find_misreads
from vision.set_check.layouts import Layout, generate_layouts
from vision.set_check.photos import label_photo
from vision.synthetic.makes import sample_pyramid_set
from vision.synthetic.studio import Rig, Studio
from vision.synthetic.webcam import Webcam

_COLOURS = [colour for colour in Colour if colour is not Colour.PINK]
_HELD_OUT_SEED_OFFSET = 1000


def measure_table(eye: Eye, seed: int) -> Counter[tuple[str, str]]:
    """Check one table, and count the misread cells of new layouts with and without its profile. Raises BadInput."""
    rng = np.random.default_rng([7, seed])
    size = (1280, 720)
    studio = Studio(Rig(5000 + seed, size, rng.uniform(40, 62), rng.uniform(0, 360), rng.uniform(0.8, 1.1), 0.85, 1))
    studio.pyramids = sample_pyramid_set(rng)

    def render_layout(layout: Layout) -> Picture:
        return studio.photograph({cell: (stack,) for cell, stack in layout.items()})

    check, counts = SetCheck(eye, CHESSBOARD, _COLOURS, seed), Counter[tuple[str, str]]()
    for index, layout in enumerate(check.layouts):
        check.add_layout_photo(index, render_layout(layout))
    profile = check.compute_result().profile
    corrected = eye.with_correction(profile.correct) if profile else eye
    layouts = generate_layouts(CHESSBOARD, _COLOURS, seed + _HELD_OUT_SEED_OFFSET)
    for condition, layout in zip(("same light", "same light", "other light"), layouts, strict=True):
        if condition == "other light":
            studio.webcam = Webcam.random(rng, size)
        image = render_layout(layout)
        labels, _, _ = label_photo(eye, image, CHESSBOARD, layout)
        counts[condition, "stacks"] += len(layout)
        for name, recognizer in (("misread without", eye), ("misread with", corrected)):
            counts[condition, name] += len(find_misreads(recognizer, image, labels, CHESSBOARD))
    return counts


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m scripts.measure_set_check")
    parser.add_argument("--first", type=int, default=100, help="the first seed; those below 24 chose the kernel")
    parser.add_argument("--count", type=int, default=20)
    arguments, shipped, totals = parser.parse_args(), Eye(), Counter[tuple[str, str]]()
    for table_seed in range(arguments.first, arguments.first + arguments.count):
        try:
            totals += measure_table(shipped, table_seed)
        except BadInput as error:
            print(f"Table {table_seed} is left out: {error}")
    for key, total in totals.items():
        print(*key, total, sep=", ")
