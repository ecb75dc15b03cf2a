"""Corrects the networks' sizes and colours for this set under this lamp, from confirmed tables."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rules.pieces import Stack
from vision.board.pose import BoardPose
from vision.cutouts import COLOURS
from vision.detection.detection import Detection
from vision.detection.scale import Scale
from vision.detection.stack_height import Mark, StackHeights
from vision.pictures import Array

_MAX_EXAMPLE_COUNT = 100
_UNSEEN_COLOUR_ODDS = 0.04
_MAX_VOTE_WEIGHT = 0.7
"""Examples never wholly overrule the classifier, and each is one vote, so a wrong one does little harm."""


class SetCalibration:
    def __init__(self) -> None:
        self._examples: dict[Detection, Stack] = {}
        self._marks: dict[Detection, Mark] = {}
        self._scale: Scale | None = None

    def add_examples(self, examples: Sequence[tuple[Detection, Stack]], pose: BoardPose) -> None:
        """Learn from uncalibrated detections. One that is added again loses its earlier label."""
        self._examples = dict([*self._examples.items(), *examples][-_MAX_EXAMPLE_COUNT:])
        self._marks |= {detection: Mark.of(detection, stack, pose) for detection, stack in examples}
        self._marks = {detection: self._marks[detection] for detection in self._examples}
        if examples:
            sizes = [stack.pieces[0].size for _, stack in examples]
            self._scale = Scale.fitted([detection for detection, _ in examples], pose, sizes, self._scale)

    def calibrate_detections(self, detections: Sequence[Detection], pose: BoardPose) -> list[Detection]:
        scale = self._scale or Scale.fitted(detections, pose)
        heights = StackHeights(self._marks.values(), scale.factor)
        sized = [heights.measured(scale.sized(detection, pose), pose) for detection in detections]
        examples = [
            (_compute_signature(probabilities), np.eye(len(COLOURS))[COLOURS.index(piece.colour)])
            for detection, stack in self._examples.items()
            for probabilities, piece in zip(detection.colours, stack.pieces, strict=False)
        ]
        return [_correct_colours(each, *np.swapaxes(examples, 0, 1)) for each in sized] if examples else sized


def _correct_colours(detection: Detection, signatures: Array, labels: Array) -> Detection:
    """Make colours without an example unlikely, and let examples with similar `signatures` vote for their `labels`."""
    votes = (_compute_signature(detection.colours) @ signatures.T) ** 8 @ labels
    weight = votes.sum(axis=1, keepdims=True) + 1
    prior = detection.colours * np.where(labels.any(axis=0), 1, max(1 / len(labels), _UNSEEN_COLOUR_ODDS))
    prior /= prior.sum(axis=1, keepdims=True)
    colours = prior * (1 - _MAX_VOTE_WEIGHT * (weight - 1) / weight) + _MAX_VOTE_WEIGHT * votes / weight
    return replace(detection, colours=colours)


def _compute_signature(probabilities: Array) -> Array:
    """Return a unit vector in which the classifier's second and third choices also show."""
    softened = probabilities**0.3
    return np.asarray(softened / np.linalg.norm(softened, axis=-1, keepdims=True))
