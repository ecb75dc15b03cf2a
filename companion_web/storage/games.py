"""Stores each game as its record. A new action appends lines, and does not rewrite the record."""

import sqlite3
import sys
from contextlib import suppress
from typing import NamedTuple

import msgspec

from companion_web.storage.database import Database
from companion_web.storage.settings import Setting, Settings
from rules.errors import BadInput
from rules.position import Position
from rules.records import IllegalRecord, Notes, Record, read_with_notes, write_addition, write_record
from rules.records.notes import NO_NOTES


class PastGame(msgspec.Struct, frozen=True, omit_defaults=True):
    game: str
    players: list[str]
    length: int
    over: bool
    winners: list[str]

    names: list[str] = []
    """The people's names, by seat."""

    out: list[str] | None = None
    """In a drawn game, the players who had left it before the draw."""

    title: str = ""
    date: str = ""
    id: str = ""

    saved: str = ""
    """The time of the last save, in UTC."""


class DamagedRow(NamedTuple):
    id: str
    number: int
    saved: str


class GameRepository:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._unsaved: dict[str, Record] = {}
        self._last_written: tuple[str, object, Record] | None = None
        """The id of the game written last, the database's `quarantined_path` at that time, and the record."""
        self._parse_cache: tuple[str, Record] | None = None
        """The text that was read or written last, and its record. A replay requests it at every step."""

    def add(self, game_id: str, position: Position, notes: Notes = NO_NOTES) -> None:
        record = Record(position, notes)
        with self._database.lock:
            with self._database.open_transaction() as connection:
                if position.outcome or not self._append_actions(connection, game_id, record):
                    # REPLACE gives the row a new rowid, so the highest is always the game saved last.
                    self._parse_cache = (text := write_record(position, notes)), record
                    row = game_id, text, _encode_summary(record)
                    connection.execute("REPLACE INTO games (id, record, summary) VALUES (?, ?, ?)", row)
                    connection.execute("DELETE FROM additions WHERE game = ?", (game_id,))
            self._last_written = game_id, self._database.quarantined_path, record

    def save(self, game_id: str, position: Position, notes: Notes = NO_NOTES) -> None:
        """Store a game and make it the current one. If the write fails, it stays in memory until `write_unsaved`."""
        with self._database.lock:
            self._unsaved[game_id] = Record(position, notes)
            self._settings.set(Setting.CURRENT_GAME, game_id)  # which flushes the whole store

    def rewrite(self, game_id: str, record: Record) -> None:
        """Replace the record of `game_id` without changing its position in the list."""
        with self._database.open_transaction() as connection:
            row = write_record(*record), _encode_summary(record), game_id
            connection.execute("UPDATE games SET record = ?, summary = ? WHERE id = ?", row)
            connection.execute("DELETE FROM additions WHERE game = ?", (game_id,))
            self._last_written = None

    def find_unfinished(self) -> tuple[str, Position] | None:
        """Return the id and position of the game played last, or None if it is over or missing."""
        game_id = self._settings.get(Setting.CURRENT_GAME)
        if game_id not in self._unsaved and not self._database.execute("SELECT 1 FROM games WHERE id = ?", game_id):
            return None
        position = self.load(game_id)
        return None if position.outcome else (game_id, position)

    def load(self, game_id: str) -> Position:
        return self.load_record(game_id).position

    def load_record(self, game_id: str) -> Record:
        """Return the parsed record of `game_id`. Raises BadInput if it is missing or unreadable."""
        if unsaved := self._unsaved.get(game_id):
            return unsaved
        text, parsed = self.load_text(game_id), self._parse_cache
        if not parsed or parsed[0] != text:
            try:
                self._parse_cache = parsed = text, read_with_notes(text, longest=sys.maxsize)
            except (BadInput, IllegalRecord) as error:
                advice = "Export it from Past games to mend it, or start a new one."
                raise BadInput(f"A game in {self._database.path} cannot be read. {error} {advice}") from None
        return parsed[1]

    def load_text(self, game_id: str) -> str:
        """Return the stored text of `game_id`, even if it is no longer a legal record. Raises BadInput."""
        if unsaved := self._unsaved.get(game_id):
            return write_record(*unsaved)
        with self._database.open_transaction() as connection:
            start = connection.execute("SELECT CAST(record AS TEXT) FROM games WHERE id = ?", (game_id,)).fetchall()
            rest = connection.execute("SELECT lines FROM additions WHERE game = ? ORDER BY rowid", (game_id,))
            if not start:
                raise BadInput("That game has been deleted. Open Past games again.")
            return "".join(str(lines or "") for (lines,) in [*start, *rest])

    def contains_record(self, record: Record) -> bool:
        """Return whether a stored game has the same actions, players, header and comments as `record`."""
        text = write_record(*record)
        candidates = self._database.execute("SELECT id FROM games WHERE record = substr(?, 1, length(record))", text)
        return any(self.load_text(game_id) == text for (game_id,) in candidates)

    def list_games(self) -> list[PastGame]:
        """Return the summaries of the readable games, newest first."""
        return self.list_rows()[0]

    def list_rows(self) -> tuple[list[PastGame], list[DamagedRow]]:
        """Return the summaries of the readable games and the corrupt rows, each newest first."""
        games, damaged = [], []
        columns = "rowid, CAST(id AS TEXT), CAST(saved AS TEXT), CAST(summary AS TEXT)"
        for number, game_id, saved, summary in self._database.execute(
            f"SELECT {columns} FROM games ORDER BY rowid DESC"
        ):
            try:
                game = msgspec.json.decode(summary or "", type=PastGame)
            except msgspec.DecodeError:
                game = None
            if game and game_id and saved and len(game.names) in (0, len(game.players)):
                games.append(self._add_players_out(msgspec.structs.replace(game, id=game_id, saved=saved)))
            else:
                damaged.append(DamagedRow(game_id or "", number, saved or ""))
        return games, damaged

    def delete(self, game_id: str) -> None:
        with self._database.lock:
            self._unsaved.pop(game_id, None)
            self._database.delete(
                "DELETE FROM games WHERE ifnull(id, '') = ?",
                "DELETE FROM additions WHERE game = ?",
                "DELETE FROM extras WHERE game = ?",
                values=(game_id,),
            )

    @property
    def has_unsaved(self) -> bool:
        return bool(self._unsaved)

    def format_unsaved_records(self) -> list[str]:
        return [write_record(*record) for record in list(self._unsaved.values())]

    def write_unsaved(self) -> None:
        for game_id, record in list(self._unsaved.items()):
            self.add(game_id, *record)
            del self._unsaved[game_id]

    def _add_players_out(self, game: PastGame) -> PastGame:
        """Return `game` with `out` read from its record, if it is a draw that an earlier release summarised."""
        if game.over and not game.winners and game.out is None and len(game.players) > 2:
            with suppress(BadInput):
                return msgspec.structs.replace(game, out=_find_players_out(self.load(game.id)))
        return game

    def _append_actions(self, connection: sqlite3.Connection, game_id: str, record: Record) -> bool:
        """Append the new lines of `record`, and return True, if its row is the newest and is unchanged since the last
        write.
        """
        if not self._last_written or self._last_written[:2] != (game_id, self._database.quarantined_path):
            return False
        if (lines := write_addition(before := self._last_written[2], record)) is None:
            return False
        update = """UPDATE games SET summary = ?, saved = CURRENT_TIMESTAMP
            WHERE id = ? AND summary = ? AND rowid = (SELECT max(rowid) FROM games)"""
        if not connection.execute(update, (_encode_summary(record), game_id, _encode_summary(before))).rowcount:
            return False
        connection.execute("INSERT INTO additions VALUES (?, ?)", (game_id, lines))
        return True


def _find_players_out(position: Position) -> list[str]:
    return [position.game.players[side] for side in sorted(position.game.get_eliminated_sides(position.state))]


def _encode_summary(record: Record) -> str:
    position, game, header = record.position, record.position.game, record.notes.header
    winners = sorted(position.outcome.winners) if position.outcome else []
    summary = PastGame(
        game=game.about.id,
        players=list(game.players),
        length=position.length,
        over=position.outcome is not None,
        winners=[game.players[side] for side in winners],
        names=list(game.names),
        out=_find_players_out(position) if position.outcome and not winners else None,
        title=header.get("title", ""),
        date=header.get("date", ""),
    )
    return msgspec.json.encode(summary).decode()
