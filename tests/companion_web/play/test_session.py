from dataclasses import replace

import pytest

from companion_web.play.camera_link import create_tracker
from companion_web.play.session import Session
from companion_web.play.starting import may_roll_off, set_first_player
from companion_web.views.headline import build_headline
from rules.errors import BadInput
from rules.games import GAMES
from rules.pieces import Colour, Piece, Size, Stack
from rules.position import Position
from rules.reading import Die, Reading
from rules.records import read_record, write_record
from rules.referee import Answer, Tapped, begin
from rules.seating import Orientation
from tests.companion_web.scripted import EXTINCTION, WHOLE_GAME, ScriptedTracker, doubtful, seen


def watching(tracker, players=None):
    session = Session.start(EXTINCTION, players)
    session.use_camera(tracker)
    return session


def kinds(verdicts):
    return [verdict.kind for verdict in verdicts]


def moves(session):
    return [played.action.notation for played in session.position.history]


@pytest.mark.parametrize("turn", range(4))
def test_a_game_is_followed_from_set_up_to_the_win(tracker, turn):
    session, game = watching(tracker, ("red", "blue")), WHOLE_GAME
    assert kinds(session.on_reading(Reading({}))) == ["unfinished"]
    assert kinds(session.on_reading(seen(turn=turn))) == ["ready"]
    for count in range(1, len(game) + 1):
        reading = seen(*game[:count], turn=turn)
        assert kinds(session.on_reading(reading)) == ["legal"]
        assert tracker.confirmed[-1] == reading.table
    assert moves(session) == game
    assert build_headline(session).title == "Red wins"


def test_an_illegal_table_is_never_confirmed_and_can_be_put_back(tracker):
    session = watching(tracker)
    session.on_reading(seen())
    assert kinds(session.on_reading(seen("d4-d5"))) == ["illegal"]
    assert "diagonally" in build_headline(session).text
    assert tracker.confirmed[-1] == seen().table
    assert kinds(session.on_reading(seen())) == ["restored"]


def test_a_legal_move_and_an_illegal_reply_in_one_change_are_both_said(tracker):
    session = watching(tracker, ("red", "blue"))
    session.on_reading(seen())
    assert kinds(session.on_reading(seen("d4-e3", "e5-e4"))) == ["legal", "illegal"]
    assert build_headline(session).title == "Not legal"


@pytest.mark.parametrize(("move", "players"), [("d4-e3", ("black", "clear")), ("e5-d6", ("clear", "black"))])
def test_colours_come_from_the_table_and_whoever_moves_first_is_first(tracker, move, players):
    session = watching(tracker)
    session.on_reading(seen(players=("black", "clear")))
    assert kinds(session.on_reading(seen(move, players=("black", "clear")))) == ["legal"]
    assert session.position.game.players == players
    assert moves(session) == ["d4-e3"]


@pytest.mark.parametrize(("home", "first"), [("NW", "red"), ("SE", "blue")])
def test_a_first_roll_belongs_to_whoever_then_moves(tracker, home, first):
    session = Session.start(GAMES["sandships"])
    session.use_camera(tracker)
    table, dice = begin(Position.start(session.position.game)).table, (Die(2), Die(4), Die(5))
    session.on_reading(Reading.of(table))
    session.on_reading(replace(Reading.of(table), dice=dice, throw=dice))
    assert (build_headline(session).title, session.anyone_may_start) == ("Rolled 2 4 5", True)
    built = Stack((*table[home][0].pieces, Piece(Size.SMALL, Colour(first))))
    assert kinds(session.on_reading(Reading.of({**table, home: (built,)}))) == ["legal"]
    assert (session.position.game.players[0], moves(session)) == (first, ["roll 2 4 5", "build"])
    assert not session.anyone_may_start


def test_on_an_empty_board_colours_are_learned_as_pieces_come_on(tracker):
    session = Session.start(GAMES["rose"], count=3)
    session.use_camera(tracker)
    assert kinds(session.on_reading(Reading({}))) == ["ready"]
    assert not may_roll_off(session)
    session.on_reading(Reading({}, dice=(Die(1),), throw=(Die(1),)))
    assert kinds(session.on_reading(Reading.of({"C": (Stack((Piece(Size.SMALL, Colour.PINK),)),)}))) == ["legal"]
    players = session.position.game.players
    assert (len(players), players[0], moves(session)) == (3, "pink", ["roll 1", "enter S"])


def test_a_board_that_the_camera_cannot_find_asks_for_its_corners(tracker):
    session = Session.start(type("Wooden", (GAMES["senet"],), {"board": replace(GAMES["senet"].board, number=None)}))
    session.use_camera(tracker)
    assert build_headline(session).title == "Mark the corners"
    assert "play by tapping" in build_headline(session).text


