"""Assembles the dice of successive readings into throws, and lists the faces that a throw may show."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import combinations, islice, product
from math import log

from rules.game import AnyGame, Roll
from rules.pieces import Face
from rules.position import Position
from rules.reading import Die, Reading
from rules.referee.config import RefereeConfig
from rules.referee.history import list_silent_successors

MAX_PENDING_THROWS = 4
MAX_VARIED_DICE = 2
MAX_VARIED_PROBABILITY = 0.9
"""A die that is read more surely than this is never given another face."""

ROLL_LOOKBACK = 8

Faces = tuple[Face, ...]


class ThrowKind(Enum):
    THROWN = auto()

    SCATTERED = auto()
    """The dice moved out of sight and kept their faces. It is a roll if one is due."""

    TENTATIVE = auto()
    """It came when no roll was due, or is one die that may only have been handed on. It is a roll if a move uses it."""

    UNSEEN = auto()
    """It stands in for a roll that nobody saw."""


@dataclass(frozen=True)
class Throw:
    dice: tuple[Die, ...]
    """With any that a re-roll left lying. There may be fewer or more than `die_count`."""

    die_count: int
    """How many dice the roll takes."""

    kind: ThrowKind = ThrowKind.THROWN

    is_doubtful: bool = False
    """A die is unclear, missing or superfluous."""

    is_used: bool = False
    """A piece has moved since, so a later throw is no second try."""

    game_length: int = 0
    """The length of the game when it was made."""

    @property
    def is_incomplete(self) -> bool:
        """More dice are expected before it can be a roll."""
        return len(self.dice) < self.die_count and not self.is_doubtful

    @property
    def is_firm(self) -> bool:
        """It was surely meant as a roll."""
        return self.kind is ThrowKind.THROWN and not self.is_incomplete


def add_throw(
    throws: Sequence[Throw], idle_faces: Faces, reading: Reading, lines: Sequence[Position], config: RefereeConfig
) -> tuple[tuple[Throw, ...], Faces]:
    """Return the pending throws and the idle faces once the dice of `reading` are taken in."""
    position, (roll, is_due) = lines[0], _find_expected_roll(lines)
    is_laying = bool(position.roll and position.roll.laid)
    dice, thrown, kind = reading.dice, reading.throw, ThrowKind.THROWN
    if not thrown and roll and not roll.held and len(reading.scattered) == roll.count:
        thrown, kind = reading.scattered, ThrowKind.SCATTERED if roll.count > 1 else ThrowKind.TENTATIVE
    if is_laying or (roll and roll.beside and len(_list_off_board(dice)) >= roll.count):
        dice, thrown = _list_off_board(dice), _list_off_board(thrown)
    if not thrown:
        return tuple(throws), idle_faces
    die_count = roll.count if roll and not is_laying else len(thrown)
    earlier = [throw for throw in throws if throw.kind is ThrowKind.THROWN]
    is_one_of_several = len(thrown) > 1
    if earlier and len(earlier[-1].dice) < die_count and (len(thrown) < die_count or earlier[-1].is_incomplete):
        started = earlier.pop().dice
        thrown = thrown if len(thrown) >= die_count else started + thrown
    lying = _count_faces(dice) - _count_faces(thrown)
    held = Counter(roll.held if roll and is_due else ()) & (lying - Counter(idle_faces))
    kept = tuple(map(Die, held.elements()))
    missing_count = die_count - len(kept) - len(thrown)
    if missing_count > 0 and not (missing_count == 1 and is_one_of_several):
        return (*earlier, Throw(thrown, die_count)), idle_faces
    faces = {face for die_kind in position.game.die_kinds for face in die_kind.faces}
    read = tuple(die if die.face in faces else replace(die, chance=0.0) for die in (*kept, *thrown))
    is_doubtful = missing_count != 0 or any(die.chance < config.min_die_probability for die in read)
    kind = ThrowKind.TENTATIVE if is_laying else kind
    if is_doubtful and kind is ThrowKind.TENTATIVE:
        return tuple(earlier), idle_faces
    throw = Throw(read, die_count, kind, is_doubtful, game_length=position.length)
    return (*earlier, throw)[-MAX_PENDING_THROWS:], tuple((lying - held).elements())


def demote_throws(throws: Sequence[Throw]) -> tuple[Throw, ...]:
    """Return what is kept of throws that were no roll: the last, if it is incomplete or a later move might use it."""
    if not throws or throws[-1].is_doubtful or throws[-1].kind is ThrowKind.SCATTERED:
        return ()
    return (throws[-1] if throws[-1].is_incomplete else replace(throws[-1], kind=ThrowKind.TENTATIVE),)


def generate_faces(throw: Throw, position: Position, config: RefereeConfig) -> Iterator[tuple[Faces, float]]:
    """Yield each set of faces that `throw` may show as the roll due at `position`, with its cost, likeliest first."""
    game = position.game
    if throw.kind is ThrowKind.UNSEEN and not throw.dice:
        yield from ((faces, 0.0) for faces in game.possible_rolls(position.state))
        return
    if len(throw.dice) > throw.die_count:
        subsets = combinations(sorted((die.face for die in throw.dice), key=str), throw.die_count)
        yield from ((faces, 0.0) for faces in dict.fromkeys(subsets))
        return
    missing = [Die(throw.dice[0].face, 0.0)] * (throw.die_count - len(throw.dice))
    dice = sorted([*throw.dice, *missing], key=lambda die: -die.chance)
    first_varied = len(dice) - MAX_VARIED_DICE
    options = (
        _list_die_faces(die, game, config) if index >= first_varied else [(die.face, 0.0)]
        for index, die in enumerate(dice)
    )
    for choice in product(*options):
        if (cost := sum(cost for _, cost in choice)) <= config.max_misread_cost:
            yield tuple(face for face, _ in choice), cost


def restore_hidden_dice(earlier: Reading | None, reading: Reading, roll: Roll | None) -> Reading:
    """Return `reading` with the dice of a laid `roll` that a newly placed piece hides."""
    if not (roll and roll.laid and earlier):
        return reading
    hiding = reading.table.keys() - earlier.table.keys() - {die.cell for die in reading.dice}
    return replace(reading, dice=(*reading.dice, *(die for die in earlier.dice if die.cell in hiding)))


def _list_die_faces(die: Die, game: AnyGame, config: RefereeConfig) -> list[tuple[Face, float]]:
    if die.chance >= MAX_VARIED_PROBABILITY:
        return [(die.face, 0.0)]
    faces = min(game.die_kinds, key=lambda kind: die.face not in kind.faces).faces
    is_doubtful = die.chance < config.min_die_probability
    cost = config.other_face_cost if is_doubtful else log(die.chance * (len(faces) - 1) / (1 - die.chance))
    return sorted(((face, cost * (face != die.face)) for face in faces), key=lambda option: option[1])


def _find_expected_roll(lines: Sequence[Position]) -> tuple[Roll | None, bool]:
    """Return the roll that a throw would be, and whether it is due. If none is, the last one shows what to expect."""
    for line in lines:
        for position in (line, *list_silent_successors(line)):
            if position.roll and not position.roll.laid:
                return position.roll, True
    recent = (at.roll for at in islice(lines[0].back(), ROLL_LOOKBACK))
    return next((roll for roll in recent if roll and not roll.laid), None), False


def _list_off_board(dice: Iterable[Die]) -> tuple[Die, ...]:
    return tuple(die for die in dice if not die.cell)


def _count_faces(dice: Iterable[Die]) -> Counter[Face]:
    return Counter(die.face for die in dice)
