"""`pyramids evaluate`: scores the eye on a labelled image set."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from companion_web.storage.set_profile import load_profiled_eye
from rules.errors import BadInput
from rules.files import check_replaceable
from rules.games import GAMES
from vision.detection.eye import Eye
from vision.evaluation.report import REPORT_SIGNATURE, write_report
from vision.evaluation.scoring import (
    MAP_METRICS,
    METRIC_NAMES,
    compute_calibration,
    compute_map,
    compute_metrics,
    count_confusions,
    count_unreviewed,
    evaluate_set,
)
from vision.evaluation.yolo_detector import YoloDetector
from vision.labelled.sets import open_set

type Metrics = dict[str, tuple[float, int]]

_METRIC_NAMES = (*METRIC_NAMES, *MAP_METRICS)
_STATIC = Path(__file__).parents[1] / "static"


def run(arguments: Namespace) -> int:
    if not arguments.force:
        check_replaceable(arguments.report, REPORT_SIGNATURE, "a report of this command")
    GAMES.load_plugins()  # A set may name their boards.
    floors = dict(map(_parse_floor, arguments.floor))
    images = open_set(arguments.set, arguments.classes)
    how_to_review = f'Correct them, then run: pyramids labels review "{arguments.set}"'
    if arguments.skip_unreviewed:
        images = [(path, labels) for path, labels in images if labels.reviewed is not False]
        if not images:
            raise BadInput(f"None of the labels in {arguments.set} are marked as reviewed. {how_to_review}")
    recognizer = (
        YoloDetector(arguments.detector, arguments.classes)
        if arguments.detector
        else load_profiled_eye(arguments.model, arguments.data)
    )
    other_recognizer = _load_compared_model(arguments.compare, arguments.classes) if arguments.compare else None
    results = list(evaluate_set(recognizer, images))
    other_results = list(evaluate_set(other_recognizer, images)) if other_recognizer else []
    metrics, other_metrics = (compute_metrics(each) | compute_map(each) for each in (results, other_results))
    differences = [other.error_count - first.error_count for first, other in zip(results, other_results, strict=False)]
    better_count, worse_count = sum(each < 0 for each in differences), sum(each > 0 for each in differences)
    failed_names = [name for name, floor in floors.items() if name not in metrics or metrics[name][0] < floor]
    if arguments.json:
        result: dict[str, object] = {"pictures": len(results), **_round_metrics(metrics)}
        if other_results:
            result["compared"] = {**_round_metrics(other_metrics), "better": better_count, "worse": worse_count}
        confusions = [
            {"figure": a, "labelled": b, "read": c, "times": times} for (a, b, c), times in count_confusions(results)
        ]
        print(
            json.dumps(
                result | {"confusions": confusions, "short": failed_names, "unreviewed": count_unreviewed(results)}
            )
        )
    else:
        print(f"{len(results)} pictures")
        _print_metrics(metrics, other_metrics, arguments.compare)
        if other_results:
            print(f"  {arguments.compare} has fewer faults in {better_count} pictures, and more in {worse_count}")
        for (name, label, read), times in count_confusions(results)[:10]:
            print(f"  {name} {label} read as {read}: {times}")
        for confidence, share, count in compute_calibration(results):
            print(f"  of {count} readings with a confidence of about {confidence:.2f}, {share:.2f} are right")
    if count := count_unreviewed(results):
        print(
            f"Unreviewed: a model labelled {count} of the {len(results)} pictures, and nobody has marked them as "
            f"reviewed. Where that model was this eye, the figures only show that it agrees with itself. "
            f"{how_to_review}",
            file=sys.stderr if arguments.json else sys.stdout,
        )
    theme, emblem = ((_STATIC / name).read_text(encoding="utf-8") for name in ("css/theme.css", "art/emblem.svg"))
    write_report(arguments.report, str(arguments.set), results, theme, emblem)
    print(f"The report is in {arguments.report}.", file=sys.stderr)
    for name in failed_names:
        why = f"is {metrics[name][0]:.3f}" if name in metrics else "cannot be scored on this set"
        print(f"{name} {why}, and its floor is {floors[name]}.", file=sys.stderr)
    return int(bool(failed_names))


def _load_compared_model(name: str, class_map: Path | None) -> Eye | YoloDetector:
    """Load `name`: "shipped", a model directory or an Ultralytics export."""
    if name == "shipped":
        return Eye()
    return Eye(Path(name)) if Path(name).is_dir() else YoloDetector(Path(name), class_map)


def _round_metrics(metrics: Metrics) -> dict[str, float]:
    return {name: round(value, 4) for name, (value, _) in metrics.items()}


def _print_metrics(metrics: Metrics, other_metrics: Metrics, other_name: str | None) -> None:
    if other_name:
        print(f"{'':41}{other_name}")
    for name in (name for name in _METRIC_NAMES if name in metrics or name in other_metrics):
        unit = " classes" if name in MAP_METRICS else ""
        first, other = (
            f"{each[name][0]:.3f} of {each[name][1]}{unit}" if name in each else "" for each in (metrics, other_metrics)
        )
        difference = f"{other_metrics[name][0] - metrics[name][0]:+.3f}" if first and other else ""
        print(f"  {name:16} {first:21} {other:21} {difference}".rstrip())


def _parse_floor(text: str) -> tuple[str, float]:
    name, _, value = text.lower().replace(">=", "=").replace(" ", "").partition("=")
    if name not in _METRIC_NAMES or not value.replace(".", "", 1).isdecimal() or float(value) > 1:
        raise BadInput(f'"{text}" is not a floor. Write one such as recall=0.9, for any of {", ".join(_METRIC_NAMES)}.')
    return name, float(value)
