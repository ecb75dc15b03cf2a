"""A sample position of each game, for its card in the lobby."""

from functools import cache
from itertools import islice
from random import Random

from companion_web.json_types import Json
from companion_web.views.replay import Replay
from rules.assistance.teaching import play_sample_game
from rules.game import AnyGame
from rules.game.conformance import generate_random_actions
from rules.games import GAMES
from rules.position import Position
from rules.records import Record

_MAX_SAMPLE_ACTIONS = 36


@cache
def describe_sample_tables() -> Json:
    return {game_id: _describe_sample(_choose_sample_position(kind)) for game_id, kind in GAMES.items()}


def _choose_sample_position(kind: type[AnyGame]) -> Position:
    """Return the start of `kind` or, if that is an empty board, the fullest position of a short random game."""
    start = Position.start(kind(kind.usual_players(kind.about.player_counts[0])))
    later = () if start.bags else islice(generate_random_actions(start, Random(0)), _MAX_SAMPLE_ACTIONS)
    return max(
        [start, *(play_sample_game(start.game) or (position for position, _ in later))],
        key=lambda position: len(position.bags),
    )


def _describe_sample(position: Position) -> Json:
    replay = Replay(Record(position), pictured=set(), video_times={})
    return {**replay.describe_outline(), **replay.describe_step(position.length), "lastCells": ()}
