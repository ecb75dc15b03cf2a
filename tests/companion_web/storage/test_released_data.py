"""What version 0.1.0 stored opens whole. It made all of `released`, and `answers.json` is what it said of that data."""

import json
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from companion_web.cli import main
from companion_web.reports.archive import read_report
from companion_web.storage.settings import Setting
from rules.boards import BOARDS
from tests.companion_web.page_client import Page
from tests.printed import error, photographed
from tests.wooden import wooden
from vision.labelled.sets import open_set

RELEASED = Path(__file__).parent / "released"
ANSWERS = json.loads((RELEASED / "answers.json").read_text(encoding="utf-8"))


@pytest.fixture
def page(tmp_path, request):
    shutil.copytree(RELEASED / "data", tmp_path, dirs_exist_ok=True)
    return Page(request.getfixturevalue("companion"))


def test_the_unfinished_game_resumes_on_its_own_map_with_its_settings(page):
    state = page.state
    assert (state["problem"], state["gameId"], state["ownBoards"]) == ("", ANSWERS["gameId"], ANSWERS["ownBoards"])
    assert [move["notation"] for move in state["game"]["moves"]] == ["roll 1 4 4", "launch M NW2", "move NW2 C4"]
    assert (state["game"]["board"]["id"], state["camera"]["kind"]) == ("sandships-own", "browser")
    assert (state["album"]["consent"], state["movePictures"]["consent"]) == (True, False)
    assert page.client.get("/api/habits").json == ANSWERS["/api/habits"] | {"names": [], "people": []}


def test_every_past_game_is_listed_replayed_and_exported_as_it_was(page):
    listed = page.client.get("/api/games").json
    released = ANSWERS["/api/games"]
    assert (listed["wins"], listed["damaged"]) == (released["wins"], [])
    assert all(new.items() >= old.items() for new, old in zip(listed["games"], released["games"], strict=True))
    assert len({game["game"] for game in listed["games"]}) == 11
    pictures = []
    for game in listed["games"]:
        path = f"/api/games/{game['id']}"
        saved = datetime.fromisoformat(f"{game['saved']}Z").astimezone()
        dated = ANSWERS["records"][game["id"]].replace("\n\n", f"\ndate: {saved:%Y-%m-%d %H:%M}\n\n", 1)
        assert page.client.get(f"{path}/record").text == dated
        steps = page.client.get(path).json["steps"]
        assert len(steps) == game["length"] + 1
        pictures += [page.client.get(f"{path}/pictures/{n}").data for n, step in enumerate(steps) if step["pictured"]]
    assert [picture[:2] for picture in pictures] == [b"\xff\xd8"] * 2


def test_a_marked_board_is_still_found(page, tracker):
    page.do("start", game="senet", camera="browser")
    picture, truth = photographed(wooden(BOARDS["senet"]), BOARDS["senet"], turn=190)
    assert error(BOARDS["senet"], tracker.template.find(picture), truth) < 2


def test_the_training_pictures_and_the_phones_secret_are_kept(page, companion, tmp_path):
    assert not page.state["problem"]
    assert [path.is_file() for path, _ in open_set(tmp_path / "pictures")] == [True] * 3
    assert companion.store.settings.get(Setting.SHARE_SECRET) == "made-for-the-tests"


def test_a_report_of_a_misread_is_read_and_replayed(capsys):
    _, frames = read_report(RELEASED / "misread.zip")
    assert [frame.position.length for frame in frames] == [0, 0, 1, 2]
    assert main(["replay", str(RELEASED / "misread.zip"), "--json"]) == 0
    _, *pictures = map(json.loads, capsys.readouterr().out.splitlines())
    assert [picture["then"]["ruled"] for picture in pictures[1:3]] == [["legal: a4-a5"], ["legal: e6-d5"]]
