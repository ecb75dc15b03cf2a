"""The record line for a roll with dice that nobody read, such as `roll 2 ? 6`."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations_with_replacement

from rules.errors import Illegal, Unreadable
from rules.game import Action, AnyGame
from rules.pieces import Face

UNREAD = "?"

MAX_UNREAD_DICE = 5


@dataclass(frozen=True, kw_only=True)
class UnreadRoll(Action):
    """A roll whose notation has a `?` for each unread die."""

    assumed: Action
    """The roll that the game's state assumes, until a later action needs another."""


def create_unread_roll(faces: Sequence[Face], assumed: Action) -> UnreadRoll:
    """Return the roll written with `faces`, of which at least one is `UNREAD`."""
    written = " ".join(map(str, faces))
    return UnreadRoll(f"roll {written}", f"Rolls {written} (not read)", assumed=assumed)


def is_unread_roll(text: str) -> bool:
    """Return whether normalized `text` is a roll with an unread die."""
    return text.startswith("roll") and UNREAD in text


def generate_unread_rolls(game: AnyGame, state: Hashable, text: str) -> Iterator[UnreadRoll]:
    """Yield the roll `text` once for each legal set of faces of its unread dice.

    Raises the game's own Illegal or Unreadable if no set is legal.
    """
    faces = text.removeprefix("roll").replace(",", " ").replace(UNREAD, f" {UNREAD} ").split()
    known = [face for face in faces if face != UNREAD]
    unread_count = len(faces) - len(known)
    if not game.die_kinds or unread_count > MAX_UNREAD_DICE:
        raise Unreadable(f'"{text}" is not a roll of {game.about.title}.')
    kind = min(game.die_kinds, key=lambda kind: set(known).isdisjoint(map(str, kind.faces)))
    candidates = [[*known, *guess] for guess in combinations_with_replacement(kind.faces, unread_count)]
    is_legal = False
    for candidate in candidates:
        with suppress(Illegal, Unreadable):
            roll = create_unread_roll(faces, game.read(state, game.write_roll(state, candidate)))
            is_legal = True
            yield roll
    if not is_legal:
        game.read(state, game.write_roll(state, candidates[0]))
