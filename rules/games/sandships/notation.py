"""Parses actions in notation."""

from collections.abc import Sequence

from rules.errors import Illegal, Unreadable
from rules.game import PIP_DIE
from rules.games.sandships.actions import ActionGenerator, Effect
from rules.games.sandships.dice import LIGHTNING
from rules.layout import NOBODY, Side
from rules.pieces import Cell, Face, Size
from rules.text.notation import normalize_notation

_EXAMPLES = "roll 1 4 4, launch S NW2, land C1, build, unfurl NW2, move NW2 C1, zap NE3 blue S or pass"


def read_faces(words: Sequence[str]) -> list[Face]:
    faces: dict[str, Face] = {str(face): face for face in (*PIP_DIE.faces, *LIGHTNING)}
    for word in words:
        if word not in faces:
            raise Illegal(f'A die cannot show "{word}". Write 1 to 6, or one of {", ".join(LIGHTNING)}.')
    if len(words) != 3:
        raise Illegal(f"A roll takes three dice, not {len(words)}.")
    return [faces[word] for word in sorted(words)]


def read_action(actions: ActionGenerator, text: str) -> Effect:
    """Return the effect of the action in `text`. Raises Unreadable, or Illegal if the table does not allow it."""
    match text.split():
        case ["launch", size, port]:
            return actions.launch(_parse_size(size), _parse_port(actions, port))
        case ["land", port]:
            return actions.land(_parse_port(actions, port))
        case ["build"]:
            return actions.build()
        case ["unfurl", port]:
            return actions.unfurl(_parse_port(actions, port))
        case ["move", source, target]:
            return actions.move(_parse_port(actions, source), _parse_port(actions, target))
        case ["zap", port, *name, size] if name:
            return actions.zap(_parse_port(actions, port), _parse_owner(actions, " ".join(name)), _parse_size(size))
    raise Unreadable(f'"{text}" is not an action. Write one such as {_EXAMPLES}.')


def _parse_size(word: str) -> Size:
    for size in Size:
        if word in (size.letter.lower(), size.word):
            return size
    raise Unreadable(f'"{word}" is not a size. Write S, M or L.')


def _parse_port(actions: ActionGenerator, word: str) -> Cell:
    if word.upper() not in actions.game_map.reach:
        raise Unreadable(f'"{word}" is not a port of this map. Write a city and a number, such as NW2.')
    return word.upper()


def _parse_owner(actions: ActionGenerator, name: str) -> Side:
    names = {
        normalize_notation(actions.format_owner(side)): side for side in (NOBODY, *range(len(actions.config.players)))
    }
    if name not in names:
        raise Illegal(f'No spire belongs to "{name}". Write one of {", ".join(names)}.')
    return names[name]
