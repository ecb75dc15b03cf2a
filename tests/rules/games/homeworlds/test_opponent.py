from random import Random

import pytest

from rules.games.homeworlds.moves import apply_move, generate_moves
from rules.games.homeworlds.state import choose_key
from rules.games.homeworlds.tactics import find_winning_moves
from rules.opponent import LEVELS, compute_hint, compute_review, decide
from tests.rules.games.homeworlds.positions import arrange, play, start_game

WINS = {
    "attacks": {"Home1": "B2 Y1 / G3 R2", "Home2": "Y3 B1 / B3 / G3 Y2"},
    "builds": {"Home1": "B2 Y1 / G2 R1", "Home2": "Y3 B1 / G1 / G3"},
    "trades": {"Home1": "B2 Y1 / G3 B3", "Home2": "Y3 B1 / R1 R2 Y2 / G3"},
    "moves": {"Home1": "B2 R1 / G3 Y3", "Home2": "Y3 / / G3 B1", "Vega": "R2 / Y1 Y1 Y2"},
    "a discovery": {"Home1": "B2 R1 / G3 Y2", "Home2": "Y3 B1 / / G3 G2 G1", "Vega": "R3 / G1"},
    "a star lost first": {
        "Home1": "G2 R1 / G3 Y3",
        "Home2": "Y3 B1 / B1 Y2 Y1 / R3",
        "Vega": "R2 / B2 B2",
        "Rigel": "G1 / Y1",
    },
}


def finish_turn(position, level=3):
    side = position.turn
    while position.turn == side and not position.outcome:
        position = position.after(decide(position, LEVELS[level], 0).action)
    return position


def can_win_by_exhaustion(state):
    side, visited, stack = state.turn, {state}, [state]
    while stack:
        current = stack.pop()
        for move in generate_moves(current, choose_key(current, ())):
            after = apply_move(current, move)
            if after.losers == (1 - side,):
                return True
            if after.turn == side and after not in visited:
                visited.add(after)
                stack.append(after)
    return False


@pytest.mark.parametrize("name", WINS)
def test_hard_takes_a_win_in_one_turn(name):
    position = arrange(**WINS[name])
    assert finish_turn(position).outcome.winners == (0,)
    assert "wins the game" in compute_hint(position).reason


@pytest.mark.parametrize("name", ["attacks", "builds", "a discovery"])
def test_hard_avoids_a_loss_in_one_turn(name):
    after = finish_turn(arrange(turn=1, **WINS[name]))
    assert not after.outcome
    assert not can_win_by_exhaustion(after.state)


def test_the_pruned_search_agrees_with_an_exhaustive_one():
    rng, results = Random(0), set()
    for name in ["attacks", "builds", "trades", "a discovery"] * 6:
        state = arrange(turn=1, **WINS[name]).state
        for _ in range(rng.choice([1, 3])):
            options = (apply_move(state, move) for move in generate_moves(state, choose_key(state, ())))
            state = rng.choice([after for after in options if not after.losers] or [state])
        results.add(can_win := can_win_by_exhaustion(state))
        assert (find_winning_moves(state, ()) is not None) == can_win
    assert results == {True, False}


def test_easy_never_abandons_its_homeworld_at_random():
    position = start_game("homeworld b2 y1 g3", "homeworld y3 b1 g3")
    for seed in range(20):
        assert position.after(decide(position, LEVELS[1], seed).action).state.systems[0].fleets[0]


def test_a_review_finds_a_missed_win():
    (swing,) = compute_review(play(arrange(**WINS["attacks"]), "pass")).swings
    assert swing.decisive
    assert swing.better.notation == "Sacrifice R2 Ann"
