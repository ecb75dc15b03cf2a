import json

import pytest

from companion_web.play import corrections
from companion_web.play.session import Session
from companion_web.storage.training_images import TrainingImageWriter
from rules.referee import Overruled
from tests.companion_web.scripted import EXTINCTION, WHOLE_GAME, ScriptedTracker, seen
from vision.labelled.reviewing import mark_reviewed
from vision.labelled.sets import open_set


def play(pictures, session, moves):
    for count in moves:
        session.on_reading(seen(*WHOLE_GAME[:count]))
        pictures.save_confirmed_table(session)
        pictures.save_confirmed_table(session)


def filmed():
    session = Session.start(EXTINCTION, ("red", "blue"))
    session.use_camera(ScriptedTracker())
    return session


def test_each_game_is_a_set_that_a_restart_adds_to(tmp_path):
    session, pictures = filmed(), TrainingImageWriter(tmp_path)
    play(pictures, session, range(2))
    play(TrainingImageWriter(tmp_path), session, range(2, 4))
    play(pictures, filmed(), range(1))
    sets = sorted((open_set(folder) for folder in tmp_path.iterdir()), key=len)
    assert [len({path for path, _ in images}) for images in sets] == [1, 4]
    assert len({labels.game for images in sets for _, labels in images}) == 2
    labelled_by = json.loads(next(tmp_path.rglob("labels.json")).read_text())["source"]["labelled_by"]
    assert labelled_by.startswith("model-labelled")


def test_a_full_folder_takes_no_more_and_says_so(tmp_path):
    session, pictures = filmed(), TrainingImageWriter(tmp_path, budget_mb=0.0001)
    play(pictures, session, range(3))
    assert (len(open_set(tmp_path)), session.position.length) == (1, 2)
    assert "Move or delete" in pictures.error_message


def test_a_folder_that_cannot_be_made_stops_no_game_and_is_used_once_it_can(tmp_path):
    (tmp_path / "file").touch()
    session, pictures = filmed(), TrainingImageWriter(tmp_path / "file")
    play(pictures, session, range(3))
    assert (session.position.length, "Nothing can be kept" in pictures.error_message) == (2, True)
    (tmp_path / "file").unlink()
    play(pictures, session, [3])
    assert (pictures.error_message, len(open_set(tmp_path / "file"))) == ("", 1)


@pytest.mark.parametrize(
    ("overrule", "undisputed"),
    [
        (lambda session: corrections.take_back(session.position, 3), [0, 1, 2]),
        (lambda session: corrections.correct_misread(session.standing, "h5-h3"), [0, 1, 2, 3]),
        (lambda session: corrections.correct_action(session.position, 2, "e6-c8")[0], [0, 1]),
        (lambda session: Overruled(session.position.play("edit red M c5-c6"), ""), [0, 1, 2]),
        (lambda session: Overruled(session.position.play("edit red L a2-a1"), ""), []),
        (lambda session: Overruled(session.position.play("allow red M c5-c8"), ""), [0, 1, 2, 3, 4]),
    ],
)
def test_pictures_of_overruled_tables_are_disputed_even_after_a_restart(tmp_path, overrule, undisputed):
    session = filmed()
    play(TrainingImageWriter(tmp_path), session, range(5))
    pictures = TrainingImageWriter(tmp_path)
    pictures.mark_overruled(session)
    session.overrule(overrule(session))
    pictures.mark_overruled(session)
    assert [labels.disputed for _, labels in open_set(tmp_path)] == [move not in undisputed for move in range(5)]
    assert mark_reviewed(tmp_path) == len(undisputed)


def test_a_correction_made_during_the_game_survives_the_next_move(tmp_path):
    session, pictures = filmed(), TrainingImageWriter(tmp_path)
    play(pictures, session, range(2))
    mark_reviewed(tmp_path)
    play(pictures, session, [2])
    assert [labels.reviewed for _, labels in open_set(tmp_path)] == [True, True, False]
