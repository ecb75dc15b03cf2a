"""Imports a YOLO directory into a set: corrections to exported images, and new images."""

import shutil
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from rules.errors import BadInput
from vision.labelled.baselines import Baselines, compute_revision
from vision.labelled.files import find_labels_files, prepare_directory, raise_errors
from vision.labelled.json_file import Entry, LabelsFile
from vision.labelled.json_reader import read_entries
from vision.labelled.labels import LABELS_FILE, Labels
from vision.labelled.merging import Json, apply_edited_rows, round_values
from vision.labelled.three_way import MergeConflict, merge_rows
from vision.labelled.yolo_classes import IMAGE_TAGS, get_kind
from vision.labelled.yolo_export import EXPORT_CODE, compute_image_key
from vision.labelled.yolo_names import find_names_file, is_names_file
from vision.labelled.yolo_reader import Item, YoloDirectory
from vision.labelled.yolo_rows import Row, labels_to_rows
from vision.pictures import Picture, read_picture

_MIN_CORRELATION = 0.9
"""How well two thumbnails correlate if one is the other, only stretched or compressed."""
_AUGMENTATION_ADVICE = "Export it again with no augmentation, cropping or padding, or import it into a new folder."


@dataclass
class ImportCounts:
    """Image counts. `kept` counts those whose corrections in the set, made after the export, were preserved."""

    changed: int = 0
    unchanged: int = 0
    added: int = 0
    kept: int = 0


class _Target(NamedTuple):
    """An entry of the set that a returned image applies to."""

    file: LabelsFile
    entry: Entry
    image_path: Path
    labels: Labels


def import_yolo(yolo: Path, path: Path, class_map: Path | None = None, *, force: bool = False) -> ImportCounts:
    """Merge the YOLO directory `yolo` into the set at `path`. With `force`, its boxes replace later corrections.

    Nothing is written unless every item is valid. A labels file that changes is first copied to a .bak.
    """
    names = find_names_file(yolo, class_map) if yolo.is_dir() else yolo
    directory = YoloDirectory(names, class_map) if names and is_names_file(names) else None
    items = directory.list_items() if directory else []
    if not (names and directory and (items := items + directory.list_indexed_items(items))):
        raise BadInput(f"{yolo} is no YOLO folder. Give an unzipped one, with its labels and data.yaml or classes.txt.")
    files = [LabelsFile.open(file) for file in find_labels_files(path)]
    targets: dict[str, list[_Target]] = defaultdict(list)
    for file in files:
        for entry, image_path, labels in read_entries(file):
            targets[compute_image_key(image_path, labels)].append(_Target(file, entry, image_path, labels))
    root_file = next((file for file in files if path in (file.path, file.path.parent)), None)
    root_file = root_file or LabelsFile.new(
        path / LABELS_FILE, f"the makers of the YOLO set {names.resolve().parent.name}"
    )
    baselines = {file: Baselines(file.path.parent) for file in {root_file, *files}}

    counts, errors, modified_files = ImportCounts(), [], set()
    returned: dict[str, Item] = {}
    copies: dict[Path, Path] = {}
    new_baselines: dict[str, Labels] = {}
    for item in items:
        try:
            if code := next((code for code in _list_codes(item, names.parent) if code[0] in targets), None):
                key, revision = code
                if (first := returned.setdefault(key, item)) is not item:
                    raise BadInput(f"{item.path} and {first.path} are copies of one picture. {_AUGMENTATION_ADVICE}")
                changed = kept = False
                for target in targets[key]:
                    is_current = force or revision == f"r{compute_revision(target.labels)}"
                    base = target.labels if is_current else baselines[target.file].get(key + revision)
                    entry_changed, entry_kept = _apply_item(directory, item, target, base)
                    changed, kept = changed or entry_changed, kept or entry_kept
                    modified_files |= {target.file} if entry_changed else set()
                counts.changed += changed
                counts.unchanged += not changed
                counts.kept += kept
            elif not item.listed_name:
                image_path, labels = directory.read_labels(item)
                labels = replace(labels, file=_get_relative_name(image_path, names.parent))
                copies[image_path] = _check_destination(image_path, root_file.path.parent / labels.file)
                root_file.append(round_values(labels.as_json()))
                new_baselines[compute_image_key(image_path, labels)] = labels
                modified_files.add(root_file)
                counts.added += 1
        except BadInput as error:
            errors.append(str(error))
    raise_errors(errors)
    _save_changes(copies, modified_files)
    if new_baselines:
        baselines[root_file].save(new_baselines)
    return counts


