"""A die that was asked about is settled by an answer, a new throw, or the move that uses it."""

from dataclasses import replace

from rules.games.senet import Senet
from rules.position import Position
from rules.reading import Die, Reading
from rules.records import read_record, write_record
from rules.referee import judge
from tests.rules.games.sandships.table import Desert, sandships
from tests.rules.playing import build_race, play_actions, start_game
from tests.rules.tabletop import Tabletop

HARD_TO_READ = "A die is hard to read. What was rolled?"


def six_seen_as_five():
    table = Desert(sandships())
    assert table.look(throw=[1, 2, Die(5, 0.5)]) == "unsure"
    return table


def test_a_move_that_fits_several_rolls_leaves_the_die_unread():
    table = six_seen_as_five()
    assert table.see("red S - NW") == "legal roll 1 2 ? build"
    assert [played.inferred for played in table.verdict.played] == [True, False]


def test_an_unread_die_takes_the_face_that_later_actions_need():
    table = Desert(sandships())
    table.look(throw=[1, 2, Die(3, 0.5)])
    for step in ("red S - NW", "red M NW NW2", "red M NW2 C1"):
        assert table.see(step).startswith("legal")
    assert table.record[0] == "roll 1 2 ?"
    assert table.look(throw=[2, 6, 6]) == "legal roll 2 6 6"
    assert read_record(write_record(table.standing.position)).state == table.standing.position.state


def test_looking_again_is_no_evidence():
    table = six_seen_as_five()
    assert table.look(dice=[1, 2, 5]) is None
    assert table.look(dice=[1, 2, 5], doubts={"C1": {"red S": 0.6, "": 0.4}}) is None
    assert (table.record, table.standing.notice.reason) == ([], HARD_TO_READ)


def test_dice_scattered_with_the_same_faces_are_a_roll_only_when_one_is_due():
    standing, dice = Desert(sandships()).standing, (Die(1), Die(2), Die(6))
    reading = replace(Reading.of(standing.table), dice=dice, scattered=dice)
    standing, verdict = judge(standing, reading)
    assert [played.action.notation for played in verdict.played] == ["roll 1 2 6"]
    assert judge(standing, reading)[1] is None


def test_a_lone_die_that_has_moved_and_kept_its_face_is_a_roll_only_if_it_is_used():
    for used in (True, False):
        table = Tabletop(build_race("senet", "L5 M3 s19 m17"))
        assert table.tell(replace(Reading.of(table.pieces), dice=(Die(4),), scattered=(Die(4),))) is None
        assert table.look("5-9") == "legal roll 4 5-9" if used else table.look(throw=[2]) == "legal roll 2"


def test_a_new_throw_settles_it():
    assert six_seen_as_five().look(throw=[3, 4, 6]) == "legal roll 3 4 6"


def test_a_roll_that_decides_who_is_next_is_asked_about_until_the_next_throw():
    class SixRollsAgain(Senet):
        def next_side(self, state):
            return state.turn if state.die == 6 else super().next_side(state)

    table = Tabletop(Position(SixRollsAgain(("red", "blue")), build_race("senet", "L28 M5 s19").state))
    table.look(throw=[Die(5, 0.5)])
    assert table.look("28-") is None
    assert table.look(throw=[2]) == "legal roll ? 28-off roll 2"
    table.look("5-7")
    assert table.record == ["roll ?", "28-off", "roll 2", "5-7"]


def test_a_move_that_fits_one_roll_settles_it_even_with_the_next_throw():
    table = Tabletop(build_race("senet", "L5 s19"))
    table.look(throw=[Die(5, 0.5)])
    assert table.look("5-11", throw=[2]) == "legal roll 6 5-11 roll 2"


def test_a_second_throw_and_its_move_may_come_in_one_change():
    table = Tabletop(build_race("senet", "L5 s19"))
    table.look(throw=[Die(5, 0.5)])
    assert table.look("5-7", throw=[2]) == "legal roll 2 5-7"


def test_a_move_that_is_itself_doubtful_settles_nothing():
    table = Tabletop(build_race("senet", "L5 s19"))
    table.look(throw=[Die(5, 0.5)])
    assert table.look("5-", doubts={"10": {"red L": 0.62, "": 0.38}, "11": {"": 0.55, "red L": 0.45}}) is None
    assert table.record == []


def test_a_throw_with_a_piece_in_hand_is_a_new_try():
    table = Tabletop(build_race("senet", "L28 M5 s19"))
    table.look(throw=[Die(5, 0.5)])
    table.look("5-")
    assert table.look(throw=[2]) == "legal roll 2"


def test_a_tree_that_moves_on_closes_the_question():
    table = Tabletop(play_actions(start_game("forge"), "board 3 1 6 2 2 5 4 1"))
    assert table.look(throw=[4, 4, 1, 2, Die(5, 0.5)]) == "unsure"
    assert table.look("1-2") == "legal roll 1 2 4 4 ?"
    assert table.standing.in_step


def test_a_move_that_fits_no_face_is_a_foul_and_the_die_stays_open():
    table = Tabletop(build_race("senet", "L5 s19"))
    table.look(throw=[Die(5, 0.5)])
    assert table.look("5-14") == "legal roll ?"
    assert (table.verdict.then.kind, table.verdict.then.reason) == ("illegal", "No face of the unread die allows that.")
    assert table.look("14-11") == "legal 5-11"


def test_a_foul_over_an_unread_die_stands_when_play_goes_on():
    table = Tabletop(build_race("senet", "L5 M3 s19 m17"))
    table.look(throw=[Die(5, 0.5)])
    table.look("5-14")
    table.look(throw=[2])
    table.look("19-21")
    assert table.record == ["roll ?", "allow red L 5-14", "roll 2", "19-21"]


def test_an_unseen_roll_is_asked_about_and_is_left_unread_once_play_goes_on():
    table = Desert(sandships())
    table.shift("red S - NW", "red S - NW", "red M - NW")
    assert (table.look(), table.record) == ("unsure", [])
    assert table.look(throw=[1, 3, 4]) == "legal roll ? ? ? build build build roll 1 3 4"
    assert read_record(write_record(table.standing.position)).state == table.standing.position.state
