from itertools import islice
from random import Random

import pytest

from rules.assistance.teaching import play_sample_game
from rules.errors import Illegal
from rules.game.conformance import generate_random_actions
from rules.games.homeworlds.legality import check_move
from rules.games.homeworlds.moves import Move, Verb, generate_moves
from rules.games.homeworlds.pieces import PIECES
from rules.records import read_record, write_record
from tests.rules.games.homeworlds.positions import arrange, parse_bag, play, start_game


@pytest.mark.parametrize(
    ("notations", "reason"),
    [
        (["attack r1 vega"], "Red is not available to you at Vega"),
        (["sacrifice r1 ann", "attack g2 vega"], "largest ship at Vega is a small"),
        (["build g3 ann"], "smallest of its colour in the bank: a small green"),
        (["build y1 ann"], "no yellow ship at Ann's homeworld"),
        (["trade g3 r2 ann"], "keeps the size"),
        (["trade g3 g3 ann"], "change the ship's colour"),
        (["move g3 ann bob"], "both have a small star"),
        (["discover g3 ann r2"], "both have a medium star"),
        (["discover g3 ann r3 vega"], "called Vega already"),
        (["move g3 ann nowhere"], "no system called Nowhere"),
        (["build g1 bob"], "no ship at Bob's homeworld"),
        (["catastrophe ann green"], "has 1 green"),
        (["sacrifice g3 ann", "trade r1 y1 ann"], "gives 3 builds, so you cannot trade"),
        (["sacrifice g3 ann", "sacrifice r1 ann"], "only one ship"),
        (["homeworld r1 r2 r3"], "already"),
    ],
)
def test_an_illegal_action_names_its_rule(notations, reason):
    position = play(arrange(Home1="B2 Y1 / G3 R1", Vega="B3 / G1 / R1 G2"), *notations[:-1])
    with pytest.raises(Illegal, match=reason):
        position.play(notations[-1])


def test_the_generator_and_the_checker_agree():
    for position in play_sample_game(start_game().game)[8:]:
        state, names = position.state, position.game.system_names
        keys = [system.key for system in state.systems]
        candidates = [Move(Verb.CATASTROPHE, key, colour=colour) for key in keys for colour in range(4)]
        for key, ship in ((key, ship) for key in keys for ship in PIECES):
            candidates += [Move(verb, key, ship) for verb in (Verb.BUILD, Verb.ATTACK, Verb.SACRIFICE)]
            candidates += [Move(Verb.MOVE, key, ship, (), target) for target in keys]
            candidates += [Move(Verb.TRADE, key, ship, (piece,)) for piece in PIECES]
            candidates += [Move(Verb.DISCOVER, key, ship, (piece,), "new") for piece in PIECES]
        legal = {Move(Verb.PASS)}
        for move in candidates:
            try:
                check_move(state, names, move)
            except Illegal:
                continue
            legal.add(move)
        assert legal == set(generate_moves(state, "new"))


def test_an_abandoned_star_can_be_taken_again_in_the_same_turn():
    position = arrange(Home1="B2 Y1 / G3 Y2", Vega="R3 / G1", Rigel="R3 / / G1", Sirius="R3 / / G1")
    after = play(position, "sacrifice y2 ann", "move g1 vega ann", "discover g1 ann r3")
    assert after.bags["Vega"] == parse_bag("R3 / G1")
    assert after.turn == 1


def test_a_homeworld_may_stand_empty_only_within_a_turn():
    emptied = play(arrange(Home1="B2 Y1 / Y2", Vega="R3 / G1"), "sacrifice y2 ann")
    assert not play(emptied, "move g1 vega ann", "pass").outcome
    assert emptied.play("pass").outcome.winners == (1,)


def test_a_catastrophe_is_optional_and_keeps_the_turn_open():
    overpopulated = arrange(Vega="G3 / G1 / G1 R1").play("build g1 vega")
    assert [action.notation for action in overpopulated.actions] == ["Catastrophe Vega Green", "Pass"]
    assert "Vega" not in overpopulated.play("c vega g").bags
    replied = play(overpopulated, "pass", "catastrophe vega green")
    assert (replied.turn, replied.state.actions_left) == (1, 1)


def test_a_homeworld_plays_on_with_one_star_and_both_may_lose():
    assert arrange(Home2="Y3 B1 / B1 B2 / G3 B3").play("catastrophe bob b").bags["Home2"] == parse_bag("Y3 / / G3")
    drawn = play(arrange(Home1="R2 Y3 / G1", Home2="B1 / G1 G2 / G3"), "move g1 ann bob", "catastrophe bob g")
    assert drawn.outcome.winners == ()


@pytest.mark.parametrize("name", ["X", "x1", "-a-", "a#b", "G3", "Straße", "o'neil/2", "ぱぱ", "home2"])
def test_any_system_name_survives_a_record(name):
    position = start_game("homeworld b2 y1 g3", "homeworld - b1 g3 *", "build g1 ann", "build g1 bob")
    position = position.play("discover g1 ann y3")
    position = position.after(position.game.read(position.state, f"rename vega {name}")).play("pass")
    position = position.after(position.game.read(position.state, f"discover g1 {name} r2"))
    assert read_record(write_record(position)).state == position.state


def test_systems_beyond_the_mat_still_play():
    cells = [cell for cell in start_game().game.board.cells if not cell.startswith("Home")]
    stars = ["R1", "R2", "R3", "Y2", "B3"] * 2
    ships = ["G1", "G2", "R1", "R2", "Y1", "G1", "G2", "B1", "B2", "Y3"]
    systems = {cell: f"{star} / / {ship}" for cell, star, ship in zip(cells, stars, ships, strict=True)}
    after = arrange(Home1="B2 Y1 / G3 G1", **systems).play("discover g1 ann g3")
    assert after.last.action.notation == "Discover G1 Ann G3 Polaris"
    assert play(after, "pass", "build g2 polaris").result["score"]["ann"] == {"Ships": 3, "Pips": 6}


def test_no_piece_is_created_or_lost():
    for seed in range(5):
        for position, _ in islice(generate_random_actions(play_sample_game(start_game().game)[15], Random(seed)), 40):
            assert sum(map(len, position.bags.values())) + sum(position.state.bank) == 36
