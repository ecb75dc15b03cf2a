import random
from dataclasses import replace

import pytest

from rules.errors import BadInput
from rules.pieces import Pose
from rules.referee import Answer
from tests.rules.tabletop import (
    Tabletop,
    build_extinction_position,
    parse_single_piece,
    play_extinction,
    summarize_verdict,
)


@pytest.fixture
def table():
    return Tabletop()


def test_a_legal_move_is_said_once(table):
    assert table.look() is None
    assert table.look("d4-e3") == "legal d4-e3"
    assert table.standing.in_step
    assert table.standing.table == table.pieces
    assert table.look() is None


def test_two_quick_moves_come_in_order(table):
    assert table.look("e5-d6", "d4-e3") == "legal d4-e3 e5-d6"
    assert table.look("c4-d5", "f5-e4") == "legal c4-d5 f5-e4"


def test_a_quick_reply_may_capture_the_piece_that_moved(table):
    table.look("d4-e3", "e6-c8")
    assert table.look("b4-d6", "f6-d6") == "legal b4-d6 f6xd6"


def test_a_legal_move_stands_when_its_quick_reply_is_illegal(table):
    assert table.look("d4-e3", "e5-e4") == "legal d4-e3"
    assert summarize_verdict(table.verdict.then) == "illegal e5-e4"
    assert table.look("e4-e5") == "restored"
    assert table.record == ["d4-e3"]


def test_an_illegal_move_is_said_once_and_then_restored(table):
    assert table.look("d4-d5") == "illegal d4-d5"
    assert table.verdict.reason.startswith("A Pawn moves")
    assert table.arrows == {("d5", "d4")}
    assert not table.standing.in_step
    assert table.look() is None
    assert table.look("d5-") == "unfinished"
    assert table.put("d5", "red S").look() is None
    assert table.standing.notice.kind == "illegal"
    assert table.look("d5-d4") == "restored"
    assert table.standing.notice is None


def test_putting_back_and_moving_in_one_go_is_legal(table):
    table.look("d4-d5")
    assert table.look("d5-d4", "d3-e4") == "legal d3-e4"
    assert table.look() is None


def test_a_second_wrong_square_is_a_new_call(table):
    table.look("d4-d5")
    assert table.look("d5-d6") == "illegal d4-d6"


def test_when_strict_playing_on_over_an_illegal_move_is_not_called_again():
    table = Tabletop(strict=True)
    table.look("d4-d5")
    assert table.look("h5-h4") is None
    assert table.arrows == {("d5", "d4"), ("h4", "h5")}
    assert table.look("d5-d4", "d3-e4") == "legal d3-e4 h5-h4"


def test_an_illegal_capture_is_put_back_in_two_steps(table):
    assert table.look("d4+e5") == "illegal d4xe5"
    assert table.put("e5", "red S").look() is None
    assert table.arrows == {("e5", "d4"), (None, "e5")}
    assert table.look("e5-d4") == "unfinished"
    assert table.put("e5", "blue S").look() == "restored"


@pytest.mark.parametrize(
    ("moves", "call", "reason"),
    [
        (["e5-d6"], "illegal e5-d6", "It is Red's turn, not Blue's."),
        (["e5-d4"], "illegal e5xd4", "It is Red's turn, not Blue's."),
        (["c3+c4"], "illegal c3-c4", "You cannot land on your own piece, and c4 is your Pawn."),
        (["c3-c4"], "illegal c3-c4", "You cannot land on your own piece, and c4 is your Pawn."),
        (["d4-e3", "a4-a5"], "illegal", "A turn moves only one piece, and the pieces on a4 and d4 have moved."),
    ],
)
def test_refusals(table, moves, call, reason):
    assert (table.look(*moves), table.verdict.reason) == (call, reason)


def test_one_of_two_moved_pieces_goes_back(table):
    table.look("d4-e3", "a4-a5")
    assert table.look("a5-a4") == "legal d4-e3"


def test_a_spare_piece_must_come_off(table):
    assert table.put("a8", "green L").look() == "illegal"
    assert table.verdict.put_back[0].words == "Take a spare Queen off a8."


def test_a_lifted_piece_is_waited_for_and_its_return_is_no_news(table):
    assert table.look("d4-") == "unfinished"
    assert table.verdict.reason == "Waiting for Red's Pawn from d4."
    assert table.put("d4", "red S").look() is None
    assert table.standing.notice is None


