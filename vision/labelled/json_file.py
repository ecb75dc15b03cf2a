"""Edits single entries of a labels.json, preserving the text of everything else."""

import json
import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from rules.errors import BadInput
from rules.files import read_text, write_atomically
from vision.labelled.files import MAX_FILE_LENGTH, normalize_key, normalize_text, prepare_directory
from vision.labelled.labels import FORMAT, LABELS_FILE, MODEL_LABELLED, Labels

EDIT_LOCK = threading.RLock()
"""Held from opening a file to saving it, since the page's editor and a running game change the same files."""

_PUNCTUATION = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


@dataclass
class Entry:
    """One item of "images"."""

    text: str
    separator: str
    """The comma and the spacing before it."""
    line: int = 0

    def read(self) -> Any:
        return json.loads(self.text)

    def write(self, image: dict[str, Any]) -> None:
        self.text = json.dumps(image, ensure_ascii=False)


class LabelsFile:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.source = get_field(_parse_document(text, path), "source")
        self.entries: list[Entry] = []
        end = _find_images_offset(text)
        self._head = text[:end]
        line = 1 + self._head.count("\n")
        for start, stop in _iterate_value_spans(text, end):
            line += text.count("\n", end, start)
            self.entries.append(Entry(text[start:stop], text[end:start], line))
            line, end = line + text.count("\n", start, stop), stop
        self._tail = text[end:]

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(path, read_text(path, MAX_FILE_LENGTH))

    @classmethod
    def new(cls, path: Path, labelled_by: str) -> Self:
        head = json.dumps({"format": FORMAT, "source": {"labelled_by": labelled_by}})[:-1]
        return cls(path, head + ', "images": [\n]}\n')

    def append(self, image: dict[str, Any]) -> None:
        self.entries.append(Entry("", ",\n" if self.entries else "\n"))
        self.entries[-1].write(image)

    def remove(self, entry: Entry) -> None:
        first_lead = self.entries[0].separator
        self.entries = [each for each in self.entries if each is not entry]
        if self.entries:
            self.entries[0].separator = first_lead

    def save(self) -> None:
        """Write the file atomically. Raises BadInput."""
        text = self._head + "".join(entry.separator + entry.text for entry in self.entries) + self._tail
        if len(text) > MAX_FILE_LENGTH:
            raise BadInput(f"{self.path} would pass the limit of {MAX_FILE_LENGTH:,} characters. Start another set.")
        with prepare_directory(self.path.parent):
            write_atomically(self.path, text.encode(errors="backslashreplace"))


def write_labels(directory: Path, images: Sequence[Labels], labelled_by: str) -> None:
    """Write `images` as the labels file of `directory`, one entry per line."""
    file, by_a_model = LabelsFile.new(directory / LABELS_FILE, labelled_by), labelled_by.startswith(MODEL_LABELLED)
    for image in images:
        file.append((replace(image, reviewed=bool(image.reviewed)) if by_a_model else image).as_json())
    file.save()


def get_field(entry: object, key: str) -> Any:
    """Return the value of `key` in `entry` under any spelling, or None."""
    return entry.get(_find_key(entry, key)) if isinstance(entry, dict) else None


def set_field(entry: dict[str, Any], key: str, value: object) -> None:
    """Set `key` in `entry`, keeping its existing spelling."""
    entry[_find_key(entry, key)] = value


def _find_key(entry: dict[str, Any], key: str) -> str:
    return next((spelling for spelling in reversed(entry) if normalize_key(spelling) == key), key)


def _parse_document(text: str, path: Path) -> object:
    """Parse `text`, and check its format and its "images" list. Raises BadInput."""
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        found = f"at {text[error.pos :][:20]!r}" if text[error.pos :] else "at the end"
        raise BadInput(f"{path}, line {error.lineno}: {error.msg}, {found}. Mend the JSON there.") from None
    except RecursionError, ValueError:
        raise BadInput(f"{path}, line 1: it is nested too deeply, or a number is too long. Mend the JSON.") from None
    if not isinstance(get_field(content, "images"), list):
        raise BadInput(f'{path}, line 1: there is no list of "images". Write it as {{"images": [...]}}.')
    if normalize_text(version := content.get(_find_key(content, "format"), FORMAT)) != str(FORMAT):
        raise BadInput(f"{path}, line 1: it is in format {version}, and this release reads {FORMAT}. Please upgrade.")
    return content


def _find_images_offset(text: str) -> int:
    """Return the offset just after the opening bracket of the top-level "images" list."""
    spans = list(_iterate_value_spans(text, text.index("{") + 1))
    return max(
        start + 1
        for key, (start, _) in zip(spans[::2], spans[1::2], strict=True)
        if normalize_key(json.loads(text[slice(*key)])) == "images" and text[start] == "["
    )


def _iterate_value_spans(text: str, position: int) -> Iterator[tuple[int, int]]:
    """Yield the start and stop offsets of each JSON value from `position` up to the closing bracket."""
    while (gap := _PUNCTUATION.match(text, position)) and text[gap.end()] not in "]}":
        _, position = _DECODER.raw_decode(text, gap.end())
        yield gap.end(), position
