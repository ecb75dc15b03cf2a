"""Stores the boards that players have marked, one for each board id, with a template and a map."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import msgspec

from companion_web.storage.database import Database


@dataclass(frozen=True)
class SavedBoard:
    id: str
    game: str

    options: Mapping[str, str]
    """The game option that holds the board's map, if it has one."""

    png: bytes
    """The template: a rectified greyscale image of the board."""


class BoardRepository:
    def __init__(self, database: Database, on_damage: Callable[[str], None]) -> None:
        self._database, self._on_damage = database, on_damage

    def save(self, board: SavedBoard) -> None:
        row = board.id, board.game, json.dumps(board.options), board.png
        self._database.execute("REPLACE INTO boards VALUES (?, ?, ?, ?)", *row)

    def list_boards(self) -> list[SavedBoard]:
        """Return every readable board, and report each damaged one to `on_damage`."""
        boards = []
        for board_id, game, options, png in self._database.execute("SELECT id, game, options, png FROM boards"):
            try:
                fields = {"id": board_id, "game": game, "options": json.loads(options), "png": png}
                boards.append(msgspec.convert(fields, SavedBoard, builtin_types=[bytes]))
            except ValueError, TypeError, msgspec.ValidationError:
                self._on_damage(f'The board "{board_id}" in {self._database.path} is damaged. Mark its corners again.')
        return boards

    def delete(self, board_id: str) -> None:
        self._database.delete("DELETE FROM boards WHERE id = ?", values=(board_id,))
