import pickle

import pytest

from rules.layout import token
from tests.rules.playing import (
    count_sequences,
    get_illegal_reason,
    get_notations,
    play_actions,
    replace_state,
    start_game,
)
from tests.rules.tabletop import SIZES


def build_position(pieces, count=2, **fields):
    """Return a position from `pieces` such as "0La1:NE 1Sb7": side, size, square and direction."""
    tokens = {word[2:4]: token(SIZES[word[1]], int(word[0]), points=word[5:]) for word in pieces.split()}
    return replace_state(start_game("pikemen", count), pieces=frozenset(tokens.items()), **fields)


@pytest.mark.parametrize(("count", "found"), [(2, [120, 14400]), (4, [72, 5184, 373248])])
def test_move_counts(count, found):
    assert [count_sequences(start_game("pikemen", count), depth + 1) for depth in range(len(found))] == found


def test_move_count_three_deep_for_two():
    position = start_game("pikemen")
    pointed = [position.after(action) for action in position.actions]
    assert sum(count_sequences(at, 2) for at in pointed) == 1800216


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("point h8 N", "Red's turn"),
        ("point a1 up", "must change"),
        ("e1-f2 N", "upright piece cannot move"),
        ("point e1 NE, point h8 N, e1-e3 N", "points north-east"),
        ("point a1 E, point h8 N, a1-f1 N", "b1 is in the way"),
        ("point a1 E, point h8 N, a1xb1 N", "your own piece"),
        ("point e1 NE, point h8 N, e1xh4 N", "h4 is an upright small"),
        ("point e1 NE, point h4 N, e1-h4 N", "write e1xh4 N"),
        ("point e1 NE, point h4 N, e1xg3 up", "write e1-g3 up"),
        ("pass", "no passing"),
    ],
)
def test_refusals(lines, reason):
    assert reason in get_illegal_reason(start_game("pikemen"), lines)


@pytest.mark.parametrize(("met", "taken"), [("Sa3", True), ("Ma3", False), ("La3", False), ("La3:W", True)])
def test_a_charge_takes_what_lies_or_is_smaller(met, taken):
    moves = get_notations(build_position(f"0Ma1:N 1{met} 1Sh8"))
    assert ("a1xa3 up" in moves) is taken
    assert "a1-a2 N" in moves
    assert "a1-a4 N" not in moves


def test_the_goal_wins():
    position = build_position("0Ma1:N 1La3:W 1Sh8", scores=(9, 0))
    assert position.play("a1xa3 up").outcome.winners == (0,)
    assert not replace_state(start_game("pikemen", goal="15"), scores=(14, 0)).outcome


def test_with_four_a_player_with_no_piece_is_skipped_and_the_last_one_wins():
    position = play_actions(build_position("0La1:N 1Sa3 2Sc3 3Sc5", 4), "a1xa3 E")
    assert position.turn == 2
    assert position.play("resign").outcome.winners == (0, 3)
    assert play_actions(position, "point c3 E, point c5 E, a3xc3 N, point c5 W, c3xc5 up").outcome.winners == (0,)


def test_edits_and_allowed_moves_carry_the_way_that_a_piece_points():
    position = play_actions(start_game("pikemen"), "edit red S e1-e1 NE, allow red S e1-e4 W")
    assert position.bags["e4"] == (token(SIZES["S"], 0, points="W"),)
    assert position.last.action.notation == "allow red S e1-e4 W"
    assert pickle.loads(pickle.dumps(position)).state == position.state
    assert "S~W" in str(position)


def test_a_player_who_withdraws_takes_their_pieces():
    position = play_actions(start_game("pikemen", 4), "withdraw blue, point a1 N")
    assert (position.turn, len(position.bags)) == (2, 27)
