"""Stores what Check my set learned, and the photos that it learned from, in the data directory."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from os import PathLike
from pathlib import Path
from uuid import uuid4

import msgspec
import numpy as np

from rules.errors import BadInput
from rules.files import write_atomically
from vision.cutouts import COLOURS
from vision.detection.eye import Eye
from vision.detection.networks import SHIPPED_MODEL
from vision.labelled.files import prepare_directory
from vision.labelled.json_file import write_labels
from vision.labelled.labels import Labels
from vision.labelled.sets import open_set
from vision.pictures import Picture, read_picture, write_picture
from vision.set_check.photos import collect_samples
from vision.set_check.profile import Correction, SetProfile

FORMAT = 1
_LABELLED_BY = "the layouts of Check my set; the boxes and the dice are model-labelled"


class _StoredCorrection(msgspec.Struct):
    """Field names are the file's keys, here and in `_StoredProfile`."""

    log_probabilities: list[list[float]]
    weights: list[list[float]]


class _StoredProfile(msgspec.Struct):
    model: str
    """The digest of the model whose probabilities it corrects."""
    photos: str
    """The name of its labelled set."""
    colours: _StoredCorrection
    sizes: _StoredCorrection


class SetProfileStore:
    def __init__(self, data_directory: Path, model_directory: Path | None) -> None:
        # Each format has its own file, so that no version overwrites another's.
        self.path = data_directory / f"set-profile-{FORMAT}.json"
        self._photos_directory = data_directory / "pictures"
        self._model_directory = model_directory or SHIPPED_MODEL

    def apply_to(self, eye: Eye) -> Eye:
        """Return `eye` corrected by the stored profile, or `eye` itself if none is usable.

        A profile that was fitted to another model is fitted again from its photos.
        """
        if not self.path.exists():
            return eye
        try:
            stored = msgspec.json.decode(self.path.read_bytes(), type=_StoredProfile)
            if stored.model == self._compute_model_digest():
                profile = SetProfile(
                    _decode_correction(stored.colours, len(COLOURS)), _decode_correction(stored.sizes, 3)
                )
            else:
                images = open_set(self._photos_directory / stored.photos)
                samples = [each for path, labels in images for each in collect_samples(eye, read_picture(path), labels)]
                if not samples:
                    raise BadInput("its photos show no pieces")
                self.save_profile(profile := SetProfile.fit(samples), stored.photos)
        except (OSError, ValueError, BadInput) as error:
            logging.getLogger(__name__).warning("%s is not used (%s). Run Check my set again.", self.path, error)
            return eye
        return eye.with_correction(profile.correct)

    def save_photos(self, images: Sequence[tuple[Picture, Labels]]) -> str:
        """Write `images` as a new labelled set, and return its name. Raises BadInput."""
        name = f"check-{datetime.now():%Y-%m-%d}-{uuid4().hex[:6]}"
        with prepare_directory(directory := self._photos_directory / name):
            for image, labels in images:
                write_picture(directory / labels.file, image, quality=95)
        write_labels(directory, [replace(labels, game=name) for _, labels in images], _LABELLED_BY)
        return name

    def save_profile(self, profile: SetProfile, photos_name: str) -> None:
        """Raises BadInput."""
        stored = _StoredProfile(
            self._compute_model_digest(),
            photos_name,
            _encode_correction(profile.colours),
            _encode_correction(profile.sizes),
        )
        with prepare_directory(self.path.parent):
            write_atomically(self.path, msgspec.json.encode(stored))

    def delete_profile(self) -> None:
        """The photos stay. Raises BadInput."""
        with prepare_directory(self.path.parent):
            self.path.unlink(missing_ok=True)

    def _compute_model_digest(self) -> str:
        digest = hashlib.sha256()
        for path in sorted(path for path in self._model_directory.iterdir() if path.suffix in (".onnx", ".json")):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()


def load_profiled_eye(model_directory: str | PathLike[str] | None, data_directory: str | PathLike[str] | None) -> Eye:
    """Load the model in `model_directory`, or the shipped one, with the profile in `data_directory` if it has one."""
    model = Path(model_directory) if model_directory else None
    return SetProfileStore(Path(data_directory), model).apply_to(Eye(model)) if data_directory else Eye(model)


def _encode_correction(correction: Correction) -> _StoredCorrection:
    return _StoredCorrection(correction.log_probabilities.tolist(), correction.weights.tolist())


def _decode_correction(stored: _StoredCorrection, class_count: int) -> Correction:
    """Raises ValueError unless both tables have one row for each sample and `class_count` columns."""
    shape = len(stored.weights), class_count
    return Correction(np.reshape(stored.log_probabilities, shape), np.reshape(stored.weights, shape))
