"""Completes a game's lesson with a glossary, and with an example of each kind of move found by random play."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice
from random import Random

from rules.about import About
from rules.game import AnyGame
from rules.game.conformance import generate_random_actions
from rules.lesson import Lesson, MoveKind
from rules.position import Position

COMMON_TERMS = {
    "pip": "A dot on a pyramid, a die or a domino. A small pyramid has 1, a medium 2 and a large 3.",
    "trio": "A small, a medium and a large.",
    "stack": "Pyramids standing on one another. One alone counts too.",
    "tree": "A stack in which each pyramid is smaller than the one below. A full tree has all three sizes.",
    "rank": "A row of squares, named by a number.",
    "file": "A column of squares, named by a letter.",
    "pool": "A player's pyramids that are waiting beside the board.",
}

_MAX_GAMES, _MAX_ACTIONS_PER_GAME, _MAX_CANDIDATE_ACTIONS = 30, 250, 40


def get_lesson(about: About) -> Lesson:
    """Return `about.lesson`, or a default that shows one move."""
    return about.lesson or Lesson(about.summary, "", (MoveKind("A move", "", "^(?!Rolls)"),))


def build_glossary(about: About) -> dict[str, str]:
    """Return the `COMMON_TERMS` that the game's texts use, followed by its own terms."""
    lesson = get_lesson(about)
    texts = [lesson.turn, about.equipment, *about.setup, *(move.text for move in lesson.moves)]
    texts += [rule.text for rule in about.sheet]
    terms = dict(lesson.terms)
    for word, meaning in reversed(COMMON_TERMS.items()):
        if word not in terms and re.search(rf"\b{word}s?\b", " ".join([*texts, *terms.values()]), re.IGNORECASE):
            terms = {word: meaning} | terms
    return terms


def find_examples(game: AnyGame) -> dict[MoveKind, Position]:
    """Return a position just after each kind of move in the lesson.

    A kind that random play never reaches is omitted.
    """
    kinds = get_lesson(game.about).moves
    positions: dict[MoveKind, Position] = {}
    sample = play_sample_game(game)
    for position in sample or _generate_random_positions(game):
        for kind in (kind for kind in kinds if kind not in positions):
            if after := _find_example(position, kind, 0 if sample else _MAX_CANDIDATE_ACTIONS):
                positions[kind] = after
        if len(positions) == len(kinds):
            break
    return {kind: positions[kind] for kind in kinds if kind in positions}


def play_sample_game(game: AnyGame) -> list[Position]:
    """Return the position after each action of the lesson's `sample_game`."""
    return list(accumulate(get_lesson(game.about).sample_game, Position.play, initial=Position.start(game)))[1:]


def _generate_random_positions(game: AnyGame) -> Iterator[Position]:
    for seed in range(_MAX_GAMES):
        yield from (
            position
            for position, _ in islice(
                generate_random_actions(Position.start(game), Random(seed)), _MAX_ACTIONS_PER_GAME
            )
        )


def _find_example(position: Position, kind: MoveKind, max_options: int) -> Position | None:
    """Return `position` if its last action is of `kind`, or else a successor whose action is, or None."""
    if position.last and re.search(kind.words, position.last.action.words):
        return position
    actions = () if position.outcome else islice(position.game.actions(position.state), max_options)
    return next((position.after(action) for action in actions if re.search(kind.words, action.words)), None)
