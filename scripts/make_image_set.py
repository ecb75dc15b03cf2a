"""Renders the labelled image set in datasets/tables. Run from the checkout: python -m scripts.make_image_set"""

from argparse import ArgumentParser
from pathlib import Path

import numpy as np

from vision.detection.single_image import piece_labels
from vision.labelled.json_file import write_labels
from vision.labelled.labels import DieLabel, Labels, PieceLabel
from vision.pictures import write_picture
from vision.synthetic.clutter import any_clutter
from vision.synthetic.dice import die
from vision.synthetic.scenes import any_face, any_stack
from vision.synthetic.studio import Rig, Studio
from vision.synthetic.things import Thing
from vision.training.examples import target_of

OUTPUT_DIRECTORY = Path(__file__).parent.parent / "datasets" / "tables"
IMAGE_COUNT = 160


def render_labelled_image(index: int, output_directory: Path) -> Labels:
    rng = np.random.default_rng([2, index, 2])
    size = (1920, 1080) if index % 4 == 0 else (1280, 720)
    rig = Rig(
        1000 + index,
        size,
        rng.uniform(35, 70),
        rng.uniform(0, 360),
        rng.uniform(0.7, 1.2),
        rng.uniform(0.75, 0.87),
        0.7,
    )
    studio = Studio(rig)
    free = [str(cell) for cell in rng.permutation(list(studio.board.cells))]
    things: list[Thing] = [studio.pyramids.build(any_stack(rng)) for _ in range(rng.integers(6, 17))]
    things += [die(rng, any_face(rng)) for _ in range(rng.integers(0, 6))]
    things += [thing for thing in (any_clutter(rng) for _ in range(3)) if np.ptp(thing.hull[:, :2]) < 35]
    things = [studio.put(thing, cell, 0.2) for thing, cell in zip(things, free, strict=False)]
    drawn = studio.render(things)

    pieces: list[PieceLabel] = []
    dice = []
    for thing, cell in zip(things, free, strict=False):
        target = target_of(thing, studio.camera, 1)
        if thing.stack:
            pieces += piece_labels(thing.stack, cell, np.array(target.box), np.array(target.foot), np.array(target.tip))
        elif thing.face:
            x, y = np.round(studio.camera.project(thing.axis.mean(axis=0)), 1).tolist()
            dice.append(DieLabel(x, y, thing.face, target.box))
    name = f"{index:03}.jpg"
    write_picture(output_directory / name, studio.webcam.take(drawn.light, rng), quality=76)
    return Labels(name, studio.corners, tuple(pieces), tuple(dice), studio.board.id)


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m scripts.make_image_set", description="Render a labelled image set.")
    parser.add_argument("--out", type=Path, default=OUTPUT_DIRECTORY)
    parser.add_argument("--first", type=int, default=0, help=f"from {IMAGE_COUNT} on, the tables are other ones")
    parser.add_argument("--count", type=int, default=IMAGE_COUNT)
    asked = parser.parse_args()
    asked.out.mkdir(parents=True, exist_ok=True)
    numbers = range(asked.first, asked.first + asked.count)
    write_labels(asked.out, [render_labelled_image(index, asked.out) for index in numbers], labelled_by="the renderer")
