import pytest

from rules.layout import Token
from rules.pieces import Size
from tests.rules.playing import get_illegal_reason, get_notations, play_actions, replace_state, start_game
from tests.rules.tabletop import Tabletop

CITY = "c3 c2 b2 b3 b4 c4 d4 d3 d2 d1 c1 b1 a1 a2 a3 a4"
"""Red's gate is a3, and Blue's a4."""

OPENED = "enter S,reveal 2c,enter L,reveal 3c"


def play_in_city(lines=""):
    return play_actions(start_game("expedition"), ",".join([*(f"lay {cell}" for cell in CITY.split()), lines]))


@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        ("lay a1", "goes on c3"),
        ("lay c3,lay c3", "already"),
        ("lay c3,lay d4", "side by side"),
        ("enter S", "16 cards"),
    ],
)
def test_refusals_while_building(lines, rule):
    assert rule in get_illegal_reason(start_game("expedition"), lines)


@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        ("enter S,enter S", "turned up first"),
        ("enter S,reveal Qx,enter S", "roll for a token"),
        ("enter S,reveal 2c,enter S,reveal 2c", "face up on a3"),
        (f"{OPENED},enter M", "your own pyramid"),
        (f"{OPENED},a3-a4", "smaller opposing"),
        (f"{OPENED},a3-c3", "only empty face-up cards"),
        (f"{OPENED},a3-e5", "none on e5"),
        (f"{OPENED},pass", "neither enter nor move"),
        (f"{OPENED},roll 3", "must enter or move"),
    ],
)
def test_refusals_while_exploring(lines, rule):
    assert rule in get_illegal_reason(play_in_city(), lines)


def test_pyramids_cross_open_cards_and_send_smaller_ones_back():
    assert "b3-a2" in get_notations(play_in_city(f"{OPENED},a3-b3,reveal 4c,a4-b4,reveal 5c"))
    assert play_in_city(f"{OPENED},a3-b3,reveal 4c,a4-b4,reveal 5c,enter M,b4-b3").bags == {
        "a3": (Token(Size.MEDIUM, 0),),
        "b3": (Token(Size.LARGE, 1),),
    }


@pytest.mark.parametrize(("roll", "tokens"), [(2, (0, 0)), (3, (1, 0))])
def test_a_token_takes_five(roll, tokens):
    assert play_in_city(f"enter M,reveal Ah,roll {roll}").state.tokens == tokens


def test_a_tie_is_rolled_until_one_is_left():
    position = play_actions(replace_state(play_in_city(), tokens=(1, 2)), "enter L,reveal Kx,roll 6,roll 3,roll 3")
    assert not position.outcome
    assert play_actions(position, "roll 2,roll 5").outcome.winners == (1,)


def test_forty_turns_with_no_card_turned_end_the_game():
    position = replace_state(play_in_city(f"{OPENED},a3-b3,reveal 4c"), turns_since_reveal=39, tokens=(1, 0))
    assert position.play("a4-a3").outcome.winners == (0,)
    assert not play_actions(position, "a4-b4,reveal 5c").outcome


def test_a_card_tapped_after_the_die_was_thrown():
    table = Tabletop(play_in_city())
    assert table.put("a3", "red M").look() == "legal enter M"
    assert table.look(throw=[4]) is None
    assert table.tap("reveal Qh") == "legal reveal Qh roll 4"


def test_play_may_run_ahead_of_the_tap():
    table = Tabletop(play_in_city())
    assert table.put("a3", "red M").put("a4", "blue S").look() == "legal enter M"
    assert "the card on a3 to be turned up" in table.standing.notice.reason
    assert table.tap("reveal 2h") == "legal reveal 2h enter S"
