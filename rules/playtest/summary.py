"""The statistics of a playtest."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import sqrt
from statistics import median

from rules.playtest.runner import GameResult

_Z_95_PERCENT = 1.96


@dataclass(frozen=True)
class Playtest:
    """The results of games between the same bots in the same seats."""

    game_id: str
    bots: tuple[str, ...]
    options: Mapping[str, str]
    results: tuple[GameResult, ...] = field(repr=False)

    @property
    def games(self) -> int:
        return len(self.results)

    @property
    def wins(self) -> list[int]:
        """Each seat's wins. A win that some seats share, as partners do, counts for each."""
        return [sum(seat in result.winners for result in self.results) for seat in range(len(self.bots))]

    @property
    def draws(self) -> int:
        """The number of games with no winner, including the `unfinished` ones."""
        return sum(not result.winners for result in self.results)

    @property
    def unfinished(self) -> int:
        return sum(not result.is_finished for result in self.results)

    @property
    def intervals(self) -> list[tuple[float, float]]:
        """The 95% Wilson interval of each seat's win rate."""
        return [compute_wilson_interval(win_count, self.games) for win_count in self.wins]

    @property
    def action_counts(self) -> list[int]:
        return [result.action_count for result in self.results]

    @property
    def median_actions(self) -> float:
        return median(self.action_counts)

    @property
    def endings(self) -> dict[str, int]:
        """The number of games with each kind of ending, most frequent first."""
        return dict(Counter(result.ending for result in self.results).most_common())


def compute_wilson_interval(success_count: int, trial_count: int) -> tuple[float, float]:
    """Return the 95% Wilson score interval of the proportion `success_count / trial_count`."""
    z = _Z_95_PERCENT
    centre = success_count + z**2 / 2
    radius = z * sqrt(success_count * (trial_count - success_count) / trial_count + z**2 / 4)
    return max((centre - radius) / (trial_count + z**2), 0.0), min((centre + radius) / (trial_count + z**2), 1.0)
