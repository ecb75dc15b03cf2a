"""The labels as they were when a YOLO directory was exported or first imported: the base of a three-way merge."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from rules.errors import BadInput
from rules.files import write_atomically
from vision.labelled.json_reader import parse_labels
from vision.labelled.labels import Labels

BASELINES_FILE = ".exported-labels.json"


def compute_revision(labels: Labels) -> str:
    """Return a short digest of the fields of `labels` that an editor can change."""
    editable = replace(labels, file="", game=None, cards=None, dominoes=None)
    return hashlib.sha256(json.dumps(editable.as_json(), sort_keys=True).encode()).hexdigest()[:6]


class Baselines:
    """The baselines of the labels file in `directory`, by the code in an exported image's name."""

    def __init__(self, directory: Path) -> None:
        self._path = directory / BASELINES_FILE
        self._entries: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError):
            self._entries = dict(json.loads(self._path.read_bytes()))

    def get(self, code: str) -> Labels | None:
        """Return the baseline for `code`, or None if it is missing or invalid."""
        with suppress(KeyError, ValueError, BadInput):
            return parse_labels(json.dumps(self._entries[code]))
        return None

    def save(self, baselines: Mapping[str, Labels]) -> None:
        """Add `baselines`. A read-only set still exports: without a baseline, import reports a conflict."""
        self._entries |= {code: labels.as_json() for code, labels in baselines.items()}
        with suppress(OSError):
            write_atomically(self._path, json.dumps(self._entries))
