"""The referee finds its way back to the players' table."""

from dataclasses import replace
from functools import reduce
from random import Random

import pytest

from rules.game import PIP_DIE
from rules.games import find_game
from rules.games.draughts import Draughts
from rules.position import Position
from rules.reading import Die, Reading
from rules.records import read_record, write_record
from rules.referee import Answer, Overruled, Waited, begin, judge
from scripts.films.scenario_steps import generate_steps, insert_standing_foul
from tests.rules.games.sandships.table import Desert, sandships
from tests.rules.playing import build_race
from tests.rules.tabletop import Tabletop, build_extinction_position, play_extinction, summarize_verdict

SCATTERED = ("a4-b7", "b4-a7", "h5-g2", "g5-h2")


@pytest.fixture
def table():
    return Tabletop()


def all_said(table):
    return [summarize_verdict(verdict) for verdict in table.verdict.in_order()]


def assert_followed(table):
    position = table.standing.position
    assert (table.standing.notice, table.standing.table) == (None, table.pieces)
    assert read_record(write_record(position)).state == position.state


@pytest.mark.parametrize(
    "missed",
    [
        ["d4-e3", "e5-d6", "a4-a5"],
        ["d4-e3", "e5-d6", "a4-a5", "h5-h4", "d1-e1", "e8-d8"],
        ["d4-e3", "e6-c8", "b4-d6", "f6-d6"],
        ["a4-a6", "h5-h4", "a6-a8"],
    ],
)
def test_unseen_moves_are_caught_up_with(table, missed):
    assert table.look(*missed).startswith("legal")
    assert table.verdict.reason.startswith(f"Caught up with {len(missed)} moves")
    assert_followed(table)


def test_a_change_to_a_move_that_may_not_have_been_the_last_is_asked_about(table):
    table.look("a4-a5", "e5-d6", "d1-e1")
    changed = {"a4-a5": "a5-a6", "d1-e1": "e1-f1"}[table.standing.position.last.action.notation]
    assert table.look(changed).startswith("unsure")
    assert [choice.words for choice in table.verdict.choices][-1] == "That was not a legal move"


def test_nobody_is_out_of_turn_if_a_piece_may_have_moved_twice_while_the_camera_was_away():
    start = Position.start(find_game("martian-chess")(["ann", "ben"]))
    moves = ["d3-d5", "d5-d7", "d2-d4", "c7-d8", "d4-d6", "d6-d2"]
    played = [reduce(Position.play, moves[:count], start) for count in (2, 5, 6)]
    standing, _ = judge(begin(played[0]), Reading.of(begin(played[1]).table), unwatched=True)
    assert standing.position.length == 4
    standing, verdict = judge(standing, Reading.of(begin(played[2]).table))
    assert [each.kind for each in verdict.in_order()] == ["corrected", "legal"]
    assert (standing.position.bags, standing.position.turn) == (played[2].bags, played[2].turn)


def test_a_foul_after_a_fair_move_is_not_explained_away_as_a_longer_run(table):
    assert table.look("a4-a6", "h5-h2") == "legal a4-a6"
    assert summarize_verdict(table.verdict.then) == "illegal h5-h2"


def test_a_foul_stands_when_the_next_player_moves(table):
    table.look("d4-d5")
    table.look("h5-h4")
    assert all_said(table) == ["allowed allow red S d4-d5", "legal h5-h4"]
    assert table.look("a4-a5") == "legal a4-a5"
    assert_followed(table)


def test_the_reply_may_take_the_piece_that_fouled(table):
    table.look("a3-d6")
    table.look("e7-d6")
    assert all_said(table) == ["allowed allow red L a3-d6", "legal e7xd6"]


def test_an_illegal_reply_to_a_foul_is_called_in_its_turn(table):
    table.look("d4-d5")
    table.look("h5-h2")
    assert all_said(table) == ["allowed allow red S d4-d5", "illegal h5-h2"]


@pytest.mark.parametrize(("then", "allowed"), [("d1-e1", True), ("e8-d8", False)])
def test_whoever_moves_next_tells_a_second_move_from_one_made_too_soon(table, then, allowed):
    table.look("d4-e3")
    assert table.look("a4-a5") == "illegal a4-a5"
    table.look("h5-h4")
    table.look(then)
    assert (table.record[-1], "allow red M a4-a5" in table.record) == (then, allowed)
    assert_followed(table)


def test_a_foul_that_is_noticed_a_move_late_is_put_back_with_its_reply(table):
    table.look("d4-d5")
    table.look("h5-h4")
    assert (table.look("h4-h5", "d5-d4"), table.record) == ("corrected (replaces)", [])


