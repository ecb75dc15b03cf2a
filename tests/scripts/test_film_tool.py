"""The video tool that a plug-in's author tests with."""

from dataclasses import replace
from random import Random

from rules.games.martian_chess import MartianChess
from rules.layout import NOBODY, Pile, Token
from rules.pieces import Size
from scripts.films import rendering, scenario_steps
from scripts.films.scoring import score_video


def test_a_stack_of_unowned_pieces_is_drawn_whole():
    class StackedChess(MartianChess):
        def layout(self, state):
            return {"a1": (Pile((Token(Size.LARGE, NOBODY), Token(Size.SMALL, NOBODY))),)}

    start, *_ = scenario_steps.generate_steps(StackedChess(StackedChess.usual_players(2)), Random(0), 1, ())
    assert [[piece.size for piece in stack.pieces] for stack in start.table["a1"]] == [[Size.LARGE, Size.SMALL]]


def test_a_video_in_which_the_game_never_starts_has_a_wrong_verdict(tmp_path, monkeypatch):
    def plot_on_an_empty_board(*arguments):
        return [replace(beat, table={}) for beat in scenario_steps.generate_steps(*arguments)]

    monkeypatch.setattr(rendering, "generate_steps", plot_on_an_empty_board)
    scenario = rendering.Scenario("extinction", "red,blue", seed=1, length=1, height=360)
    rendering.render_video(scenario, tmp_path)
    counts, misses = score_video(scenario, tmp_path)
    assert counts["wrong"] >= 1
    assert "never started" in misses[0]
