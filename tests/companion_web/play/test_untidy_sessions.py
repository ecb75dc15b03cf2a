"""A session that joins late, loses its camera, or is left with a table that it cannot follow."""

from random import Random

import numpy as np
import pytest

from companion_web.play import corrections, other_games
from companion_web.play.corrections import take_back
from companion_web.play.session import Session
from companion_web.play.starting import start_from_table
from companion_web.views.game import describe_game
from rules.assistance.corrections import find_last_choice
from rules.boards import LUDO
from rules.errors import BadInput
from rules.game.conformance import generate_random_actions
from rules.games import GAMES
from rules.position import Position
from rules.reading import Reading
from rules.records import read_with_notes, write_record
from rules.referee import Answer, Tapped, begin
from scripts.films.printouts import assemble_board
from tests.companion_web.scripted import EXTINCTION, ScriptedTracker, seen
from tests.printed import photographed
from tests.rules.games.sandships.table import sandships
from tests.rules.playing import build_race
from vision.view import View

PICTURE = np.zeros((48, 64, 3), np.uint8)
FOUND = View((64, 48), ((0, 0), (9, 0), (9, 9), (0, 9)))
MID_GAME = ("d4-e3", "e5-d6", "a4-a6", "h5-h3", "d1-f1")


def filmed(position=None, *, named=True):
    session = Session(position or Position.start(EXTINCTION(("red", "blue"))), named=named)
    session.use_camera(ScriptedTracker()).tracker.view = FOUND
    return session


def playing():
    session = filmed()
    session.on_reading(seen())
    return session


def kinds(verdicts):
    return [verdict.kind for verdict in verdicts]


def record(session):
    return [played.action.notation for played in session.position.history]


def over_time(session, *seconds):
    return [kinds(session.on_frame(PICTURE, time)) for time in seconds]


@pytest.mark.parametrize(
    ("players", "named", "turn", "first"),
    [
        (("red", "blue"), True, 0, "e8-c8"),
        (("red", "blue"), True, 1, "a3-b5"),
        (("red+yellow", "cyan"), False, 2, "e8-c8"),
    ],
)
def test_a_game_starts_from_the_table_and_whoever_moves_first_was_due(players, named, turn, first):
    session = filmed(named=named)
    session.on_reading(seen(*MID_GAME, players=players, turn=turn))
    assert kinds(start_from_table(session)) == ["ready"]
    assert session.anyone_may_start
    assert kinds(session.on_reading(seen(*MID_GAME, first, players=players, turn=turn)))[-1] == "legal"
    assert set(session.position.game.players) == set(players)
    assert read_with_notes(write_record(session.position)).position.state == session.position.state
    assert not session.anyone_may_start


@pytest.mark.parametrize(
    "position",
    [
        build_race("senet", "L5 M3 s19"),
        sandships("roll 1 4 6", "launch S NW2", "move NW2 NE3", "build", count=3),
        sandships("roll 1 4 6", "launch S NE2", "build", homes="NE SW"),
    ],
)
def test_printed_games_start_from_the_table_too(position):
    kind = type(position.game)
    session = filmed(Position.start(kind(("red", "blue"))), named=False)
    session.on_reading(Reading.of(begin(position).table))
    start_from_table(session)
    assert session.standing.table == begin(position).table
    assert sorted(session.position.game.players) == sorted(position.game.players)


@pytest.mark.parametrize("moves", [["e5-d6"], ["e5-d6", "a4-a5", "h5-h4"]])
def test_moves_made_while_the_camera_was_off_are_taken_up(moves):
    session = filmed(Position.start(EXTINCTION(("red", "blue"))).play("d4-e3"))
    assert kinds(session.on_reading(seen("d4-e3", *moves, turn=1))) == ["ready", "legal"]
    assert sorted(record(session)) == sorted(["d4-e3", *moves])


def test_a_move_of_a_race_made_meanwhile_asks_for_its_roll():
    position = build_race("senet", "L5 s19").play("roll 1").play("5-6")
    session = filmed(position)
    table = begin(position.play("roll 2").play("19-21")).table
    assert kinds(session.on_reading(Reading.of(table))) == ["ready", "unsure"]
    session.on_tap(Answer(0))
    assert record(session)[-2:] == ["roll 2", "19-21"]


def test_a_slip_in_laying_a_saved_game_out_again_is_no_move():
    session = filmed(Position.start(EXTINCTION(("red", "blue"))).play("d4-e3"))
    session.on_reading(Reading({}))
    assert kinds(session.on_reading(seen("d4-e3", "e5-d6"))) == ["unfinished"]


def test_pieces_that_stay_missing_are_said_to_be_lost_once_and_a_tap_goes_on():
    session = playing()
    session.on_reading(Reading({cell: it for cell, it in seen().cells.items() if cell not in ("a2", "h7")}))
    assert over_time(session, 0, 3, 4.5, 20) == [[], [], ["lost"], []]
    game = describe_game(session, "")
    assert (game["headline"]["title"], game["choices"][0]) == ("Lost track", "Go on from this table, Red to play")
    session.on_tap(Answer(0))
    assert session.camera.confirmed == session.standing.table
    assert "a2" not in session.position.bags


def test_a_foul_on_show_or_a_piece_in_hand_is_not_being_lost():
    session = playing()
    session.on_reading(seen("d4-d5"))
    assert over_time(session, 0, 30) == [[], []]
    session.on_reading(seen())
    session.on_reading(Reading({cell: it for cell, it in seen().cells.items() if cell != "d4"}))
    assert over_time(session, 31, 38) == [[], []]


