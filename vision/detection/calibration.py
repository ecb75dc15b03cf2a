"""How far each opinion counts, above all towards the chance that a thing is ours. Training fits it for each model."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from rules.errors import BadInput
from rules.files import read_text, write_atomically
from rules.pieces import Colour
from vision.cutouts import COLOURS
from vision.detection.boxes import alike_in_size
from vision.detection.detection import Detection
from vision.pictures import Array

CALIBRATION_FILE = "calibration.json"
FORMAT = 2
"""Of the model's folder. One of format 1 has no such file."""

_FORMAT_1 = (0.88, 0.53, -1.1)
_RAINBOW = (Colour.RED, Colour.YELLOW, Colour.GREEN, Colour.BLUE, Colour.BLACK)
_FORMAT_1_COLOURS = tuple(1 if colour in _RAINBOW else 0.3 if colour is Colour.PINK else 0.5 for colour in COLOURS)


@dataclass(frozen=True)
class Calibration:
    """For each kind of thing, the weights of the columns of `evidence`."""

    stacks: tuple[float, ...] = _FORMAT_1
    dice: tuple[float, ...] = _FORMAT_1
    colours: tuple[float, ...] = _FORMAT_1_COLOURS
    """How much likelier each colour is on a table than it was in training."""
    stacks_in_company: tuple[float, ...] = (0, 0)
    dice_in_company: tuple[float, ...] = (0, 0)
    """What is added to the log odds of a thing that is alone, and then for each unit of `company`."""
    stacks_in_patterns: tuple[float, ...] = (0, 0)
    dice_in_patterns: tuple[float, ...] = (0, 0)
    """Likewise, for `vision.detection.patterns.refused_twins`."""
    second_opinion: float = 0
    """The stack classifier's share of the answer about colours. With none, the model needs no such network."""

    @staticmethod
    def of_model(folder: Path) -> Calibration:
        path = folder / CALIBRATION_FILE
        if not path.exists():
            return Calibration()
        try:
            stored = json.loads(read_text(path, 10_000))
            if stored["format"] != FORMAT:
                raise BadInput(f"{folder} is in format {stored['format']}, and this release reads {FORMAT}. Upgrade.")
            # A model that was made before a part was added does without that part.
            usual = {name: each for name, each in asdict(Calibration()).items() if isinstance(each, tuple)}
            stored = {name: each for name, each in usual.items() if not any(each)} | stored
            weights: dict[str, Any] = {
                name: tuple(np.array(stored[name], float).reshape(len(each)).tolist()) for name, each in usual.items()
            }
            return Calibration(**weights, second_opinion=float(stored.get("second_opinion", 0)))
        except ValueError, KeyError, TypeError:
            raise BadInput(f"{path} is damaged. Copy it again from the folder that training wrote.") from None

    def save(self, folder: Path) -> None:
        write_atomically(folder / CALIBRATION_FILE, json.dumps({"format": FORMAT, **asdict(self)}) + "\n")

    def chances(self, scores: Array, kinds: Array, prior_odds: float) -> Array:
        weights = np.where((kinds[:, 1:].argmax(axis=1) == 2)[:, None], self.dice, self.stacks)
        odds = np.exp((evidence(scores, kinds) * weights).sum(axis=1)) * prior_odds
        return np.asarray(odds / (1 + odds))

    def in_company(self, detections: Sequence[Detection], *, in_part: bool = False) -> list[Detection]:
        """Dice and pyramids come in sets, so a faint one among its like is real, and a faint one alone is not.

        Where only a part of the picture was read, it is no fault to be alone.
        """
        weighed = []
        for detection, likes in zip(detections, company(detections), strict=True):
            alone, each = self.dice_in_company if detection.is_die else self.stacks_in_company
            added = alone + each * likes
            weighed.append(_likelier(detection, max(added, 0) if in_part else added))
        return weighed

    def in_patterns(self, detections: Sequence[Detection], refused_twins: Array) -> list[Detection]:
        weights = (self.dice_in_patterns if each.is_die else self.stacks_in_patterns for each in detections)
        return [
            _likelier(detection, unique + each * twins)
            for detection, (unique, each), twins in zip(detections, weights, refused_twins, strict=True)
        ]


def _likelier(detection: Detection, log_odds: float) -> Detection:
    raised = detection.real * np.exp(log_odds)
    return replace(detection, real=raised / (raised + 1 - detection.real))


def company(detections: Sequence[Detection]) -> Array:
    """For each, from 0 to 1: how plainly the picture shows another thing of its kind and of about its width."""
    dice, widths = np.array([each.is_die for each in detections]), np.array([each.width for each in detections])
    alike = (dice[:, None] == dice) * alike_in_size(widths)
    np.fill_diagonal(alike, 0)
    return np.asarray((alike * [each.score * (1 - each.kind[0]) for each in detections]).max(axis=1, initial=0))


def evidence(scores: Array, kinds: Array) -> Array:
    """The detector's log odds, the classifier's, and a one."""
    chances = np.column_stack([np.clip(scores, 1e-3, 0.99), np.clip(1 - kinds[:, 0], 1e-4, 1 - 1e-4)])
    return np.column_stack([np.log(chances / (1 - chances)), np.ones(len(scores))])
