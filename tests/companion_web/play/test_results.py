"""Clocks, comments, homes and prompts stay true when the game is changed under them."""

from companion_web.play import corrections
from companion_web.play.clock import Clock, TimeControl
from companion_web.play.session import Session
from companion_web.play.starting import set_first_player
from companion_web.play.video_comments import VideoComments
from rules.games import GAMES
from rules.position import Position
from rules.reading import Die, Reading
from rules.records import read_record, read_with_notes
from rules.referee import Kind, Verdict, begin
from tests.companion_web.scripted import EXTINCTION, ScriptedTracker, seen

START = Position.start(EXTINCTION(("red", "blue")))


def test_a_new_increment_is_paid_only_for_later_turns():
    clock, position = Clock(TimeControl(1, 2), [0.0, 0.0]), START.play("d4-e3").play("e5-d6")
    clock.advance(position, None, 0)
    clock.set_control(TimeControl(1, 30))
    assert (clock.get_seconds(0), clock.get_seconds(1)) == (62, 62)
    clock.advance(position.play("a4-a5"), None, 0)
    assert (clock.get_seconds(0), clock.get_seconds(1)) == (92, 62)


def test_a_corrected_move_loses_its_comment_and_redo_brings_both_back():
    position, notes = read_with_notes("game: extinction\nplayers: red, blue\n\nd4-e3 # Bold\nh5-h4 # Timid\n")
    session = Session(position)
    session.notes = notes
    session.overrule(corrections.correct_action(position, 1, "a4-a5")[0])
    assert session.notes.comments == ((2, "Timid"),)
    session.redo()
    assert (session.position.history, session.notes) == (position.history, notes)


def test_only_a_fouls_own_comment_has_the_fouls_time():
    session = Session(START)
    session.use_camera(ScriptedTracker())
    comments = VideoComments(session)
    session.on_reading(seen())
    comments.add_timestamps(session.on_reading(seen("d4-d5")), 10)
    question = [Verdict(Kind.LOST, "A piece is missing.")]
    comments.add_question_comments(question)
    comments.add_timestamps(question, 50)
    comments.add_timestamps(session.on_reading(seen()), 70)
    assert [comment.text[:16] for comment in session.notes.comments] == ["At 0:50: A piece", "At 0:10: Foul by"]


def test_dice_that_are_moved_during_a_pause_are_no_roll():
    session = Session(Position.start(GAMES["sandships"](("red", "blue"))))
    session.use_camera(ScriptedTracker())
    table = Reading.of(begin(session.position).table)
    session.on_reading(table)
    session.pause(True)
    dice = (Die(1), Die(4), Die(6))
    session.on_reading(Reading(table.cells, dice=dice, scattered=dice))
    session.pause(False)
    assert session.position.length == 0


def test_a_roll_off_leaves_each_player_in_their_home_city():
    session = Session.start(GAMES["sandships"], ("red", "blue", "green"))
    game = session.position.game
    set_first_player(session, 1)
    rotated = session.position.game
    assert rotated.players == ("blue", "green", "red")
    assert dict(zip(rotated.players, rotated.homes, strict=True)) == dict(zip(game.players, game.homes, strict=True))


def test_chain_reaction_asks_for_a_card_after_a_withdrawal():
    position = read_record("game: chain-reaction\nplayers: red, blue, green\n\nstart 6:6\nstart 5:5\nstart 4:4\n")
    game, after = position.game, position.play("withdraw green")
    for picks in ([], ["Hearts"], ["Hearts", "7"]):
        assert game.pick_prompt(after.state, picks) == game.pick_prompt(position.state, picks)
    assert game.hand_size(after.state, 0) == 6
