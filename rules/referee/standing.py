"""What the referee remembers from one event to the next."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rules.game import Laid
from rules.layout import Bags
from rules.pieces import Face, Table
from rules.position import Position
from rules.reading import Reading
from rules.referee.config import DEFAULT_CONFIG, RefereeConfig
from rules.referee.throws import Throw
from rules.referee.verdicts import Verdict


class Rival(NamedTuple):
    """A hypothesis that lost, and may yet overtake the accepted one."""

    position: Position
    cost: float

    length: int
    """The length of the accepted position that it lost to. Later actions are replayed onto it."""


class Correction(NamedTuple):
    """A change to the record that is announced before the actions that follow `position`."""

    verdict: Verdict
    position: Position


@dataclass(frozen=True)
class Fault:
    """An illegal move, or a table that could not be followed, that has not been put back."""

    verdict: Verdict
    seen: Bags

    length: int
    """The length of the game when it was called."""

    card_serials: frozenset[int] = frozenset()
    """The cards that were in view then."""


@dataclass(frozen=True)
class Standing:
    """The referee's state. Other code reads only the first four fields, `lines`, `shown` and a `RefereeView`."""

    position: Position

    table: Table
    """The accepted table, with each piece's real colour."""

    notice: Verdict | None = None
    """The `illegal`, `unfinished`, `unsure` or `lost` that still holds, to keep on show; None when all is well."""

    in_step: bool = False
    """The last reading showed `table`, so the tracker should be told."""

    others: tuple[Position, ...] = ()
    """Other histories that fit everything seen so far."""

    rivals: tuple[Rival, ...] = ()

    hidden_histories: tuple[Position, ...] = ()
    """The best histories that wait for hidden cells, so that their order is not guessed afresh."""

    fault: Fault | None = None
    reading: Reading | None = None

    throws: tuple[Throw, ...] = ()
    """The throws that no recorded roll accounts for, oldest first."""

    idle_faces: tuple[Face, ...] = ()
    """Dice in view that were no part of the last throw."""

    counted: Mapping[int, Laid] = field(default_factory=dict)
    """What each card or domino has been taken for, by its serial, so that none is played twice."""

    visit_count: int | None = None
    """The hand visits that the accepted position does not account for; None if unknown."""

    unseen_seconds: float = 0.0

    unwatched: bool = False
    """The camera was away just before this reading, so any number of moves may have been made."""

    ahead: int = 0
    """How many tapped or rolled actions the table has not been seen to follow."""

    abandoned: tuple[Bags, ...] = ()
    """The tables of moves that were overruled, for as long as the pieces are being put right."""

    denied: Reading | None = None
    """The camera's last reading, if the players have called it a misread. They may yet be the ones who erred."""

    lost: Verdict | None = None
    """Shown in place of a `notice` that has held for too long."""

    remark: str = ""
    """For this event's `legal` verdict: what was inferred rather than seen."""

    correction: Correction | None = None
    """What this event changed in the record."""

    config: RefereeConfig = DEFAULT_CONFIG

    @property
    def lines(self) -> tuple[Position, ...]:
        """Every history that fits all that has been seen, the accepted one first."""
        return (self.position, *self.others)

    @property
    def shown(self) -> Verdict | None:
        """The verdict to keep on show, if any."""
        return self.lost or self.notice

    def map_positions(self, convert: Callable[[Position], Position]) -> Standing:
        """Return the state with `convert` applied to every position in it, those of open questions included."""

        def convert_choices(verdict: Verdict) -> Verdict:
            choices = (replace(it, position=it.position and convert(it.position)) for it in verdict.choices)
            return replace(verdict, choices=tuple(choices))

        return replace(
            self,
            position=convert(self.position),
            others=tuple(map(convert, self.others)),
            hidden_histories=tuple(map(convert, self.hidden_histories)),
            rivals=tuple(rival._replace(position=convert(rival.position)) for rival in self.rivals),
            notice=self.notice and convert_choices(self.notice),
            lost=self.lost and convert_choices(self.lost),
            fault=self.fault and replace(self.fault, verdict=convert_choices(self.fault.verdict)),
        )