@pytest.mark.parametrize("first", ["d6-", "d4+d6", "d4-"])
def test_untidy_captures(first):
    table = Tabletop(build_extinction_position("Md4 sd6"))
    assert table.look(first) == "unfinished"
    table.pieces.pop("d4", None)
    assert table.put("d6", "red M").look() == "legal d4xd6"


def test_a_piece_left_off_the_board_does_not_stop_the_game(table):
    table.look("a2-")
    assert table.look("d4-e3") == "legal d4-e3"
    assert table.look("e5-d6") == "legal e5-d6"
    assert table.standing.notice.cells == {"a2"}


def test_a_toppled_piece_is_still_in_its_place(table):
    table.pieces["d4"] = (replace(table.pieces["d4"][0], pose=Pose.LYING),)
    assert table.look() is None
    assert table.look("d4-e3") == "legal d4-e3"


@pytest.mark.parametrize(
    ("second", "call", "record"),
    [
        (["e3-c5"], "legal d4-c5 (replaces)", ["d4-c5"]),
        (["e3-d4", "a4-a5"], "legal a4-a5 (replaces)", ["a4-a5"]),
        (["e3-d4", "a4-a5", "h5-h4"], "legal a4-a5 h5-h4 (replaces)", ["a4-a5", "h5-h4"]),
        (["e3-f4"], "illegal e3-f4", ["d4-e3"]),
        (["a4-a5"], "illegal a4-a5", ["d4-e3"]),
        (["e3-d4"], "unfinished", ["d4-e3"]),
        (["e3-d4", "a4-b5"], "illegal a4-b5", ["d4-e3"]),
    ],
)
def test_the_mover_touches_the_table_again(table, second, call, record):
    table.look("d4-e3")
    assert (table.look(*second), table.record) == (call, record)


def test_a_move_cannot_be_changed_after_the_reply(table):
    table.look("d4-e3", "h5-h4")
    assert table.look("e3-d4", "a4-a5") == "illegal"


def test_moving_on_after_a_capture_is_out_of_turn_but_taking_it_back_is_calm():
    table = Tabletop(build_extinction_position("Md4 sd6"))
    table.look("d4-d6")
    assert table.look("d6-d5") == "illegal d6-d5"
    assert table.verdict.reason == "It is Blue's turn, not Red's."
    assert table.look("d5-d4") == "unfinished"
    assert table.put("d6", "blue S").look("d4-d5") == "legal d4-d5 (replaces)"


def test_nothing_is_illegal_after_the_win():
    table = Tabletop(build_extinction_position("Mg7"))
    assert table.look("g7-h7") == "legal g7xh7"
    assert table.look("a1-d4", "h8-") is None


def test_a_resting_hand_does_not_hold_up_a_move_elsewhere(table):
    assert table.look(hidden=["h5", "h4", "g5"]) is None
    assert table.look("a4-a5", hidden=["h5", "h4", "h3", "g5"]) == "legal a4-a5"
    assert table.look("e5-e4", hidden=["a1", "a2"]) == "illegal e5-e4"
    assert table.look(hidden=["e5", "e4"]) is None
    assert table.look("e4-e5") == "restored"


@pytest.mark.parametrize(("move", "hidden"), [("d4-e3", "d4"), ("d4-e3", "e3"), ("d4-d5", "d4"), ("d4-d5", "d5")])
def test_half_a_move_under_a_hand_is_waited_for(table, move, hidden):
    assert table.look(move, hidden=[hidden]) == "unfinished"
    assert table.look().endswith(f"legal {move}")


def test_a_doubtful_move_is_asked_about_once_and_a_clear_look_settles_it(table):
    doubts = {"e3": {"red S": 0.55, "": 0.45}}
    assert table.look("d4-e3", doubts=doubts) == "unsure"
    assert table.choices == ["Pawn d4 to e3", "Nothing changed"]
    assert table.look(doubts=doubts) is None
    assert table.look() == "legal d4-e3"
    with pytest.raises(BadInput, match="already been settled"):
        table.tell(Answer(0))


def test_playing_on_over_a_question_takes_its_likeliest_answer(table):
    doubts = {"e3": {"red S": 0.55, "": 0.45}}
    assert table.look("d4-e3", doubts=doubts) == "unsure"
    assert table.look("e5-d6", doubts=doubts) == "legal d4-e3 e5-d6"


def test_a_table_that_runs_on_past_an_unanswered_question_is_caught_up_with(table):
    assert table.look("d4-e3", doubts={"e3": {"red S": 0.55, "": 0.45}}) == "unsure"
    assert table.look("e5-d6", "d1-f1", "h5-h4", "a4-a6").startswith("legal")
    assert table.standing.table == table.pieces


