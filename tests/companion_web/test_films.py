"""A short rendered film of each game, with an illegal move in it, refereed through the shipped model."""

from dataclasses import replace

import pytest

from rules.games import GAMES
from scripts.films.__main__ import SCENARIOS
from scripts.films.rendering import render_video
from scripts.films.scoring import score_video

LONGER = {"chain-reaction": 8, "expedition": 18}
"""These begin with an empty table, where nothing can be moved illegally."""

SHARPER = {"sandships", "tarot-ludo"}
"""Their boards are wide, and their pieces or indices small."""


@pytest.mark.parametrize(
    "game",
    [game if game in {"extinction", "sandships"} else pytest.param(game, marks=pytest.mark.slow) for game in GAMES],
)
def test_a_short_film_gets_no_wrong_verdict(game, tmp_path):
    scenario = next(each for each in SCENARIOS.values() if each.game == game)
    length = LONGER.get(game, 6)
    scenario = replace(scenario, length=length, foul_interval=6, height=1080 if game in SHARPER else 720)
    render_video(scenario, tmp_path)
    count, misses = score_video(scenario, tmp_path)
    assert count["wrong"] == 0, misses
    # Another processor or library version rounds otherwise, which can turn a near thing into a question.
    assert len(misses) <= 1, misses
    assert count["illegal"] >= 1
    assert count["right"] >= 6
