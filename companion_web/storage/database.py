"""An SQLite file that is created when missing, migrated when old, and renamed when corrupt."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from companion_web.storage.errors import StorageError, create_storage_error, is_corruption_error, is_lock_error

_LOCK_TIMEOUT_SECONDS = 0.2
"""Long enough for a virus scanner to release the file, and too short to delay a tap noticeably."""

RestoreCallback = Callable[[sqlite3.Connection, Path | None], None]
"""Populates a new database. Its second argument is the path of the corrupt file, if there was one."""


class Database:
    def __init__(self, path: Path, migrations: Sequence[str], restore: RestoreCallback | None = None) -> None:
        """`migrations[n]` is the SQL that produces format n + 1. `restore` populates a newly created file."""
        self.path = path
        self.lock = threading.RLock()
        self.quarantined_path: Path | None = None
        """The path to which the last corrupt file was moved."""
        self.change_count = 0
        self._migrations, self._restore = migrations, restore
        self._locked = False
        self._unrestored_path: Path | None = None

    def check_integrity(self) -> None:
        """Read the whole file, so that corruption is found at start-up. Raises StorageError."""
        try:
            if self.execute("PRAGMA quick_check(1)") != [("ok",)]:
                self._quarantine_file()
        except StorageError:
            if not self.quarantined_path:
                raise
        self.execute("SELECT 1")

    @contextmanager
    def open_transaction(self, *, journal: bool = True) -> Iterator[sqlite3.Connection]:
        """Yield a connection in one transaction. Raises StorageError.

        Without `journal` it needs no free disk space, but does not survive a power cut.
        """
        with self.lock:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                timeout = 0 if self._locked else _LOCK_TIMEOUT_SECONDS
                with closing(sqlite3.connect(self.path, timeout=timeout)) as connection:
                    connection.text_factory = lambda data: data.decode(errors="replace")
                    connection.execute("PRAGMA secure_delete = ON")
                    if not journal:
                        connection.execute("PRAGMA journal_mode = MEMORY")
                    self._migrate(connection)
                    with connection:
                        yield connection
                    self.change_count += connection.total_changes
                    self._locked &= not connection.total_changes
            except (sqlite3.Error, OSError, UnicodeError) as error:
                self._locked = is_lock_error(error)
                if not is_corruption_error(error):
                    raise create_storage_error(self.path, error) from None
                self._quarantine_file()
                raise StorageError(
                    f"{self.path.name} was damaged, and is now {self.quarantined_path}. Try again."
                ) from None

    def execute(self, statement: str, *values: str | bytes | int) -> list[tuple[Any, ...]]:
        """Execute `statement` with `values` in its own transaction, and return the rows."""
        with self.open_transaction() as connection:
            return connection.execute(statement, values).fetchall()

    def delete(self, *statements: str, values: Sequence[str | int]) -> None:
        """Execute `statements` with `values` in one transaction, without a journal if the disk is full."""
        for journal in (True, False):
            try:
                with self.open_transaction(journal=journal) as connection:
                    for statement in statements:
                        connection.execute(statement, values)
                return
            except StorageError:
                if not journal:
                    raise

    def vacuum(self) -> None:
        """Rewrite the file without the deleted text that earlier releases left in it, if the disk has room."""
        with suppress(StorageError):
            self.execute("VACUUM")
            self.change_count += 1

    def _migrate(self, connection: sqlite3.Connection) -> None:
        """Bring the schema to the latest format in one transaction. Raises StorageError for a newer format."""
        [(version,)] = connection.execute("PRAGMA user_version")
        latest_version = len(self._migrations)
        if version > latest_version:
            raise StorageError(
                f"{self.path} is from a newer Pyramid Companion. Update, or choose a folder with --data."
            )
        if version == latest_version:
            return
        with connection:
            steps = "".join(self._migrations[version:])
            connection.executescript(
                f"PRAGMA auto_vacuum = FULL; BEGIN; {steps} PRAGMA user_version = {latest_version};"
            )
            if self._restore and not version:
                self._restore(connection, self._unrestored_path)
        self._unrestored_path = None

    def _quarantine_file(self) -> None:
        try:
            new_path = quarantine_file(self.path)
        except OSError as error:
            advice = "Move it yourself, or choose a folder with --data."
            raise StorageError(f"{self.path} is damaged, and cannot be set aside: {error.strerror}. {advice}") from None
        self.quarantined_path = self._unrestored_path = new_path
        self.execute("SELECT 1")


def quarantine_file(path: Path) -> Path:
    """Rename `path` to the first unused `*.damaged-N.sqlite`, and return that. Raises OSError."""
    candidates = (path.with_suffix(f".damaged-{number}.sqlite") for number in count(1))
    return path.rename(next(candidate for candidate in candidates if not candidate.exists()))
