"""Times the referee's search on whole Sandships turns, and on tables that no turn produces."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from random import Random
from statistics import median
from time import perf_counter

from rules.game import PIP_DIE
from rules.games.sandships import Sandships
from rules.games.sandships.maps import CITIES
from rules.pieces import Table
from rules.reading import Reading
from rules.referee import begin, judge
from scripts.benchmark.bench import Bench
from scripts.benchmark.processes import call_in_subprocess
from scripts.benchmark.report import Row
from scripts.films.scenario_steps import ScenarioStep, generate_steps

_PLAYERS = ("red", "blue", "green", "yellow")


def measure(bench: Bench) -> Iterator[Row]:
    for label, has_stray_piece in (("a whole turn at once", False), ("that turn and a stray piece", True)):
        seconds, kinds = call_in_subprocess(_time_turns, 1 if bench.tiny else 9, has_stray_piece)
        called = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
        note = f"median {1000 * median(seconds):.0f} ms; {called}"
        yield Row(f"Sandships referee, worst of {len(seconds)}: {label}", 100, 1000 * max(seconds), "ms", note)


def _time_turns(games: int, has_stray_piece: bool) -> tuple[list[float], Counter[str]]:
    seconds, kinds = [], Counter[str]()
    for seed in range(games):
        rng = Random(seed)
        beats = generate_steps(Sandships(_PLAYERS[: 2 + seed % 3]), rng, 160, PIP_DIE.faces)
        # A roll moves no piece, so each one's table is what the turn before it left.
        for rolled, next_roll in pairwise(beat for beat in beats if beat.faces):
            standing = begin(rolled.position, rolled.table)
            reading = Reading.of(_displace_piece(next_roll, rng) if has_stray_piece else next_roll.table)
            start = perf_counter()
            _, verdict = judge(standing, reading)
            seconds.append(perf_counter() - start)
            kinds[verdict.kind if verdict else "unchanged"] += 1
    return seconds, kinds


def _displace_piece(beat: ScenarioStep, rng: Random) -> Table:
    """Return the table of `beat` with one spire or ship moved to another cell of its kind, which is seldom legal."""
    table = dict(beat.table)
    source = rng.choice(sorted(table))
    stack, *rest = table.pop(source)
    places = [cell for cell in beat.position.game.board.cells if (cell in CITIES) == (source in CITIES)]
    target = rng.choice([cell for cell in places if cell != source])
    return table | {target: (*table.get(target, ()), stack)} | ({source: tuple(rest)} if rest else {})
