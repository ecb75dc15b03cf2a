"""Restores a new database from the readable rows of a corrupt one and from the backup."""

import json
import sqlite3
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from companion_web.storage.database import quarantine_file

Row = tuple[Any, ...]

_COLUMN_COUNTS = {"settings": 2, "boards": 4, "extras": 3}
"""The number of columns of each table that is copied row by row."""


@dataclass
class _RecoveredData:
    """The readable contents of one database file."""

    games: dict[str, Row] = field(default_factory=dict)
    """The complete games, by id."""

    game_ids: set[str] = field(default_factory=set)
    """The id of every game of which any row or index entry was read."""

    is_id_list_complete: bool = False
    small_tables: dict[str, list[Row]] = field(default_factory=dict)


def restore_database(connection: sqlite3.Connection, damaged: Path | None, backup: Path) -> str:
    """Populate `connection` from `damaged` and `backup`.

    Return a report for players, which is empty at a first start.
    """
    older, newer = _read_database(backup), _read_database(damaged)
    restored = {
        game_id: row
        for game_id, row in older.games.items()
        if game_id not in newer.games and (game_id in newer.game_ids or not newer.is_id_list_complete)
    }
    rows = sorted([*restored.values(), *newer.games.values()], key=lambda row: str(row[3]))
    connection.executemany("INSERT INTO games VALUES (?, ?, ?, ?)", rows)
    for table, column_count in _COLUMN_COUNTS.items():
        rows = [
            row
            for recovered in (older, newer)
            for row in recovered.small_tables.get(table, ())
            if len(row) == column_count
        ]
        connection.executemany(f"REPLACE INTO {table} VALUES ({', '.join('?' * column_count)})", rows)
    is_backup_unread = backup.exists() and not (older.is_id_list_complete and older.game_ids <= older.games.keys())
    if not (damaged or restored or is_backup_unread):
        return ""
    sentences = [
        f"The store of games was damaged, and is kept as {damaged}." if damaged else "The store of games was gone."
    ]
    if damaged:
        sentences.append(f"{_format_count(len(newer.games))} could be read from it.")
    if restored:
        date = datetime.fromtimestamp(backup.stat().st_mtime).astimezone()
        sentences.append(
            f"{_format_count(len(restored))} came from the backup of {date:%Y-%m-%d %H:%M}, as they stood then."
        )
    if lost_count := len(newer.game_ids - newer.games.keys() - restored.keys()):
        sentences.append(f"{_format_count(lost_count)} could not be recovered.")
    if is_backup_unread:
        # The next backup would overwrite games that another attempt might still recover.
        sentences.append(f"The backup could not be read in full, and is kept as {quarantine_file(backup)}.")
    elif not newer.is_id_list_complete:
        sentences.append("Any others are lost.")
    return " ".join(sentences)


def _format_count(number: int) -> str:
    return f"{number or 'No'} game{'s' * (number > 1)}"


def _read_database(path: Path | None) -> _RecoveredData:
    recovered = _RecoveredData()
    if not (path and path.exists()):
        return recovered
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA query_only = ON")  # SQLite refuses the `mode=ro` URI of a path on a network drive.
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.execute("PRAGMA writable_schema = ON")  # Or a file that is cut short is refused as a whole.
        additions: dict[str, list[str]] = defaultdict(list)
        for game_id, *lines in _read_rows(connection, "additions"):
            additions[game_id] += map(str, lines)
        for game_id, record, summary, saved in (
            row for row in _read_rows(connection, "games") if len(row) == 4 and row[0]
        ):
            recovered.game_ids.add(game_id)
            if _is_complete_record(text := "".join([str(record), *additions[game_id]]), summary):
                recovered.games[game_id] = game_id, text, summary, saved
        recovered.small_tables = {table: _read_rows(connection, table) for table in _COLUMN_COUNTS}
        for (game_id,) in connection.execute("SELECT id FROM games"):  # from the index, which may have survived
            recovered.game_ids.add(game_id)
        recovered.is_id_list_complete = True
    return recovered


def _read_rows(connection: sqlite3.Connection, table: str) -> list[Row]:
    """Return the readable rows of `table`.

    Each is fetched alone, and row ids come from both ends and from the index, so a corrupt page loses only its own
    rows.
    """
    numbers: set[int] = set()
    for number, operator, order in ((0, ">", "ASC"), (2**62, "<", "DESC")):
        query = f"SELECT rowid FROM {table} WHERE rowid {operator} ? ORDER BY rowid {order} LIMIT 1"
        with suppress(sqlite3.Error):
            while (row := connection.execute(query, (number,)).fetchone()) and (number := row[0]) not in numbers:
                numbers.add(number)
    with suppress(sqlite3.Error):
        for (number,) in connection.execute(f"SELECT rowid FROM {table}"):
            numbers.add(number)
    rows: list[Row] = []
    for number in sorted(numbers):
        with suppress(sqlite3.Error):
            rows += connection.execute(f"SELECT * FROM {table} WHERE rowid = ?", (number,))
    return rows


def _is_complete_record(record: str, summary: str) -> bool:
    """Return whether `record` has as many actions as `summary` says, and no NUL bytes from a truncated page."""
    actions = [line for line in record.partition("\n\n")[2].splitlines() if not line.startswith("#")]
    with suppress(ValueError, TypeError, KeyError):
        return "\0" not in record and json.loads(summary)["length"] == len(actions)
    return False
