"""Writes a set as a YOLO directory, in a layout that Ultralytics, CVAT, Label Studio and Roboflow accept."""

import hashlib
import re
import shutil
import unicodedata
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from rules.errors import BadInput
from vision.labelled.baselines import Baselines, compute_revision
from vision.labelled.files import find_labels_files, prepare_directory
from vision.labelled.json_file import LabelsFile
from vision.labelled.json_reader import read_entries
from vision.labelled.labels import Labels
from vision.labelled.sets import open_set
from vision.labelled.yolo_classes import FIXED_CLASS_NAMES, IMAGE_TAGS, format_class_name
from vision.labelled.yolo_rows import ImageSize, Row, labels_to_rows
from vision.pictures import open_image, read_picture, write_picture

EXPORT_CODE = re.compile(r"(pc[0-9a-f]{12})(r[0-9a-f]{6})?")
"""The image key and label revision in an exported name. Editors change a name's punctuation, but leave this."""
_VALIDATION_SHARE = 0.2


def compute_image_key(image_path: Path, labels: Labels) -> str:
    """Return a digest of the image's name and content, which survives moving the set."""
    name = unicodedata.normalize("NFC", labels.file).encode(errors="replace")
    return f"pc{hashlib.sha256(name + image_path.read_bytes()).hexdigest()[:12]}"


def compute_export_code(path: Path, labels: Labels) -> str:
    """Return the code in the exported name of the image at `path`, which `EXPORT_CODE` matches."""
    return f"{compute_image_key(path, labels)}r{compute_revision(labels)}"


def export_yolo(set_path: Path, output_path: Path, class_map: Path | None = None) -> int:
    """Export the set at `set_path` to the new directory or zip `output_path`, and return the image count."""
    images = open_set(set_path, class_map)
    if output_path.is_file() or any(output_path.glob("*")):
        raise BadInput(f"{output_path} is there already, and may hold corrections. Give a new name.")
    with (
        prepare_directory(output_path.parent),
        TemporaryDirectory(prefix=".", dir=output_path.parent) as temporary_directory,
    ):
        staging_directory = Path(temporary_directory, "set")
        count = _write_directory(images, staging_directory)
        if output_path.suffix.lower() == ".zip":
            Path(shutil.make_archive(str(staging_directory), "zip", staging_directory)).rename(output_path)
        else:
            output_path.mkdir(exist_ok=True)
            for part in list(staging_directory.iterdir()):
                part.rename(output_path / part.name)
    for file in find_labels_files(set_path):
        entries = read_entries(LabelsFile.open(file))
        Baselines(file.parent).save({compute_export_code(path, labels): labels for _, path, labels in entries})
    return count


def _write_directory(images: Sequence[tuple[Path, Labels]], output_path: Path) -> int:
    named = {
        f"{_slugify_name(path.stem)}-{compute_export_code(path, labels)}": (path, labels) for path, labels in images
    }
    validation_names = _choose_validation_names({name: labels for name, (_, labels) in named.items()})
    rows_by_file: dict[Path, tuple[list[Row], ImageSize]] = {}
    for name, (path, labels) in named.items():
        split = output_path / ("val" if name in validation_names else "train")
        for directory in ("images", "labels"):
            (split / directory).mkdir(parents=True, exist_ok=True)
        size = _copy_upright(path, split / "images" / name)
        rows = [row for row in labels_to_rows(labels, size) if row.label_class not in IMAGE_TAGS]
        rows_by_file[split / "labels" / f"{name}.txt"] = rows, size

    used_names = {format_class_name(row.label_class) for rows, _ in rows_by_file.values() for row in rows}
    class_names = [*FIXED_CLASS_NAMES, *sorted(used_names.difference(FIXED_CLASS_NAMES))]
    class_ids = {name: class_id for class_id, name in enumerate(class_names)}
    for file, (rows, size) in rows_by_file.items():
        file.write_text(
            "".join(_format_row(class_ids[format_class_name(row.label_class)], row, size) for row in rows), "utf-8"
        )
    for split in list(output_path.iterdir()):
        (split / "classes.txt").write_text("".join(f"{name}\n" for name in class_names), encoding="utf-8")
    data = {
        "train": "train/images",
        "val": "val/images" if validation_names else "train/images",
        "names": class_names,
        # Ultralytics and the editors ignore these keys.
        "unreviewed": [name for name, (_, labels) in named.items() if labels.reviewed is False],
        "incomplete": [name for name, (_, labels) in named.items() if not labels.complete],
        "unlabelled": [key for key in ("pieces", "dice") if all(key not in each.as_json() for _, each in images)],
    }
    (output_path / "data.yaml").write_text(yaml.safe_dump(data, sort_keys=False), encoding="utf-8")
    return len(named)


def _format_row(class_id: int, row: Row, size: ImageSize) -> str:
    (x, y), (left, top, right, bottom), (width, height) = row.centre, row.box, size
    fractions = (x / width, y / height, (right - left) / width, (bottom - top) / height)
    return f"{class_id} {' '.join(f'{fraction:.6f}' for fraction in fractions)}\n"


def _choose_validation_names(images: Mapping[str, Labels]) -> set[str]:
    """Return about `_VALIDATION_SHARE` of the names in `images`, and none only if there is one image.

    A game's images stay together unless there is only one game. The choice is a hash of the game or file name, so
    that an image keeps its split as the set grows.
    """
    groups = {name: labels.game or labels.file for name, labels in images.items()}
    if len(set(groups.values())) == 1:
        groups = {name: labels.file for name, labels in images.items()}
    hashes = {group: zlib.crc32(group.encode(errors="replace")) / 2**32 for group in groups.values()}
    ranked = sorted(hashes, key=hashes.__getitem__)
    count = max(sum(value < _VALIDATION_SHARE for value in hashes.values()), 1)
    chosen = set(ranked[: min(count, len(ranked) - 1)])
    return {name for name, group in groups.items() if group in chosen}


def _copy_upright(path: Path, target: Path) -> ImageSize:
    """Copy `path` to `target` with EXIF orientation applied and EXIF and XMP removed. Return its size."""
    pixels = read_picture(path)
    with open_image(path) as image:
        suffix = {"JPEG": ".jpg", "PNG": ".png"}.get(image.format or "")
        is_plain = image.mode in ("RGB", "L") and not image.getexif() and "xmp" not in image.info
    if suffix and is_plain:
        shutil.copyfile(path, target.with_suffix(suffix))
    else:
        write_picture(target.with_suffix(".jpg"), pixels, quality=95)
    return pixels.shape[1], pixels.shape[0]


def _slugify_name(name: str) -> str:
    letters = unicodedata.normalize("NFKD", EXPORT_CODE.sub("", name)).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[A-Za-z0-9]+", letters))[:60] or "picture"
