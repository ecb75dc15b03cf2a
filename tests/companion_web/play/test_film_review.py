"""A film with nobody to answer the referee, read by a scripted tracker."""

import numpy as np
import pytest

from companion_web.play.session import Session
from companion_web.play.video_comments import VideoComments
from companion_web.play.video_import import VideoImport
from rules.errors import BadInput
from tests.companion_web.scripted import EXTINCTION, WHOLE_GAME, ScriptedTracker, doubtful, seen
from vision.sources import Frame


def reviewed(readings, seconds=30):
    """`readings` are by the second at which each comes."""
    session, tracker = Session.start(EXTINCTION, ["red", "blue"]), ScriptedTracker()
    session.use_camera(tracker)
    review = VideoImport(session, lambda frame: b"frame %d" % frame.index)
    for second in range(seconds):
        tracker.readings.append(readings.get(second))
        review.on_frame(Frame(np.zeros((48, 64, 3), np.uint8), second, second))
    return review, review.finish()


def moves(review):
    return [played.action.notation for played in review.session.position.history]


def test_a_doubt_is_guessed_and_kept_and_the_film_goes_on():
    review, [question] = reviewed({0: seen(), 3: doubtful("d4-e3"), 9: seen("d4-e3", "e6-d5")})
    assert moves(review) == ["d4-e3", "e6-d5"]
    assert [(still.seconds, still.jpeg) for still in review.move_images.values()] == [(3, b"frame 5"), (9, b"frame 9")]
    assert (question.number, question.find_recorded_option(review.session.position).notations) == (1, ("d4-e3",))
    assert review.collect_warnings() == []


def test_a_doubt_that_a_second_look_settles_is_not_asked():
    review, questions = reviewed({0: seen(), 3: doubtful("d4-e3"), 4: seen("d4-e3")})
    assert (moves(review), questions) == (["d4-e3"], [])


def test_a_doubt_in_the_last_moment_is_kept_too():
    review, [question] = reviewed({0: seen(), 3: doubtful("d4-e3")}, seconds=4)
    assert (moves(review), question.number) == (["d4-e3"], 1)


def test_a_foul_that_stood_has_its_own_time_and_picture():
    review, _ = reviewed({0: seen(), 3: seen("d4-d5"), 9: seen("d4-d5", "h5-h4")})
    assert moves(review) == ["allow red S d4-d5", "h5-h4"]
    assert [(still.seconds, still.jpeg) for still in review.move_images.values()] == [(3, b"frame 3"), (9, b"frame 9")]


def test_a_film_that_ends_on_a_foul_says_from_when():
    review, _ = reviewed({0: seen(), 3: seen("d4-e3"), 66: seen("d4-e3", "e5-e4")}, seconds=68)
    [warning] = review.collect_warnings()
    assert warning.startswith("From 1:05 to the end")


@pytest.mark.parametrize(
    ("readings", "cause"),
    [({}, "No board"), ({0: seen("a4-a6", "b4-b6", "h5-h2")}, "starts in mid-game"), ({0: seen()}, "no move was seen")],
)
def test_a_film_with_no_game_says_why(readings, cause):
    with pytest.raises(BadInput, match=cause):
        reviewed(readings)[0].collect_warnings()


def test_each_comment_has_the_time_of_its_own_foul_run_or_question():
    session, tracker = Session.start(EXTINCTION, ("red", "blue")), ScriptedTracker()
    session.use_camera(tracker)
    comments, run = VideoComments(session), WHOLE_GAME[:4]
    tracker.readings.extend([seen(), seen("d4-d5"), seen(), seen(*run), doubtful("d4-e3", after=run)])
    for second in range(60, 65):
        verdicts = session.on_frame(None, second)
        comments.add_question_comments(verdicts)
        comments.add_timestamps(verdicts, second)
    texts = [text[:19] for _, text in session.notes.comments]
    assert texts == ["At 1:01: Foul by Re", "At 1:03: Caught up ", "At 1:04: It is hard"]
