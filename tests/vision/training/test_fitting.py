"""The calibration's fit, which needs no PyTorch."""

import numpy as np
import pytest

from vision.detection.detection import Detection
from vision.training.calibrate import fit_logistic, match_detections
from vision.training.examples import Target


def make_die(box):
    unused = np.zeros(2)
    return Detection(np.array(box), unused, unused, 20, 0.9, np.array([0, 0, 0, 1]), *[unused] * 4)


def test_a_logistic_fit_recovers_its_weights_on_top_of_offsets():
    rng = np.random.default_rng(0)
    features, offsets = rng.normal(size=(20_000, 2)), rng.normal(size=20_000)
    labels = rng.random(20_000) < 1 / (1 + np.exp(-offsets - features @ (1.5, -0.5)))
    assert fit_logistic(features, labels, (0, 0), offsets) == pytest.approx([1.5, -0.5], abs=0.1)


def test_duplicates_are_false_and_hidden_objects_do_not_count():
    visible, hidden = Target("die", (0, 0, 20, 20)), Target("die", (100, 0, 120, 20), showing=0.3)
    first, duplicate, on_hidden, stray = map(make_die, (visible.box, visible.box, hidden.box, (300, 0, 320, 20)))
    matches = match_detections([first, duplicate, on_hidden, stray], [visible, hidden])
    assert matches == {first: visible, duplicate: None, stray: None}
