"""A rolling backup of the games database, from which a damaged or missing one is restored."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from time import monotonic

from companion_web.storage.database import Database
from companion_web.storage.errors import StorageError

_MIN_INTERVAL_SECONDS = 60


def get_backup_path(database_path: Path) -> Path:
    """Return the path of the backup of `database_path`."""
    return database_path.with_suffix(".backup.sqlite")


class Backup:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._change_count: int | None = None
        self._next_refresh_time = 0.0

    def refresh_if_due(self) -> None:
        if monotonic() >= self._next_refresh_time:
            self.refresh()

    def refresh(self) -> None:
        """Replace the backup if the database has changed and the new copy passes SQLite's check.

        Errors are suppressed, because `Store.flush` reports the same cause.
        """
        path = get_backup_path(self._database.path)
        temporary_path = path.with_suffix(".part")
        with self._database.lock, suppress(StorageError, sqlite3.Error, OSError):
            if self._change_count == self._database.change_count:
                return
            self._next_refresh_time = monotonic() + _MIN_INTERVAL_SECONDS
            try:
                with self._database.open_transaction() as source, closing(sqlite3.connect(temporary_path)) as target:
                    source.execute("BEGIN")
                    source.execute("SELECT 1 FROM games LIMIT 1")  # `backup` would wait for ever for a lock.
                    source.backup(target)
                    is_intact = target.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
                if is_intact:
                    temporary_path.replace(path)
                    self._change_count = self._database.change_count
            finally:
                temporary_path.unlink(missing_ok=True)
