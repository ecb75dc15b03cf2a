"""What the recognizer reports to the referee. A reading may use physical constraints, but never legality."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.pieces import Cell, Face, Size, Stack, Table

FACE_DOWN = "face down"


@dataclass(frozen=True)
class CellHypothesis:
    """One possible content of a cell, with its probability `chance`. No `stacks` means that the cell is empty."""

    stacks: tuple[Stack, ...]
    chance: float = 1.0


@dataclass(frozen=True)
class Die:
    """A die at rest. `chance` is the probability of `face`, which is low for a cocked or partly occluded die."""

    face: Face
    chance: float = 1.0

    cell: Cell | None = None
    """Where it lies, if on the board."""


@dataclass(frozen=True)
class CardPlaces:
    """Where cards and dominoes are public. Nothing is read anywhere else."""

    discards: bool = False
    """Cards are played onto a pile beside the board."""

    cards: bool = False
    """A cell holds a card, face up or down."""

    dominoes: bool = False
    """A cell holds any number of dominoes."""


@dataclass(frozen=True)
class Card:
    """A card or a domino at rest in a public place."""

    serial: int
    """An identifier that is stable while the card lies there, even if nudged or covered.

    Turning it up assigns a new one.
    """

    names: tuple[tuple[str, float], ...]
    """(name, probability) pairs, most probable first, with names such as `10h`, `6:1` or `FACE_DOWN`.

    Empty if unreadable.
    """

    cell: Cell | None = None
    """The cell that it lies in, or None for the discard pile."""

    look: int = 0
    """The sequence number of the observation in which it first appeared."""

    carries: Size | None = None
    """The pyramid that stands on a domino."""

    @property
    def chance(self) -> float:
        return self.names[0][1] if self.names else 0.0


@dataclass(frozen=True)
class Reading:
    cells: Mapping[Cell, tuple[CellHypothesis, ...]]
    """The hypotheses for each cell, most probable first. A cell that is omitted, and not hidden, is certainly empty."""

    hidden: frozenset[Cell] = frozenset()
    """The occluded cells. Their hypotheses are what was last seen there."""

    dice: tuple[Die, ...] = ()
    """Every die at rest in view."""

    throw: tuple[Die, ...] = ()
    """The dice that were thrown since the last reading."""

    scattered: tuple[Die, ...] = ()
    """Dice that were all moved out of sight, and show the faces that they did. They are a throw only if one is due.

    A lone die is one only once the move that uses it is made.
    """

    revised: frozenset[Cell] = frozenset()
    """Cells that look as they did, but are now read otherwise than the confirmed table: a misread, and no move."""

    cards: tuple[Card, ...] | None = None
    """Every card and domino in a public place, oldest first; None if they are not looked for."""

    visit_count: int | None = None
    """How many times a hand came to the board since the previous reading; None if unknown."""

    unseen_seconds: float = 0.0
    """The longest time for which part of the board was out of sight since the previous reading."""

    @classmethod
    def of(cls, table: Table) -> Reading:
        """Return a reading in which every cell of `table` is certain."""
        return cls({cell: (CellHypothesis(stacks),) for cell, stacks in table.items()})

    @property
    def table(self) -> Table:
        """The most probable table."""
        return {cell: guesses[0].stacks for cell, guesses in self.cells.items() if guesses[0].stacks}
