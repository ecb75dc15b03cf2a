"""Every registered game passes the conformance test, for each number of players."""

from random import Random

import pytest

from rules.boards import BOARDS
from rules.game.conformance import check_game, rearrange_randomly
from rules.games import GAMES
from rules.position import Position
from rules.text.sides import get_default_players

TABLES = [(name, count) for name, kind in GAMES.items() for count in kind.about.player_counts]


@pytest.mark.parametrize(("name", "count"), TABLES)
def test_a_game_conforms(name, count):
    check_game(GAMES[name], count)


@pytest.mark.parametrize(("name", "count"), TABLES)
def test_a_game_has_a_listed_board_and_takes_edits(name, count):
    start = Position.start(GAMES[name](get_default_players(count)))
    if laid_out := start.game.shuffled(start.state, Random(0)):
        start = start.after(laid_out)
    assert start.game.board is BOARDS[start.game.board.id]
    assert rearrange_randomly(start, Random(0)).length == start.length + 1
