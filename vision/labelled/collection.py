"""The labelled sets in or below a directory, as the page's editor lists, changes and deletes their images."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rules.errors import BadInput
from vision.labelled.editing import EditedObject, apply_objects
from vision.labelled.files import find_labels_files, prepare_directory
from vision.labelled.json_file import EDIT_LOCK, Entry, LabelsFile
from vision.labelled.json_reader import parse_labels, read_entry
from vision.labelled.labels import Labels
from vision.pictures import read_picture


class ListedImage(NamedTuple):
    id: str
    """A digest of its labels file and its name, so that a request never carries a path."""
    file: LabelsFile
    entry: Entry
    path: Path
    labels: Labels

    @property
    def revision(self) -> str:
        return _compute_digest(self.entry.text)


class ImageCollection:
    def __init__(self, root: Path) -> None:
        self.root = root

    def list_images(self) -> tuple[list[ListedImage], list[str]]:
        """Return the valid images, and a message for each invalid entry or file."""
        images, errors = list[ListedImage](), list[str]()
        for path in find_labels_files(self.root):
            images += _read_images(path, errors)
        return images, errors

    def find_image(self, image_id: str) -> ListedImage:
        """Raises BadInput if no valid image has `image_id`."""
        paths = (path for path in find_labels_files(self.root) if image_id.startswith(_compute_digest(str(path))))
        for image in (image for path in paths for image in _read_images(path, [])):
            if image.id == image_id:
                return image
        raise BadInput("That picture is no longer in the set. Reload the page.")

    def save_objects(self, image_id: str, revision: str, objects: list[EditedObject], complete: bool) -> None:
        """Replace the image's labels and mark it reviewed. Raises BadInput if they changed since `revision`."""
        with EDIT_LOCK:
            image = self.find_image(image_id)
            if image.revision != revision:
                raise BadInput(
                    "These labels were changed elsewhere meanwhile. Reload the page, and correct them again."
                )
            height, width = read_picture(image.path).shape[:2]
            entry = image.entry.read()
            apply_objects(entry, image.labels, (width, height), objects, complete)
            image.entry.write(entry)
            try:
                parse_labels(image.entry.text)
            except ValueError as error:
                raise BadInput(f"Nothing was saved: {error}.") from None
            image.file.save()

    def delete_image(self, image_id: str) -> None:
        """Remove the image's entry, and its file if that is inside `root`."""
        with EDIT_LOCK:
            image = self.find_image(image_id)
            image.file.remove(image.entry)
            with prepare_directory(image.file.path.parent):
                image.file.save()
                if image.path.resolve().is_relative_to(self.root.resolve()):
                    image.path.unlink()


def _read_images(path: Path, errors: list[str]) -> Iterator[ListedImage]:
    """Yield the valid images of the labels file at `path`, and append to `errors` what is invalid."""
    try:
        file = LabelsFile.open(path)
    except BadInput as error:
        errors.append(str(error))
        return
    for entry in file.entries:
        try:
            image_path, labels = read_entry(file, entry)
        except ValueError as error:
            errors.append(f"{path}, line {entry.line}: {error}.")
        else:
            yield ListedImage(
                _compute_digest(str(path)) + _compute_digest(labels.file), file, entry, image_path, labels
            )


def _compute_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]
