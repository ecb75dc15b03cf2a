"""The data directory's SQLite files, with one repository for each table."""

import sqlite3
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_data_path

from companion_web.storage import schema
from companion_web.storage.backup import Backup, get_backup_path
from companion_web.storage.boards import BoardRepository
from companion_web.storage.custom_decks import CustomDeckRepository
from companion_web.storage.database import Database
from companion_web.storage.errors import StorageError
from companion_web.storage.extras import GameMetadata
from companion_web.storage.games import GameRepository
from companion_web.storage.move_images import MAX_MOVE_IMAGE_MEGABYTES, MoveImageRepository
from companion_web.storage.salvage import restore_database
from companion_web.storage.settings import Settings

VERSION = len(schema.GAMES)
GAMES_FILE_NAME = "games.sqlite"
MOVE_IMAGES_FILE_NAME = "move-pictures.sqlite"


def get_default_data_directory() -> Path:
    return user_data_path("pyramid-companion", appauthor=False)


class Store:
    """Thread-safe access to the data directory. Writes that fail stay in memory until a `flush` succeeds."""

    def __init__(self, directory: Path, pictures_mb: float = MAX_MOVE_IMAGE_MEGABYTES) -> None:
        self.path = directory / GAMES_FILE_NAME
        self.write_error = ""
        """The reason why something is still unsaved, or an empty string."""
        self._notices: deque[str] = deque()
        self._database = Database(self.path, schema.GAMES, self._restore_database)
        self._database.check_integrity()
        self.settings = Settings(self._database, self.flush, self._notices.append)
        self.boards = BoardRepository(self._database, self._notices.append)
        self.decks = CustomDeckRepository(directory, self._notices.append)
        self.games = GameRepository(self._database, self.settings)
        self.extras = GameMetadata(self._database, self.flush)
        self.pictures = MoveImageRepository(
            Database(directory / MOVE_IMAGES_FILE_NAME, schema.MOVE_PICTURES), pictures_mb, self.flush
        )
        self.pictures.migrate_from(self._database)
        self.backup = Backup(self._database)

    @property
    def quarantined_path(self) -> Path | None:
        """The path to which a corrupt database was moved, if any."""
        return self._database.quarantined_path

    @property
    def error_message(self) -> str:
        """`write_error`, followed by its consequence for the current game."""
        unsaved = "play goes on unsaved; the menu can download the record"
        return (
            self.write_error
            and f"{self.write_error} Until then, {unsaved if self.games.has_unsaved else 'play goes on'}."
        )

    def pop_notices(self) -> str:
        """Return and clear the reports of corruption that was found since the last call."""
        return " ".join(dict.fromkeys(self._notices.popleft() for _ in range(len(self._notices))))

    def delete_game(self, game_id: str, names_in_use: Iterable[str] = ()) -> None:
        """Erase a game from the store and its backup, with each name that is in no other game nor in `names_in_use`."""
        with self._database.lock:
            self.extras.discard_unsaved(game_id)
            self.games.delete(game_id)
            self.pictures.delete(game_id)
            names = [name for game in self.games.list_games() for name in (*game.names, *game.players)]
            self.settings.retain_names([*names, *names_in_use])
            self._database.vacuum()
            self.backup.refresh()

    def flush(self) -> None:
        """Write everything that is unsaved, and set `write_error` to the first failure."""
        with self._database.lock:
            errors = []
            for repository in (self.settings, self.games, self.extras, self.pictures):
                try:
                    repository.write_unsaved()
                except StorageError as error:
                    errors.append(str(error))
            self.write_error = next(iter(errors), "")

    def close(self) -> None:
        self.flush()
        self.backup.refresh()

    def _restore_database(self, connection: sqlite3.Connection, damaged: Path | None) -> None:
        if message := restore_database(connection, damaged, get_backup_path(self.path)):
            self._notices.append(message)
