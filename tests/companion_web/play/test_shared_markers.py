from dataclasses import replace
from unittest.mock import patch

from companion_web.play.other_games import find_by_board
from rules.boards import BOARDS
from rules.games import GAMES, find_game
from rules.games.senet import Senet
from scripts.films.printouts import assemble_board
from tests.printed import photographed


def test_shared_markers_name_every_candidate_and_never_rule_out_the_chosen_game():
    class Twin(Senet):
        about = replace(Senet.about, id="twin", title="Twin")
        board = replace(Senet.board, id="twin")

    image, _ = photographed(assemble_board(Senet.board, slop=1, seed=0), Senet.board)
    GAMES.load_plugins()
    with patch.dict(GAMES._kinds), patch.dict(BOARDS):
        GAMES.add(Twin)
        assert find_by_board(find_game("ur")(["red", "blue"]), image) == (Senet, Twin)
        assert find_by_board(Twin(["red", "blue"]), image) == find_by_board(Senet(["red", "blue"]), image) == ()
