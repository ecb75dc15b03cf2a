"""The computer opponent's strength, by seeded matches with the seats swapped, and how long it thinks."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from statistics import median
from time import process_time

from rules.game import AnyGame
from rules.games import GAMES
from rules.opponent import LEVELS, TOP_LEVEL, Level, apply_decision, decide
from rules.playtest.bot import RANDOM_LEVEL
from rules.playtest.summary import compute_wilson_interval
from rules.position import Position
from scripts.benchmark.bench import Bench
from scripts.benchmark.report import Row, Table

_GAME_COUNT = 20
_GAME_COUNT_OVERRIDES = {"forge": 60, "chain-reaction": 60}
"""The game counts for games in which chance dominates, which need larger samples."""

_LADDER = ("extinction", "draughts", "martian-chess", "sandships")

_MAX_ACTIONS = 1500
"""A game is abandoned at this length, and does not count as a win."""


@dataclass
class Match:
    game: AnyGame
    stronger: Level
    weaker: Level
    won: int = 0
    lost: int = 0
    played: int = 0

    seconds: list[float] = field(default_factory=list)
    """The CPU time of each of the stronger player's actions."""

    def play(self, seed: int, max_actions: int = _MAX_ACTIONS) -> None:
        position, rng, side = Position.start(self.game), Random(seed), seed % 2
        while not position.outcome and position.length < max_actions:
            level, start = self.stronger if position.turn == side else self.weaker, process_time()
            decision = decide(position, level, seed)
            if level is self.stronger:
                self.seconds.append(process_time() - start)
            position = apply_decision(position, decision, rng)
        winners = position.outcome.winners if position.outcome else ()
        self.won += winners == (side,)
        self.lost += winners == (1 - side,)
        self.played += 1

    @property
    def cells(self) -> list[str]:
        low, high = compute_wilson_interval(self.won, self.played)
        has_chance = self.game.die_kinds or self.game.unseen_cards(self.game.start())
        required_rate = 0.65 if self.weaker is not RANDOM_LEVEL else None if has_chance else 0.95
        meets_target = self.won / self.played >= required_rate if required_rate else low > 0.5
        return [
            self.game.about.title,
            f"{self.stronger.name} against {self.weaker.name}",
            f"{self.won}-{self.lost}-{self.played - self.won - self.lost}",
            f"{self.won / self.played:.0%}",
            f"{low:.0%} to {high:.0%}",
            (f"{required_rate:.0%}" if required_rate else "an interval above 50%")
            + ", **missed**" * (not meets_target),
        ]


def measure(bench: Bench) -> Iterator[Row | Table]:
    matches = list(_create_matches())
    for match in matches:
        for seed in range(1 if bench.tiny else _GAME_COUNT_OVERRIDES.get(match.game.about.id, _GAME_COUNT)):
            match.play(seed, 4 if bench.tiny else _MAX_ACTIONS)
    timed = [match for match in matches if match.stronger is LEVELS[TOP_LEVEL]]
    seconds, slowest = [s for match in timed for s in match.seconds], max(timed, key=lambda match: max(match.seconds))
    note = f"in {slowest.game.about.title}; the median is {1000 * median(seconds):.0f} ms"
    yield Row(f"CPU for an action at the top level, worst of {len(seconds)}", 2, max(seconds), "s", note)
    headers = ["game", "match", "won-lost-other", "wins", "95% interval", "needs"]
    yield Table(headers, [match.cells for match in matches])


def _create_matches() -> Iterator[Match]:
    games = {
        name: game_class(game_class.usual_players(2))
        for name, game_class in GAMES.items()
        if 2 in game_class.about.player_counts
    }
    yield from (Match(game, LEVELS[TOP_LEVEL], RANDOM_LEVEL) for game in games.values())
    for name in _LADDER:
        yield from (Match(games[name], LEVELS[level], LEVELS[level - 1]) for level in range(TOP_LEVEL, 1, -1))
