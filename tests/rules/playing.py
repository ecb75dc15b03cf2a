"""Short ways to reach a position in any game, and to see what it refuses."""

from dataclasses import replace

import pytest

from rules.errors import Illegal
from rules.games import GAMES
from rules.parts.track import POOL, Runner
from rules.position import Position
from tests.rules.tabletop import SIZES


def start_game(game, count=2, **options):
    return Position.start(GAMES[game](("red", "blue", "green", "yellow")[:count], options))


def play_actions(position, lines):
    """Return the position after the comma-separated actions `lines`."""
    for line in filter(None, lines.split(",")):
        position = position.play(line)
    return position


def replace_state(position, **fields):
    return Position(position.game, replace(position.state, **fields))


def build_race(game, pieces, count=2, **options):
    """Return a race from `pieces` such as "M4 s12": sizes and steps, with the first player's in capitals."""
    position = start_game(game, count, **options)
    runners = list(position.state.runners)
    for word in pieces.split():
        waiting = Runner(int(word[0].islower()), POOL, SIZES[word[0].upper()])
        runners[runners.index(waiting)] = waiting._replace(step=int(word[1:]))
    return replace_state(position, runners=tuple(sorted(runners)))


def get_notations(position):
    return {action.notation for action in position.actions}


def get_illegal_reason(position, lines):
    """Return the reason why the last of the actions `lines` is refused."""
    earlier, _, last = lines.rpartition(",")
    position = play_actions(position, earlier)
    with pytest.raises(Illegal) as refused:
        position.play(last)
    return str(refused.value)


def count_sequences(position, depth):
    """Return the number of legal sequences of `depth` actions from `position`."""
    if depth == 1:
        return len(position.actions)
    return sum(count_sequences(position.after(action), depth - 1) for action in position.actions)
