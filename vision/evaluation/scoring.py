"""Compares a recognizer's readings with labels. Only what is labelled is scored."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from rules.boards import BOARDS
from vision.board.pose import BoardPose
from vision.cards.card_eye import CardEye
from vision.cards.single_image import with_cards
from vision.detection.eye import Eye
from vision.detection.single_image import read_single_image
from vision.evaluation.average_precision import (
    BoxMatches,
    compute_mean_average_precision,
    list_predicted_rows,
    match_boxes,
)
from vision.evaluation.yolo_detector import YoloDetector
from vision.labelled.labels import DieLabel, Labels, PieceLabel
from vision.labelled.sets import ImageSet
from vision.pictures import read_picture

METRIC_NAMES = (
    "board", "precision", "recall", "size", "colour", "pose", "level", "cell",
    "dice_precision", "dice_recall", "face",
    "card_precision", "card_recall", "domino_precision", "domino_recall", "tables",
)  # fmt: skip
MAP_METRICS = ("map50", "map50_95")
_MAX_CORNER_ERROR_MM = 12.5
_CONFIDENCE_BANDS = (0, 0.5, 0.7, 0.9, 0.97)

Label = PieceLabel | DieLabel


@dataclass
class ImageResult:
    """The comparison of one image. `outcomes` has a metric name and whether it was correct, for each trial."""

    path: Path
    truth: Labels
    reading: Labels
    outcomes: list[tuple[str, bool]] = field(default_factory=list)
    confusions: list[tuple[str, str, str]] = field(default_factory=list)
    """The metric, the labelled value and the predicted value."""
    confidences: list[tuple[float, bool]] = field(default_factory=list)
    """The confidence of each prediction, and whether all its attributes were correct."""
    box_matches: BoxMatches | None = None

    @property
    def error_count(self) -> int:
        return sum(not is_correct for _, is_correct in self.outcomes)


def evaluate_set(recognizer: Eye | YoloDetector, images: ImageSet) -> Iterator[ImageResult]:
    """Read each of `images` with `recognizer`, and compare the reading with its labels."""
    card_eye = cache(CardEye)
    for path, truth in images:
        image, board = read_picture(path), BOARDS.get(truth.board or "")
        size = image.shape[1], image.shape[0]
        if isinstance(recognizer, YoloDetector):
            rows = recognizer.detect(image)
            reading, _ = recognizer.build_reading(rows, image, truth.file, board)
            truth = replace(truth, cards=None, dominoes=None)
        else:
            reading, _ = read_single_image(recognizer, image, truth.file, board)
            rows = list_predicted_rows(reading, size)
        if truth.cards is not None or truth.dominoes is not None:
            reading = with_cards(reading, card_eye().look(image))
        yield replace(evaluate_image(path, truth, reading, size), box_matches=match_boxes(truth, rows, size))


def evaluate_image(path: Path, truth: Labels, reading: Labels, size: tuple[int, int]) -> ImageResult:
    """Compare `reading` with `truth`, the labels of the image at `path`, which is `size` pixels large."""
    result = ImageResult(path, truth, reading)
    if truth.corners:
        renamed = _align_cells(reading, truth, size)
        result.outcomes.append(("board", renamed is not None))
        result.reading = renamed or replace(
            reading, pieces=tuple(replace(piece, cell=None) for piece in reading.pieces or ())
        )
    if truth.pieces is not None:
        attributes = ("size", "colour", "pose", "level", *(["cell"] if truth.corners else []))
        _score_objects(result, truth.pieces, result.reading.pieces or (), attributes, "", 0.05 * max(size))
    if truth.dice is not None:
        _score_objects(result, truth.dice, reading.dice or (), ("face",), "dice_", 0.03 * max(size))
    if truth.cards is not None:
        read = [(each.card, each.confidence) for each in reading.cards or ()]
        _score_names(result, "card_", Counter({each.card for each in truth.cards}), read)
    if truth.dominoes is not None:
        read = [(each.tile, each.confidence) for each in reading.dominoes or ()]
        _score_names(result, "domino_", Counter(each.tile for each in truth.dominoes), read)
    if truth.complete:
        result.outcomes.append(("tables", not result.error_count))
    return result


def compute_metrics(results: Sequence[ImageResult]) -> dict[str, tuple[float, int]]:
    """Return the share of correct trials and the trial count, for each metric that the labels allow."""
    outcomes = {
        name: [is_correct for each in results for key, is_correct in each.outcomes if key == name]
        for name in METRIC_NAMES
    }
    return {name: (sum(values) / len(values), len(values)) for name, values in outcomes.items() if values}


def compute_map(results: Sequence[ImageResult]) -> dict[str, tuple[float, int]]:
    """Return each of `MAP_METRICS` with its class count, over the images whose labels all have boxes."""
    return compute_mean_average_precision([each.box_matches for each in results if each.box_matches])


def count_unreviewed(results: Sequence[ImageResult]) -> int:
    """Return the number of images that were scored against a model's unreviewed labels."""
    return sum(each.truth.reviewed is False for each in results)


