"""Fits a model's calibration on validation images, as the finished model sees them in play."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rules.pieces import Colour
from vision.cutouts import COLOURS, well_exposed
from vision.detection.boxes import areas, overlaps, shared_areas
from vision.detection.calibration import Calibration, company, evidence
from vision.detection.detection import Detection
from vision.detection.eye import Eye, white_in
from vision.detection.networks import STACKS_FILE, StackClassifier
from vision.detection.patterns import refused_twins
from vision.detection.second_opinion import blended, opinions_of
from vision.pictures import Array, read_picture
from vision.synthetic.scenes import TILE
from vision.training.examples import Target, load_targets

_PRIOR_PRECISION = 1.0
"""Pulls each fit towards its default weights, which matters only where there are few images."""
_SECOND_OPINION_SHARES = [tenths / 10 for tenths in range(10)]


class _Sample(NamedTuple):
    detection: Detection
    target: Target | None
    """None for a false positive."""
    company: float
    twins: float
    second_opinion: Array | None


def calibrate(directory: Path, paths: Sequence[Path], pool: Executor) -> None:
    """Fit the calibration of the model in `directory` on the tiles at `paths`, and save it there."""
    Calibration().save(directory)
    samples = [sample for each in pool.map(partial(_collect_samples, directory), paths) for sample in each]
    stacks, dice = (_fit_weights([each for each in samples if each.detection.is_die == die]) for die in (False, True))
    share = min(_SECOND_OPINION_SHARES, key=lambda share: sum(_compute_colour_loss(each, share) for each in samples))
    Calibration(stacks[0], dice[0], (1,) * len(COLOURS), stacks[1], dice[1], stacks[2], dice[2], share).save(directory)


def match_detections(detections: Sequence[Detection], targets: Sequence[Target]) -> dict[Detection, Target | None]:
    """Map each detection to its target, or to None if it is false. Omit those of hidden or truncated objects."""
    objects = [target for target in targets if target.kind != "nothing"]
    boxes = np.array([target.box for target in objects]).reshape(-1, 4)
    is_inside = shared_areas(np.array([0, 0, TILE, TILE]), boxes) > 0.7 * areas(boxes)
    matches: dict[Detection, Target | None] = {}
    matched_indices = set()
    for detection in detections:
        ious = overlaps(detection.box, np.clip(boxes, 0, TILE))
        index = int(ious.argmax()) if ious.max(initial=0) > 0.4 else None
        if index is None:
            matches[detection] = None
        elif is_inside[index] and objects[index].showing > 0.5:
            is_correct = index not in matched_indices and (objects[index].kind == "die") == detection.is_die
            matches[detection] = objects[index] if is_correct else None
        matched_indices.add(index)
    return matches


def fit_logistic(features: Array, labels: Array, prior: Sequence[float], offsets: Array | float = 0) -> Array:
    """Return the weights of a logistic regression on top of the log odds `offsets`, regularized towards `prior`."""
    weights = np.array(prior, float)
    for _ in range(40):
        probabilities: Array = 1 / (1 + np.exp(-offsets - features @ weights))
        hessian = features.T * probabilities * (1 - probabilities) @ features + _PRIOR_PRECISION * np.eye(len(prior))
        gradient = features.T @ (probabilities - labels) + _PRIOR_PRECISION * (weights - prior)
        weights -= np.linalg.solve(hessian, gradient) / 2
    return weights


@cache
def _load_networks(directory: Path) -> tuple[Eye, StackClassifier | None]:
    return Eye(directory), StackClassifier(directory) if (directory / STACKS_FILE).exists() else None


def _collect_samples(directory: Path, path: Path) -> list[_Sample]:
    (eye, stack_classifier), image = _load_networks(directory), read_picture(path)
    detections, exposed = eye.look(image), well_exposed(image)
    matches, opinions = match_detections(detections, load_targets(path)), {}
    if stack_classifier:
        doubtful = [each for each, target in matches.items() if target and target.pieces and each.is_doubtful]
        opinions = dict(zip(doubtful, opinions_of(stack_classifier, exposed, white_in(image), doubtful), strict=True))
    contexts = zip(detections, company(detections), refused_twins(exposed, detections), strict=True)
    return [
        _Sample(each, matches[each], alike, twins, opinions.get(each))
        for each, alike, twins in contexts
        if each in matches
    ]


def _compute_colour_loss(sample: _Sample, share: float) -> float:
    """Return the negative log likelihood of the true colours, with `share` of the second opinion blended in."""
    if sample.second_opinion is None or sample.target is None:
        return 0
    levels = zip(blended(sample.detection, sample.second_opinion, share).colours, sample.target.pieces, strict=False)
    return float(-np.log([row[COLOURS.index(Colour(name))] for row, (_, name) in levels if name]).sum())


def _fit_weights(samples: Sequence[_Sample]) -> list[tuple[float, ...]]:
    """Return the weights of the networks' scores, of company and of twins, each fitted on top of the last."""
    scores = np.array([each.detection.score for each in samples])
    kinds = np.array([each.detection.kind for each in samples]).reshape(-1, 4)
    labels, features = np.array([each.target is not None for each in samples]), evidence(scores, kinds)
    weights = [fit_logistic(features, labels, Calibration().stacks)]
    log_odds = features @ weights[0]
    for values in ([each.company for each in samples], [each.twins for each in samples]):
        features = np.column_stack([np.ones(len(samples)), values])
        weights.append(fit_logistic(features, labels, (0, 0), log_odds))
        log_odds += features @ weights[-1]
    return [tuple(each.round(3).tolist()) for each in weights]
