"""Which city is whose home. Players pick their own, and the corners that nobody picks are dead."""

from collections.abc import Iterator
from itertools import permutations

from rules.errors import BadInput
from rules.games.sandships.maps import CITIES
from rules.pieces import Cell

USUAL = "usual"

_USUAL_HOMES = {2: ("NW", "SE"), 3: ("NW", "C", "SE"), 4: ("NW", "NE", "SE", "SW")}
_CENTRE = "C"

Homes = tuple[Cell, ...]
"""In turn order."""


def read_homes(text: str, count: int) -> Homes:
    """Parse the `homes` option for `count` players. Raises BadInput."""
    if text.strip().lower() == USUAL:
        return _USUAL_HOMES[count]
    homes = tuple(text.upper().replace(",", " ").split())
    if homes not in generate_homes(count):
        which = "C and two of the corners" if count == 3 else f"{count} of the corners"
        example = " ".join(_USUAL_HOMES[count])
        raise BadInput(f'"{text}" cannot be the homes of {count} players. Name {which} in turn order, like {example}.')
    return homes


def write_homes(homes: Homes) -> str:
    return USUAL if homes == _USUAL_HOMES[len(homes)] else " ".join(homes)


def generate_homes(count: int) -> Iterator[Homes]:
    """Yield every valid choice of homes, the default first. The centre is a home only with three players."""
    yield _USUAL_HOMES[count]
    others = (homes for homes in permutations(CITIES, count) if homes != _USUAL_HOMES[count])
    yield from (homes for homes in others if (_CENTRE in homes) == (count == 3))


def list_dead_cities(homes: Homes) -> list[Cell]:
    """Return the cities that start with a dead spire. With two players the centre starts empty."""
    return [city for city in CITIES if city not in homes and (city != _CENTRE or len(homes) == 4)]