def _list_codes(item: Item, root: Path) -> list[tuple[str, str]]:
    """Return the possible (key, revision) pairs of `item`: from an earlier import, then from its exported name."""
    imported = (
        [(compute_image_key(item.image_path, Labels(_get_relative_name(item.image_path, root))), "")]
        if item.image_path
        else []
    )
    return imported + EXPORT_CODE.findall(item.path.name.lower())


def _get_relative_name(image_path: Path, root: Path) -> str:
    return image_path.relative_to(root).as_posix()


def _check_destination(image_path: Path, destination: Path) -> Path:
    """Return `destination`. Raises BadInput if a file other than a copy of `image_path` is there."""
    if destination.exists() and not (destination.is_file() and destination.read_bytes() == image_path.read_bytes()):
        raise BadInput(f"{image_path} would overwrite {destination}, which differs. Rename it and its labels.")
    return destination


def _apply_item(directory: YoloDirectory, item: Item, target: _Target, base: Labels | None) -> tuple[bool, bool]:
    """Apply the changes from `base` to `item` to the target's entry. If `base` is unknown, any difference conflicts.

    Return whether the entry changed, and whether it still differs from `item`.
    """
    pixels = read_picture(target.image_path)
    if item.image_path and not _is_same_framing(pixels, read_picture(item.image_path)):
        raise BadInput(f"{item.image_path} is no longer framed as {target.image_path} is. {_AUGMENTATION_ADVICE}")
    size = pixels.shape[1], pixels.shape[0]
    rows, base_rows = directory.read_rows(item, size), labels_to_rows(base or target.labels, size)
    code = EXPORT_CODE.search(item.path.name.lower())
    if not code:  # It was never exported, so a kind without a class was not deleted.
        rows += [row for row in base_rows if get_kind(row.label_class) not in directory.kinds]
    elif code[2]:  # An export with a revision has no boxes for image tags.
        rows += [row for row in base_rows if row.label_class in IMAGE_TAGS]

    def apply_rows(new_rows: list[Row]) -> Json:
        image: Json = target.entry.read()
        apply_edited_rows(image, target.labels, item, new_rows, size)
        return image

    original = target.entry.read()
    merged = replaced = apply_rows(rows)
    if replaced != original and base is not target.labels:
        try:
            if base is None:
                raise MergeConflict
            merged = apply_rows(merge_rows(base_rows, labels_to_rows(target.labels, size), rows, size))
        except MergeConflict:
            raise BadInput(
                f"{item.path} may undo a later correction to {target.image_path}. Export the set again and correct "
                "it there, or add --force to let the editor's boxes win."
            ) from None
    if merged != original:
        target.entry.write(merged)
    return merged != original, merged != replaced


def _is_same_framing(one: Picture, other: Picture) -> bool:
    """Return whether the images differ only by scaling, which preserves normalized boxes."""
    first, second = (
        cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), (32, 32), interpolation=cv2.INTER_AREA).ravel()
        for pixels in (one, other)
    )
    if min(first.std(), second.std()) < 1:  # blank pictures have no correlation
        return bool(max(first.std(), second.std()) < 2)
    return bool(np.corrcoef(first, second)[0, 1] > _MIN_CORRELATION)


def _save_changes(copies: dict[Path, Path], files: set[LabelsFile]) -> None:
    for image_path, destination in copies.items():
        if not destination.exists():
            with prepare_directory(destination.parent):
                shutil.copyfile(image_path, destination)
    for file in files:
        if file.path.exists():
            with prepare_directory(file.path.parent):
                shutil.copyfile(file.path, file.path.with_name(f"{file.path.name}.bak"))
        file.save()
