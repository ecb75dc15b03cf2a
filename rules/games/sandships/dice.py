"""A turn's dice. Players do not say which die they spend, so every assignment of dice to actions is tracked."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from rules.game import Step
from rules.pieces import Face


class Power(StrEnum):
    """What a die allows, in the order of its pips."""

    TRANSFORM = "transform"
    BUILD = "build"
    UNFURL = "unfurl"
    MOVE = "move"
    ZAP = "zap"
    WILD = "wild"


LIGHTNING = dict(zip(("recycle", "pyramids", "split", "arrow", "bolt", "atom"), Power, strict=True))

RemainingPowers = frozenset[tuple[Power, ...]]
"""The unspent powers under each assignment of dice to the actions taken."""


class SpentDie(NamedTuple):
    power: Power
    possible: frozenset[Power]
    words: str


class Grant(NamedTuple):
    power: Power
    face: Face | None
    wild: str


@dataclass(frozen=True)
class TurnDice:
    """The dice of the current turn. Equality compares only `remaining`."""

    remaining: RemainingPowers = frozenset({()})
    grants: tuple[Grant, ...] = field(default=(), compare=False)
    spent: tuple[SpentDie, ...] = field(default=(), compare=False)

    @classmethod
    def from_roll(cls, faces: Sequence[Face], face_powers: Mapping[Face, Power]) -> TurnDice:
        powers = [face_powers[face] for face in faces]
        grants = []
        for index, (face, power) in enumerate(zip(faces, powers, strict=True)):
            if power in powers[:index] and power is not Power.WILD:
                grants.append(Grant(Power.WILD, face, "One of a pair" if powers.count(power) == 2 else "A triple"))
            else:
                grants.append(Grant(power, face, "The wild face" if power is Power.WILD else ""))
        if len(set(powers)) == 1:
            grants.append(Grant(Power.WILD, None, "A triple adds a fourth action"))
        return cls(frozenset({tuple(sorted(grant.power for grant in grants))}), tuple(grants))

    @property
    def is_empty(self) -> bool:
        return () in self.remaining

    def get_allowed_powers(self, possible: Set[Power]) -> Set[Power]:
        """Return those of the `possible` powers that a remaining die can pay for."""
        held = {power for powers in self.remaining for power in powers}
        return held if held <= possible else possible

    def spend(self, power: Power, possible: frozenset[Power], words: str) -> TurnDice:
        return TurnDice(
            _compute_remaining(self.remaining, power, possible),
            self.grants,
            (*self.spent, SpentDie(power, possible, words)),
        )

    def steps(self, possible: Set[Power]) -> tuple[Step, ...]:
        spent = {
            index: (power, words) for index, (power, _, words) in zip(self._assign_grants(), self.spent, strict=True)
        }
        steps = []
        for index, grant in enumerate(self.grants):
            power, words = spent.get(index, (None, ""))
            unusable = power not in (grant.power, Power.WILD) if power else grant.power not in possible
            wild_reason = grant.wild or (
                f"No {grant.power.title()} {'was' if power else 'is'} possible" if unusable else ""
            )
            steps.append(Step(grant.power.title(), grant.face, wild_reason, words))
        return tuple(steps)

    def describe_remaining(self) -> str:
        """Return the unspent dice as part of a sentence, such as "dice left are Build and Zap"."""
        *most, last = (power.title() for power in self._get_unspent(self._assign_grants()).values())
        return f"dice left are {', '.join(most)} and {last}" if most else f"last die is {last}"

    def _assign_grants(self) -> tuple[int, ...]:
        """Return the index of the grant that each action used, in the most natural valid assignment."""
        assignments: list[tuple[int, ...]] = [()]
        for power, possible, _ in self.spent:
            assignments = [
                (*assignment, index)
                for assignment in assignments
                for index in _list_usable_dice(self._get_unspent(assignment), power, possible)
            ]
        return assignments[0]

    def _get_unspent(self, assignment: Sequence[int]) -> dict[int, Power]:
        return {index: grant.power for index, grant in enumerate(self.grants) if index not in assignment}


@cache
def _compute_remaining(remaining: RemainingPowers, power: Power, possible: frozenset[Power]) -> RemainingPowers:
    return frozenset(
        held[:index] + held[index + 1 :]
        for held in remaining
        for index in _list_usable_dice(dict(enumerate(held)), power, possible)
    )


def _list_usable_dice(unspent: Mapping[int, Power], power: Power, possible: Set[Power]) -> list[int]:
    """Return the indices in `unspent` that may pay for `power`. A wild is used only if no other die can be."""
    own = [index for index, held in unspent.items() if held is power]
    unusable = [index for index, held in unspent.items() if held not in possible and held is not Power.WILD]
    return own + unusable or [index for index, held in unspent.items() if held is Power.WILD][:1]
