"""Translates file system and SQLite errors into messages for players."""

import errno
import sqlite3
from pathlib import Path

from rules.errors import BadInput

_DISK_FULL_MESSAGE = "the disk is full. Free some space"
_PERMISSION_MESSAGE = "it cannot be written. Check its permissions, or choose a folder with --data"
_LOCKED_MESSAGE = "another program has locked it. Close any database viewer, or wait for a backup to end"

_SQLITE_CAUSES = {
    sqlite3.SQLITE_FULL: _DISK_FULL_MESSAGE,
    sqlite3.SQLITE_BUSY: _LOCKED_MESSAGE,
    sqlite3.SQLITE_LOCKED: _LOCKED_MESSAGE,
    sqlite3.SQLITE_READONLY: _PERMISSION_MESSAGE,
    sqlite3.SQLITE_PERM: _PERMISSION_MESSAGE,
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check that its folder can be written, or choose one with --data",
    sqlite3.SQLITE_IOERR: "the disk reported an error. Check that it is plugged in and has room",
}
_SYSTEM_CAUSES = {
    errno.ENOSPC: _DISK_FULL_MESSAGE,
    errno.EACCES: _PERMISSION_MESSAGE,
    errno.EPERM: _PERMISSION_MESSAGE,
    errno.EROFS: _PERMISSION_MESSAGE,
}


class StorageError(BadInput):
    """The data directory cannot be read or written at present."""


def create_storage_error(path: Path, error: Exception) -> StorageError:
    """Return an error that names `path`, the cause of `error`, and the fix."""
    if isinstance(error, UnicodeError):
        return StorageError("That text holds a broken character, so it cannot be kept. Type it again.")
    if isinstance(error, OSError):
        cause = _SYSTEM_CAUSES.get(error.errno or 0, f"{error.strerror}. Choose a folder with --data")
    else:
        cause = _SQLITE_CAUSES.get(_get_sqlite_code(error), f"{error}. Move it away, or choose a folder with --data")
    return StorageError(f"Nothing can be kept in {path}: {cause}.")


def is_corruption_error(error: Exception) -> bool:
    return _get_sqlite_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_lock_error(error: Exception) -> bool:
    return _get_sqlite_code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def _get_sqlite_code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
