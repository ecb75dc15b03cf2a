"""A camera that returns to an earlier table asks, and never records the moves that would lead back to it."""

import numpy as np
import pytest

from companion_web.play.session import Session
from companion_web.views.game import describe_game
from rules.position import Position
from rules.referee import Answer
from tests.companion_web.page_client import Page
from tests.companion_web.scripted import EXTINCTION, ScriptedTracker, seen

MOVES = ("a3-b5", "e8-c8", "d1-e1", "e7-d6", "a4-a5", "h5-h4")
IMAGE = np.zeros((48, 64, 3), np.uint8)


def get_notations(session):
    return tuple(played.action.notation for played in session.position.history)


def resume_session(move_count):
    position = Position.start(EXTINCTION(("red", "blue")))
    for move in MOVES[:move_count]:
        position = position.play(move)
    session = Session(position)
    session.use_camera(ScriptedTracker())
    return session


@pytest.mark.parametrize("connection", ["new camera", "dropout", "uninterrupted"])
@pytest.mark.parametrize(("move_count", "earlier_count"), [(2, 0), (4, 0), (4, 2), (6, 2)])
def test_an_earlier_table_is_a_question_and_the_record_is_kept(connection, move_count, earlier_count):
    session = resume_session(move_count)
    tracker = session.camera.tracker
    if connection != "new camera":
        tracker.readings.append(seen(*MOVES[:move_count]))
        session.on_frame(IMAGE, 0)
    tracker.readings.append(seen(*MOVES[:earlier_count]))
    verdicts = session.on_frame(IMAGE, 60 if connection == "dropout" else 1)
    assert get_notations(session) == MOVES[:move_count]
    assert "legal" not in [verdict.kind for verdict in verdicts]
    game = describe_game(session, "")
    assert game["mayBeNewGame"] == (earlier_count == 0)

    session.on_tap(Answer(game["choices"].index(f"Go back to before move {earlier_count + 1}")))
    assert get_notations(session) == MOVES[:earlier_count]
    assert session.following


def test_a_video_that_plays_again_adds_nothing_until_it_passes_the_record():
    session = resume_session(4)
    for count in range(len(MOVES) + 1):
        session.on_reading(seen(*MOVES[:count], turn=1))
        assert get_notations(session) == MOVES[: max(count, 4)]


@pytest.mark.parametrize("first_count", [0, 1])
def test_a_new_game_on_the_table_is_not_appended_to_the_old_one(first_count):
    session, new_game = resume_session(4), ("d4-e3", "h5-h3", "a4-a6")
    for count in range(first_count, len(new_game) + 1):
        session.on_reading(seen(*new_game[:count]))
    assert get_notations(session) == MOVES[:4]


def test_going_back_can_be_redone():
    session = resume_session(4)
    session.on_reading(seen())
    session.on_tap(Answer(0))
    session.redo()
    assert get_notations(session) == MOVES[:4]


def test_players_who_play_on_from_a_fresh_start_keep_the_old_game(companion, tracker):
    page = Page(companion)
    page.do("start", game="extinction", players="red,blue", camera="browser")
    for moves in (*(MOVES[:count] for count in range(5)), (), ("d4-e3",), ("d4-e3", "h5-h3")):
        page.show(tracker, seen(*moves))
    assert [game["length"] for game in page.client.get("/api/games").json["games"]] == [2, 4]
