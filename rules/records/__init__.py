"""The record format: header lines, then one action on each line."""

from rules.errors import BadInput
from rules.records.errors import IllegalRecord
from rules.records.header import VERSION, suggest_file_name
from rules.records.notes import Comment, Notes, Record
from rules.records.text import (
    MAX_RECORD_LENGTH,
    load_record,
    load_with_notes,
    read_record,
    read_with_notes,
    write_addition,
    write_record,
)
from rules.records.transcript_export import has_transcript_format, write_transcript

__all__ = [
    "MAX_RECORD_LENGTH",
    "VERSION",
    "BadInput",
    "Comment",
    "IllegalRecord",
    "Notes",
    "Record",
    "has_transcript_format",
    "load_record",
    "load_with_notes",
    "read_record",
    "read_with_notes",
    "suggest_file_name",
    "write_addition",
    "write_record",
    "write_transcript",
]
