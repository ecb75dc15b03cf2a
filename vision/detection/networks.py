"""The networks, run by ONNX Runtime: a detector of boxes, a classifier of cut-outs, and another of stacks alone."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from rules.errors import BadInput
from vision.cutouts import ANSWERS, FACES, as_input
from vision.pictures import Array, Picture, halved_towards

SHIPPED_MODEL = Path(__file__).parents[1] / "model"
DETECTOR_FILE, CLASSIFIER_FILE, STACKS_FILE = "finder.onnx", "reader.onnx", "stacks.onnx"
SOURCE_DIGEST_KEY = "source_sha256"
"""In an 8-bit copy's metadata: the digest of the file that it was made from."""
_STRIDE = 16
_FAINTEST_BOX = 0.04
_READ_AT_ONCE = 16


class Detector:
    def __init__(self, folder: Path) -> None:
        self._session = load_network(folder / DETECTOR_FILE, ["boxes"])

    def find(self, picture: Picture, zoom: float, *, only_dice: bool = False) -> tuple[Array, Array]:
        """Boxes round possible stacks and dice, many overlapping, and their scores."""
        height, width = picture.shape[:2]
        size = max(round(width * zoom), 1), max(round(height * zoom), 1)
        small = halved_towards(picture, size[0])
        small = cv2.resize(small, size, interpolation=cv2.INTER_AREA if size[0] < small.shape[1] else cv2.INTER_LINEAR)
        padded = cv2.copyMakeBorder(small, 0, -size[1] % _STRIDE, 0, -size[0] % _STRIDE, cv2.BORDER_REPLICATE)
        rows = self._session.run(["boxes"], {"pictures": as_input([padded])})[0][0].T
        rows = rows[rows[:, 5 if only_dice else 4 :].max(axis=1) > _FAINTEST_BOX]
        return rows[:, :4] * np.tile([width / size[0], height / size[1]], 2), rows[:, 4:].max(axis=1)


class Classifier:
    def __init__(self, folder: Path) -> None:
        self._session = load_network(folder / CLASSIFIER_FILE, list(ANSWERS))
        inputs = {each.name: each.shape for each in self._session.get_inputs()}
        self.side: int = inputs["pictures"][-1]
        self._takes_white = "white" in inputs

    def read(self, cutouts: Sequence[Picture], white: Array) -> dict[str, Array]:
        """The classifier's raw answers, a row for each cut-out."""
        parts = []
        for first in range(0, len(cutouts), _READ_AT_ONCE):
            pictures = as_input(cutouts[first : first + _READ_AT_ONCE])
            told = {"white": np.tile(white, (len(pictures), 1))} if self._takes_white else {}
            parts.append(self._session.run(list(ANSWERS), {"pictures": pictures, **told}))
        answers = {name: np.concatenate([part[i] for part in parts]) for i, name in enumerate(ANSWERS)}
        # A model of format 1 knows no unreadable die.
        unknown = len(FACES) - answers["face"].shape[1]
        return answers | {"face": np.pad(answers["face"], ((0, 0), (0, unknown)), constant_values=-1e4)}


class StackClassifier:
    def __init__(self, folder: Path) -> None:
        self._session = load_network(folder / STACKS_FILE, ["colours"])

    def colours(self, cutouts: Sequence[Picture], white: Array, frames: Array) -> Array:
        """Raw scores, a row for each cut-out."""
        told = {"white": np.tile(white, (len(cutouts), 1)), "frames": frames.astype(np.float32)}
        return np.asarray(self._session.run(["colours"], {"pictures": as_input(cutouts), **told})[0])


def softmax(scores: Array) -> Array:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True), dtype=float)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def get_quantized_path(path: Path) -> Path:
    """Return the path of the 8-bit copy of the network at `path`."""
    return path.with_suffix(".int8.onnx")


def compute_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def load_network(path: Path, outputs: Sequence[str]) -> onnxruntime.InferenceSession:
    """Load the network at `path`, or its 8-bit copy if that records this file as its source. Raises BadInput."""
    if (quantized_path := get_quantized_path(path)).exists():
        session = _create_session(quantized_path, outputs)
        source_digest = session.get_modelmeta().custom_metadata_map.get(SOURCE_DIGEST_KEY)
        if not path.is_file() or source_digest == compute_digest(path):
            return session
    return _create_session(path, outputs)


def _create_session(path: Path, outputs: Sequence[str]) -> onnxruntime.InferenceSession:
    fix = "Give --model a folder that training wrote, or leave it out."
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 2, 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Pictures come in many sizes, and an arena would keep the memory of the largest for good.
    options.enable_cpu_mem_arena = False
    try:
        # By its path: given bytes, it would keep them in memory beside the loaded network.
        session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no narrower base
        raise BadInput(f"{path} is missing or is not a model. {fix}") from error
    if not set(outputs) <= {output.name for output in session.get_outputs()}:
        raise BadInput(f"{path} is not one of Pyramid Companion's models. {fix}")
    return session
