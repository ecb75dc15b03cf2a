"""Turns labelled photographs into training pictures."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from rules.pieces import Size
from vision.detection.detection import Detection
from vision.detection.eye import Eye
from vision.labelled.labels import DieLabel, Labels, PieceLabel
from vision.labelled.sets import ImageSet
from vision.pictures import Picture, read_picture
from vision.synthetic.scenes import TILE
from vision.training.examples import IGNORED, Target, save_example

_TILES_PER_EMPTY_PHOTO = 16


def cut_photos(images: ImageSet, directory: Path, seed: int, eye: Eye | None = None) -> list[Path]:
    """Write tiles of `images` to `directory`, and return the photos with no objects. `eye` fills in missing boxes."""
    directory.mkdir(parents=True, exist_ok=True)
    rng, backgrounds = np.random.default_rng(seed), []
    for index, (path, labels) in enumerate(images):
        image = read_picture(path)
        targets = _make_targets(labels, eye.look(image) if eye else [], max(image.shape) / 25)
        if not targets:
            backgrounds.append(path)
        for repeat in range(3 + len(targets) // 8 if targets else _TILES_PER_EMPTY_PHOTO):
            save_example(directory / f"{index:05}-{repeat}.jpg", *_sample_tile(image, targets, rng))
    return backgrounds


def _make_targets(labels: Labels, detections: Sequence[Detection], default_size: float) -> list[Target]:
    unmatched = list(detections)

    def get_box(label: PieceLabel | DieLabel) -> Sequence[float]:
        point = np.array([label.x, label.y])
        near = [each for each in unmatched if (each.box[:2] < point).all() and (point < each.box[2:]).all()]
        if nearest := min(near, key=lambda each: float(np.linalg.norm(each.middle - point)), default=None):
            unmatched.remove(nearest)
        return label.box or (
            nearest.box.tolist() if nearest else [*(point - default_size / 2), *(point + default_size / 2)]
        )

    targets = [Target("die", get_box(die), face=die.face) for die in labels.dice or ()]
    targets += [Target(IGNORED, box) for box in labels.ignored]
    for stack in _group_stacks(labels.pieces or ()):
        pieces = [(Size[piece.size.upper()] if piece.size else None, piece.colour) for piece in stack]
        targets.append(Target(stack[0].pose or "upright", get_box(stack[0]), pieces=pieces))
    # What the labels are silent about must not be taught as background.
    for detection in unmatched:
        unlabelled = labels.dice is None if detection.is_die else labels.pieces is None or not labels.complete
        if unlabelled and detection.real > 0.8:
            targets.append(
                Target("die" if detection.is_die else detection.stacks(1)[0][0].pose, detection.box.tolist())
            )
    return targets


def _group_stacks(pieces: Sequence[PieceLabel]) -> list[list[PieceLabel]]:
    """Return `pieces` as stacks. One above level 0 belongs to the nearest bottom piece, preferably in its cell."""
    stacks: dict[int, list[PieceLabel]] = defaultdict(list)
    bottoms = [i for i, piece in enumerate(pieces) if not piece.level]
    for i, piece in sorted(enumerate(pieces), key=lambda pair: pair[1].level or 0):
        gaps = [
            (pieces[j].cell != piece.cell, np.hypot(pieces[j].x - piece.x, pieces[j].y - piece.y), j) for j in bottoms
        ]
        stacks[min(gaps)[2] if piece.level and gaps else i].append(piece)
    return list(stacks.values())


def _sample_tile(image: Picture, targets: Sequence[Target], rng: Generator) -> tuple[Picture, list[Target]]:
    """Return a tile around a random target, scaled like the renders, and the targets in its pixels."""
    if targets:
        box = np.array(targets[int(rng.integers(len(targets)))].box)
        scale = np.clip(rng.uniform(35, 130) / (box[2:] - box[:2]).max(), 0.1, 1.6)
        middle = (box[:2] + box[2:]) / 2 + rng.uniform(-120, 120, 2) / scale
    else:
        image = np.ascontiguousarray(
            np.rot90(image, int(rng.integers(4)))[..., rng.permutation(3) if rng.random() < 0.3 else slice(3)]
        )
        scale = TILE / min(image.shape[:2]) * np.exp(rng.uniform(-1, 1))
        middle = rng.uniform(0, image.shape[1::-1])
    scaled = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    corner = np.clip(middle * scale - TILE / 2, 0, np.maximum(np.array(scaled.shape[1::-1]) - TILE, 0)).astype(int)
    part = scaled[corner[1] : corner[1] + TILE, corner[0] : corner[0] + TILE]
    tile = np.pad(
        part, ((0, TILE - part.shape[0]), (0, TILE - part.shape[1]), (0, 0)), mode="edge" if targets else "reflect"
    )
    return tile, [replace(each, box=(np.array(each.box) * scale - np.tile(corner, 2)).tolist()) for each in targets]
