import pytest

from rules.games.martian_chess.moves import SQUARES
from tests.rules.playing import (
    count_sequences,
    get_illegal_reason,
    get_notations,
    play_actions,
    replace_state,
    start_game,
)
from tests.rules.tabletop import SIZES


def build_position(pieces, count=2, options=None, **fields):
    """Return a position from `pieces` such as "La1 Sb7"."""
    sizes = {word[1:]: SIZES[word[0]] for word in pieces.split()}
    squares = bytes(sizes.get(cell, 0) for cell in SQUARES)
    return replace_state(start_game("martian-chess", count, **options or {}), squares=squares, **fields)


@pytest.mark.parametrize(("count", "found"), [(2, [10, 104, 1328, 17428]), (4, [11, 122, 1353, 15127])])
def test_move_counts(count, found):
    position = start_game("martian-chess", count, deadlock="27")
    assert [count_sequences(position, depth) for depth in (1, 2, 3, 4)] == found


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("c7-d8", "c7 is in Blue's zone"),
        ("d3-d6", "one or two squares"),
        ("d2-d4", "d3 is in the way"),
        ("d2xd1", "in your own zone"),
        ("b2-c3+M", "only while you have no Drone"),
        ("d3xd5", "write d3-d5"),
        ("d3-e3", "e3 is off the board"),
        ("d3-d5, d5-d3", "straight back"),
        ("d3-d5, clock, d5-d3", "straight back"),
        ("clock, clock", "already"),
        ("pass", "no passing"),
    ],
)
def test_refusals(lines, reason):
    assert reason in get_illegal_reason(start_game("martian-chess"), lines)


def test_a_piece_may_go_back_a_turn_later_or_at_once_with_four():
    assert "d5-d3" in get_notations(play_actions(start_game("martian-chess"), "d3-d5, c7-d8, b3-a2"))
    assert "a5-a3" in get_notations(play_actions(start_game("martian-chess", 4), "a3-a5"))


def test_promotions_need_a_zone_without_the_piece_made_and_score_nothing():
    position = build_position("Sa1 Sb2 Mb3 Sc4 La8")
    assert {move for move in get_notations(position) if "+" in move} == {"b3-b2+L", "c4-b3+L"}
    assert {move for move in get_notations(build_position("Sa1 Sb2 Ld4 La8")) if "+" in move} == {"a1-b2+M", "b2-a1+M"}
    assert "write b3-b2+L" in get_illegal_reason(position, "b3-b2")
    assert position.play("B3-B2 + l").state.scores == (0, 0)


def test_the_clock_runs_seven_moves_and_a_capture_starts_it_again():
    quiet = "a1-b1, a8-b8, b1-a1, b8-a8, a1-b1, a8-b8"
    position = play_actions(build_position("La1 La8 Sd4 Mc5"), f"clock, {quiet}")
    assert not position.outcome
    assert position.play("b1-a1").outcome.winners == ()
    position = play_actions(position, "d4xc5, b8-a8, b1-a1, a8-b8, a1-b1, b8-a8, b1-a1")
    assert not position.outcome
    assert position.play("a8-b8").outcome.winners == (0,)


def test_the_older_deadlock_needs_no_call():
    position = build_position("La1 La8", options={"deadlock": "27"}, quiet=26)
    assert "Nobody calls" in get_illegal_reason(position, "clock")
    assert position.play("a1-b1").outcome.winners == ()


def test_emptying_a_zone_wins_a_tie_even_as_the_count_runs_out():
    assert build_position("La1 Lb8", quiet=6).play("a1-a5").outcome.winners == (0,)
    assert build_position("La1 Lb8", scores=(1, 2)).play("a1-a5").outcome.winners == (1,)


@pytest.mark.parametrize(
    ("teams", "scores", "move", "winners"),
    [
        ("off", (5, 5, 1, 1), "a1-a5", (0,)),
        ("off", (1, 5, 5, 1), "a1-a5", (1, 2)),
        ("off", (5, 5, 1, 1), "a1-a2", (0, 1)),
        ("off", (2, 2, 2, 2), "a1-a2", ()),
        ("on", (1, 3, 5, 3), "a1-a5", (0, 2)),
        ("on", (1, 3, 5, 3), "a1-a2", ()),
        ("on", (1, 4, 5, 3), "a1-a5", (1, 3)),
        ("on", (9, 0, 9, 0), "resign", (1, 3)),
        ("off", (9, 0, 9, 0), "resign", (1, 2, 3)),
    ],
)
def test_endings_with_four(teams, scores, move, winners):
    position = build_position("La1 Lb8 Lh8 Lh1", 4, {"teams": teams}, scores=scores, quiet=6)
    assert position.play(move).outcome.winners == winners


def test_an_allowed_capture_scores_for_the_zone_that_it_came_from():
    position = start_game("martian-chess").play("allow L d2-a8, L a8-off")
    assert (position.state.scores, position.turn) == ((3, 0), 1)


def test_a_withdrawal_skips_a_zone_and_in_teams_loses_for_both():
    assert play_actions(start_game("martian-chess", 4), "withdraw blue, c3-b4").turn == 2
    assert start_game("martian-chess", 4, teams="on").play("withdraw blue").outcome.winners == (0, 2)
