"""Stores the camera's image of each move for replays, and evicts the oldest when full."""

from collections.abc import Callable
from contextlib import suppress

from companion_web.storage.database import Database
from companion_web.storage.errors import StorageError

MAX_MOVE_IMAGE_MEGABYTES = 200
_MAX_UNSAVED_COUNT = 50


class MoveImageRepository:
    """Uses its own SQLite file, so that the games database stays quick to check and back up."""

    def __init__(self, database: Database, megabytes: float, on_change: Callable[[], None]) -> None:
        self._database, self._max_bytes, self._on_change = database, int(megabytes * 1e6), on_change
        self._unsaved: list[tuple[str, int, bytes]] = []

    def save(self, game_id: str, number: int, jpeg: bytes) -> None:
        with self._database.lock:
            self._unsaved = [*self._unsaved, (game_id, number, jpeg)][-_MAX_UNSAVED_COUNT:]
        self._on_change()

    def load(self, game_id: str, number: int) -> bytes | None:
        rows = self._database.execute("SELECT jpeg FROM pictures WHERE game = ? AND number = ?", game_id, number)
        return next((jpeg for (jpeg,) in rows), None)

    def get_move_numbers(self, game_id: str) -> set[int]:
        """Return the numbers of the moves that have an image, or an empty set if the file is unreadable."""
        with suppress(StorageError):
            return {
                number for (number,) in self._database.execute("SELECT number FROM pictures WHERE game = ?", game_id)
            }
        return set()

    def delete(self, game_id: str, after: int = 0) -> None:
        with self._database.lock:
            self._unsaved = [row for row in self._unsaved if row[0] != game_id or row[1] <= after]
            if max(self.get_move_numbers(game_id), default=0) > after:
                self._database.delete("DELETE FROM pictures WHERE game = ? AND number > ?", values=(game_id, after))

    def reassign(self, old_game_id: str, new_game_id: str) -> None:
        """Give the stored images of `old_game_id` to `new_game_id`, unless their file cannot be written."""
        with suppress(StorageError):
            self._database.execute("UPDATE pictures SET game = ? WHERE game = ?", new_game_id, old_game_id)

    def migrate_from(self, games: Database) -> None:
        """Move the images out of `games`, where format 1 stored them. They stay there if that fails."""
        with suppress(StorageError), games.open_transaction() as old:
            if old.execute("SELECT 1 FROM pictures LIMIT 1").fetchone():
                with self._database.open_transaction() as new:
                    rows = old.execute("SELECT * FROM pictures ORDER BY rowid")
                    new.executemany("INSERT OR IGNORE INTO pictures VALUES (?, ?, ?)", rows)
                old.execute("DELETE FROM pictures")

    def write_unsaved(self) -> None:
        totals = "SELECT rowid AS id, SUM(length(jpeg)) OVER (ORDER BY rowid DESC) AS total FROM pictures"
        surplus = f"SELECT id FROM ({totals}) WHERE total > ?"
        with self._database.lock:
            if self._unsaved:
                with self._database.open_transaction() as connection:
                    connection.executemany("REPLACE INTO pictures VALUES (?, ?, ?)", self._unsaved)
                    connection.execute(f"DELETE FROM pictures WHERE rowid IN ({surplus})", (self._max_bytes,))
                self._unsaved = []
