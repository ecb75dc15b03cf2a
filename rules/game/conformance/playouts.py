"""Seeded random play for any game."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from typing import NamedTuple

from rules.actions.rearranging import create_rearrangement
from rules.errors import Illegal
from rules.game.conformance.faults import require
from rules.layout import NOBODY, Shift, Side, Token
from rules.pieces import Face, Size
from rules.position import Position

MAX_GAME_LENGTH = 5000
"""A game that has not ended after this many actions fails the test."""

_MAX_LISTED_ACTIONS, _MAX_COMPARED_ACTIONS, _MAX_REARRANGEMENT_ATTEMPTS = 400, 12, 1000


class RandomAction(NamedTuple):
    position: Position
    """The position after the action."""

    faces: tuple[Face, ...]
    """The faces rolled, or empty if the action was not a roll."""


def generate_random_actions(position: Position, rng: Random) -> Iterator[RandomAction]:
    """Yield each action from `position` until the game is over.

    Each is the best-scoring of a random sample, so that games end.
    """
    while not position.outcome:
        game, roll = position.game, position.roll
        laid_out = game.shuffled(position.state, rng)
        actions = [laid_out] if laid_out else list(islice(game.actions(position.state), _MAX_LISTED_ACTIONS))
        require(actions or roll, "The game is not over, and there is no action and no roll.", position)
        faces: tuple[Face, ...] = ()
        if roll and (not actions or rng.random() < 0.6):
            faces = tuple(rng.choices(rng.choice(game.die_kinds).faces, k=roll.count))
            position = position.after_roll(faces)
        else:
            side, candidates = position.turn, rng.sample(actions, min(len(actions), _MAX_COMPARED_ACTIONS))
            position = max(map(position.apply_legal, candidates), key=lambda after: _compute_progress(after, side))
        yield RandomAction(position, faces)


def play_to_the_end(start: Position, rng: Random) -> list[RandomAction]:
    """Return the actions of a random game from `start`. Raises Nonconforming if it does not end."""
    require(not start.outcome, "The game is over before it begins.", start)
    played = list(islice(generate_random_actions(start, rng), MAX_GAME_LENGTH))
    require(played[-1].position.outcome, "The game does not end.", played[-1].position)
    return played


def rearrange_randomly(position: Position, rng: Random) -> Position:
    """Return `position` after a random allowed move or edit of one piece, or unchanged if the game accepts none."""
    game, targets = position.game, [None, *position.game.board.cells]
    for _ in range(_MAX_REARRANGEMENT_ATTEMPTS):
        source, target = rng.choice([None, *position.bags]), rng.choice(targets)
        any_piece = Token(rng.choice(list(Size)), rng.randrange(NOBODY, len(game.players)))
        shift = Shift((rng.choice(position.bags[source]) if source else any_piece,), source, target)
        turn = rng.choice([None, rng.randrange(len(game.players))])
        changes = [shift] * (source != target)
        with suppress(Illegal):
            if changes or turn is not None:
                return position.apply_legal(create_rearrangement(game, changes, turn))
    return position


def _compute_progress(position: Position, side: Side) -> float:
    return sum(tally.value / tally.goal for tally in position.score[side] if tally.goal)
