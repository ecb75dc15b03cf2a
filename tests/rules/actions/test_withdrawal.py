import pickle
from itertools import islice
from random import Random

import pytest

from rules.assistance.corrections import replace_action
from rules.game.conformance import generate_random_actions, rearrange_randomly
from rules.games import GAMES
from rules.position import Position
from rules.records import read_record, write_record
from rules.seating.renaming import in_colours
from tests.rules.playing import get_illegal_reason, play_actions, start_game
from tests.rules.tabletop import Tabletop

CROWDED = ["rose", "tarot-ludo", "chain-reaction", "expedition", "sandships"]


@pytest.mark.parametrize("game", [game for game, kind in GAMES.items() if 2 in kind.about.player_counts])
@pytest.mark.parametrize("side", [0, 1])
def test_with_two_players_it_is_a_resignation_whoever_is_due(game, side):
    position = start_game(game)
    end = position.play(f"withdraw {position.game.players[side]}")
    assert end.outcome.winners == pickle.loads(pickle.dumps(end)).outcome.winners == (1 - side,)
    assert end.outcome.reason == f"{position.game.name(side)} resigned."


@pytest.mark.parametrize("game", CROWDED)
@pytest.mark.parametrize(("after", "later"), [(0, 0), (1, 1), (2, 0), (25, 0), (26, 2)])
def test_with_three_the_others_play_on_without_them(game, after, later):
    rng = Random(after)
    *_, position = (
        start_game(game, 3),
        *(at for at, _ in islice(generate_random_actions(start_game(game, 3), rng), after)),
    )
    side = (position.turn + later) % 3
    position = position.play(f"withdraw {position.game.players[side]}")
    assert not position.outcome
    if game != "sandships":  # where an edit can bring a player back
        position = rearrange_randomly(position, rng)
    line = [
        position,
        *(at for at, _ in islice(generate_random_actions(position, rng), 12 if game == "tarot-ludo" else 70)),
    ]
    assert {at.turn for at in line} == {0, 1, 2} - {side}
    assert all(token.side != side for at in line for bag in at.bags.values() for token in bag)
    assert read_record(write_record(line[-1])).state == line[-1].state


@pytest.mark.parametrize("game", CROWDED)
def test_the_last_player_left_wins_alone(game):
    position = play_actions(start_game(game, 4), "withdraw green, withdraw red")
    assert position.play("withdraw yellow").result["winners"] == ["blue"]
    assert position.play("resign").result["winners"] == ["yellow"]
    assert get_illegal_reason(position, "withdraw red") == "Red is out already."


def test_a_leader_who_withdraws_from_expedition_cannot_win():
    position = start_game("expedition", 3)
    while not any(position.state.tokens):
        position = next(generate_random_actions(position, Random(position.length))).position
    leader = position.state.tokens.index(1)
    *_, (end, _) = generate_random_actions(position.play(f"withdraw {position.game.players[leader]}"), Random(0))
    assert leader not in end.outcome.winners


@pytest.mark.parametrize(
    ("game", "lines"),
    [("rose", "roll 3, enter S"), ("sandships", "roll 6 6 6, launch S NW1")],
)
def test_the_camera_asks_for_the_pieces_that_leave_and_calls_no_foul(game, lines):
    table = Tabletop(position := play_actions(start_game(game, 3), lines))
    cell = position.last.action.cells[-1]
    table.look()
    assert (table.tap("withdraw red"), table.look(), table.arrows) == ("legal withdraw red", None, {(cell, None)})
    table.look(f"{cell}-")
    assert (table.standing.notice, table.standing.position.turn) == (None, 1)


def test_resign_keeps_its_meaning():
    assert start_game("rose", 3).play("resign").result["winners"] == ["blue", "green"]


def test_a_player_withdraws_by_name_or_colour_and_nobody_else():
    game = start_game("rose", 3).game
    position = Position.start(game.with_players(game.players, ["Ann", "Mary Jo", ""]))
    assert position.play("Withdraw  MARY JO").last.action.notation == "withdraw blue"
    assert get_illegal_reason(position, "withdraw Bob") == 'Nobody is called "bob". The players are red, blue, green.'


def test_a_withdrawal_outlives_new_colours_and_an_earlier_correction():
    position = in_colours(read_record("game: rose\nplayers: Ann, Bob, Cy\nroll 3\nwithdraw Cy\nenter S"))
    corrected, dropped = replace_action(position, 1, "roll 4")
    assert (corrected.history[1].action.notation, corrected.length, dropped) == ("withdraw green", 3, 0)
