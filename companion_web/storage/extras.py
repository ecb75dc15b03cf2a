"""JSON values that are stored with a game but are not part of its record, such as its clock."""

import json
from collections.abc import Callable
from typing import Any

from companion_web.storage.database import Database


class GameMetadata:
    def __init__(self, database: Database, on_change: Callable[[], None]) -> None:
        self._database, self._on_change = database, on_change
        self._unsaved: dict[tuple[str, str], str] = {}

    def get(self, game_id: str, key: str) -> Any:
        """Return the value of `key` for `game_id`, or None if it is unset or corrupt."""
        with self._database.lock:
            if (game_id, key) in self._unsaved:
                return json.loads(self._unsaved[game_id, key])
            query = "SELECT value FROM extras WHERE game = ? AND key = ? AND json_valid(value)"
            return next((json.loads(value) for (value,) in self._database.execute(query, game_id, key)), None)

    def set(self, game_id: str, key: str, value: object) -> None:
        with self._database.lock:
            self._unsaved[game_id, key] = json.dumps(value)
            self._on_change()

    def discard_unsaved(self, game_id: str) -> None:
        self._unsaved = {key: value for key, value in self._unsaved.items() if key[0] != game_id}

    def write_unsaved(self) -> None:
        for (game_id, key), value in list(self._unsaved.items()):
            self._database.execute("REPLACE INTO extras VALUES (?, ?, ?)", game_id, key, value)
            del self._unsaved[game_id, key]
