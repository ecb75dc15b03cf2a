"""For games with dice."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import ClassVar

from rules.game.core import Action, Core
from rules.pieces import LIGHTNING_FACES, Cell, Face


@dataclass(frozen=True)
class DieKind:
    """A kind of die. Its faces are equally likely."""

    name: str
    faces: tuple[Face, ...]


PIP_DIE = DieKind("pips", (1, 2, 3, 4, 5, 6))
LIGHTNING_DIE = DieKind("lightning", LIGHTNING_FACES)


@dataclass(frozen=True)
class Roll:
    """A roll that is due."""

    count: int
    held: tuple[Face, ...] = ()
    """In a re-roll, the faces that may be left lying."""

    best: tuple[Face, ...] = ()
    """A roll that permits every action that any other does.

    The referee tries it in place of all rolls when one was not seen.
    """

    laid: bool = False
    """Whether the dice count in the order in which they are laid on the board. See `Game.laid_rolls`."""

    beside: bool = False
    """Whether dice on the board are ignored while there are enough beside it."""


class Dice[State: Hashable](Core[State]):
    die_kinds: ClassVar[tuple[DieKind, ...]] = ()
    """The dice that a roll may be made with, the usual kind first. With none, the camera does not look for dice."""

    def __init_subclass__(cls) -> None:
        """Default `die_kinds` to the pip die in a subclass that overrides `roll`."""
        super().__init_subclass__()
        if not cls.die_kinds and cls.roll is not Dice.roll:
            cls.die_kinds = (PIP_DIE,)

    def roll(self, state: State) -> Roll | None:
        """Return the roll that may be made in `state`, or None."""
        return None

    def possible_rolls(self, state: State) -> list[tuple[Face, ...]]:
        """Return each multiset of faces that the due roll can show with the first of `die_kinds`."""
        roll = self.roll(state)
        return list(combinations_with_replacement(self.die_kinds[0].faces, roll.count)) if roll else []

    def write_roll(self, state: State, faces: Sequence[Face]) -> str:
        """Return the notation of a roll of `faces`."""
        return " ".join(["roll", *sorted(map(str, faces))])

    def laid_rolls(self, state: State, faces: Mapping[Cell, Face]) -> Iterable[Action]:
        """Return the rolls that `faces`, by cell, may represent. One is accepted only if the pyramids agree with it."""
        return ()
