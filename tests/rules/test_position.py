import copy
import pickle

import pytest

from rules.records import write_record
from tests.rules.playing import play_actions, start_game


@pytest.mark.parametrize(("ending", "winners"), [("resign", (0,)), ("draw", ())])
def test_a_pickled_game_stays_over(ending, winners):
    position = pickle.loads(pickle.dumps(play_actions(start_game("extinction"), f"d4-e3,{ending}")))
    assert position.outcome.winners == winners
    assert position.before.outcome is None


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda position: pickle.loads(pickle.dumps(position))])
def test_a_long_game_is_copied_whole_and_plays_on(duplicate):
    position = play_actions(start_game("extinction"), "d4-e3,e5-d6,e3-d4,d6-e5," * 300)
    again = duplicate(position)
    assert (again.length, again.state, write_record(again)) == (1200, position.state, write_record(position))
    assert again.game.board is position.game.board
    assert again.play("d4-e3").length == 1201
