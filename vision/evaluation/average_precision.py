"""Mean average precision over the YOLO rows of pieces and dice, by the COCO definition."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vision.detection.boxes import overlaps
from vision.evaluation.yolo_detector import get_confidence
from vision.labelled.labels import DieLabel, Labels, PieceLabel
from vision.labelled.yolo_classes import Tag, format_class_name
from vision.labelled.yolo_rows import ImageSize, Row, labels_to_rows
from vision.pictures import Array

_IOU_THRESHOLDS = np.linspace(0.5, 0.95, 10)
_RECALL_POINTS = np.linspace(0, 1, 101)


class BoxMatches(NamedTuple):
    """One image's contribution to mAP."""

    label_classes: list[str]
    predictions: list[tuple[str, float, Array]]
    """The class, the confidence, and whether it is a true positive at each IoU threshold."""


def list_predicted_rows(reading: Labels, size: ImageSize) -> list[Row]:
    """Return the pieces and dice of `reading` as rows whose meanings carry their confidence."""
    objects: list[PieceLabel | DieLabel] = [*(reading.pieces or ()), *(reading.dice or ())]
    return [
        Row(replace(row.label_class, confidence=each.confidence), row.box)
        for row, each in zip(labels_to_rows(reading, size), objects, strict=False)
        if isinstance(row.label_class, PieceLabel | DieLabel)
    ]


def match_boxes(truth: Labels, predicted: Sequence[Row], size: ImageSize) -> BoxMatches | None:
    """Match `predicted` to `truth`, most confident first. Return None if a label of `truth` has no box.

    An unmatched prediction is not counted in an ignored box, or if `truth` is incomplete.
    """
    objects: list[PieceLabel | DieLabel] = [*(truth.pieces or ()), *(truth.dice or ())]
    if not all(each.box for each in objects):
        return None
    rows = labels_to_rows(truth, size)
    classes = [format_class_name(row.label_class) for row in rows[: len(objects)]]
    boxes = np.array([row.box for row in rows[: len(objects)]]).reshape(-1, 4)
    ignored = [row.box for row in rows if row.label_class is Tag.IGNORE]
    taken = np.zeros((len(_IOU_THRESHOLDS), len(objects)), bool)
    predictions = []
    for row in sorted(predicted, key=get_confidence, reverse=True):
        if (name := _name_as_labelled(row, truth)) is None:
            continue
        ious = overlaps(np.array(row.box), boxes) * [name == each for each in classes] * ~taken
        hits = ious.max(axis=1, initial=0) >= _IOU_THRESHOLDS
        if hits.any():
            taken[hits, ious.argmax(axis=1)[hits]] = True
        x, y = row.centre
        is_ignored = any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in ignored)
        if hits.any() or (truth.complete and not is_ignored):
            predictions.append((name, get_confidence(row), hits))
    return BoxMatches(classes, predictions)


def compute_mean_average_precision(images: Sequence[BoxMatches]) -> dict[str, tuple[float, int]]:
    """Return "map50" and "map50_95", each with the number of labelled classes. Empty if there are no labels."""
    label_counts = Counter(name for image in images for name in image.label_classes)
    hits_by_class = defaultdict(list)
    for name, _, hits in sorted((each for image in images for each in image.predictions), key=lambda each: -each[1]):
        hits_by_class[name].append(hits)
    table = np.array([_compute_average_precisions(hits_by_class[name], count) for name, count in label_counts.items()])
    if not len(table):
        return {}
    return {"map50": (float(table[:, 0].mean()), len(table)), "map50_95": (float(table.mean()), len(table))}


def _compute_average_precisions(hits: Sequence[Array], label_count: int) -> list[float]:
    """Return the 101-point interpolated AP at each IoU threshold. `hits` are in order of confidence."""
    true_positives = np.cumsum(np.reshape(hits, (-1, len(_IOU_THRESHOLDS))), axis=0).T
    precisions = true_positives / np.arange(1, len(hits) + 1)
    envelopes = np.maximum.accumulate(precisions[:, ::-1], axis=1)[:, ::-1]
    return [
        float(np.append(envelope, 0)[np.searchsorted(counts / label_count, _RECALL_POINTS - 1e-9)].mean())
        for counts, envelope in zip(true_positives, envelopes, strict=True)
    ]


def _name_as_labelled(row: Row, truth: Labels) -> str | None:
    """Return the class of `row` without the attributes that `truth` omits, or None if its kind is unlabelled."""
    label_class = row.label_class
    labels = truth.pieces if isinstance(label_class, PieceLabel) else truth.dice
    if labels is None or not isinstance(label_class, PieceLabel | DieLabel):
        return None
    attributes = ("size", "colour", "pose", "level") if isinstance(label_class, PieceLabel) else ("face",)
    omitted = {name: None for name in attributes if labels and all(getattr(each, name) is None for each in labels)}
    return format_class_name(replace(label_class, **omitted))  # type: ignore[arg-type]
