"""The physical pieces: sizes, colours, stacks and die faces."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum


class Size(IntEnum):
    """A pyramid's size; the value is its pips."""

    SMALL = 1
    MEDIUM = 2
    LARGE = 3

    @property
    def word(self) -> str:
        return self.name.lower()

    @property
    def letter(self) -> str:
        return self.name[0]


class Colour(StrEnum):
    RED = "red"
    YELLOW = "yellow"
    GREEN = "green"
    BLUE = "blue"
    BLACK = "black"
    CYAN = "cyan"
    PURPLE = "purple"
    ORANGE = "orange"
    CLEAR = "clear"
    WHITE = "white"
    PINK = "pink"


class Pose(StrEnum):
    UPRIGHT = "upright"
    LYING = "lying"


@dataclass(frozen=True, order=True)
class Piece:
    size: Size
    colour: Colour


@dataclass(frozen=True, order=True)
class Stack:
    """One pyramid or several nested ones, from the bottom up."""

    pieces: tuple[Piece, ...]
    pose: Pose = Pose.UPRIGHT

    points: str = ""
    """The compass direction of a lying pyramid, such as "NE", or empty if it was not read."""


Cell = str
Table = Mapping[Cell, tuple[Stack, ...]]
"""The stacks in each cell. Empty cells are omitted."""

Face = int | str
"""A die's top face: 1 to 6, or the name of a Lightning face."""

LIGHTNING_FACES = ("bolt", "atom", "split", "arrow", "pyramids", "recycle")
