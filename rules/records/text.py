"""Reads and writes whole records."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rules.errors import BadInput, Illegal, Unreadable
from rules.files import read_text
from rules.position import Position
from rules.records.errors import IllegalRecord
from rules.records.header import Line, read_header, write_header
from rules.records.notes import Comment, Notes, Record, attach_notes, collect_notes
from rules.records.transcripts import is_transcript, read_transcript
from rules.text.names import check_colour_references
from rules.text.notation import normalize_notation

MAX_RECORD_LENGTH = 500_000
"""In characters, which is about 50,000 actions."""

INFERRED_COMMENT = "inferred"
"""On an action's own line, this comment sets `Played.inferred`."""

_MOVE_NUMBER = re.compile(r"^(\d+ ?(\.+|\)|:(?= \D)| (?=[a-w]))|[-*\N{BULLET}](?= )) ?")


def load_record(path: Path) -> Position:
    """Return the position at the end of the record in `path`. Raises BadInput or IllegalRecord."""
    return attach_notes(load_with_notes(path))


def load_with_notes(path: Path) -> Record:
    text = read_text(path, MAX_RECORD_LENGTH)
    try:
        return read_with_notes(text)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error


def read_record(text: str) -> Position:
    """Return the position at the end of the record `text`.

    Raises BadInput for a bad header, IllegalRecord for a bad action.
    """
    return attach_notes(read_with_notes(text))


def read_with_notes(text: str, longest: int = MAX_RECORD_LENGTH) -> Record:
    """Return the position and the notes of the record `text`, of at most `longest` characters.

    Raises as `read_record`.
    """
    if len(text) > longest:
        raise BadInput(f"This is longer than the limit of {longest:,} characters. Check that it is the right file.")
    raw_lines = re.split(r"\r\n?|\n", text)
    if is_transcript(raw_lines):
        return read_transcript(raw_lines)
    lines = [Line.read(number, raw) for number, raw in enumerate(raw_lines, 1) if raw]
    game, notes, body = read_header(lines)
    position, comments = Position.start(game), list(notes.comments)
    for line in body:
        try:
            check_colour_references(line.typed.removesuffix(line.comment), game.names, game.players)
            position = _play_line(position, _MOVE_NUMBER.sub("", line.text)) if line.text else position
        except (Illegal, Unreadable) as error:
            raise IllegalRecord(line.number, str(error)) from error
        if line.text and line.comment == INFERRED_COMMENT:
            position = position.mark_inferred()
        elif line.comment:
            comments.append(Comment(position.length, line.comment))
    return Record(position, Notes(notes.header, tuple(comments)))


def write_record(position: Position, notes: Notes | None = None) -> str:
    """Return the record's text. Without `notes`, it has those of the record that `position` was read from."""
    notes = notes or collect_notes(position)
    return "\n".join([*write_header(position.game, notes), "", *_format_actions(position, notes, after=0), ""])


def write_addition(old: Record, new: Record) -> str | None:
    """Return the lines to append to the text of `old` to get that of `new`, or None if appending cannot."""
    start, known = old.position.length, len(old.notes.comments)
    added = Notes(comments=new.notes.comments[known:])
    goes_on = (
        old.position is next((at for at in new.position.back() if at.length <= start), None)
        and (old.notes.header, old.notes.comments) == (new.notes.header, new.notes.comments[:known])
        and all(comment.after >= start for comment in added.comments)
    )
    return "".join(f"{line}\n" for line in _format_actions(new.position, added, after=start)) if goes_on else None


def _format_actions(position: Position, notes: Notes, after: int) -> Iterator[str]:
    comments = notes.group_comments()
    yield from (f"# {text}" for text in comments.get(after, ()))
    for number, played in enumerate(position.since(after), after + 1):
        yield played.action.notation + f"  # {INFERRED_COMMENT}" * played.inferred
        yield from (f"# {text}" for text in comments.get(number, ()))


def _play_line(position: Position, text: str) -> Position:
    try:
        return position.play(text)
    except Unreadable:
        # Chess players write a move and its reply on one line.
        both = re.split(r"[,;]? ", normalize_notation(text))
        if len(both) == 2:
            with suppress(Unreadable):
                return position.play(both[0]).play(both[1])
        raise
