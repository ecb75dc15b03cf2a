"""Remembers the actions that players take back or drop, so that a slip of the finger loses nothing."""

from collections.abc import Iterator, Sequence
from functools import reduce
from zlib import crc32

import msgspec

from rules.actions.rearranging import Rearrangement
from rules.actions.withdrawal import Withdrawal
from rules.assistance.corrections import was_forced
from rules.errors import BadInput, Illegal, Unreadable
from rules.opponent import get_bot_level
from rules.position import Position
from rules.records import Comment, Notes, Record

MAX_ENTRIES = 100


class RedoEntry(msgspec.Struct, frozen=True):
    """What one overruling dropped. Its field names are keys in users' files."""

    origin_length: int
    origin_checksum: int
    """These two identify the position that the game was overruled to."""

    shared_length: int
    """How many actions the overruling left alone."""

    notations: tuple[str, ...]
    """The actions that followed those."""

    comments: tuple[Comment, ...]
    """The comments on `notations`."""

    @property
    def length(self) -> int:
        return self.shared_length + len(self.notations)


class RedoStack:
    """Entries hold notation and no positions, so they outlast a renaming and a restart."""

    def __init__(self, entries: Sequence[RedoEntry] = ()) -> None:
        self.entries = tuple(entries)

    def push(self, old: Record, new: Position) -> None:
        """Remember the actions of `old` that `new` lacks, if there are any."""
        shared_length = old.position.shared_length(new)
        if notations := _get_notations(old.position, shared_length):
            comments = tuple(comment for comment in old.notes.comments if comment.after > shared_length)
            entry = RedoEntry(new.length, _compute_checksum(new), shared_length, notations, comments)
            self.entries = (*self.entries, entry)[-MAX_ENTRIES:]

    def find_entry(self, position: Position) -> RedoEntry | None:
        """Return the newest entry that can be redone at `position`: no person has acted since it was pushed."""
        origins = {origin.length: origin for origin in _iterate_origins(position)} if self.entries else {}
        for entry in reversed(self.entries):
            origin = origins.get(entry.origin_length)
            if origin and _compute_checksum(origin) == entry.origin_checksum:
                played = _get_notations(position, entry.shared_length)
                if played[: len(entry.notations)] != entry.notations:  # The computer may have played it all again.
                    return entry
        return None

    def pop(self, current: Record) -> Record:
        """Remove the entry that `find_entry` gives, and return the record with its actions. Raises BadInput."""
        if (entry := self.find_entry(current.position)) is None:
            cause = ": a move has been made since" if self.entries else ""
            raise BadInput(f"There is nothing to redo{cause}.")
        self.entries = tuple(other for other in self.entries if other is not entry)
        start = next(ancestor for ancestor in current.position.back() if ancestor.length == entry.shared_length)
        try:
            position = reduce(Position.play, entry.notations, start)
        except (Illegal, Unreadable) as error:
            raise BadInput(f"Those moves no longer fit this game. {error}") from None
        comments = (*current.notes.truncate_comments(entry.shared_length).comments, *entry.comments)
        return Record(position, Notes(current.notes.header, comments))


def _iterate_origins(position: Position) -> Iterator[Position]:
    """Yield `position` and its ancestors, back to the last action that a person chose."""
    for ancestor in position.back():
        yield ancestor
        last = ancestor.last
        if last is None or isinstance(last.action, Rearrangement | Withdrawal):
            return
        if not (get_bot_level(position.game, last.side) or was_forced(ancestor)):
            return


def _get_notations(position: Position, start: int) -> tuple[str, ...]:
    return tuple(played.action.notation for played in position.since(start))


def _compute_checksum(position: Position) -> int:
    return crc32("\n".join(_get_notations(position, 0)).encode())
