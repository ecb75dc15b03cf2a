"""Seating as a pure state machine. Every reading goes through `advance` before the referee may judge it."""

from dataclasses import dataclass, replace

from rules.errors import BadInput
from rules.position import Position
from rules.reading import Reading
from rules.referee import Kind, RefereeView, Standing, Verdict, as_it_stands, begin, begin_again, is_only_edited
from rules.seating.from_table import seat_from_table
from rules.seating.renaming import with_first_player, with_game
from rules.seating.reseating import reseat
from rules.seating.returning import check_rewound, gone_on
from rules.seating.setup import SetUp, face_first_mover, seat_at
from rules.seating.setup_check import FORGIVEN


@dataclass(frozen=True)
class Seats:
    """What is known of the table: nothing, then a `setup` that is not ready, and then, once `seated`, one that is."""

    named: bool = True
    """The players and their order are known, and not left for the table to show."""

    setup: SetUp | None = None

    from_table: bool = False
    """The game is to start from whatever stands there."""

    may_have_gone_on: bool = False
    """The game had begun when the camera went, and nobody has been seen laying the pieces out again."""

    @property
    def seated(self) -> bool:
        """The game's position has been seen on the table, so readings may be judged."""
        return self.setup is not None and self.setup.ready

    def anyone_may_start(self, position: Position) -> bool:
        """A roll does not show who made it, so the first player is not known until a piece moves."""
        return not self.named and all(at.was_roll and at.bags == at.before.bags for at in position.back() if at.before)


@dataclass(frozen=True)
class CameraChanged:
    """A camera came or went, so the table must be found afresh."""


@dataclass(frozen=True)
class StartAnyway:
    """The players say that the table is right, whatever the eye makes of it."""


@dataclass(frozen=True)
class PutFirst:
    """This player starts, as after a roll-off."""

    side: int


def advance(
    seats: Seats, standing: Standing, event: Reading | CameraChanged | StartAnyway | PutFirst
) -> tuple[Seats, Standing]:
    """The new seats, and the standing with whatever was learned of the players. Raises BadInput.

    Readings are in the tracker's cell names.
    """
    match event:
        case CameraChanged():
            begun = seats.seated or seats.may_have_gone_on or standing.position.length > 0
            return replace(seats, setup=None, may_have_gone_on=begun), standing
        case PutFirst(side):
            if standing.position.length or not 0 <= side < len(standing.position.game.players):
                raise BadInput("Who starts is settled before the first move. Choose one of the players then.")
            return Seats(named=True), begin(with_first_player(standing.position, side))
        case StartAnyway():
            if seats.seated or not seats.setup:
                raise BadInput("The camera has not read the table yet. Bring the whole board into view.")
            return _sit(seats, replace(seats.setup, seen=seats.setup.table, verdict=Verdict(Kind.READY)))
        case Reading():
            if seats.setup and seats.seated:
                return _follow(seats, seats.setup, standing, event)
            return _set_up(seats, standing, event)


def _set_up(seats: Seats, standing: Standing, reading: Reading) -> tuple[Seats, Standing]:
    position, before = standing.position, seats.setup
    by_colours = seats.anyone_may_start(position) and bool(position.bags)
    # The players may have gone back to another move since the last reading.
    if before and before.position.state != position.state:
        before = None
    setup = seat_at(position, reading, named=not by_colours, before=before)
    if seats.from_table:
        return _join(seats, setup if setup.ready else seat_from_table(position.game, reading, named=seats.named))
    if not setup.ready and position.length and (rewound := check_rewound(setup, reading)):
        # Whatever is played from an earlier table is no continuation of the record.
        return replace(seats, setup=rewound, may_have_gone_on=False), standing
    if not setup.ready and seats.may_have_gone_on and not reading.hidden:
        setup = gone_on(setup, reading) or setup
        # Pieces that are being laid out from the diagram can be a legal move away from it by mistake.
        taken_off = sum(arrow.source is None for arrow in setup.verdict.put_back)
        seats = replace(seats, may_have_gone_on=taken_off <= FORGIVEN)
    if setup.ready:
        return _sit(seats, setup)
    # The colours so far are shown on the page, but a game with a record keeps its names until the table is right.
    return replace(seats, setup=setup), begin(setup.position) if by_colours and not position.length else standing


def _join(seats: Seats, setup: SetUp) -> tuple[Seats, Standing]:
    """Whoever moves first was due, so the referee is given a line for each player."""
    if not setup.ready:
        return replace(seats, setup=setup), begin(setup.position)
    position = setup.position
    first, *others = as_it_stands(
        position.before if position.before and is_only_edited(position) else position, position.bags
    )
    # At the very start, players with no names are seated by who moves first.
    lines = tuple(others) if seats.named or first.length else ()
    seats = replace(seats, from_table=False, setup=replace(setup, position=first))
    return seats, begin(first, setup.table, alternatives=lines)


def _sit(seats: Seats, setup: SetUp) -> tuple[Seats, Standing]:
    return replace(seats, setup=setup), begin(setup.position, setup.table)


def _follow(seats: Seats, setup: SetUp, standing: Standing, reading: Reading) -> tuple[Seats, Standing]:
    position = standing.position
    if seats.anyone_may_start(position) and (other := face_first_mover(replace(setup, position=position), reading)):
        # All that the referee remembers of the table is in the old cell names. Only the dice carry over.
        fresh = begin_again(standing, other.table)
        setup, standing = other, with_game(fresh, other.game)
    if not RefereeView(standing).is_guiding:
        setup, standing = reseat(setup, standing, reading, named=seats.named)
    return replace(seats, setup=setup), standing
