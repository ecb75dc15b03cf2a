"""Reads and writes a record's header, which names the game, its players and its options."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from rules.errors import BadInput
from rules.game import AnyGame
from rules.games import GAMES, find_game
from rules.games.registry import HEADER_KEYS
from rules.records.notes import NOTE_KEYS, Comment, Notes
from rules.text.names import sanitize_text
from rules.text.notation import normalize_text
from rules.text.sides import are_colours

VERSION = "1"

_NAMES_KEY = "names"
_MAX_FILE_NAME_LENGTH = 80
_EXAMPLE = 'A record starts with lines such as "game: extinction" and "players: red, blue".'

_FIELD = re.compile(r"([^\W\d][\w-]*) ?[:=] ?(.*)")
_FIELD_SEPARATOR = re.compile("[:=\N{FULLWIDTH COLON}\N{FULLWIDTH EQUALS SIGN}]")
_HASH = re.compile("[#\N{FULLWIDTH NUMBER SIGN}]")
_COMMA = re.compile("[,\N{FULLWIDTH COMMA}]")
_NAME_SEPARATOR = re.compile(
    r"[,;\N{FULLWIDTH COMMA}\N{FULLWIDTH SEMICOLON}\N{IDEOGRAPHIC COMMA}\N{ARABIC COMMA}]| vs\.? ", re.IGNORECASE
)


@dataclass(frozen=True)
class Line:
    number: int
    typed: str

    text: str
    """The normalized text, without its comment."""

    comment: str

    @classmethod
    def read(cls, number: int, raw: str) -> Line:
        typed = sanitize_text(raw)
        return cls(number, typed, normalize_text(typed).partition("#")[0].strip(), _get_text_after(_HASH, typed))

    @property
    def value(self) -> str:
        """The value of a header line as it was typed, including any comment."""
        return _get_text_after(_FIELD_SEPARATOR, self.typed)


def write_header(game: AnyGame, notes: Notes) -> list[str]:
    omitted_defaults = {(option.key, option.values[0]) for option in game.about.options if option.advanced}
    header = {"format": VERSION, "game": game.about.id, "players": ", ".join(game.players)}
    header |= {_NAMES_KEY: ", ".join(game.names).strip()} if game.names else {}
    header |= {key: value for key, value in game.options.items() if (key, value) not in omitted_defaults}
    header |= {
        key: sanitize_text(notes.header[key]) for key in NOTE_KEYS if notes.header.get(key) and key not in header
    }
    return [f"{key}: {value}" for key, value in header.items()]


def read_header(lines: Sequence[Line]) -> tuple[AnyGame, Notes, Sequence[Line]]:
    """Return the game that `lines` name, the header's notes, and the remaining lines. Raises BadInput."""
    fields = [_parse_field(line.text) for line in lines]
    header_start = next((index for index, field in enumerate(fields) if field and field[0] in HEADER_KEYS), None)
    if header_start is None:
        raise BadInput(f"This is not a game record. {_EXAMPLE}")
    end = next(
        (index for index in range(header_start, len(lines)) if lines[index].text and not fields[index]), len(lines)
    )
    lines_by_key: dict[str, Line] = {}
    remarks = []
    for index, (line, field) in enumerate(zip(lines[:end], fields, strict=False)):
        key = field[0] if field else ""
        # Whatever stands above the header is a title, unless it is a note or sets an option.
        if not key or (index < header_start and key not in (*NOTE_KEYS, _NAMES_KEY) and not _is_option(key)):
            remarks.append(line)
            continue
        if (
            key in lines_by_key
            and lines_by_key[key].number >= lines[header_start].number
            and _parse_field(lines_by_key[key].text) != field
        ):
            raise BadInput(f'Line {line.number} gives "{key}" a second value. Keep one.')
        lines_by_key[key] = line
        if line.comment and key not in NOTE_KEYS:
            remarks.append(Line(line.number, line.comment, "", line.comment))
    game = _create_game(lines_by_key)
    return (
        game,
        _create_notes({key: lines_by_key[key].value for key in NOTE_KEYS if key in lines_by_key}, remarks),
        lines[end:],
    )


