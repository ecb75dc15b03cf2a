"""`pyramids playtest`: has bots play a game many times, and prints the statistics by seat."""

import json
import os
from argparse import Namespace
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from tqdm import tqdm

from companion_web.api import BadInput, Playtest, run_playtest
from companion_web.cli.game_options import parse_options
from rules.about import About
from rules.files import write_atomically
from rules.games import find_game
from rules.playtest.runner import GameResult
from rules.text.notation import normalize_text

_MAX_PRINTED_ENDINGS = 8


def run(arguments: Namespace) -> int:
    about = find_game(arguments.game).about
    options = parse_options(arguments.option)
    variants = _list_variants(about, arguments.compare) if arguments.compare else [{}]
    workers = arguments.workers or os.process_cpu_count() or 1
    play = partial(run_playtest, about.id, arguments.bots, seed=arguments.seed)
    for variant in variants:
        play(options | variant, games=1, max_actions=1)  # Report a bad value before any long run.
    total = arguments.games * len(variants)
    record_paths = iter(_plan_record_paths(arguments.records, about.id, total) if arguments.records else ())
    with tqdm(total=total, unit="game", leave=False, disable=None) as progress:

        def finish_game(result: GameResult) -> None:
            if path := next(record_paths, None):
                _save_record(path, result.record)
            progress.update()

        for variant in variants:
            variant_options = options | variant
            playtest = play(
                variant_options,
                games=arguments.games,
                max_actions=arguments.max_actions,
                workers=workers,
                on_game=finish_game,
            )
            if arguments.json:
                progress.write(json.dumps(_serialize_playtest(playtest)))
            else:
                progress.write("\n".join(_format_report(about, playtest, variant_options)))
    return 0


def _list_variants(about: About, comparison: str) -> list[dict[str, str]]:
    """Return the options of each run for `comparison`, which is KEY for all of its values, or KEY=VALUE,VALUE."""
    key, _, listed_values = comparison.partition("=")
    values_by_key = {option.key: option.values for option in about.options}
    if normalize_text(key) not in values_by_key:
        choices = f"Its options are {', '.join(values_by_key)}." if values_by_key else "It has no options."
        raise BadInput(f'{about.title} has no option "{key}" to compare. {choices}')
    return [
        {normalize_text(key): value}
        for value in (listed_values.split(",") if listed_values else values_by_key[normalize_text(key)])
    ]


def _plan_record_paths(directory: Path, game_id: str, count: int) -> list[Path]:
    """Return `count` numbered paths in `directory`. Raises BadInput if one of them exists."""
    paths = [directory / f"{game_id}-{number:04}.txt" for number in range(1, count + 1)]
    if existing := next((path for path in paths if path.exists()), None):
        raise BadInput(f"{existing} exists already. Give --records another folder, or delete those records.")
    return paths


def _save_record(path: Path, record: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, record)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}. Give --records another folder.") from None


def _serialize_playtest(playtest: Playtest) -> dict[str, object]:
    return {
        "games": playtest.games,
        "wins": playtest.wins,
        "draws": playtest.draws,
        "intervals": [[round(low, 4), round(high, 4)] for low, high in playtest.intervals],
        "median_actions": playtest.median_actions,
        "min_actions": min(playtest.action_counts),
        "max_actions": max(playtest.action_counts),
        "unfinished": playtest.unfinished,
        "endings": playtest.endings,
        "game": playtest.game_id,
        "bots": playtest.bots,
        "options": playtest.options,
    }


def _format_report(about: About, playtest: Playtest, options: Mapping[str, str]) -> Iterator[str]:
    """Yield the lines of the report for people. The title shows `options`."""
    yield ", ".join([about.title, *(f"{key}={value}" for key, value in options.items())]) + f": {playtest.games} games"
    yield "  seat  bot      wins  share  95% interval"
    for seat, (bot, wins, (low, high)) in enumerate(zip(playtest.bots, playtest.wins, playtest.intervals, strict=True)):
        yield f"  {seat + 1:<4}  {bot:<7}{wins:>6}{wins / playtest.games:>7.0%}  {low:.0%} to {high:.0%}"
    unfinished = f"  ({playtest.unfinished} unfinished)" if playtest.unfinished else ""
    yield f"  draws{playtest.draws:>14}{playtest.draws / playtest.games:>7.0%}{unfinished}"
    shortest, longest = min(playtest.action_counts), max(playtest.action_counts)
    yield f"  Actions in a game: median {playtest.median_actions:g}, from {shortest} to {longest}"
    yield "  How the games ended:"
    endings = list(playtest.endings.items())
    yield from (f"  {count:>5}  {ending}" for ending, count in endings[:_MAX_PRINTED_ENDINGS])
    if other_count := sum(count for _, count in endings[_MAX_PRINTED_ENDINGS:]):
        yield f"  {other_count:>5}  In other ways, which --json lists."
    yield ""
