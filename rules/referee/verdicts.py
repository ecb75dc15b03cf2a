"""What the referee says."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from rules.layout import Side
from rules.pieces import Cell, Piece
from rules.position import Played, Position


class Kind(StrEnum):
    READY = "ready"
    LEGAL = "legal"
    UNFINISHED = "unfinished"
    ILLEGAL = "illegal"
    RESTORED = "restored"
    UNSURE = "unsure"
    CORRECTED = "corrected"
    ALLOWED = "allowed"
    LOST = "lost"


class Topic(Enum):
    """What a question is about."""

    TABLE = auto()
    CARDS = auto()
    DICE = auto()
    UNSEEN_ROLL = auto()


@dataclass(frozen=True)
class Arrow:
    """Carry these pieces from `source` to `target`. None is off the board."""

    pieces: tuple[Piece, ...]
    source: Cell | None
    target: Cell | None
    words: str


@dataclass(frozen=True)
class Choice:
    words: str
    position: Position | None = None
    """Where this answer leaves the game; None says that the move was not legal."""


@dataclass(frozen=True)
class Verdict:
    kind: Kind

    reason: str = ""
    """For people: the rule broken, what is waited for, the question, or what had to be worked out."""

    played: tuple[Played, ...] = ()
    """The actions that join the record, in order, forced passes included."""

    replaces: int = 0
    """How many earlier actions `played` takes the place of."""

    attempt: str | None = None
    """An illegal move, written from-to where it can be."""

    put_back: tuple[Arrow, ...] = ()
    choices: tuple[Choice, ...] = ()

    cells: frozenset[Cell] = frozenset()
    """The cells in dispute, to highlight."""

    then: Verdict | None = None
    """What else the same change showed, such as the `illegal` reply to a `legal` move."""

    side: Side | None = None
    """Who made an illegal move, or put it back."""

    awaits_tap: bool = False
    """The table is only ahead of something that the camera cannot see, such as a card."""

    topic: Topic | None = None

    def in_order(self) -> Iterator[Verdict]:
        """This verdict, and those that follow from `then`."""
        yield self
        yield from self.then.in_order() if self.then else ()
