"""Appends the recognizer's readings to a labelled set."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rules.errors import BadInput
from vision.labelled.files import canonicalize_path, find_labels_files
from vision.labelled.json_file import LabelsFile, get_field
from vision.labelled.labels import LABELS_FILE, MODEL_LABELLED, Labels


class SetWriter:
    """Appends to the set in `directory`, which need not exist yet and may contain invalid labels."""

    def __init__(self, directory: Path) -> None:
        files = find_labels_files(directory)
        self.path = next((file for file in files if file.parent == directory), directory / LABELS_FILE)
        self.added_count = 0
        self._listed_paths = _read_listed_paths(self.path) if self.path in files else set()
        for file in set(files) - {self.path}:
            with suppress(BadInput):  # another program's file may have the same name
                self._listed_paths |= _read_listed_paths(file)

    def __contains__(self, image_path: Path) -> bool:
        return canonicalize_path(image_path) in self._listed_paths

    def create(self) -> None:
        """Write an empty labels file unless one exists."""
        if not self.path.exists():
            LabelsFile.new(self.path, MODEL_LABELLED).save()

    def add(self, image_path: Path, reading: Labels) -> None:
        """Append `reading` as unreviewed and save. The file is read again, since its owner may be editing it."""
        file = LabelsFile.open(self.path)
        file.append(
            replace(reading, file=_format_relative_path(self.path.parent, image_path), reviewed=False).as_json()
        )
        file.save()
        self._listed_paths.add(canonicalize_path(image_path))
        self.added_count += 1


def _read_listed_paths(file: Path) -> set[str]:
    names = (get_field(entry.read(), "file") for entry in LabelsFile.open(file).entries)
    return {canonicalize_path(file.parent / name.replace("\\", "/")) for name in names if isinstance(name, str)}


def _format_relative_path(directory: Path, image_path: Path) -> str:
    """Return `image_path` relative to `directory`, or absolute if it is on another drive."""
    directory, image_path = directory.resolve(), image_path.resolve()
    return (
        Path(os.path.relpath(image_path, directory)) if image_path.drive == directory.drive else image_path
    ).as_posix()
