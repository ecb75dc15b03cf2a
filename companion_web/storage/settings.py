"""Persistent settings, and the choices that the lobby offers again."""

import json
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from hashlib import sha256

import msgspec

from companion_web.json_types import Json
from companion_web.play.inventory import Inventory
from companion_web.storage.database import Database
from companion_web.storage.errors import create_storage_error
from rules.game import AnyGame
from rules.text.names import get_person_key
from rules.text.sides import are_colours

_MAX_KNOWN_PEOPLE = 30


class Setting(StrEnum):
    """The settings' names. The values are keys in users' files, and must not change."""

    CAMERA = "camera"
    CLOCK = "clock"
    CURRENT_GAME = "last game"
    """The id of the saved game that was played last."""
    INVENTORY = "inventory"
    LOBBY_GAME = "game"
    LOBBY_CHOICES = "tables"
    LOBBY_NAMES = "names"
    KNOWN_PEOPLE = "people"
    MIRRORED_CAMERAS = "mirrored cameras"
    MOVE_PICTURES = "move pictures"
    TRAINING_PICTURES = "keep pictures"
    REAL_DICE = "real dice"
    """Whether a person rolls the computer's dice."""
    SHARE_SECRET = "share secret"
    STRICT = "strict"
    UNFINISHED_IMPORT = "unfinished film"
    """The name of the video that is being read into a past game."""


class LobbyChoice(msgspec.Struct):
    count: int
    players: list[str]
    options: dict[str, str]


class Settings:
    """Caches every setting at construction, so that a game can start even if the file becomes unreadable."""

    def __init__(self, database: Database, on_change: Callable[[], None], on_damage: Callable[[str], None]) -> None:
        self._database, self._on_change, self._on_damage = database, on_change, on_damage
        rows = database.execute("SELECT key, CAST(value AS TEXT) FROM settings WHERE value NOT NULL")
        self._values: dict[str, str] = dict(rows)
        self._unsaved: set[Setting] = set()

    def get(self, key: Setting) -> str:
        """Return the value of `key`, or an empty string if it is unset."""
        return self._values.get(key, "")

    def set(self, key: Setting, value: str) -> None:
        try:
            value.encode()
        except UnicodeError as error:
            raise create_storage_error(self._database.path, error) from None
        with self._database.lock:
            self._values[key] = value
            self._unsaved.add(key)
            self._on_change()

    def is_mirrored(self, camera: str) -> bool:
        return _hash_camera(camera) in (self._decode_setting(Setting.MIRRORED_CAMERAS, list[str]) or [])

    def set_mirrored(self, camera: str, *, is_mirrored: bool) -> None:
        others = set(self._decode_setting(Setting.MIRRORED_CAMERAS, list[str]) or []) - {_hash_camera(camera)}
        self.set(Setting.MIRRORED_CAMERAS, json.dumps([*sorted(others), *[_hash_camera(camera)] * is_mirrored]))

    def get_lobby_choices(self) -> Json:
        """Return the players and options last chosen for each game, by game id."""
        return dict(msgspec.to_builtins(self._decode_setting(Setting.LOBBY_CHOICES, dict[str, LobbyChoice]) or {}))

    def get_lobby_names(self) -> list[str]:
        """Return the names of the people who played last."""
        return self._decode_setting(Setting.LOBBY_NAMES, list[str]) or []

    def get_known_people(self) -> list[str]:
        """Return the names to suggest, most recent first."""
        return self._decode_setting(Setting.KNOWN_PEOPLE, list[str]) or []

    def set_lobby_choice(self, game: AnyGame, *, named: bool) -> None:
        """Store the lobby's choices for `game`. Its players are stored only if `named`, and not read by the camera."""
        own_map = game.about.own_map.option if game.about.own_map else None  # It is kept with its board.
        options = {key: value for key, value in game.options.items() if key != own_map}
        choice = {"count": len(game.players), "players": game.players if named else [], "options": options}
        self.set(Setting.LOBBY_CHOICES, json.dumps(self.get_lobby_choices() | {game.about.id: choice}))
        self.set(Setting.LOBBY_GAME, game.about.id)
        self.remember_names(game.names)

    def remember_names(self, names: Sequence[str]) -> None:
        """Store `names` as the lobby's next names, and put them first among its suggestions."""
        self.set(Setting.LOBBY_NAMES, json.dumps(names))
        people = dict.fromkeys(filter(None, [*names, *self.get_known_people()]))
        self.set(Setting.KNOWN_PEOPLE, json.dumps(list(people)[:_MAX_KNOWN_PEOPLE]))

    def retain_names(self, names: Iterable[str]) -> None:
        """Remove from the lobby's suggestions and last choices each person who is not among `names`."""
        keys = set(map(get_person_key, names))
        lobby_names = [name if get_person_key(name) in keys else "" for name in self.get_lobby_names()]
        self.set(Setting.LOBBY_NAMES, json.dumps(lobby_names if any(lobby_names) else []))
        self.set(
            Setting.KNOWN_PEOPLE, json.dumps([name for name in self.get_known_people() if get_person_key(name) in keys])
        )
        choices = self.get_lobby_choices()
        for choice in choices.values():  # Where colour is not ownership, the players are people's names.
            if not (are_colours(choice["players"]) or keys.issuperset(map(get_person_key, choice["players"]))):
                choice["players"] = []
        self.set(Setting.LOBBY_CHOICES, json.dumps(choices))

    def get_inventory(self) -> Inventory | None:
        """Return what the players own, or None if they have not said."""
        return self._decode_setting(Setting.INVENTORY, Inventory)

    def set_inventory(self, inventory: Inventory) -> None:
        self.set(Setting.INVENTORY, msgspec.json.encode(inventory).decode())

    def write_unsaved(self) -> None:
        for key in list(self._unsaved):
            if self._database.execute("SELECT value FROM settings WHERE key = ?", key) != [(self._values[key],)]:
                self._database.execute("REPLACE INTO settings VALUES (?, ?)", key, self._values[key])
            self._unsaved.remove(key)

    def _decode_setting[Value](self, key: Setting, kind: type[Value]) -> Value | None:
        try:
            return msgspec.json.decode(text, type=kind) if (text := self.get(key)) else None
        except msgspec.DecodeError:
            self._on_damage(f'The setting "{key}" in {self._database.path} was damaged, so the lobby has forgotten it.')
            self.set(key, "")
            return None


def _hash_camera(camera: str) -> str:
    """Return the key under which `camera` is remembered. Its URL may contain a password."""
    return sha256(camera.encode(errors="replace")).hexdigest()[:16]
