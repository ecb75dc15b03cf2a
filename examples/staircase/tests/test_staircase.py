import pytest
from staircase.game import Staircase

from rules.game.conformance import check_game
from rules.records import IllegalRecord, read_record

HEADER = "game: staircase\nplayers: red, blue\n"


def test_it_conforms():
    check_game(Staircase)


def test_a_staircase_scores_for_the_owner_of_its_medium():
    position = read_record(HEADER + "S a1\nM b2\nL c3")
    assert position.result["score"] == {"red": {"staircases": 0}, "blue": {"staircases": 1}}


def test_only_the_larger_board_has_a_fifth_file():
    assert read_record(HEADER + "board-size: 5\nS e5").length == 1
    with pytest.raises(IllegalRecord, match="no e5"):
        read_record(HEADER + "S e5")
