from math import inf
from pathlib import Path
from pkgutil import resolve_name

from scripts.benchmark import cpu, live, reading
from scripts.benchmark.bench import Clip


def test_the_stages_that_are_timed_exist():
    names = [name for stages in (cpu._STAGES, reading._LOOKING) for names in stages.values() for name in names]
    assert all(callable(resolve_name(name)) for name in names)


def test_a_delay_is_rounded_up_and_a_verdict_that_never_came_counts():
    acts = [{"hand gone": 30, "until": 60, "verdict": "legal"}, {"hand gone": 90, "until": 120, "verdict": "illegal"}]
    clip = Clip("extinction", "red,blue", Path(), Path(), 720, 30, 120, {"acts": acts})
    said = [{"frame": 34, "verdict": "legal"}, {"frame": 96, "verdict": "legal"}]
    assert list(live._compute_delays(clip, said)) == [0.2, inf]
