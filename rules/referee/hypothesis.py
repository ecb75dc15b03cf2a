"""The nodes of the search: where a history starts, and what it has done since."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from rules.pieces import Cell
from rules.position import Position
from rules.referee.card_changes import Change, Step
from rules.referee.standing import Rival
from rules.referee.throws import Faces, Throw
from rules.referee.verdicts import Verdict


class OriginKind(Enum):
    ACCEPTED = auto()
    """The accepted position, or another that fits all that has been seen."""

    REPLACEMENT = auto()
    """The position before the last move."""

    REVISION = auto()
    """The record with an action changed, or with partly hidden ones added. It may explain a table as it is."""

    PLAYED_ON = auto()
    """A table that the referee did not accept. It counts only once play has gone on from it."""


@dataclass(frozen=True, eq=False)
class Origin:
    """A position that the search starts from."""

    position: Position
    cost: float = 0.0
    kind: OriginKind = OriginKind.ACCEPTED

    announcement: Verdict | None = None
    """What to say first if a hypothesis from here wins."""

    remark: str = ""

    touched: frozenset[Cell] = frozenset()
    """The cells that must be in sight before a hypothesis from here is accepted."""

    dismissed_cards: frozenset[Change] = frozenset()
    rivals: tuple[Rival, ...] = ()


class AssumedRoll(NamedTuple):
    """A roll in a hypothesis, and the throw that it accounts for."""

    parent: Hypothesis
    """The hypothesis just before the roll."""

    throw: Throw
    faces: Faces


class Hypothesis(NamedTuple):
    """A legal history from an origin, with its prior cost and the dice and cards that it accounts for."""

    origin: Origin
    position: Position
    cost: float

    turn_start: Position
    """The position at which the current turn began, or the origin's."""

    move_count: int = 0
    """Actions that left a trace on the table."""

    turn_count: int = 0
    """Turns with a move that no throw or card accounts for. The first always counts."""

    detour_count: int = 0
    """Turns that brought the table no nearer to the reading."""

    revisit_count: int = 0
    """Turns that moved a piece a second time, with no capture or hand visit to show for it."""

    is_turn_paid: bool = False
    """A throw or an earlier move accounts for the current turn."""

    touched: frozenset[Cell] = frozenset()

    unconfirmed: frozenset[Cell] = frozenset()
    """The cells changed since play last went on, by a throw or another turn. Only the reading vouches for them."""

    throw_count: int = 0
    """How many of the pending throws it has used or passed over."""

    rolls: tuple[AssumedRoll, ...] = ()

    cards: tuple[tuple[Change, str], ...] = ()
    """The card changes that it accounts for, each with the name that it takes it by."""

    unseen_steps: tuple[Step, ...] = ()
    """What its last action does with cards or dominoes that has not been seen."""

    needs_move: bool = False
    """Its last step left no trace, so it explains nothing until a move follows."""

    is_leaf: bool = False

    @classmethod
    def at(cls, origin: Origin) -> Hypothesis:
        """Return the hypothesis that nothing has happened since `origin`."""
        needs_move = origin.kind in (OriginKind.REPLACEMENT, OriginKind.PLAYED_ON)
        root = cls(origin, origin.position, origin.cost, origin.position, touched=origin.touched, needs_move=needs_move)
        return root if needs_move else root._replace(unconfirmed=origin.touched)

    @property
    def used_cards(self) -> frozenset[Change]:
        return self.origin.dismissed_cards.union(change for change, _ in self.cards)

    @property
    def action_count(self) -> int:
        return self.position.length - self.origin.position.length
