"""Validates people's names. They are displayed in place of the seats' colours, and the rules never depend on them."""

import re
import unicodedata
from collections.abc import Sequence

from rules.errors import BadInput, Unreadable

MAX_NAME_LENGTH = 40

_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\u200b\u202a-\u202e\u2066-\u2069\ufeff]")
_RESERVED = re.compile("[#,\N{FULLWIDTH NUMBER SIGN}\N{FULLWIDTH COMMA}]")


def sanitize_text(text: str) -> str:
    """Return `text` on one line in NFC, with single spaces and no control or bidirectional formatting characters."""
    return unicodedata.normalize("NFC", " ".join(_UNPRINTABLE.sub("", text).split()))


def get_person_key(name: str) -> str:
    """Return the key under which `name` is compared: "Zoë" and "ZOË" have the same one."""
    return unicodedata.normalize("NFKC", name).casefold()


def validate_names(names: Sequence[str], players: Sequence[str]) -> tuple[str, ...]:
    """Return a sanitized name for each of `players`, empty where there is none, or () if nobody has one.

    Raises BadInput.
    """
    names = [sanitize_text(name) for name in names]
    if any(names[len(players) :]):
        raise BadInput(f"There are more names than the {len(players)} players. Give each player one.")
    names = [*names, *[""] * len(players)][: len(players)]
    for name in names:
        if reserved := _RESERVED.search(name):
            raise BadInput(f'A record cannot hold the "{reserved[0]}" in the name "{name}". Leave it out.')
        if len(name) > MAX_NAME_LENGTH:
            raise BadInput(f'The name "{name[:MAX_NAME_LENGTH]}…" is too long. Use at most {MAX_NAME_LENGTH} letters.')
    keys = [get_person_key(name) for name in names if name]
    if len(set(keys)) < len(keys):
        raise BadInput("Two players have the same name. Give each their own.")
    return tuple(names) if keys else ()


def find_name_clashes(names: Sequence[str], players: Sequence[str]) -> dict[int, int]:
    """Map the side of each person whose name is another seat's entry in `players` to the side of that seat."""
    seats = {get_person_key(player): side for side, player in enumerate(players)}
    return {side: seat for side, name in enumerate(names) if (seat := seats.get(get_person_key(name), side)) != side}


def check_colour_references(text: str, names: Sequence[str], players: Sequence[str]) -> None:
    """Raise Unreadable if the action `text` has a word that is both one person's name and another's colour.

    Records are written with colours in lower case, so only that spelling is taken for the colour.
    """
    for side, seat in find_name_clashes(names, players).items() if names else ():
        for word in re.findall(rf"(?<![\w+]){re.escape(players[seat])}(?![\w+])", text, re.IGNORECASE):
            if word != players[seat]:
                raise Unreadable(
                    f"\"{word}\" is one player's name and another's colour. Write the colour in lower case: "
                    f"{players[side]} for the player called {names[side]}, or {players[seat]} for the other."
                )
