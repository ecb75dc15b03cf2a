"""What the camera sees just now, in pixels, for drawing on the live picture."""

from dataclasses import dataclass

from rules.boards import Point, Polygon
from rules.pieces import Cell, Face, Stack

Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""


@dataclass(frozen=True)
class StackInView:
    stack: Stack
    cell: Cell | None
    box: Box
    foot: Point
    tip: Point


@dataclass(frozen=True)
class DieInView:
    face: Face
    box: Box


@dataclass(frozen=True)
class CardInView:
    name: str
    """As `rules.reading.Card` has it. It is empty if the card cannot be read."""
    box: Box


@dataclass(frozen=True)
class Trace:
    """What the tracker thinks, for finding out why it misread."""

    waiting: str = ""
    """Why it is not reading the table just now."""
    hidden: tuple[Polygon, ...] = ()
    changed: tuple[Polygon, ...] = ()
    """Cells whose picture has changed since the table was last confirmed."""
    covers: tuple[Polygon, ...] = ()
    """What is taken for a hand, or for something else that lies over the board."""


@dataclass(frozen=True)
class View:
    size: tuple[int, int] = (0, 0)
    """The picture's width and height."""

    corners: Polygon | None = None
    """Where the board's `corners` are, or None while no board is found."""

    stacks: tuple[StackInView, ...] = ()
    dice: tuple[DieInView, ...] = ()

    busy: bool = False
    """Something is moving over the board, or covering it."""

    advice: tuple[str, ...] = ()
    """What is wrong with the view, each with its fix, in players' words."""

    hidden: frozenset[Cell] = frozenset()
    """Cells that have been out of sight for some seconds."""

    trace: Trace = Trace()

    cards: tuple[CardInView, ...] = ()
    """The cards and dominoes in public places."""

    discards: tuple[Polygon, ...] = ()
    """Where cards may be played."""

    public: tuple[Polygon, ...] | None = None
    """While players hold secret cards, the only parts of the picture that may be shown or kept. Each is convex."""
