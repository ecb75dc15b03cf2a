"""What the referee is told."""

from dataclasses import dataclass

from rules.pieces import Table
from rules.position import Position
from rules.reading import Reading


@dataclass(frozen=True)
class Tapped:
    """An action entered by hand, in the record's notation; also `resign` and `draw`."""

    notation: str


@dataclass(frozen=True)
class Answer:
    """The choice picked from the open question, counted from 0."""

    index: int


@dataclass(frozen=True)
class Overruled:
    """The players say where the game stands, as in taking a move back."""

    position: Position
    words: str

    misread: bool = False
    """The table already shows it, whatever the camera read."""

    colours: Table | None = None
    """The table as it once stood there, so that a captured piece comes back in its own colour."""


@dataclass(frozen=True)
class Waited:
    """Some seconds have passed with the table as it is. The referee has no clock of its own."""


Event = Reading | Tapped | Answer | Overruled | Waited
