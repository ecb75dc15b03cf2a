"""The interface that every game fills in. Everything else plays through `rules.position.Position`."""

from collections.abc import Hashable
from typing import Any

from rules.game.cards import Cards, CardsSeen, Laid
from rules.game.core import Action, Outcome, Score, Tally
from rules.game.dice import LIGHTNING_DIE, PIP_DIE, Dice, DieKind, Roll
from rules.game.elimination import Elimination
from rules.game.multi_action import MultiAction, Step
from rules.game.overruling import Overruling
from rules.game.ownership import Ownership
from rules.game.presentation import Contest, Groups, Presentation
from rules.game.refereeing import Refereeing
from rules.game.strategy import Strategy
from rules.game.varied_start import VariedStart

__all__ = [
    "LIGHTNING_DIE",
    "PIP_DIE",
    "Action",
    "AnyGame",
    "CardsSeen",
    "Contest",
    "DieKind",
    "Game",
    "Groups",
    "Laid",
    "Outcome",
    "Roll",
    "Score",
    "Step",
    "Tally",
]


class Game[State: Hashable](
    Dice[State],
    Cards[State],
    MultiAction[State],
    Elimination[State],
    Presentation[State],
    Refereeing[State],
    Overruling[State],
    Ownership[State],
    VariedStart[State],
    Strategy[State],
):
    """The abstract methods of `rules.game.core`, and the protocols. A game overrides only those that it needs."""


AnyGame = Game[Any]