def test_in_a_race_a_foul_stands_when_the_next_player_rolls():
    table = Tabletop(build_race("senet", "L5 s19"))
    table.look(throw=[2])
    assert table.look("5-8").startswith("illegal")
    table.look(throw=[3])
    assert all_said(table) == ["allowed allow red L 5-8", "legal roll 3"]
    assert table.look("19-22") == "legal 19-22"


def test_the_roll_after_a_move_without_one_turns_out_to_be_the_next_player_s():
    table = Tabletop(build_race("senet", "L5 s19"))
    assert table.look("5-2").startswith("illegal")
    table.look(throw=[2])
    table.look("19-21")
    assert table.record[-3:] == ["allow red L 5-2", "roll 2", "19-21"]
    assert table.standing.notice is None


@pytest.mark.parametrize("game", ["ur", "senet", "rose"])
def test_no_foul_that_stands_in_a_race_brings_a_question_or_a_second_accusation(game):
    for seed in range(12):
        chance, faces = Random(seed), PIP_DIE.faces
        beats = insert_standing_foul(
            generate_steps(find_game(game)(("red", "blue")), chance, 14 + seed, faces), chance, faces
        )
        standing, objections = begin(beats[0].position, beats[0].table), []
        for beat in beats[1:]:
            thrown = tuple(Die(face, 0.99, None) for face in beat.faces)
            standing, verdict = judge(standing, replace(Reading.of(beat.table), dice=thrown, throw=thrown))
            kinds = (each.kind for each in (verdict.in_order() if verdict else ()))
            objections += [kind for kind in kinds if kind in ("illegal", "unsure", "lost")]
        assert objections == ["illegal"] * sum(beat.foul for beat in beats), seed
        assert standing.position.bags == beats[-1].position.bags


def test_in_a_turn_of_several_actions_a_foul_stands_when_the_next_action_is_taken():
    table = Desert(sandships("roll 1 2 4", "launch S NW2"))
    assert table.see("red S NW2 SE2").startswith("illegal")
    table.see("red S - NW")
    assert all_said(table) == ["allowed allow red S NW2-SE2", "legal build"]


def test_a_missed_capture_stands_in_draughts():
    position = Position.start(Draughts(("red", "blue")))
    table = Tabletop(position.play("c3-d4").play("f6-e5"))
    assert table.look("g3-h4").startswith("illegal")
    table.pieces.pop("d4")
    table.look("e5-c3")
    assert [verdict.kind for verdict in table.verdict.in_order()] == ["allowed", "legal"]


def test_a_scattered_table_blames_nobody_and_says_what_it_sees(table):
    assert table.look(*SCATTERED) == "lost"
    assert "is on a7, not" in table.verdict.reason
    assert table.choices == ["Go on from this table, Red to play", "Go on from this table, Blue to play"]
    assert table.look() is None
    assert table.tell(Answer(1)).startswith("corrected edit")
    assert table.look("e5-d6") == "legal e5-d6"


def test_scattered_pieces_that_are_put_back_one_by_one_are_no_moves(table):
    table.look(*SCATTERED, "d4-c5")
    for move in ("c5-d4", "b7-a4", "a7-b4", "g2-h5"):
        assert table.look(move) in ("lost", "unfinished")
    assert (table.look("h2-g5"), table.record) == ("ready", [])


@pytest.mark.parametrize("move", ["d4-e3", "e5-d6"])
def test_when_play_goes_on_from_a_lost_table_the_game_goes_with_it(table, move):
    table.look(*SCATTERED)
    table.look(move)
    assert [verdict.kind for verdict in table.verdict.in_order()] == ["corrected", "legal"]
    assert_followed(table)


def test_turns_of_a_race_that_went_unseen_are_never_guessed():
    table = Tabletop(build_race("senet", "L5 M3 s19 m17"))
    assert table.look("5-8", "19-21", "3-4") == "lost"
    table.look(throw=[2])
    table.look("21-23")
    assert [line.split()[0] for line in table.record] == ["edit", "roll", "21-23"]


def test_after_a_wait_missing_pieces_get_a_way_back(table):
    assert table.look("a2-", "h7-") == "unfinished"
    assert table.tell(Waited()) == "lost"
    assert "is missing from a2" in table.verdict.reason
    assert table.tell(Answer(0)).startswith("corrected edit")
    assert_followed(table)


def test_a_rival_that_the_eye_had_in_mind_replaces_a_misread_move():
    table = Tabletop(build_extinction_position("Mc3 mf6"))
    assert table.look("c3-c4", doubts={"c4": {"red M": 0.8, "": 0.2}, "c5": {"": 0.8, "red M": 0.2}}) == "legal c3-c4"
    table.look("f6-f5")
    table.look("c4-c7")
    assert table.record == ["c3-c5", "f6-f5", "c5-c7"]
    assert table.verdict.reason == "Move 1 was misread as c3-c4. It was c3-c5."


