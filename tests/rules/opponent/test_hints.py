from dataclasses import replace

import pytest

from rules.opponent import LEVELS, compute_hint, compute_review
from rules.opponent.reasons import explain_action
from tests.rules.playing import build_race, play_actions, start_game

CAREFUL = replace(LEVELS[2], random_rate=0)


@pytest.mark.parametrize(
    ("position", "lines", "reason"),
    [
        (start_game("draughts"), "c3-d4,f6-e5,d4xf6", "It captures Blue's small on e5."),
        (build_race("senet", "M10 s8"), "roll 6,10-16", "It escapes with Red's medium on 10, which could be captured."),
        (build_race("senet", "M7 s18"), "roll 6,7-13", "It threatens Blue's small on 18."),
        (build_race("senet", "M29"), "roll 6,29-off", "It raises Red's score (off) from 0 to 1."),
        (build_race("ur", "S15 S15 M15 M15 L15 L14"), "roll 1,14-off", "It wins the game."),
        (start_game("extinction"), "d1-e1", ""),
    ],
)
def test_a_reason_is_given_where_there_is_a_plain_one(position, lines, reason):
    after = play_actions(position, lines)
    assert explain_action(after.before, after.last.action) == reason


def test_a_reason_may_lie_later_in_the_turn():
    rolled = play_actions(start_game("sandships"), "roll 6 6 6")
    first, *then = (played.action for played in play_actions(rolled, "launch S NW2,move NW2 C1,land C1").since(1))
    assert explain_action(rolled, first, then) == "With the rest of the turn, it takes C."


def test_a_hint_is_a_listed_action_even_when_a_roll_is_better():
    position = build_race("ur", "M14")
    advice = compute_hint(position, CAREFUL)
    assert advice.roll
    assert advice.action in position.actions


def test_there_is_no_move_to_suggest_before_a_roll_or_after_the_end():
    assert (compute_hint(start_game("senet")).action, compute_hint(start_game("senet")).roll) == (None, True)
    assert compute_hint(play_actions(start_game("draughts"), "resign")).reason == "The game is over. Red resigned."


def test_a_review_finds_the_move_that_gave_a_piece_away():
    end = play_actions(start_game("draughts", sizes="off"), "g3-f4,b6-a5,f4-g5,h6xf4,e3xg5,f6xh4,resign")
    looked = compute_review(end)
    assert [swing.after.last.action.notation for swing in looked.swings] == ["f4-g5"]
    assert looked.swings[0].better in looked.swings[0].after.before.actions
    assert looked.swings[0].reply.also == ("g5",)
    assert len(looked.leads) == end.length + 1
    assert looked.leads[0] == (0, 0)
    assert looked.leads[-2][1] > 0.5
    assert looked.leads[-1] == (-1, 1)
