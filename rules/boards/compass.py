"""The eight ways that a lying pyramid can point. North is away from the first player, and east is to their right."""

STEPS = {
    "N": (0, 1),
    "NE": (1, 1),
    "E": (1, 0),
    "SE": (1, -1),
    "S": (0, -1),
    "SW": (-1, -1),
    "W": (-1, 0),
    "NW": (-1, 1),
}
"""The (file, rank) offset of each direction, clockwise from north."""

DIRECTIONS = tuple(STEPS)

_WORDS = {"N": "north", "E": "east", "S": "south", "W": "west"}


def describe_direction(direction: str) -> str:
    """Return the name of `direction`, such as "north-east" for "NE"."""
    return "-".join(_WORDS[letter] for letter in direction)


def rotate_direction(direction: str, quarter_turns: int) -> str:
    """Return `direction` rotated anticlockwise by `quarter_turns`. An empty `direction` stays empty."""
    return direction and DIRECTIONS[(DIRECTIONS.index(direction) - 2 * quarter_turns) % 8]


def mirror_direction(direction: str) -> str:
    """Return `direction` with north and south swapped. An empty `direction` stays empty."""
    return direction and DIRECTIONS[(4 - DIRECTIONS.index(direction)) % 8]
