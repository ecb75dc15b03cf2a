"""Trains a tiny Ultralytics model on an export, and checks that `see` and `evaluate` read it as Ultralytics does.

Run from the checkout, with the `train` extra: python -m scripts.check_ultralytics
"""

import json
import os
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np
import torch

from vision.labelled.json_file import write_labels
from vision.labelled.labels import Labels, PieceLabel

IMAGE_COUNT, IMAGE_SIZE, EPOCH_COUNT = 60, (96, 64), 30
MIN_MAP50, MAP_TOLERANCE = 0.5, 0.03
_COLOURS = {"red": (40, 40, 220), "blue": (220, 80, 30)}


def write_set(directory: Path) -> None:
    """Write drawings of triangles, which a network with random initial weights can learn in a minute."""
    rng, images = np.random.default_rng(0), []
    directory.mkdir()
    for index in range(IMAGE_COUNT):
        image, pieces = np.full((*IMAGE_SIZE[::-1], 3), rng.integers(150, 230), np.uint8), []
        for half in (0, 1):
            left, top = half * 48 + int(rng.integers(2, 20)), int(rng.integers(2, 30))
            right, bottom, colour = left + 26, top + 32, str(rng.choice(list(_COLOURS)))
            cv2.fillConvexPoly(image, np.array([(left, bottom), (left + 13, top), (right, bottom)]), _COLOURS[colour])
            pieces.append(PieceLabel(left + 13, top + 16, "large", colour, "upright", box=(left, top, right, bottom)))
        cv2.imwrite(str(directory / f"{index}.png"), image)
        images.append(Labels(f"{index}.png", pieces=tuple(pieces)))
    write_labels(directory, images, "the drawing program")


def run_command(*arguments: object) -> Any:
    """Run `pyramids` with `arguments`, and return its JSON output."""
    command = [sys.executable, "-m", "companion_web", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def check_round_trip(directory: Path) -> None:
    """Export, train, and compare the mAP of both programs. Exits with a message if they differ."""
    settings_directory = directory / "settings"
    settings_directory.mkdir()
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_CONFIG_DIR=str(settings_directory))
    from ultralytics import YOLO, settings  # It reads those variables on import.

    settings.update(sync=False)
    write_set(directory / "set")
    run_command("labels", "export", directory / "set", directory / "yolo")
    options = {
        "data": directory / "yolo" / "data.yaml",
        "imgsz": 96,
        "device": "cpu",
        "project": directory,
        "plots": False,
    }
    model = YOLO("yolo11n.yaml")
    # The batches are so small that more threads only wait for each other.
    model.add_callback("on_train_start", lambda _: torch.set_num_threads(1))
    model.train(
        **options,
        epochs=EPOCH_COUNT,
        batch=8,
        nbs=8,
        optimizer="AdamW",
        lr0=0.003,
        warmup_epochs=0,
        mosaic=0,
        val=False,
    )
    exported = model.export(format="onnx", simplify=False)
    expected = YOLO(exported, task="detect").val(**options).box

    validation_set = directory / "yolo" / "val"
    actual = run_command("evaluate", validation_set, "--detector", exported, "--report", directory / "report.html")
    reading = run_command("see", min((validation_set / "images").iterdir()), "--detector", exported)
    print(f"Ultralytics: mAP50 {expected.map50:.3f}, mAP50-95 {expected.map:.3f}. evaluate: {actual}")
    if expected.map50 < MIN_MAP50 or not reading["pieces"]:
        sys.exit("The model learned nothing from the export.")
    if max(abs(actual["map50"] - expected.map50), abs(actual["map50_95"] - expected.map)) > MAP_TOLERANCE:
        sys.exit(f"The mAP of evaluate differs from that of Ultralytics by more than {MAP_TOLERANCE}.")


if __name__ == "__main__":
    ArgumentParser(description=__doc__).parse_args()
    with TemporaryDirectory() as temporary_directory:
        check_round_trip(Path(temporary_directory))
