"""For game designers: loading a game from a file, and having bots play it."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path

from companion_web.api.games import start
from rules.about import About
from rules.errors import BadInput
from rules.games import GAMES, find_game
from rules.games.plugin_files import describe_plugin_error, load_game_classes
from rules.playtest.bot import find_level
from rules.playtest.runner import DEFAULT_MAX_ACTIONS, GameResult, play_games
from rules.playtest.summary import Playtest


def load_plugin(path: str | PathLike[str]) -> list[About]:
    """Run the Python file `path`, register the games that it defines, and return their descriptions.

    Raises BadInput, which gives the file and line of an error in it.
    """
    game_classes = load_game_classes(Path(path))
    for game_class in game_classes:
        try:
            GAMES.add(game_class)
        except Exception as error:  # Registering starts the game, which may raise anything.
            raise BadInput(describe_plugin_error(error) or f"{path}, class {game_class.__name__}: {error}") from error
    return [game_class.about for game_class in game_classes]


def run_playtest(
    game: str,
    bots: str | Sequence[str] = (),
    options: Mapping[str, str] | None = None,
    *,
    games: int = 100,
    seed: int = 0,
    max_actions: int = DEFAULT_MAX_ACTIONS,
    workers: int = 1,
    on_game: Callable[[GameResult], object] | None = None,
) -> Playtest:
    """Play `games` seeded games of `game`, and return their statistics. Raises BadInput.

    `bots` are the seats' levels in turn order, as a list or with commas between; by default the fewest players, at the
    normal level. `workers` is the number of processes. `on_game` is called with each result, in order.
    """
    for name, value in (("games", games), ("max_actions", max_actions), ("workers", workers)):
        if value < 1:
            raise BadInput(f"{name} must be at least 1, not {value}.")
    game_class = find_game(game)
    about, names = game_class.about, bots.replace(",", " ").split() if isinstance(bots, str) else bots
    levels = [find_level(name).name for name in names if str(name).lower() != "bot"]
    levels = levels or ["normal"] * about.player_counts[0]
    if len(levels) not in about.player_counts:
        counts, example = " or ".join(map(str, about.player_counts)), ",".join(["easy"] * about.player_counts[0])
        raise BadInput(f"{about.title} needs {counts} bots, not {len(levels)}. Give one a seat, as in {example}.")
    rules = start(game, game_class.usual_players(len(levels)), options).game
    results = []
    for result in play_games(rules, levels, games, seed, max_actions, workers):
        results.append(result)
        if on_game:
            on_game(result)
    return Playtest(about.id, tuple(levels), rules.options, tuple(results))
