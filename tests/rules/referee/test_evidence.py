"""A table is weighed with all the evidence: hand visits, hidden cells, poses and every guess at a cell."""

from dataclasses import replace

import pytest

from companion_web.play.comments import generate_comments
from rules.pieces import Pose
from rules.reading import CellHypothesis, Die, Reading
from rules.referee import begin
from rules.seating import Seats, advance
from tests.rules.games.sandships.table import Desert, sandships
from tests.rules.playing import build_race, play_actions, start_game
from tests.rules.tabletop import (
    Tabletop,
    build_extinction_position,
    parse_single_piece,
    play_extinction,
    summarize_verdict,
)


def show(table, position, **evidence):
    table.pieces = dict(begin(position).table)
    return table.tell(replace(Reading.of(table.pieces), **evidence))


def list_said(table):
    return [summarize_verdict(verdict) for verdict in table.verdict.in_order()]


@pytest.mark.parametrize(
    ("evidence", "kind"),
    [
        ({}, "unsure"),
        ({"visit_count": 1}, "illegal"),
        ({"visit_count": 3}, "legal"),
        ({"visit_count": 1, "unseen_seconds": 20}, "unsure"),
    ],
)
def test_hand_visits_tell_a_foul_from_unseen_moves(evidence, kind):
    table = Tabletop(start_game("draughts"))
    assert show(table, play_actions(start_game("draughts"), "c3-d4, f6-e5, d4xf6"), **evidence).split()[0] == kind


def test_unseen_moves_are_marked_as_inferred_and_a_quick_reply_is_not():
    table = Tabletop()
    table.look("d4-e3", "e5-d6")
    table.look("a4-a5", "h5-h4", "d1-e1")
    assert [played.inferred for played in table.standing.position.history] == [False, False, True, True, True]


def test_moves_that_follow_a_half_hidden_one_keep_their_order():
    table, moves = Tabletop(), ["d4-e3", "h5-h4", "a4-a5", "e8-d8", "d1-e1"]
    assert {table.look(move, hidden=["e3"]) for move in moves} <= {"unfinished", None}
    table.look()
    assert table.record == moves


def test_a_foul_after_a_half_hidden_move_waits_for_its_true_reason():
    table = Tabletop()
    table.look("d4-e3", hidden=["e3"])
    assert table.look("h5-h2", hidden=["e3"]) in ("unfinished", None)
    table.look()
    assert list_said(table) == ["legal d4-e3", "illegal h5-h2"]


def test_a_piece_that_a_leaving_hand_seems_to_take_is_no_foul():
    table = Tabletop(build_extinction_position("Mc3 Mf6"))
    assert table.look("c3-c5", "f6-", hidden=["c3"]) == "unfinished"
    assert table.put("f6", "red M").look() == "legal c3-c5"


def test_a_foul_is_called_while_a_question_is_open():
    table, doubts = Tabletop(), {"e3": {"red S": 0.55, "": 0.45}}
    assert table.look("d4-e3", doubts=doubts) == "unsure"
    table.look("h5-h2", doubts=doubts)
    assert list_said(table) == ["legal d4-e3", "illegal h5-h2"]


def test_a_foul_is_called_though_another_cell_flickers():
    assert Tabletop().look("d4-d5", doubts={"h7": {"": 0.6, "blue L": 0.4}}) == "illegal d4-d5"


@pytest.mark.parametrize("fall", ["d4-e3", "e5-d6"])
def test_a_piece_that_falls_into_the_next_square_has_not_moved(fall):
    table, (source, target) = Tabletop(), fall.split("-")
    upright = dict(table.pieces)
    table.pieces[target] = (replace(table.pieces.pop(source)[0], pose=Pose.LYING),)
    assert table.look() == "unfinished"
    table.pieces = upright
    assert (table.look(), table.record, table.standing.notice) == (None, [], None)


def test_playing_again_from_the_start_is_a_new_game_and_the_old_moves_are_noted():
    moves = ["d4-e3", "e5-d6", "a4-a5"]
    table = Tabletop(play_extinction(*moves))
    assert (show(table, play_extinction()), table.record) == ("lost", moves)
    before = table.standing
    table.look("d1-e1")
    assert (list_said(table), table.record) == (["ready (replaces)", "legal d1-e1"], ["d1-e1"])
    ((_, note),) = generate_comments(before, table.standing, list(table.verdict.in_order()))
    assert note.endswith("d4-e3, e5-d6, a4-a5.")


def test_a_game_is_joined_though_one_colour_is_misread():
    players = ("clear", "black")
    position = play_extinction("d4-e3", "e5-d6", "a4-a6", players=players)
    guesses = (CellHypothesis(parse_single_piece("white S"), 0.92), CellHypothesis(parse_single_piece("clear S"), 0.07))
    reading = Reading({**Reading.of(begin(position).table).cells, "e3": guesses})
    seats, standing = advance(Seats(from_table=True), begin(play_extinction(players=players)), reading)
    assert (seats.seated, standing.position.bags) == (True, position.bags)


def test_a_change_that_may_be_half_of_a_hidden_move_is_waited_for():
    table = Desert(sandships("roll 3 4 5", pieces="red NW:L NW1:M NW4:S, blue SE:L"))
    assert table.see("red S NW4 -", "red M NW1 NW4", "red S - NW1", hidden=["NW1"]) == "unfinished"
    assert table.look() == "legal move NW1 NW4"


@pytest.mark.parametrize(
    ("die", "doubts", "answer"),
    [(Die(2, 0.5), None, "2"), (Die(2), {"B1": {"": 0.55, "blue S": 0.45}}, "Nothing changed")],
)
def test_an_answer_leaves_open_whose_roll_followed_a_rosette(die, doubts, answer):
    table = Tabletop(play_actions(build_race("ur", "M3 s1"), "roll 1,3-4"))
    table.look(throw=[die], doubts=doubts)
    table.look(doubts=doubts and doubts | {"B3": {"blue S": 0.55, "": 0.45}})
    table.answer(answer)
    table.look("B1-B3")
    assert table.record[2:] == ["stop", "roll 2", "1-3"]
