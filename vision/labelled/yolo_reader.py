"""Reads YOLO directories as Ultralytics, CVAT, Label Studio and Roboflow write them."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from rules.errors import BadInput
from rules.files import read_text
from vision.labelled.files import MAX_FILE_LENGTH, normalize_text, raise_errors
from vision.labelled.labels import DieLabel, Labels, PieceLabel
from vision.labelled.yolo_classes import IMAGE_TAGS, get_kind
from vision.labelled.yolo_names import has_keypoints, read_classes, read_list
from vision.labelled.yolo_rows import Box, ImageSize, Row, rows_to_labels
from vision.pictures import files_in, is_picture, pictures_in, read_picture


class Item(NamedTuple):
    """An image and its label file. If both are missing, `listed_name` is its line in an index such as train.txt."""

    image_path: Path | None
    file: Path | None
    listed_name: str = ""

    @property
    def path(self) -> Path:
        return self.file or self.image_path or Path(self.listed_name)


class YoloDirectory:
    def __init__(self, names_file: Path, class_map: Path | None) -> None:
        self._root = names_file.parent
        self._classes = read_classes(names_file, class_map)
        self.kinds = {get_kind(label_class) for label_class in self._classes.values()}
        unlabelled = read_list(names_file, "unlabelled")
        self.kinds -= {kind for key, kind in (("pieces", PieceLabel), ("dice", DieLabel)) if key in unlabelled}
        self._tagged_stems = {tag: read_list(names_file, tag) for tag in IMAGE_TAGS}
        self._keypoints = has_keypoints(names_file)

    def list_items(self) -> list[Item]:
        pairs = [(directory.with_name("images"), directory) for directory in sorted(self._root.rglob("labels"))]
        pairs += [(directory, directory) for directory in sorted(self._root.glob("obj_*_data"))]
        items = []
        for images, labels in (pair for pair in pairs if pair[1].is_dir()):
            stems_by_path = {path: _get_stem(path, images) for path in pictures_in(images)}
            files = {_get_stem(path, labels): path for path in files_in(labels) if path.suffix.lower() == ".txt"}
            unpaired_files = [files[stem] for stem in sorted(files.keys() - stems_by_path.values())]
            items += [Item(None, file) for file in unpaired_files if file.name != "classes.txt"]
            items += [Item(image_path, files.get(stem)) for image_path, stem in stems_by_path.items()]
        return items

    def list_indexed_items(self, known: Sequence[Item]) -> list[Item]:
        """Return the images that only an index names. CVAT writes no label file for an image without boxes."""
        stems = {item.path.stem for item in known}
        indexes = [
            file for file in sorted(self._root.glob("[!.]*")) if file.suffix.lower() == ".txt" and file.is_file()
        ]
        lines = (line.strip() for file in indexes for line in read_text(file, MAX_FILE_LENGTH).split("\n"))
        names = dict.fromkeys(PureWindowsPath(line).name for line in lines if is_picture(Path(line)))
        return [Item(None, None, name) for name in names if Path(name).stem not in stems]

    def read_labels(self, item: Item) -> tuple[Path, Labels]:
        """Return the image path and labels of `item`. A kind of object without a class is unlabelled."""
        if item.image_path is None:
            raise BadInput(
                f"{item.file}, line 1: its picture is missing. Put it back, remove this file, or export the set again "
                "with its images."
            )
        height, width = read_picture(item.image_path).shape[:2]
        levels_known = any(getattr(label_class, "level", None) is not None for label_class in self._classes.values())
        tags = [Row(tag, (0, 0, width, height)) for tag, stems in self._tagged_stems.items() if item.path.stem in stems]
        labels = build_item_labels(item, self.read_rows(item, (width, height)) + tags, levels_known)
        pieces = labels.pieces if labels.pieces or PieceLabel in self.kinds else None
        dice = labels.dice if labels.dice or DieLabel in self.kinds else None
        return item.image_path, replace(labels, file=item.image_path.name, pieces=pieces, dice=dice)

    def read_rows(self, item: Item, size: ImageSize) -> list[Row]:
        """Return the rows of `item` in pixels. As in Ultralytics, a missing label file means no objects."""
        rows = []
        for number, line in enumerate(read_text(item.file, MAX_FILE_LENGTH).split("\n") if item.file else [], 1):
            if not line.strip():
                continue
            name, *fields = map(normalize_text, line.replace(",", ".").split())  # some tools write a decimal comma
            if not (box := _parse_box(fields[:4] if self._keypoints else fields, size)):
                raise BadInput(
                    f"{item.file}, line {number}: write a class and a box, x y width height, or a class and a "
                    "polygon's points, each from 0 to 1."
                )
            if name not in self._classes:
                known = ", ".join(self._classes)
                raise BadInput(f"{item.file}, line {number}: the class {name} is unknown. Choose from {known}.")
            rows.append(Row(self._classes[name], box))
        return rows


def read_yolo(names_file: Path, class_map: Path | None) -> list[tuple[Path, Labels]]:
    directory, images, errors = YoloDirectory(names_file, class_map), [], []
    for item in directory.list_items():
        try:
            images.append(directory.read_labels(item))
        except BadInput as error:
            errors.append(str(error))
    raise_errors(errors)
    return images


def build_item_labels(item: Item, rows: list[Row], levels_known: bool) -> Labels:
    try:
        return rows_to_labels(item.path.name, rows, levels_known)
    except ValueError as error:
        raise BadInput(f"{item.path}, line 1: {error}.") from None


def _get_stem(path: Path, directory: Path) -> str:
    return unicodedata.normalize("NFC", path.relative_to(directory).with_suffix("").as_posix())


def _parse_box(fields: list[str], size: ImageSize) -> Box | None:
    """Parse a box with an optional track id or confidence, or a polygon. Return None if it is invalid."""
    try:
        numbers = [float(get_field) * size[index % 2] for index, get_field in enumerate(fields)]
    except ValueError:
        return None
    if not all(map(math.isfinite, numbers)):
        return None
    if len(numbers) in (4, 5):
        x, y, width, height = numbers[:4]
    elif len(numbers) > 5 and len(numbers) % 2 == 0:
        xs, ys = numbers[::2], numbers[1::2]
        x, y, width, height = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2, max(xs) - min(xs), max(ys) - min(ys)
    else:
        return None
    box = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
    inside = 0 <= x <= size[0] and 0 <= y <= size[1] and width < 2 * size[0] and height < 2 * size[1]
    return box if inside and box[0] < box[2] and box[1] < box[3] else None