def test_the_tracker_looks_for_dice_only_in_games_that_roll(monkeypatch):
    monkeypatch.setattr("vision.tracking.Tracker", lambda *_, dice, **__: dice)
    rolling = {name for name, kind in GAMES.items() if create_tracker(Session.start(kind).position.game, None)}
    assert rolling == {"sandships", "senet", "ur", "rose", "forge", "expedition"}


def test_after_a_roll_off_only_its_winner_may_start(tracker):
    session = watching(tracker)
    session.on_reading(seen())
    set_first_player(session, session.position.game.players.index("blue"))
    [verdict] = session.on_reading(seen("d4-e3"))
    assert verdict.reason == "It is Blue's turn, not Red's."


def test_a_lifted_piece_that_comes_back_leaves_the_last_verdict_on_show(tracker):
    session = watching(tracker)
    session.on_reading(seen())
    session.on_reading(seen("d4-e3"))
    session.on_reading(Reading({cell: guesses for cell, guesses in seen("d4-e3").cells.items() if cell != "e5"}))
    assert build_headline(session).title == "Waiting"
    session.on_reading(seen("d4-e3"))
    assert build_headline(session).title == "Legal"


def test_a_doubt_is_settled_by_an_answer(tracker):
    session = watching(tracker, ("red", "blue"))
    session.on_reading(seen())
    [question] = session.on_reading(doubtful("d4-e3"))
    index = next(index for index, choice in enumerate(question.choices) if "e3" in choice.words)
    assert kinds(session.on_tap(Answer(index))) == ["legal"]
    assert tracker.confirmed[-1] == seen("d4-e3").table


def test_players_may_overrule_the_eye_at_set_up(tracker):
    session = watching(tracker)
    session.on_reading(Reading({cell: guesses for cell, guesses in seen().cells.items() if cell != "b2"}))
    with pytest.raises(BadInput, match="still being set up"):
        session.on_tap(Tapped("d4-e3"))
    assert kinds(session.start_anyway()) == ["ready"]
    assert tracker.confirmed[-1] == seen().table


@pytest.mark.parametrize("turn", range(4))
def test_a_new_camera_finds_a_game_in_progress(turn):
    session, game = Session.start(EXTINCTION), WHOLE_GAME[:7]
    session.drop_camera()
    for move in game[:-1]:
        session.on_tap(Tapped(move))
    session.use_camera(ScriptedTracker())
    assert kinds(session.on_reading(seen(turn=turn))) == ["unsure"]
    assert kinds(session.on_reading(seen(*game[:-1], turn=turn))) == ["ready"]
    assert kinds(session.on_reading(seen(*game, turn=turn))) == ["legal"]
    assert moves(session) == game


def reconnect(session, table):
    session.drop_camera()
    session.use_camera(ScriptedTracker())
    return kinds(session.on_reading(Reading.of(table)))


def stack(size, colour):
    return (Stack((Piece(size, colour),)),)


def test_a_roll_made_before_the_camera_reconnects_goes_to_whoever_then_moves(tracker):
    session = Session.start(GAMES["sandships"])
    session.use_camera(tracker)
    table, dice = session.standing.table, (Die(2), Die(4), Die(5))
    session.on_reading(Reading.of(table))
    session.on_reading(replace(Reading.of(table), dice=dice, throw=dice))
    assert reconnect(session, table) == ["ready"]
    built = Stack((*table["SE"][0].pieces, Piece(Size.SMALL, Colour.BLUE)))
    assert kinds(session.on_reading(Reading.of({**table, "SE": (built,)}))) == ["legal"]
    saved = read_record(write_record(session.position))
    assert (saved.game.players, saved.length) == (("blue", "red"), 2)


def test_ur_resumes_on_a_mirrored_board():
    session = Session(Position.start(GAMES["ur"](("red", "blue"))).play("enter M"))
    mirrored = Orientation(session.position.game.board, 0, mirrored=True).for_tracker(session.standing.table)
    assert reconnect(session, mirrored) == ["ready"]


def test_a_colour_is_still_learned_after_the_camera_reconnects(tracker):
    session, table = Session.start(GAMES["senet"]), {"3": stack(Size.LARGE, Colour.GREEN)}
    session.use_camera(tracker)
    for reading in (Reading({}), Reading({}, dice=(Die(3),), throw=(Die(3),)), Reading.of(table)):
        session.on_reading(reading)
    assert reconnect(session, table) == ["ready"]
    session.on_reading(replace(Reading.of(table), dice=(Die(5),), throw=(Die(5),)))
    assert kinds(session.on_reading(Reading.of(table | {"5": stack(Size.LARGE, Colour.YELLOW)}))) == ["legal"]
    assert session.position.game.players == ("green", "yellow")
