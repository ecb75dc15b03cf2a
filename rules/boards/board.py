"""One description of a board, from which the diagram, the PDF and the camera's cell lookup are all made."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rules.boards.geometry import Point, Polygon, contains_point
from rules.pieces import Cell

Ink = Literal["ink", "accent", "sand", "water"]
"""Whoever draws the board chooses the colours. `ink` and `accent` are dark; `sand` and `water` are pale tints."""


@dataclass(frozen=True)
class Line:
    points: tuple[Point, ...]
    width: float = 0.5
    ink: Ink = "accent"
    dashed: bool = False


@dataclass(frozen=True)
class Shape:
    """A closed outline. With a `width` of 0 it is filled."""

    points: Polygon
    width: float = 0.5
    ink: Ink = "accent"


@dataclass(frozen=True)
class Text:
    """Latin letters, `size` millimetres high, centred on a point and turned anticlockwise."""

    text: str
    at: Point
    size: float = 5
    ink: Ink = "accent"
    degrees: float = 0


Art = Line | Shape | Text


@dataclass(frozen=True, eq=False)
class Board:
    id: str
    width: float
    height: float
    cells: Mapping[Cell, Polygon]
    dark: frozenset[Cell] = frozenset()
    """The cells that are shaded."""

    title: str = ""

    labels: Mapping[Cell, str] = field(default_factory=dict)
    """A few Latin letters or digits, written faintly in a cell."""

    marked: frozenset[Cell] = frozenset()
    """Special cells, such as rosettes. They are drawn with a star."""

    groups: frozenset[frozenset[Cell]] = frozenset()
    """Cells that belong together, such as a zone's ports. The board is turned only in ways that keep them so."""

    art: tuple[Art, ...] = ()
    """Decoration within the board's corners, drawn in order beneath the cells' outlines."""

    number: int | None = None
    """The number that the board's printed markers encode, one of `rules.boards.paper.NUMBERS`, or None for no markers.
    """

    marker_spots: tuple[Point, ...] = ()
    """The middles of the printed markers, if the artwork keeps room for them. Otherwise they go round the outside."""

    printed_labels: bool = True
    """False where the cells' names depend on who sits where, or `printed_art` has them."""

    printed_art: tuple[Art, ...] = ()
    """Drawn on paper only, such as names that stand clear of the pieces."""

    chequer: tuple[int, int] | None = None
    """The numbers of files and ranks, if a real chessboard or a part of one can be used.

    The camera then finds it by its squares.
    """

    @property
    def corners(self) -> Polygon:
        """The playing area's outer corners, anticlockwise from the first player's left."""
        return ((0, 0), (self.width, 0), (self.width, self.height), (0, self.height))

    def centre(self, cell: Cell) -> Point:
        """Return the mean of the vertices of `cell`."""
        xs, ys = zip(*self.cells[cell], strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)

    def cell_at(self, point: Point) -> Cell | None:
        """Return the cell that contains `point`, or None."""
        return next((cell for cell, polygon in self.cells.items() if contains_point(polygon, point)), None)
