"""What a record says for people: names, a title, a date and comments."""

import pickle
from itertools import islice
from random import Random

import pytest

from rules.errors import BadInput
from rules.game.conformance import generate_random_actions
from rules.position import Position
from rules.records import Record, read_record, read_with_notes, suggest_file_name, write_addition, write_record
from rules.seating.renaming import in_colours, with_first_player
from tests.rules.playing import start_game

TYPED = """Club night #3
Date: 3 May 2026
Game: Extinction
Players: McKay, 小明   # the final

d4-e3  # A Bold start
# Time out
e6-c8
"""
WRITTEN = """format: 1
game: extinction
players: red, blue
names: McKay, 小明
title: Club night #3
date: 3 May 2026

# the final
d4-e3
# A Bold start
# Time out
e6-c8
"""


def test_nothing_that_was_typed_is_lost():
    position, notes = read_with_notes(TYPED)
    assert position.result["score"].keys() == {"mckay", "小明"}
    assert write_record(in_colours(position), notes) == WRITTEN == write_record(*read_with_notes(WRITTEN))
    assert suggest_file_name(WRITTEN) == "extinction-3-May-2026-McKay-小明.txt"


@pytest.mark.parametrize("names", [("Ann", ""), ("", "Bob"), ("A vs B", "x: y; z"), ("नमस्ते", "می\u200cروم")])
def test_any_names_come_back_as_they_were(names):
    position = Position.start(start_game("ur").game.with_players(("red", "blue"), names))
    assert read_record(write_record(position)).game.names == pickle.loads(pickle.dumps(position)).game.names == names


def test_control_characters_are_dropped():
    position, notes = read_with_notes("title: a\x1b[2Jb\ngame: ur\nplayers: A\x07nn, \u202eBob\n# x\0y")
    assert (position.game.players, position.game.names) == (("ann", "bob"), ("Ann", "Bob"))
    assert (notes.header["title"], notes.comments[0].text) == ("a[2Jb", "xy")


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("players: Player #1, Player #2", 'Line 2: "#" starts a comment'),
        ("players: red, blue\nnames: Player #1, Player #2", '"#" starts a comment'),
        ("players: red, blue\nnames: Ann Bob", "commas"),
        ("players: red, blue\nnames: Ann, Bob, Cy", "more names"),
        ("players: red, blue\nnames: Zoë, ZOË", "same name"),
        (f"players: red, blue\nnames: Ann, {'b' * 41}", "too long"),
    ],
)
def test_bad_names_are_refused_with_the_cause(header, message):
    with pytest.raises(BadInput, match=message):
        read_record(f"game: ur\n{header}")


def test_people_keep_their_colours_when_another_starts():
    game = with_first_player(read_record(WRITTEN.partition("\n\n")[0]), 1).game
    assert (game.players, game.names) == (("blue", "red"), ("小明", "McKay"))


@pytest.mark.parametrize("game", ["sandships", "chain-reaction", "expedition", "ur"])
def test_actions_speak_of_people_and_not_colours(game):
    named = start_game(game).game.with_players(("red", "blue"), ("McKay", "dee"))
    line = [at for at, _ in islice(generate_random_actions(Position.start(named), Random(1)), 150)]
    words = " ".join(action.words for at in line[::3] for action in at.actions)
    assert ("McKay" in words or "dee" in words) and "Red" not in words and "Blue" not in words


def test_an_addition_completes_the_text_unless_something_earlier_changed():
    old = read_with_notes(WRITTEN)
    new = Record(old.position.play("b4-d6"), old.notes.with_comment(2, "Foul\nb4-b6").with_comment(3, "Better"))
    assert WRITTEN + write_addition(old, new) == write_record(*new)
    assert write_addition(new, old) is None
    assert write_addition(old, Record(old.position, old.notes.with_comment(1, "Late"))) is None
    assert write_addition(old, Record(old.position.before.play("e5-d6").play("resign"), old.notes)) is None