def test_a_board_that_stays_out_of_sight_is_never_left_under_a_green_banner():
    session = playing()
    session.on_frame(PICTURE, 0)
    session.camera.tracker.view = View((64, 48))
    assert over_time(session, 1, 5) == [[], ["lost"]]
    assert describe_game(session, "")["headline"]["title"] == "Lost track"
    session.camera.tracker.view = FOUND
    assert over_time(session, 6) == [["ready"]]


def test_fouls_are_kept_in_the_record_and_one_that_stands_is_one_tap_from_undone():
    session = playing()
    for table in (["d4-d5"], [], ["d4-e3"], ["d4-e3", "h5-h2"], ["d4-e3", "h5-h2", "a4-a5"]):
        session.on_reading(seen(*table))
    notes = read_with_notes(write_record(session.position, session.notes)).notes
    assert [(after, text.split(".")[0]) for after, text in notes.comments] == [
        (0, "Foul by Red, put back: d4-d5"),
        (2, "Play went on, so Blue's h5-h2 stands, though it was not legal"),
    ]
    game = describe_game(session, "")
    assert game["headline"]["title"] == "The foul stands"
    session.overrule(corrections.take_back(session.position, game["foulThatStands"]))
    assert record(session) == ["d4-e3"]


def test_redo_brings_back_what_was_taken_back_until_another_move_is_made():
    session = Session(Position.start(EXTINCTION(("red", "blue"))).play("d4-e3").play("e5-d6"))
    session.overrule(corrections.take_back(session.position, 2))
    session.overrule(corrections.take_back(session.position, 1))
    session.redo()
    assert record(session) == ["d4-e3"]
    session.redo()
    assert record(session) == ["d4-e3", "e5-d6"]
    session.overrule(corrections.take_back(session.position, 2))
    session.on_tap(Tapped("h5-h4"))
    with pytest.raises(BadInput, match="nothing to redo"):
        session.redo()


def test_a_pass_that_was_chosen_is_taken_back_alone():
    moved = build_race("ur", "M1 s1").play("roll 3").play("1-4")
    declined = moved.after(next(action for action in moved.actions if action.implied))
    assert find_last_choice(declined) is declined


def test_allow_it_is_not_offered_for_a_table_that_the_game_cannot_hold():
    session = playing()
    table = seen().table
    session.on_reading(Reading.of({**{c: s for c, s in table.items() if c != "c3"}, "c4": table["c4"] + table["c3"]}))
    assert (session.verdict.kind, describe_game(session, "")["allowable"]) == ("illegal", None)


def test_with_the_wrong_game_chosen_the_one_on_the_table_is_offered():
    session = filmed(Position.start(GAMES["draughts"](("red", "blue"))), named=False)
    session.camera.tracker.readings.append(seen(turn=1))
    session.on_frame(PICTURE, 0)
    game = describe_game(session, "")
    assert [other["title"] for other in game["otherGames"]] == ["Extinction"]
    assert "the game chosen is" in game["headline"]["text"]
    picture, _ = photographed(assemble_board(LUDO), LUDO)
    assert [kind.about.id for kind in other_games.find_by_board(session.position.game, picture)] == ["tarot-ludo"]


def test_naming_the_players_keeps_what_can_be_redone():
    session = Session(Position.start(EXTINCTION(("red", "blue"))).play("a4-a5").play("e6-d5"))
    for number in (2, 1):
        session.overrule(take_back(session.position, number))
    session.name_players(["Ann", "Bob"])
    session.redo()
    session.redo()
    assert (session.position.length, session.position.game.names) == (2, ("Ann", "Bob"))


def test_naming_the_players_keeps_an_edited_king():
    record = "game: draughts\nplayers: red, blue\nsizes: off\n\nedit c3 lying, red to play\n"
    session = Session(position := read_with_notes(record).position)
    session.name_players(["Ann", "Bob"])
    assert (session.position.state, session.position.last.action.poses) == (position.state, (("c3", "lying"),))


@pytest.mark.parametrize("away", ["no pictures", "no board"])
def test_nobody_is_accused_over_what_changed_while_the_camera_was_away(away):
    session = playing()
    tracker = session.camera.tracker
    over_time(session, 0)
    if away == "no board":
        tracker.view = View((64, 48))
        over_time(session, *range(1, 30))
        tracker.view = FOUND
    tracker.readings.extend([seen("d4-d5"), None, None, seen(), seen("d4-d5")])
    said = [kind for kinds in over_time(session, 30, 31, 32, 33, 34) for kind in kinds if kind != "ready"]
    assert said == ["lost", "illegal"]


def test_naming_the_players_renames_them_in_the_moves_so_far():
    start = Position.start(GAMES["ur"](("red", "blue")))
    session = Session(
        next(at for at, _ in generate_random_actions(start, Random(0)) if at.last and "Blue" in at.last.action.words)
    )
    session.name_players(["Ann", "Bob"])
    assert "Bob" in session.position.last.action.words


def test_names_that_are_given_while_the_game_is_lost_outlast_the_way_back():
    session = playing()
    session.on_reading(Reading({cell: it for cell, it in seen().cells.items() if cell not in ("a2", "h7")}))
    assert over_time(session, 0, 3, 4.5)[-1] == ["lost"]
    session.name_players(["Ann", "Bob"])
    session.on_tap(Answer(0))
    assert session.position.game.names == ("Ann", "Bob")


def test_a_foul_that_is_put_back_while_a_hand_still_hides_it_is_not_lost():
    session = playing()
    assert kinds(session.on_reading(seen("d4-d6"))) == ["illegal"]
    assert over_time(session, 0, 3) == [[], []]
    session.on_reading(Reading(seen().cells, hidden=frozenset({"d4"})))
    assert over_time(session, 4.5, 6) == [[], []]
