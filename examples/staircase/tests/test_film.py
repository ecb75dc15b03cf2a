"""A rendered film of the game, with an illegal move in it, refereed through the shipped model."""

from scripts.films.rendering import Scenario, render_video
from scripts.films.scoring import score_video


def test_a_short_film_gets_no_wrong_verdict(tmp_path):
    scenario = Scenario("staircase", "red,blue", seed=1, length=6, height=720, foul_interval=6)
    render_video(scenario, tmp_path)
    count, misses = score_video(scenario, tmp_path)
    assert count["wrong"] == 0, misses
    assert count["illegal"] >= 1
    assert count["right"] >= 6
