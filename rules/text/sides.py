"""Parses and builds players' names, which are their colours: `red`, `red+yellow`, `rainbow`."""

from collections.abc import Iterable, Sequence

from rules.errors import BadInput
from rules.layout import Side
from rules.pieces import Colour
from rules.text.notation import normalize_text

COLOUR_SETS = {
    "rainbow": (Colour.RED, Colour.YELLOW, Colour.GREEN, Colour.BLUE, Colour.BLACK),
    "xeno": (Colour.CYAN, Colour.PURPLE, Colour.ORANGE, Colour.CLEAR, Colour.WHITE),
}
_NAMES: dict[str, tuple[Colour, ...]] = {**{colour.value: (colour,) for colour in Colour}, **COLOUR_SETS}

_FIRST_CHOICES = (Colour.RED, Colour.BLUE, Colour.GREEN, Colour.YELLOW)


def get_default_players(count: int) -> tuple[str, ...]:
    """Return `count` default colour names. Raises BadInput if there are fewer colours."""
    if count > len(Colour):
        raise BadInput(f"There are {len(Colour)} pyramid colours, which is too few for {count} players.")
    return tuple(dict.fromkeys(colour.value for colour in (*_FIRST_CHOICES, *Colour)))[:count]


def read_players(text: str) -> tuple[str, ...]:
    """Parse comma-separated `text`, such as "Red + Yellow, blue".

    Raises BadInput unless each is a colour, used once.
    """
    players = tuple(name for name in map(normalize_text, text.split(",")) if name)
    map_colours_to_sides(players)
    return players


def are_colours(players: Sequence[str]) -> bool:
    """Return whether `players` are distinct colours. A handwritten record may have other names."""
    try:
        map_colours_to_sides(players)
    except BadInput:
        return False
    return True


def parse_colours(player: str) -> tuple[Colour, ...]:
    """Return the colours in the name `player`. Raises BadInput if a part of it is not a colour."""
    words = normalize_text(player).split("+")
    for word in words:
        if word not in _NAMES:
            raise BadInput(f'"{word}" is not a pyramid colour. Choose from {", ".join(_NAMES)}, or join some with +.')
    return tuple(dict.fromkeys(colour for word in words for colour in _NAMES[word]))


def format_colours(colours: Iterable[Colour]) -> str:
    """Return the player name for `colours`: the name of a whole set, or the colours joined by `+`."""
    chosen = set(colours)
    whole_sets = (name for name, members in COLOUR_SETS.items() if chosen == set(members))
    return next(whole_sets, "+".join(colour for colour in Colour if colour in chosen))


def map_colours_to_sides(players: Sequence[str]) -> dict[Colour, Side]:
    """Return the side that owns each colour of `players`. Raises BadInput if two share one."""
    sides: dict[Colour, Side] = {}
    for side, player in enumerate(players):
        for colour in parse_colours(player):
            if sides.setdefault(colour, side) != side:
                raise BadInput(f"Two players both have {colour}. Give each colour to one player.")
    return sides