def suggest_file_name(record: str) -> str:
    """Return a portable file name, such as `ur-2026-05-03-19-40-Ann-Bob.txt`, for the output of `write_record`."""
    header = dict(re.findall(r"(?m)^(\w+): (.*)", record.partition("\n\n")[0]))
    parts = header.get("game", "game"), header.get("date", ""), header.get(_NAMES_KEY) or header.get("players", "")
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in " ".join(parts))
    return f"{'-'.join(spaced.split())[:_MAX_FILE_NAME_LENGTH]}.txt"


def _get_text_after(separator: re.Pattern[str], text: str) -> str:
    return "".join(separator.split(text, maxsplit=1)[1:]).strip()


def _parse_field(text: str) -> tuple[str, str] | None:
    """Return the key and value in `text`, or None.

    A key with a digit must be an option, since `c3:c5` may be a move.
    """
    match = _FIELD.fullmatch(text)
    if match and (not re.search(r"\d", match[1]) or _is_option(match[1])):
        return match[1], match[2]
    return None


def _is_option(key: str) -> bool:
    return any(option.key == key for kind in GAMES.values() for option in kind.about.options)


def _create_notes(header: dict[str, str], remarks: Sequence[Line]) -> Notes:
    """Return the notes. The first text above the header is the default title, and other `remarks` are comments."""
    comments = []
    for line in remarks:
        if line.text and "title" not in header:
            header["title"] = line.typed
        elif words := line.typed if line.text else line.comment:
            comments.append(Comment(0, words))
    return Notes(header, tuple(comments))


def _create_game(lines_by_key: Mapping[str, Line]) -> AnyGame:
    header = dict(filter(None, (_parse_field(line.text) for line in lines_by_key.values())))
    for key in ("game", "players"):
        if key not in header:
            raise BadInput(f'The header has no "{key}" line. {_EXAMPLE}')
    if header.get("format", VERSION) != VERSION:
        raise BadInput(f"This record is in format {header['format']}, and we read {VERSION}. Update the companion.")
    kind = find_game(header["game"])
    players = _split_names(header["players"])
    if len(players) not in kind.about.player_counts and _NAME_SEPARATOR.search(
        (line := lines_by_key["players"]).comment
    ):
        raise BadInput(f'Line {line.number}: "#" starts a comment, which hides the other names. Leave it out of names.')
    spellings = {option.key: {normalize_text(value): value for value in option.values} for option in kind.about.options}
    options = {
        key: spellings.get(key, {}).get(value, value)
        for key, value in header.items()
        if key in spellings or key not in (*HEADER_KEYS, *NOTE_KEYS, _NAMES_KEY)
    }
    return _apply_names(kind(players, options), lines_by_key)


def _apply_names(game: AnyGame, lines_by_key: Mapping[str, Line]) -> AnyGame:
    if _NAMES_KEY in lines_by_key and _NAMES_KEY not in game.options:
        line = lines_by_key[_NAMES_KEY]
        names = _COMMA.split(_HASH.split(line.value)[0])
        if len(names) < len(game.players):
            cause = '"#" starts a comment, so leave it out of names' if line.comment else "Put commas between them"
            raise BadInput(f"Line {line.number} has fewer names than the {len(game.players)} players. {cause}.")
        return game.with_players(game.players, names)
    typed = _HASH.split(lines_by_key["players"].value)[0]
    if typed != typed.lower() and not (game.owned_by_colour and are_colours(game.players)):
        # They are people, then. Those whose names cannot be kept as they were typed still play.
        with suppress(BadInput):
            return game.with_players(game.players, _split_names(typed))
    return game


def _split_names(names: str) -> list[str]:
    return [name for part in _NAME_SEPARATOR.split(names) if (name := part.strip())]
