import pytest

from rules.reading import Die, Reading
from tests.rules.playing import get_illegal_reason, play_actions, replace_state, start_game
from tests.rules.tabletop import Tabletop

ROW = (3, 5, 2, 2, 1, 5, 6, 4)
WIN, MISS = "roll 6 6 6 6 6", "roll 1 1 1 2 3"


def play_from_row(lines=""):
    return play_actions(start_game("forge"), f"board {' '.join(map(str, ROW))},{lines}")


def send_reading(table, *moves, throw=(), row=ROW):
    laid = tuple(Die(face, cell=str(place)) for place, face in enumerate(row, 1))
    thrown = tuple(map(Die, throw))
    return table.tell(Reading(Reading.of(table.carry(*moves).pieces).cells, dice=laid + thrown, throw=thrown))


@pytest.mark.parametrize(
    ("roll", "words"),
    [
        ("roll 4 4 1 2 6", "8 against 8, missed"),
        ("roll 3 3 3 6 1", "9 against 8, forged"),
        ("roll 5 4 3 2 1", "15 against 8, forged"),
        ("roll 1 2 3 4 6", "6 against 8, missed"),
        ("roll A A 9 10 J", "12 against 8, forged"),
    ],
)
def test_what_a_roll_is_worth(roll, words):
    assert words in play_from_row(f"{WIN},{roll}").last.action.words


def test_a_missed_die_is_left_behind_unless_it_is_the_last():
    assert play_from_row(",".join([MISS] * 4)).state.die_numbers == (2, 1)
    assert play_from_row(",".join([WIN] * 7 + [MISS] * 4)).state.die_numbers == (8, 1)


def test_the_loser_of_a_round_loses_a_pyramid_and_starts_the_next():
    position = play_from_row(",".join([WIN] * 8))
    assert (position.state.health, position.turn, position.bags) == ((3, 2), 1, {})
    assert "new row" in get_illegal_reason(position, WIN)
    assert "row stays" in get_illegal_reason(play_from_row(), "board 1 1 1 1 1 1 1 1")
    assert play_actions(replace_state(play_from_row(), health=(3, 1)), ",".join([WIN] * 8)).outcome.winners == (0,)


@pytest.mark.parametrize(("end", "row"), [("1", "3 5 2 2 1 5 6 4"), ("8", "4 6 5 1 2 2 5 3")])
def test_the_first_tree_chooses_the_start_of_the_row(end, row):
    table = Tabletop(start_game("forge"))
    assert send_reading(table, throw=[4]) is None
    assert send_reading(table, throw=[6, 6, 1, 2, 3]) is None
    table.pieces[end] = Tabletop(play_from_row()).pieces["1"]
    assert send_reading(table) == f"legal board {row} roll 1 2 3 6 6"


@pytest.mark.parametrize("with_tree", [True, False])
@pytest.mark.parametrize("last_laid", [1, 4, 5, 8])
def test_the_dice_of_a_row_laid_by_hand_are_not_also_a_roll(last_laid, with_tree):
    table = Tabletop(start_game("forge"))
    row = tuple(Die(face, cell=str(place)) for place, face in enumerate(ROW, 1))
    if not with_tree:
        assert table.tell(Reading({}, dice=row, throw=row[-last_laid:])) is None
    table.pieces = Tabletop(play_from_row()).pieces
    throw = row[-last_laid:] if with_tree else ()
    assert table.tell(Reading(Reading.of(table.pieces).cells, dice=row, throw=throw)) == "legal board 3 5 2 2 1 5 6 4"
    assert table.standing.notice is None
    assert send_reading(table, throw=[6, 6, 1, 2, 3]) == "legal roll 1 2 3 6 6"


def test_a_die_of_the_row_still_counts_when_the_tree_is_stood_in_front_of_it():
    table = Tabletop(start_game("forge"))
    row = tuple(Die(face, cell=str(place)) for place, face in enumerate(ROW, 1))
    assert table.tell(Reading({}, dice=row)) is None
    table.pieces = Tabletop(play_from_row()).pieces
    assert table.tell(Reading(Reading.of(table.pieces).cells, dice=row[1:])) == "legal board 3 5 2 2 1 5 6 4"


def test_a_tree_may_wait_until_the_turn_ends_but_must_then_be_right():
    table = Tabletop(play_from_row())
    assert send_reading(table, throw=[6, 6, 1, 2, 3]) == "legal roll 1 2 3 6 6"
    assert send_reading(table, throw=[6, 6, 6, 2, 3]) == "legal roll 2 3 6 6 6"
    assert send_reading(table, throw=[1, 1, 2, 3, 4]) == "legal roll 1 1 2 3 4"
    assert send_reading(table, throw=[1, 1, 2, 3, 4]) == "legal roll 1 1 2 3 4"
    assert send_reading(table, "1-4") == "illegal 3-4"
    assert "belongs on 3" in table.verdict.reason


def test_a_die_of_the_row_that_seems_to_turn_is_no_part_of_a_roll():
    table = Tabletop(play_from_row())
    assert table.look(dice=[1, 2, 3, 4, 4], throw=[Die(5, 0.6, cell="3")]) is None
    assert table.look(throw=[6, 6, 1, 2, 3, Die(5, cell="3")]) == "legal roll 1 2 3 6 6"


def test_the_old_row_does_not_start_a_new_round_and_the_loser_must_be_shorter():
    position = play_from_row(",".join([WIN] * 8))
    table = Tabletop(position)
    table.pieces["1"] = Tabletop(position.play("board 1 1 1 1 1 1 1 2")).pieces["1"]
    assert send_reading(table) == "unfinished"
    assert send_reading(table, row=(1, 1, 1, 1, 1, 1, 1, 2)) == "legal board 1 1 1 1 1 1 1 2"
    table.pieces["1"] = Tabletop(replace_state(table.standing.position, health=(3, 3))).pieces["1"]
    assert send_reading(table) == "illegal"
    assert "top pyramid" in table.verdict.reason
