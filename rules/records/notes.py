"""The parts of a record that the rules ignore: its title, date and similar fields, and its comments."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from rules.position import Position
from rules.text.names import sanitize_text

NOTE_KEYS = ("title", "date", "event", "place", "result")


class Comment(NamedTuple):
    after: int
    """The number of actions that precede the comment."""

    text: str


@dataclass(frozen=True)
class Notes:
    header: Mapping[str, str] = field(default_factory=dict)
    """The values of the fields in `NOTE_KEYS`."""

    comments: tuple[Comment, ...] = ()

    def with_comment(self, after: int, text: str) -> Self:
        return replace(self, comments=(*self.comments, Comment(after, sanitize_text(text))))

    def truncate_comments(self, length: int) -> Self:
        """Return these notes without the comments that follow action `length + 1` or any later one."""
        kept = tuple(comment for comment in self.comments if comment.after <= length)
        return self if kept == self.comments else replace(self, comments=kept)

    def follow_correction(self, old: Position, new: Position) -> Self:
        """Return these notes on `old` without the comments on each action that `new` has dropped or changed."""
        if not self.comments or (shared_length := old.shared_length(new)) == old.length:
            return self
        pairs = enumerate(zip(old.since(shared_length), new.since(shared_length), strict=False), shared_length + 1)
        unchanged = {number for number, (one, other) in pairs if one.action.notation == other.action.notation}
        kept = tuple(it for it in self.comments if it.after <= shared_length or it.after in unchanged)
        return replace(self, comments=kept)

    def group_comments(self) -> dict[int, list[str]]:
        grouped: dict[int, list[str]] = {}
        for after, text in self.comments:
            grouped.setdefault(after, []).append(text)
        return grouped


NO_NOTES = Notes()


class Record(NamedTuple):
    position: Position
    notes: Notes = NO_NOTES


def attach_notes(record: Record) -> Position:
    """Return a copy of the record's position that carries its notes, as do the positions that are played from it."""
    comments, position = record.notes.group_comments(), None
    for original in reversed(list(record.position.back())):
        header = None if position else record.notes.header
        position = replace(original, before=position, header=header, comments=tuple(comments.get(original.length, ())))
    assert position
    return position


def collect_notes(position: Position) -> Notes:
    """Return the notes that `attach_notes` put on `position` and its ancestors."""
    line = list(position.back())[::-1]
    return Notes(line[0].header or {}, tuple(Comment(at.length, text) for at in line for text in at.comments))
