"""Helpers shared by the readers and writers of labelled sets."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rules.errors import BadInput
from vision.labelled.labels import LABELS_FILE
from vision.pictures import files_in

MAX_FILE_LENGTH = 50_000_000
"""In characters."""
_MAX_ERRORS_SHOWN = 20


def normalize_text(value: object) -> str:
    """Return `value` as case-folded NFKC text with single spaces, and without a trailing ".0"."""
    return " ".join(unicodedata.normalize("NFKC", str(value)).casefold().split()).removesuffix(".0")


def normalize_key(key: str) -> str:
    """Return `key` normalized, with "color" respelled as "colour"."""
    return normalize_text(key).replace("color", "colour")


def raise_errors(errors: Sequence[str]) -> None:
    """Raise BadInput listing the first `_MAX_ERRORS_SHOWN` of `errors`, if there are any."""
    if errors:
        hidden_count = len(errors) - _MAX_ERRORS_SHOWN
        raise BadInput(
            "\n".join(errors[:_MAX_ERRORS_SHOWN]) + (f"\nAnd {hidden_count} more." if hidden_count > 0 else "")
        )


def find_labels_files(path: Path) -> list[Path]:
    """Return every labels.json in or below the directory `path`, or `path` itself if it is a JSON file."""
    if path.is_dir():
        return [file for file in files_in(path) if file.name.lower() == LABELS_FILE]
    return [path] if path.is_file() and path.suffix.lower() == ".json" else []


@contextmanager
def prepare_directory(directory: Path) -> Iterator[None]:
    """Create `directory`, and convert an OSError in the block to BadInput."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise BadInput(f"Nothing can be written in {directory} ({error.strerror}). Choose another folder.") from None


def canonicalize_path(image_path: Path) -> str:
    # Unlike Path's, this call takes any text.
    """Return a string that is equal for all paths to the file `image_path`."""
    path = os.path.realpath(image_path) if os.path.exists(image_path) else os.path.abspath(image_path)  # noqa: PTH100, PTH110
    return unicodedata.normalize("NFC", os.path.normcase(path))
