"""Opens and validates a labelled image set, in labels.json or YOLO format."""

from pathlib import Path

from rules.errors import BadInput
from vision.labelled.files import find_labels_files
from vision.labelled.json_reader import read_json
from vision.labelled.labels import LABELS_FILE, Labels
from vision.labelled.roboflow import group_augmented_copies
from vision.labelled.yolo_names import find_names_file, is_names_file
from vision.labelled.yolo_reader import read_yolo

ImageSet = list[tuple[Path, Labels]]

_SET_ADVICE = f"Give a folder with a {LABELS_FILE}, or with a YOLO data.yaml or classes.txt."


def open_set(path: Path, class_map: Path | None = None) -> ImageSet:
    """Return the images of `path`: a labels file, a YOLO data file, or a directory of sets. Raises BadInput."""
    if not path.exists():
        raise BadInput(f"There is no set at {path}. {_SET_ADVICE}")
    if path.suffix.lower() == ".zip" and path.is_file():
        raise BadInput(f"{path} is an archive. Unzip it, and give the folder.")
    images: ImageSet = []
    for file in _find_set_files(path, class_map) if path.is_dir() else [path]:
        images += read_yolo(file, class_map) if is_names_file(file) else read_json(file)
    if not images:
        raise BadInput(f"{path} holds no labelled pictures. {_SET_ADVICE}")
    return group_augmented_copies(images)


def _find_set_files(directory: Path, class_map: Path | None) -> list[Path]:
    return find_labels_files(directory) or list(filter(None, [find_names_file(directory, class_map)]))
