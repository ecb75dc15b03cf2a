"""What must hold of the referee in every game, whatever is played."""

from dataclasses import replace
from functools import cache
from itertools import chain, islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.games import GAMES
from rules.reading import Reading
from rules.records import read_record, write_record
from rules.referee import Tapped, begin, judge
from scripts.simulated_play import Untidiness, create_dice, needs_tap, play_randomly, sample_foul, simulate_game

ACTION_COUNT = 24
GAMES_WITH_PLAIN_FOULS = [
    "courier",
    "draughts",
    "extinction",
    "martian-chess",
    "pikemen",
    "rose",
    "sandships",
    "senet",
    "ur",
]
"""In the others a carried piece may be waiting for a card or a roll, or be one of several legal steps."""

seeds = st.integers(0, 2**16)
every_game = pytest.mark.parametrize("name", sorted(GAMES))


def quickly(example_count):
    return settings(max_examples=example_count, derandomize=True, deadline=None, database=None)


def create_game(name):
    return GAMES[name](GAMES[name].usual_players(2))


@cache
def get_actions(name, seed):
    return play_randomly(create_game(name), Random(seed), ACTION_COUNT)[1]


def list_kinds(verdict):
    return [each.kind for each in verdict.in_order()] if verdict else []


def judge_with_dropped_readings(actions):
    """Return the verdict kinds if only the last of `actions` is followed by a reading. Taps are never dropped."""
    standing, kinds, visit_count = begin(actions[0][0].before), [], 0
    for position, _ in actions:
        visit_count += not position.last.action.implied
        if needs_tap(position) and standing.position.length == position.length - 1:
            standing, verdict = judge(standing, Tapped(position.last.action.notation))
            kinds += list_kinds(verdict)
    position, faces = actions[-1]
    dice, throw = create_dice(position, faces)
    reading = replace(Reading.of(begin(position).table), dice=dice, throw=throw, visit_count=visit_count)
    return kinds + list_kinds(judge(standing, reading)[1])


@every_game
@quickly(4)
@given(game_seed=st.integers(0, 1), seed=seeds)
def test_legal_play_with_dropped_readings_is_never_illegal(name, game_seed, seed):
    actions, rng = get_actions(name, game_seed), Random(seed)
    first = rng.randrange(len(actions))
    assert "illegal" not in judge_with_dropped_readings(actions[first : first + rng.randint(2, 5)])


@pytest.mark.parametrize("name", GAMES_WITH_PLAIN_FOULS)
@quickly(4)
@given(game_seed=st.integers(0, 1), seed=seeds)
def test_one_foul_in_plain_view_is_always_called(name, game_seed, seed):
    rng = Random(seed)
    positions = (rng.choice(get_actions(name, game_seed))[0] for _ in range(500))
    standing, foul = next(
        (it, foul) for it in map(begin, positions) if (foul := sample_foul(it.position, it.table, rng))
    )
    assert list_kinds(judge(standing, replace(Reading.of(foul), visit_count=1))[1]) == ["illegal"]


@every_game
@quickly(2)
@given(seed=seeds)
def test_the_record_passes_check_whatever_the_readings(name, seed):
    rng = Random(seed)
    start, steps = simulate_game(create_game(name), rng, 8, Untidiness(foul=0.3, doubtful_cell=0.2, doubtful_die=0.4))
    events = [event for event in chain.from_iterable(step.events for step in steps) if rng.random() < 0.8]
    events.insert(rng.randrange(len(events) + 1), rng.choice(events or [Reading({})]))
    standing = begin(start)
    for event in islice(events, 8):
        standing, _ = judge(standing, event)
    checked = read_record(write_record(standing.position))
    assert (checked.length, checked.bags) == (standing.position.length, standing.position.bags)
