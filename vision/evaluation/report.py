"""Writes a set's metrics and worst images as one HTML file."""

import base64
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import cv2
import jinja2

from rules.errors import BadInput
from rules.files import write_atomically
from vision.evaluation.scoring import (
    ImageResult,
    compute_calibration,
    compute_map,
    compute_metrics,
    count_confusions,
    count_unreviewed,
)
from vision.labelled.drawing import draw_reading
from vision.pictures import read_picture

REPORT_SIGNATURE = b"<title>The eye on "
"""Every report contains it, so that `evaluate` can tell its own output from another file."""

_MAX_IMAGES = 12
_METRIC_DESCRIPTIONS = {
    "board": "boards found",
    "precision": "pyramids read that are labelled",
    "recall": "labelled pyramids found",
    "size": "sizes right",
    "colour": "colours right",
    "pose": "upright or lying, right",
    "level": "places in a stack right",
    "cell": "cells right",
    "dice_precision": "dice read that are labelled",
    "dice_recall": "labelled dice found",
    "face": "faces right",
    "card_precision": "cards read that are labelled",
    "card_recall": "labelled cards read",
    "domino_precision": "dominoes read that are labelled",
    "domino_recall": "labelled dominoes read",
    "tables": "pictures with no fault",
}
_ERROR_DESCRIPTIONS = {
    "board": "boards missed",
    "precision": "extra pyramids",
    "recall": "pyramids missed",
    "dice_precision": "extra dice",
    "dice_recall": "dice missed",
    "card_precision": "extra cards",
    "card_recall": "cards missed",
    "domino_precision": "extra dominoes",
    "domino_recall": "dominoes missed",
}
"""For the metrics whose errors are not confusions."""


def write_report(path: Path, title: str, results: Sequence[ImageResult], theme: str = "", emblem: str = "") -> None:
    """Write the report on `results` to `path`, with the page's CSS `theme` and SVG `emblem` inlined."""
    worst = sorted((each for each in results if each.error_count), key=lambda each: -each.error_count)[:_MAX_IMAGES]
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    page = templates.get_template("report.html").render(
        title=title,
        theme=theme,
        emblem=emblem,
        count=len(results),
        unreviewed=count_unreviewed(results),
        meanings=_METRIC_DESCRIPTIONS,
        figures=compute_metrics(results),
        mean_average_precisions=compute_map(results),
        confusions=count_confusions(results),
        calibration=compute_calibration(results),
        worst=[(each, _count_errors(each), _encode_drawing(each)) for each in worst],
    )
    try:
        write_atomically(path, page.encode(errors="replace"))
    except OSError as error:
        raise BadInput(f"{path} cannot be written ({error.strerror}). Give another --report.") from None


def _count_errors(result: ImageResult) -> Counter[str]:
    errors = [
        _ERROR_DESCRIPTIONS[name]
        for name, is_correct in result.outcomes
        if not is_correct and name in _ERROR_DESCRIPTIONS
    ]
    return Counter(errors + [f"{name} {label} read as {read}" for name, label, read in result.confusions])


def _encode_drawing(result: ImageResult) -> str:
    drawing = draw_reading(read_picture(result.path), result.reading, result.truth)
    return base64.b64encode(cv2.imencode(".jpg", drawing, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()).decode()