def test_an_old_doubt_and_a_run_of_unseen_moves_do_not_together_excuse_a_table():
    table = Tabletop(build_extinction_position("Mc3 mf6"))
    table.look("c3-c4", doubts={"c4": {"red M": 0.8, "": 0.2}, "c5": {"": 0.8, "red M": 0.2}})
    table.look("f6-f5")
    assert table.look("c4-c7", "h6-g6", "a3-b3") == "lost"
    assert table.record == ["c3-c4", "f6-f5"]


def test_with_no_such_doubt_the_same_table_is_a_foul():
    table = Tabletop(build_extinction_position("Mc3 mf6"))
    table.look("c3-c4", "f6-f5")
    assert table.look("c4-c7") == "illegal c4-c7"


def reread(table, *moves):
    cells = frozenset(cell for move in moves for cell in move.split("-"))
    return table.tell(replace(Reading.of(table.carry(*moves).pieces), revised=cells))


def test_cells_that_are_read_anew_correct_the_move_and_are_no_new_one(table):
    table.look("a4-a5")
    table.look("h5-h4")
    assert reread(table, "a5-a6").startswith("corrected")
    assert table.record == ["a4-a6", "h5-h4"]


def test_a_move_that_was_never_made_is_withdrawn(table):
    table.look("a4-a5")
    assert (reread(table, "a5-a4"), table.record) == ("corrected (replaces)", [])


def test_a_move_that_was_denied_and_then_tapped_needs_no_catching_up(table):
    start = table.standing.position
    table.look("d4-e3")
    table.tell(Overruled(start, "Nothing happened.", misread=True))
    table.tap("d4-e3")
    assert (table.standing.in_step, table.standing.ahead) == (True, 0)


def test_a_tapped_move_that_the_table_lacks_is_never_undone_by_a_move_that_nobody_made():
    table = Tabletop(play_extinction("d1-e1"))
    table.look()
    table.tap("e7-d6")
    assert table.look("a3-b5") == "unfinished"
    assert table.look("e7-d6") == "legal a3-b5"
    assert table.record == ["d1-e1", "e7-d6", "a3-b5"]


def test_a_next_action_over_an_unseen_roll_takes_the_dice_that_lie_there():
    table = Desert(sandships())
    assert table.see("red S NW NW1", dice=[1, 2, 4]) == "unsure"
    assert table.see("red S - NW", dice=[1, 2, 4]).startswith("legal roll 1 2 4")
    assert table.standing.in_step


def test_a_lost_game_is_found_again_when_the_same_player_s_next_turn_begins():
    table = Desert(sandships("roll 1 2 4"))
    assert table.see("red S NW SW1", "red M NW C1", "blue S SE NE1", "blue M SE NE2") == "lost"
    table.look(throw=[2, 6, 6])
    table.see("red S - NW")
    assert table.record[-2:] == ["roll 2 6 6", "build"]


def test_clearing_up_is_not_taken_for_a_run_of_captures():
    played = "b3-a4 c8-d8 a4-b3 c7-d6 b3-a4 clock d8-c8 d3-d5 b6-c7 d2xd5 d5-b3 b2-a1"
    captures = "a6xa4 b3xb7 a7xa4 a4xa8 a8xa1 a1-a5 b7xb1 b1xb8 a5-b4 b4xb8"
    position = reduce(Position.play, played.split(), Position.start(find_game("martian-chess")(["ann", "ben"])))
    cleared = begin(reduce(Position.play, captures.split(), position)).table
    standing, _ = judge(begin(position), Reading.of(cleared))
    assert standing.position.length == position.length
    assert standing.notice


def test_nobody_is_accused_of_moving_one_piece_while_many_are_cleared_away():
    standing = begin(Position.start(find_game("martian-chess")(["ann", "ben"])))
    kept = {cell: stacks for cell, stacks in standing.table.items() if cell[1] < "5"}
    _, verdict = judge(standing, Reading.of(kept | {"a4": standing.table["a8"]}))
    assert verdict.kind == "lost"


def test_an_old_doubt_is_not_revived_by_a_story_that_comes_round_to_the_same_cell():
    table = Tabletop(build_extinction_position("Mc3 mf6"))
    table.look("c3-c4", doubts={"c4": {"red M": 0.8, "": 0.2}, "c5": {"": 0.8, "red M": 0.2}})
    doubts = {"f5": {"blue M": 0.62, "": 0.38}, "f6": {"": 0.62, "blue M": 0.38}}
    assert table.look("f6-f5", doubts=doubts) == "unsure"
    assert table.record == ["c3-c4"]
