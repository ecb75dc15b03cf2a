from dataclasses import replace
from random import Random

import pytest

from rules.game.conformance.playouts import play_to_the_end
from rules.games import GAMES
from rules.opponent import LEVELS, Level, apply_decision, decide
from rules.opponent.dealer import deal_hand
from rules.position import Position
from rules.records import read_record, write_record
from tests.rules.playing import build_race, play_actions, start_game

CAREFUL, RANDOM = replace(LEVELS[2], random_rate=0), Level("random", 0, 1)
CITY = ",".join(f"lay {file}{rank}" for file in "cbd" for rank in "32415") + ",lay e5"


def played_on(position, levels, actions, seed=0):
    dice = Random(seed)
    while not position.outcome and position.length < actions:
        position = apply_decision(position, decide(position, levels[position.turn % len(levels)], seed), dice)
    return position


@pytest.mark.parametrize("name", GAMES)
def test_it_plays_every_game_by_the_rules(name):
    end = played_on(start_game(name, GAMES[name].about.player_counts[-1]), [Level("brief", 1500, 0), RANDOM], 16)
    assert read_record(write_record(end)).state == end.state
    assert end.length == 16 or end.outcome


@pytest.mark.parametrize("name", ["extinction", "sandships"])
def test_it_beats_random_play(name):
    assert played_on(start_game(name), [RANDOM, CAREFUL], 600).outcome.winners == (1,)


def test_it_takes_a_win_that_is_there():
    end = play_to_the_end(start_game("extinction"), Random(3))[-1].position
    assert end.before.after(decide(end.before, CAREFUL, 0).action).outcome == end.outcome


def test_it_sees_the_reply_to_its_move():
    position = play_to_the_end(start_game("extinction"), Random(1))[-3].position
    ends = {action: position.after(action) for action in position.actions}
    safe = [action for action, end in ends.items() if not any(end.after(reply).outcome for reply in end.actions)]
    assert len(safe) < len(ends) / 4
    assert decide(position, CAREFUL, 0).action in safe


def test_it_weighs_a_roll_against_a_move():
    assert decide(build_race("ur", "M14"), CAREFUL, 0).action is None


def test_it_keeps_the_dice_that_help():
    missed = play_actions(start_game("forge"), "board 6 6 1 1 1 1 1 1,roll 6 6 6 6 6,roll 1 2 3 6 6")
    assert decide(missed, CAREFUL, 0).keep == (6, 6)


def test_the_seed_settles_the_move():
    moves = [[decide(start_game("extinction"), LEVELS[2], seed) for seed in range(6)] for _ in range(2)]
    assert moves[0] == moves[1]
    assert len(set(moves[0])) > 1


def test_a_checkpoint_can_stop_it():
    calls = iter(range(50))
    with pytest.raises(StopIteration):
        decide(start_game("extinction"), LEVELS[3], 0, lambda: next(calls))


def test_it_does_not_choose_what_it_turns_up():
    arrived = play_actions(start_game("expedition"), f"{CITY},enter L")
    ranks = [decide(arrived, CAREFUL, seed).action.picks[1] for seed in range(60)]
    assert 8 < sum(not rank.isdigit() for rank in ranks) < 30
    tiles = {decide(start_game("chain-reaction"), CAREFUL, seed).action.notation for seed in range(60)}
    assert {"start 0:0", "start 1:0", "start 1:1"} & tiles


@pytest.mark.parametrize("name", ["tarot-ludo", "chain-reaction"])
def test_it_plays_only_cards_that_it_was_dealt_and_keeps_the_rest(name):
    end = played_on(start_game(name), [CAREFUL], 40)
    game = end.game
    for after in list(end.back())[:-1]:
        before, side = after.before, after.last.side
        hand, named = deal_hand(before, side, 0), set(after.last.action.notation.split())
        assert len(hand) == game.hand_size(before.state, side)
        assert named & set(game.unseen_cards(before.state)) <= hand <= set(game.unseen_cards(before.state))
        assert hand - named <= deal_hand(after, side, 0)


def test_a_card_that_a_person_turns_out_to_hold_is_replaced():
    position = play_actions(start_game("chain-reaction"), "start 1:1,start 2:2")
    card = min(deal_hand(position, 1, 5))
    after = position.after(next(action for action in position.actions if action.notation.split()[0] == card))
    assert card not in deal_hand(after, 1, 5)
    assert len(deal_hand(after, 1, 5)) == 6


def test_a_game_with_no_evaluation_is_played_for_its_score(monkeypatch):
    monkeypatch.syspath_prepend("examples/staircase")
    from staircase.game import Staircase

    position = play_actions(Position.start(Staircase(("red", "blue"))), "S a1,L c1")
    assert decide(position, CAREFUL, 0).action.notation == "M b1"
