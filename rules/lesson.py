"""The introduction to a game that is shown before its rules sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class MoveKind:
    title: str
    text: str

    words: str
    """A regular expression. Its diagram shows an action, found by playing, whose `Action.words` have a match."""


@dataclass(frozen=True)
class Lesson:
    goal: str
    """The aim of the game. It is shown first, so it must use none of `terms`."""

    turn: str
    moves: tuple[MoveKind, ...]

    terms: Mapping[str, str] = field(default_factory=dict)
    """The game's own terms and their meanings, each using only those before it."""

    sample_game: tuple[str, ...] = ()
    """Actions, in notation, to take the diagrams from, for a game in which random play shows too little."""
