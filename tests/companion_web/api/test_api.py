import doctest
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from companion_web import api

ROOT = Path(__file__).parents[3]
TOUR = ROOT / "docs" / "api.md"


def test_the_tour_runs(tmp_path, monkeypatch):
    for file in ("datasets/tables/000.jpg", "companion_web/demo/extinction.mp4"):
        (tmp_path / file).parent.mkdir(parents=True)
        shutil.copy(ROOT / file, tmp_path / file)
    monkeypatch.chdir(tmp_path)
    text = TOUR.read_text(encoding="utf-8").replace("```", "")  # A fence would count as expected output.
    tour = doctest.DocTestParser().get_doctest(text, {}, TOUR.name, str(TOUR), 0)
    failed, attempted = doctest.DocTestRunner().run(tour)
    assert (failed, attempted) == (0, text.count(">>> "))


@pytest.mark.parametrize("name", api.__all__)
def test_every_name_is_there_and_in_the_docs(name):
    assert getattr(api, name).__name__ == name
    assert f"`{name}" in TOUR.read_text(encoding="utf-8")


def test_games_and_records_load_nothing_heavy():
    play = "import sys; from companion_web import api; str(api.start('ur')); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", play], cwd=ROOT, text=True).split())
    assert "rules.position" in loaded
    assert not loaded & {"cv2", "flask", "numpy", "onnxruntime", "sqlite3"}


@pytest.mark.parametrize("about", api.list_games(), ids=lambda about: about.id)
def test_every_game_starts_prints_and_is_saved(about, tmp_path):
    position = api.start(about.title).play("resign")
    api.save_record(position, tmp_path / "game.txt")
    assert str(api.load_record(str(tmp_path / "game.txt"))) == str(position)


def test_players_and_options_are_taken_as_people_type_them():
    about = next(about for about in api.list_games() if about.options and 2 in about.player_counts)
    key, value = about.options[0].key, about.options[0].values[-1]
    game = api.start(about.id, " Zoë ,Ann", {key.upper(): f" {value.upper()}"}).game
    assert (game.players, game.options[key]) == (("zoë", "ann"), value)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: api.start("chess"), "no game called"),
        (lambda: api.start("extinction", ["red"]), "for 2 players"),
        (lambda: api.start("extinction", ["ann", "player #2"]), "could not hold"),
        (lambda: api.start("extinction", ["ann; bo", "cy"]), "could not hold"),
        (lambda: api.save_record(api.start("ur"), ROOT / "gone" / "ur.txt"), "Cannot write"),
        (lambda: api.PictureReader().read("gone.jpg"), "gone.jpg"),
        (lambda: api.PictureReader().read(np.zeros((48, 64), np.uint8)), "48 x 64 of uint8"),
        (lambda: api.Watch(0, "extinction", ["red", "mauve"]), "not a pyramid colour"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(api.BadInput, match=cause):
        call()
