"""A set profile corrects the recognizer's colour and size probabilities for one user's pieces, camera and lamp.

Each correction is a Gaussian-process classifier whose prior mean is the recognizer's own log probabilities. A reading
that resembles a labelled sample moves towards that sample's label, and one that resembles none is left as it is.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rules.pieces import Stack
from vision.cutouts import COLOURS
from vision.detection.detection import Detection
from vision.detection.networks import softmax
from vision.pictures import Array

# Chosen by held-out log loss on rendered tables other than those that scripts/measure_set_check.py reports.
_LENGTH_SCALE, _AMPLITUDE = 4.0, 3.0
"""Of the RBF kernel, in log probability."""
_MIN_PROBABILITY = 1e-5
_ITERATION_COUNT = 300

type Sample = tuple[Stack, Detection]
"""A stack that is known, and what the recognizer made of it."""


@dataclass(frozen=True, eq=False)
class Correction:
    """`log_probabilities` and `weights` have a row for each sample and a column for each class."""

    log_probabilities: Array
    weights: Array

    @classmethod
    def fit(cls, probabilities: Array, class_indexes: Sequence[int]) -> Self:
        """Return the posterior mode, given each sample's `probabilities` and its true class."""
        logs = np.log(probabilities + _MIN_PROBABILITY)
        kernel, targets = _compute_kernel(logs, logs), np.eye(logs.shape[1])[list(class_indexes)]
        # Newton's method with the softmax Hessian bounded by 1/2, which converges monotonically.
        step, weights = np.linalg.inv(np.eye(len(logs)) + kernel / 2), np.zeros_like(logs)
        for _ in range(_ITERATION_COUNT):
            weights += step @ (targets - softmax(logs + kernel @ weights) - weights)
        return cls(logs, weights)

    def apply(self, probabilities: Array) -> Array:
        """Return each row of `probabilities`, corrected."""
        logs = np.log(probabilities + _MIN_PROBABILITY)
        return softmax(logs + _compute_kernel(logs, self.log_probabilities) @ self.weights)


@dataclass(frozen=True)
class SetProfile:
    colours: Correction
    sizes: Correction
    """Of a stack's bottom piece, before its measured width is taken into account."""

    @classmethod
    def fit(cls, samples: Sequence[Sample]) -> Self:
        """Fit both corrections to `samples`, which must not be empty."""
        pieces = [
            (piece, row) for stack, each in samples for piece, row in zip(stack.pieces, each.colours, strict=False)
        ]
        return cls(
            Correction.fit(np.array([row for _, row in pieces]), [COLOURS.index(piece.colour) for piece, _ in pieces]),
            Correction.fit(
                np.array([each.bottom for _, each in samples]), [stack.pieces[0].size - 1 for stack, _ in samples]
            ),
        )

    def correct(self, detection: Detection) -> Detection:
        """Return `detection` with corrected colour and size probabilities. A die is unchanged."""
        if detection.is_die:
            return detection
        colours, sizes = self.colours.apply(detection.colours), self.sizes.apply(detection.bottom[None])[0]
        return replace(detection, colours=colours, bottom=sizes)


def _compute_kernel(first: Array, second: Array) -> Array:
    differences = first[:, None] - second
    differences -= differences.mean(axis=2, keepdims=True)
    return np.asarray(_AMPLITUDE**2 * np.exp(-np.square(differences).sum(axis=2) / (2 * _LENGTH_SCALE**2)))
