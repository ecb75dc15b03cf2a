"""The file of `watch --record`, which never loses a game that it already holds."""

import re
from itertools import count
from pathlib import Path

from rules.errors import BadInput
from rules.files import write_atomically
from rules.position import Position
from rules.records import IllegalRecord, Notes, Record, load_with_notes, write_record
from rules.seating.renaming import replayed

_TIMED_COMMENT = re.compile(r"At \d+:\d\d: ")


class RecordOutput:
    """Writes the watched game to `path` once it is known to continue the record there, and until then beside it."""

    def __init__(self, path: Path, position: Position, *, force: bool) -> None:
        """`position` is where watching starts. Raises BadInput if `path` cannot be written, or holds something else."""
        if path.is_dir() or not path.parent.is_dir():
            raise BadInput(f"Cannot write {path}. Give --record a file in a folder that exists.")
        self._path = path
        self._existing = None if force else _load_existing(path, position)
        self._may_replace = self._existing is None or _is_continuation(position, self._existing.position)
        self._written = self._existing if self._may_replace and position.length else None
        self._fallback_path: Path | None = None

    def write(self, record: Record) -> None:
        """Save `record`. Raises BadInput if the file cannot be written."""
        if self._existing and self._written and _has_restarted(record.position, self._written.position):
            self._existing, self._written, self._may_replace = self._written, None, False
        existing = self._existing
        self._may_replace |= bool(existing and _is_continuation(record.position, existing.position))
        try:
            if self._may_replace:
                self._written = _merge_notes(record, existing) if existing else record
                write_atomically(self._path, write_record(*self._written))
                if self._fallback_path:
                    self._fallback_path.unlink(missing_ok=True)
                    self._fallback_path = None
            elif record.position.length or self._fallback_path:
                self._fallback_path = self._fallback_path or _find_unused_path(self._path)
                write_atomically(self._fallback_path, write_record(*record))
        except OSError as error:
            raise BadInput(f"Cannot write {self._path}: {error.strerror}. Give --record another file.") from None

    def check_written(self) -> None:
        """Raise BadInput if the watched game had to be written to another file."""
        if self._fallback_path:
            raise BadInput(
                f"{self._path} holds another game, and is unchanged. This one is in {self._fallback_path}. "
                "Add --force to replace a record."
            )


def _load_existing(path: Path, position: Position) -> Record | None:
    """Return the record in `path`, or None if the file is missing or empty."""
    if not (path.is_file() and path.stat().st_size):
        return None
    advice = "Give --record another file, or add --force to replace it."
    try:
        record = load_with_notes(path)
    except BadInput, IllegalRecord:
        raise BadInput(f"{path} exists, and is not a legal game record. {advice}") from None
    if type(record.position.game) is not type(position.game):
        raise BadInput(f"{path} holds a game of {record.position.game.about.title}. {advice}")
    return record


def _is_continuation(position: Position, earlier: Position) -> bool:
    """Return whether `position` has the players, the options and all the actions of `earlier`."""
    new, old = ([played.action.notation for played in end.history] for end in (position, earlier))
    has_same_header = (position.game.players, position.game.options) == (earlier.game.players, earlier.game.options)
    return not old or (has_same_header and new[: len(old)] == old)


def _has_restarted(position: Position, earlier: Position) -> bool:
    """Return whether `position` has dropped the first action of `earlier`, or most of its actions."""
    new, old = ([played.action.notation for played in end.history] for end in (position, earlier))
    return len(old) > 1 and (new[:1] != old[:1] or len(new) < len(old) // 2)


def _merge_notes(record: Record, existing: Record) -> Record:
    """Return `record` with the names, header and comments that people have added to `existing`."""
    position, notes = record
    game, names = position.game, existing.position.game.names
    if names and not game.names and len(names) == len(game.players):
        position = replayed(position, game.with_players(game.players, names))
    kept = existing.notes.follow_correction(existing.position, position).comments
    added = [comment for comment in kept if comment not in notes.comments and not _TIMED_COMMENT.match(comment.text)]
    return Record(position, Notes({**existing.notes.header, **notes.header}, (*added, *notes.comments)))


def _find_unused_path(path: Path) -> Path:
    candidates = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(candidate for candidate in candidates if not candidate.exists())