@pytest.mark.parametrize(
    ("answer", "call"),
    [("Pawn d4 to e3", "legal d4-e3"), ("Nothing changed", None), ("That was not a legal move", "illegal d4-e4")],
)
def test_answers(table, answer, call):
    assert table.look("d4-e4", doubts={"e4": {"red S": 0.6, "": 0.4}, "e3": {"": 0.6, "red S": 0.4}}) == "unsure"
    assert table.answer(answer) == call
    assert table.standing.in_step == (call != "illegal d4-e4")


def test_a_confident_illegal_reading_beats_a_faint_legal_one(table):
    doubts = {"e4": {"red S": 0.95, "": 0.05}, "e3": {"": 0.95, "red S": 0.05}}
    assert table.look("d4-e4", doubts=doubts) == "illegal d4-e4"


def test_one_flickering_cell_is_no_reason_to_ask(table):
    assert table.look("d4-e3", doubts={"h1": {"blue S": 0.55, "": 0.45}}) == "legal d4-e3"


def test_chances_add_up_over_a_sides_colours():
    table = Tabletop(play_extinction(players=("red+yellow", "xeno")))
    assert table.look("d4-e3", doubts={"e3": {"yellow S": 0.5, "red S": 0.45, "": 0.05}}) == "legal d4-e3"
    assert table.standing.table["e3"] == parse_single_piece("yellow S")


def test_a_tapped_piece_keeps_its_colour():
    table = Tabletop(play_extinction(players=("red+yellow", "blue")), {"d4": parse_single_piece("yellow S")})
    assert table.tap("D4 - E3") == "legal d4-e3"
    assert table.standing.table["e3"] == parse_single_piece("yellow S")


def test_the_table_may_lag_behind_taps(table):
    table.look()
    for move in ("d4-e3", "e5-d6", "a4-a5"):
        table.tap(move)
    assert not table.standing.in_step
    assert table.look() == "unfinished"
    assert table.look("d4-e3", "e5-d6", "a4-a5") is None
    assert table.standing.in_step


def test_cells_may_lag_by_different_numbers_of_taps(table):
    table.look()
    for move in ("a4-a5", "e5-d6", "d4-e3", "d6-e5"):
        table.tap(move)
    assert table.look("e5-d6") == "unfinished"
    assert "catch up" in table.verdict.reason


def test_a_refused_tap_changes_nothing(table):
    assert table.tap("d4-d5") == "illegal d4-d5"
    assert (table.record, table.standing.notice) == ([], None)
    assert table.tap("resign") == "legal resign"


def test_random_moves_are_called_as_the_rules_would_call_them():
    chance = random.Random(3)
    table = Tabletop()
    while not (position := table.standing.position).outcome and position.length < 80:
        source = chance.choice([cell for cell, bag in position.bags.items() if bag[0].side == position.turn])
        target = chance.choice([cell for cell in position.game.board.cells if cell != source])
        tidy = dict(table.pieces)
        if (source, target) not in [action.cells for action in position.actions] and tidy.get(target) != tidy[source]:
            assert table.look(f"{source}-{target}").replace("x", "-") == f"illegal {source}-{target}"
            table.pieces = tidy
            assert table.look() == "restored"
        action = chance.choice(position.actions)
        assert table.look("-".join(action.cells)) == f"legal {action.notation}"


def test_a_move_is_not_replaced_while_its_own_cells_are_hidden(table):
    table.look("d4-e3")
    assert table.look("a4-a5", hidden=["d4", "e3"]) == "unfinished"
    assert table.look() == "illegal a4-a5"


def test_a_reply_is_not_out_of_turn_while_the_move_before_it_may_be_hidden(table):
    assert table.look("d4-e3", "h5-h4", hidden=["d4", "e3"]) == "unfinished"
    assert table.look() == "legal d4-e3 h5-h4"


def test_packing_up_may_begin_before_the_winning_move_is_seen():
    table = Tabletop(build_extinction_position("Mg7"))
    assert table.look("g7-h7", "h3-c4") == "legal g7xh7"
    assert (table.verdict.then, table.standing.notice) == (None, None)


@pytest.mark.parametrize(("chance", "verdict"), [(0.6, "restored"), (0.4, None)])
def test_a_piece_is_back_when_that_is_more_likely_than_not(chance, verdict):
    table = Tabletop(build_extinction_position("Md4"))
    assert table.look("d4-d7").startswith("illegal")
    assert (
        table.look("d7-d4", doubts={"d4": {"red M": chance, "red L": (1 - chance) / 2, "": (1 - chance) / 2}})
        == verdict
    )
