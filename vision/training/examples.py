"""Training pictures on disk: each JPEG has a JSON file beside it that lists its targets."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rules.pieces import Face
from vision.cutouts import COCKED, UNREADABLE
from vision.pictures import Picture, write_picture
from vision.synthetic.camera import Pinhole
from vision.synthetic.scenes import NEW_DICE, Scenery, any_tile
from vision.synthetic.things import Thing

IGNORED = "ignored"
"""The kind of a target that is taught neither as a thing nor as nothing."""
_SUBJECTS = ("pyramids", "dice", "pyramids", "decoys", "pyramids", "dice", "pyramids", "ships")
_MAX_FLAT_TILT, _MIN_COCKED_TILT = 0.05, 0.5
"""Tilts in radians. Between them, a die looks like a flat one under another camera, and no face is taught."""


@dataclass(frozen=True)
class Target:
    """One thing in a image, in pixels. What is None is not known, and not trained on."""

    kind: str
    box: Sequence[float]
    showing: float = 1.0
    pieces: Sequence[tuple[int | None, str | None]] = ()
    face: Face | None = None
    foot: Sequence[float] | None = None
    tip: Sequence[float] | None = None
    width: float | None = None


def save_example(path: Path, image: Picture, targets: Sequence[Target], quality: int = 92) -> None:
    write_picture(path, image, quality)
    path.with_suffix(".json").write_text(json.dumps([vars(target) for target in targets]), encoding="utf-8")


def load_targets(path: Path) -> list[Target]:
    stored = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    return [Target(**fields) for fields in stored]


def list_examples(directory: Path) -> list[Path]:
    return sorted(path.with_suffix(".jpg") for path in directory.glob("*.json"))


def render_example(directory: Path, seed: int, index: int, scenery: Scenery) -> Path:
    """Write a tile that depends only on `seed`, `index` and `scenery`, and return its path."""
    directory.mkdir(parents=True, exist_ok=True)
    path, rng = directory / f"{index:06}.jpg", np.random.default_rng([seed, index])
    subject = "dice" if scenery.family == NEW_DICE else _SUBJECTS[index % len(_SUBJECTS)]
    image, camera, things = any_tile(rng, scenery, subject)
    targets = [target_of(thing, camera, showing) for thing, showing in things if showing > 0]
    save_example(path, image, targets, int(rng.triangular(35, 90, 98)))
    return path


def target_of(thing: Thing, camera: Pinhole, showing: float) -> Target:
    outline = camera.project(thing.hull)
    box = np.round([*outline.min(axis=0), *outline.max(axis=0)], 1).tolist()
    if thing.stack is None and thing.face is None:
        return Target("nothing", box, showing)
    foot, tip = np.round(camera.project(np.array([thing.foot, thing.axis[1]])), 2).tolist()
    width = thing.width * camera.pixels_per_mm(thing.foot)
    if thing.stack is None:
        return Target("die", box, showing, (), _get_face_target(thing), foot, tip, width)
    pieces = [(int(piece.size), str(piece.colour)) for piece in thing.stack.pieces]
    return Target(thing.stack.pose, box, showing, pieces, None, foot, tip, width)


def _get_face_target(die: Thing) -> Face | None:
    tilt = np.arccos(np.clip((die.axis[1, 2] - die.axis[0, 2]) / die.width, -1, 1))
    return die.face if tilt < _MAX_FLAT_TILT or die.face == UNREADABLE else COCKED if tilt > _MIN_COCKED_TILT else None
