"""Marks the images of a set as reviewed."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from rules.errors import BadInput
from vision.labelled.files import canonicalize_path, find_labels_files, raise_errors
from vision.labelled.json_file import LabelsFile, get_field, set_field
from vision.labelled.json_reader import read_entries
from vision.labelled.labels import LABELS_FILE


def mark_reviewed(path: Path, image_paths: Sequence[Path] = (), reviewed: bool = True) -> int:
    """Set the `reviewed` mark of `image_paths`, or of all undisputed images, and return their count.

    Each of `image_paths` is a path, or a name as the labels give it. Raises BadInput unless it matches one image.
    """
    files = [LabelsFile.open(file) for file in find_labels_files(path)]
    if not files:
        raise BadInput(f"There is no {LABELS_FILE} in {path}. Give a set's folder; import a YOLO folder first.")
    listed = [(file, *each) for file in files for each in read_entries(file)]
    by_path, by_name = defaultdict(set), defaultdict(set)
    for _, _, image_path, labels in listed if image_paths else ():
        by_path[canonicalize_path(image_path)].add(image_path)
        for name in (labels.file, image_path.name):
            by_name[_normalize_name(name)].add(image_path)
    selected, errors = set[Path](), []
    for requested in image_paths:
        found = by_path[canonicalize_path(requested)] or by_name[_normalize_name(requested)]
        if len(found) != 1:
            errors.append(
                f"{len(found) or 'No'} pictures of {path} are called {requested}. Give the path of one of them."
            )
        selected |= found
    raise_errors(errors)
    if not image_paths:  # Disputed labels are probably wrong, so they are marked only by name.
        selected = {image_path for _, _, image_path, labels in listed if not labels.disputed}
    marked = [(file, entry) for file, entry, image_path, _ in listed if image_path in selected]
    for _, entry in marked:
        content = entry.read()
        set_field(content, "reviewed", reviewed)
        if reviewed and get_field(content, "disputed") is True:
            set_field(content, "disputed", False)
        entry.write(content)
    for file in {file for file, _ in marked}:
        file.save()
    return len(marked)


def _normalize_name(path: Path | str) -> str:
    return unicodedata.normalize("NFC", Path(path).as_posix()).casefold()
