"""Plays the games of a playtest, in this process or in a pool."""

import re
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

from rules.errors import BadInput
from rules.game import AnyGame, Outcome
from rules.games.plugin_files import describe_plugin_error, get_loaded_paths, load_game_classes
from rules.layout import Side
from rules.playtest.bot import Bot
from rules.position import Position
from rules.records import Comment, Notes, write_record

DEFAULT_MAX_ACTIONS = 2000


@dataclass(frozen=True)
class GameResult:
    winners: tuple[Side, ...]
    """Empty for a draw, a win shared by every seat, or an unfinished game."""

    is_finished: bool
    action_count: int

    ending: str
    """The outcome's reason without names or numbers, so that endings of one kind compare equal."""

    record: str


def play_games(
    game: AnyGame, levels: Sequence[str], game_count: int, seed: int, max_actions: int, worker_count: int
) -> Iterator[GameResult]:
    """Yield the results of `game_count` games in order. Seat n always has the bot `levels[n]`.

    The results depend on `seed` and not on `worker_count`. With one worker no process is started.
    """
    seeds = [Random(f"{seed} {index}").getrandbits(32) for index in range(game_count)]
    play = partial(play_game, game, levels, max_actions)
    if min(worker_count, game_count) == 1:
        yield from map(play, seeds)
        return
    pool = ProcessPoolExecutor(worker_count, initializer=_initialize_worker, initargs=(get_loaded_paths(),))
    try:
        yield from pool.map(play, seeds, buffersize=16 * worker_count)
    except BaseException:
        pool.terminate_workers()
        raise
    pool.shutdown()


def play_game(game: AnyGame, levels: Sequence[str], max_actions: int, seed: int) -> GameResult:
    """Play one game until it ends or has `max_actions` actions.

    An exception from a plug-in file becomes a BadInput with its file and line and the record that leads to it,
    because a traceback does not cross a process boundary.
    """
    bots, position = [Bot(level, seed) for level in levels], Position.start(game)
    notes = Notes(comments=(Comment(0, f"Playtest with the bots {', '.join(levels)} and the seed {seed}"),))
    try:
        while not position.outcome and position.length < max_actions:
            position = bots[position.turn].play(position)
        outcome = position.outcome
    except Exception as error:
        if message := describe_plugin_error(error):
            record = write_record(position, notes)
            raise BadInput(f"{message}\nThe bot was choosing the next action of this game:\n{record}") from error
        raise
    winners = outcome.winners if outcome and len(outcome.winners) < len(levels) else ()
    ending = _generalize_reason(game, outcome) if outcome else f"Stopped after {max_actions} actions."
    return GameResult(winners, outcome is not None, position.length, ending, write_record(position, notes))


def _generalize_reason(game: AnyGame, outcome: Outcome) -> str:
    """Return `outcome.reason` with each player's name replaced by their role, and each number or square by N."""
    reason = outcome.reason
    for side in range(len(game.players)):
        is_decisive = 0 < len(outcome.winners) < len(game.players)
        role = "a player" if not is_decisive else "the winner" if side in outcome.winners else "the loser"
        reason = re.sub(rf"\b{re.escape(game.name(side))}\b", role, reason)
    reason = re.sub(r"\b[a-z]?\d+\b", "N", reason)
    return reason[:1].upper() + reason[1:]


def _initialize_worker(plugin_paths: Sequence[Path]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C, and terminates the workers.
    for path in plugin_paths:
        load_game_classes(path)
