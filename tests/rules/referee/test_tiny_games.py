from rules.position import Position
from rules.reading import Die
from tests.rules.tabletop import Tabletop
from tests.rules.tiny_games import FourSteps, Race, Raid, Reroll


def playing(kind):
    return Tabletop(Position.start(kind(("red", "blue"))))


def test_a_move_that_grows():
    table = playing(Raid)
    assert table.look("a1-a3") == "unfinished"
    assert table.look("a3-a5") == "legal a1-a5"
    assert table.look("h8-") == "legal a1-a5 raid (replaces)"
    assert table.look("b1-b5") == "legal b1-b5"
    assert table.record == ["a1-a5 raid", "b1-b5"]


def test_a_turn_of_four_actions_at_once_or_one_by_one():
    table = playing(FourSteps)
    assert table.look("a1-a5", "b1-b2") == "legal a1-a2 a2-a3 a3-a4 a4-a5 b1-b2"
    assert table.look("b2-b4") == "legal b2-b3 b3-b4"
    assert table.look("b4-b6") == "illegal b4-b6"
    assert table.look("b6-b5") == "legal b4-b5"


def test_a_forced_pass_is_made_unasked():
    table = playing(FourSteps)
    table.look("a1-a5", "b1-b5")
    assert table.look("a5-a8") == "legal a5-a6 a6-a7 a7-a8 pass"


def test_a_roll_stands_until_spent_and_the_same_faces_are_a_new_roll():
    table = playing(Race)
    assert table.look(throw=[2, 1]) == "legal roll 1 2"
    assert table.look(throw=[6, 6]) is None
    assert table.look("a1-a7", dice=[6, 6]) == "illegal a1-a7"
    assert table.look("a7-a3") == "legal a1-a3"
    assert table.look(dice=[2, 1]) is None
    assert table.look(throw=[2, 1]) == "legal roll 1 2"


def test_dice_thrown_one_by_one_are_one_roll():
    table = playing(Race)
    assert table.look(throw=[3]) == "unfinished"
    assert table.look(dice=[3], throw=[1]) == "legal roll 1 3"


def test_too_many_dice_are_no_roll():
    table = playing(Race)
    assert table.look(throw=[1, 2, 3]) == "unsure"
    assert table.choices == ["1 2", "1 3", "2 3", "Roll again"]
    assert table.look(throw=[4, 5]) == "legal roll 4 5"


def test_a_roll_and_a_move_in_one_change():
    table = playing(Race)
    assert table.look("a1-a4", throw=[3, 1]) == "legal roll 1 3 a1-a4"
    table.look(throw=[2, 2])
    assert table.look("b1-b3", throw=[1, 1]) == "legal b1-b3 roll 1 1"


def test_a_move_with_no_roll_seen_offers_the_rolls_that_fit():
    table = playing(Race)
    assert table.look("a1-a3") == "unsure"
    assert table.choices == ["roll 1 2, then a1-a3", "roll 2 2, then a1-a3", "Nothing changed"]
    assert table.answer("roll 2 2, then a1-a3") == "legal roll 2 2 a1-a3"


def test_a_cocked_die_is_asked_about():
    table = playing(Race)
    assert table.look(throw=[2, Die(5, 0.4)]) == "unsure"
    assert table.answer("2 3") == "legal roll 2 3"


def test_a_partial_reroll_keeps_the_dice_left_lying():
    table = playing(Reroll)
    others = [4, 4]
    assert table.look(dice=others, throw=[6, 4, 1]) == "legal roll 1 4 6"
    assert table.look(dice=[*others, 6], throw=[5]) == "unfinished"
    assert table.look(dice=[*others, 6, 5], throw=[6]) == "legal roll 5 6 6"
    assert table.standing.position.turn == 1
