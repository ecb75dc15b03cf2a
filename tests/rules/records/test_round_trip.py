"""Whatever a position accepts can be written and read again, with the record's notes."""

import pickle

import pytest

from companion_web import api
from rules.game import Action
from rules.records import IllegalRecord, read_record, write_record

ANNOTATED = """format: 1
game: senet
players: red, blue
title: Sunday final
date: 2026-05-03

# A wobbly table
roll 3
# Lucky
"""
CLASHING = "game: rose\nplayers: red, blue, green\nnames: Blue, Ann, Bo\n\n"


def test_saving_a_loaded_record_keeps_its_title_date_and_comments(tmp_path):
    path = tmp_path / "game.txt"
    path.write_text(ANNOTATED)
    position = pickle.loads(pickle.dumps(api.load_record(path)))
    action = position.actions[0]
    api.save_record(position.after(action), path)
    lines = path.read_text().splitlines()
    assert [line for line in lines if line in ANNOTATED.splitlines()] == ANNOTATED.splitlines()
    assert lines[-1] == action.notation
    assert "Lucky" not in write_record(position.before)


def test_after_refuses_an_action_that_is_not_legal_here():
    position = api.start("extinction")
    action = position.actions[0]
    with pytest.raises(api.Illegal):
        position.after(action).after(action)
    with pytest.raises(api.Illegal):
        position.after(Action("d4-d5", "A Pawn goes straight", ("d4", "d5")))


def test_after_does_not_reopen_a_resigned_game():
    position = api.start("extinction")
    with pytest.raises(api.Illegal, match="over"):
        position.play("resign").after(position.actions[0])


def test_an_illegal_record_error_survives_pickling():
    error = pickle.loads(pickle.dumps(IllegalRecord(7, "No such move.")))
    assert (error.line, error.reason, str(error)) == (7, "No such move.", "Line 7: No such move.")


def test_a_word_that_is_both_a_name_and_another_seats_colour_is_refused():
    with pytest.raises(IllegalRecord, match=r"Line 5.*red for the player called Blue"):
        read_record(f"{CLASHING}withdraw Blue\n")
    with pytest.raises(api.Unreadable):
        read_record(CLASHING).play("withdraw Blue")
    position = read_record(f"{CLASHING}withdraw blue # Blue stays\n")
    assert read_record(write_record(position)).last.side == 1


def test_two_seats_never_share_a_name():
    position = read_record("game: extinction\nplayers: red, blue\nnames: Blue,\n\nd4-e3\nresign\n")
    assert position.outcome.reason == "Blue (unnamed) resigned."