def count_confusions(results: Sequence[ImageResult]) -> list[tuple[tuple[str, str, str], int]]:
    return Counter(confusion for each in results for confusion in each.confusions).most_common()


def compute_calibration(results: Sequence[ImageResult]) -> list[tuple[float, float, int]]:
    """Return the mean confidence, the accuracy and the count, for each confidence band."""
    confidences = np.array([confidence for each in results for confidence in each.confidences], float).reshape(-1, 2)
    bands = np.digitize(confidences[:, 0], _CONFIDENCE_BANDS)
    groups = [confidences[bands == band] for band in np.unique(bands)]
    return [(float(group[:, 0].mean()), float(group[:, 1].mean()), len(group)) for group in groups]


def _score_objects(
    result: ImageResult,
    truth: Sequence[Label],
    reading: Sequence[Label],
    attributes: Sequence[str],
    prefix: str,
    max_distance: float,
) -> None:
    pairs = _match_objects(truth, reading, max_distance)
    result.outcomes += [(f"{prefix}recall", i in pairs.values()) for i in range(len(truth))]
    for j, read in enumerate(reading):
        ignored = any(
            left <= read.x <= is_correct and top <= read.y <= bottom
            for left, top, is_correct, bottom in result.truth.ignored
        )
        if j not in pairs and (ignored or not result.truth.complete):
            continue
        comparisons = (
            [(attribute, getattr(truth[pairs[j]], attribute), getattr(read, attribute)) for attribute in attributes]
            if j in pairs
            else []
        )
        comparisons = [(attribute, label, value) for attribute, label, value in comparisons if label is not None]
        result.outcomes += [(f"{prefix}precision", j in pairs)] * result.truth.complete
        result.outcomes += [(attribute, label == value) for attribute, label, value in comparisons]
        result.confusions += [
            (attribute, str(label), str(value)) for attribute, label, value in comparisons if label != value
        ]
        result.confidences.append(
            (read.confidence or 0, j in pairs and all(label == value for _, label, value in comparisons))
        )


def _score_names(
    result: ImageResult, prefix: str, truth: Counter[str], reading: Sequence[tuple[str, float | None]]
) -> None:
    unmatched = truth.copy()
    for name, confidence in reading:
        is_correct = unmatched[name] > 0
        unmatched[name] -= is_correct
        if is_correct or result.truth.complete:
            result.outcomes += [(f"{prefix}precision", is_correct)] * result.truth.complete
            result.confidences.append((confidence or 0, is_correct))
    result.outcomes += [(f"{prefix}recall", index >= unmatched.total()) for index in range(truth.total())]


def _match_objects(truth: Sequence[Label], reading: Sequence[Label], default_max_distance: float) -> dict[int, int]:
    """Map each index of `reading` to one of `truth`, nearest first, preferring the same level within a stack."""
    candidates = []
    for i, label in enumerate(truth):
        max_distance = (
            0.75 * max(label.box[2] - label.box[0], label.box[3] - label.box[1]) if label.box else default_max_distance
        )
        for j, read in enumerate(reading):
            if (distance := math.hypot(label.x - read.x, label.y - read.y)) <= max_distance:
                other_level = getattr(label, "level", None) not in (None, getattr(read, "level", None))
                candidates.append((distance + other_level * max_distance / 4, i, j))
    pairs: dict[int, int] = {}
    for _, i, j in sorted(candidates):
        if j not in pairs and i not in pairs.values():
            pairs[j] = i
    return pairs


def _align_cells(reading: Labels, truth: Labels, size: tuple[int, int]) -> Labels | None:
    """Return `reading` with the cell names of `truth`, whose board may be rotated. None if the boards differ."""
    if not (reading.corners and truth.corners and truth.board):
        return None
    board = BOARDS[truth.board]
    predicted, labelled = BoardPose(board, reading.corners, size), BoardPose(board, truth.corners, size)
    for corner in predicted.corners:
        if np.linalg.norm(np.array(board.corners) - labelled.to_board(corner), axis=1).min() > _MAX_CORNER_ERROR_MM:
            return None
    names = {cell: labelled.cell_at(predicted.to_pixels([board.centre(cell)])[0]) for cell in board.cells}
    return replace(
        reading, pieces=tuple(replace(piece, cell=names.get(piece.cell or "")) for piece in reading.pieces or ())
    )
