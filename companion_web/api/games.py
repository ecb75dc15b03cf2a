"""Starts games, and loads and saves their records."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path

from rules import records
from rules.about import About
from rules.errors import BadInput
from rules.files import write_atomically
from rules.games import GAMES, find_game
from rules.position import Position
from rules.text.notation import normalize_text


def list_games() -> list[About]:
    return [kind.about for kind in GAMES.values()]


def start(game: str, players: str | Sequence[str] = (), options: Mapping[str, str] | None = None) -> Position:
    """Return the starting position of `game`, which is an id or a title. Raises BadInput.

    `players` are names in turn order, as a sequence or separated by commas. The default is the fewest players, named by
    colour.
    """
    kind, names = find_game(game), players.split(",") if isinstance(players, str) else players
    names = [name for name in map(normalize_text, names) if name] or kind.usual_players(kind.about.player_counts[0])
    position = Position.start(kind(names, normalize_options(options)))
    with suppress(BadInput):
        if records.read_record(records.write_record(position)).game.players == position.game.players:
            return position
    raise BadInput('A record could not hold these players. Leave any #, comma, semicolon or "vs" out of their names.')


def load_record(path: str | PathLike[str]) -> Position:
    """Return the position at the end of the record in `path`. Raises BadInput or IllegalRecord."""
    return records.load_record(Path(path))


def save_record(position: Position, path: str | PathLike[str]) -> None:
    """Atomically write the record of `position` to `path`. Raises BadInput if the file cannot be written."""
    try:
        write_atomically(Path(path), records.write_record(position))
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}. Name another file.") from None


def normalize_options(options: Mapping[str, str] | None) -> dict[str, str]:
    """Return `options` with letter case and spacing normalized, as in a record's header."""
    return {normalize_text(key): normalize_text(value) for key, value in (options or {}).items()}
