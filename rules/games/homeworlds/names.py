"""The names of systems, in notation and in sentences."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rules.games.homeworlds.state import HOME_KEYS, State, find_system
from rules.text.notation import normalize_notation

_DEFAULT_HOME_NAMES = ("home1", "home2")

_NEEDS_QUOTES = re.compile(r"x([a-z]?\d.*)?|[-:+].*|.*[-:+]")
"""Names that `rules.text.notation.normalize_notation` would join to a neighbouring word."""


def normalize_name(word: str) -> str:
    """Return the `System.key` for a typed name. A "#" would start a comment in a record, so it becomes a sharp."""
    return normalize_notation(word).replace('"', "").replace("#", "\N{MUSIC SHARP SIGN}")


class Names(NamedTuple):
    homes: tuple[str, ...]
    """Each homeworld's name in notation: its player's, if that is one word."""

    people: tuple[str, ...]
    """Each player's name in a sentence."""

    @classmethod
    def for_players(cls, players: Sequence[str], people: Sequence[str]) -> Names:
        homes = tuple(map(normalize_name, players))
        is_usable = len(set(homes)) == len(homes) and all(len(home.split()) == 1 for home in homes)
        return cls(homes if is_usable else _DEFAULT_HOME_NAMES, tuple(people))

    def resolve(self, state: State, word: str) -> str:
        """Return the key that `word` refers to, whether or not such a system exists."""
        key = normalize_name(word)
        if key in self.homes:
            return HOME_KEYS[self.homes.index(key)]
        if find_system(state, key):
            return key
        aliases = {"home": HOME_KEYS[state.turn]} | dict(zip(_DEFAULT_HOME_NAMES, HOME_KEYS, strict=True))
        aliases |= {normalize_name(name).replace(" ", ""): HOME_KEYS[side] for side, name in enumerate(self.people)}
        return aliases.get(key, key)

    def format(self, key: str) -> str:
        """Return the name of system `key` in notation."""
        name = self.homes[HOME_KEYS.index(key)] if key in HOME_KEYS else key
        return f'"{capitalize_name(name)}"' if _NEEDS_QUOTES.fullmatch(name) else capitalize_name(name)

    def describe(self, key: str) -> str:
        """Return the name of system `key` in a sentence."""
        return f"{self.people[HOME_KEYS.index(key)]}'s homeworld" if key in HOME_KEYS else capitalize_name(key)


def capitalize_name(key: str) -> str:
    """Return `key` with an initial capital, unless lower-casing would not restore it, as with "ß"."""
    return key.capitalize() if key.capitalize().lower() == key else key
