import io
import re
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import Image

from companion_web.runtime.companion import Companion
from companion_web.storage.store import Store
from tests.companion_web.page_client import Page
from tests.companion_web.scripted import doubtful, seen
from vision.labelled.sets import open_set


@pytest.fixture
def page(companion):
    return Page(companion)


@pytest.fixture
def tapping(page):
    page.do("start", game="extinction", players="red,blue")
    return page


@pytest.fixture
def filming(page):
    page.do("start", game="extinction", camera="browser")
    return page


def test_a_move_is_stored_shown_and_in_the_record(tapping, tmp_path):
    tapping.do("tap", notation="D4 - E3")
    assert tapping.state["game"]["headline"]["text"] == "Red: Pawn d4 to e3."
    assert Store(tmp_path).games.find_unfinished()[1].length == 1
    assert re.search(r"players: red, blue\ndate: [-\d :]{16}\n\nd4-e3\n$", tapping.client.get("/api/record").text)


def test_a_record_is_downloaded_under_its_game_date_and_players(tapping):
    headers = tapping.client.get("/api/record").headers
    assert re.fullmatch(r"attachment; filename=extinction-[-\d]{16}-red-blue.txt", headers["Content-Disposition"])
    assert (headers["Content-Type"], headers["Cache-Control"]) == ("text/plain; charset=utf-8", "no-store")


def test_a_stale_tap_does_nothing(tapping):
    earlier = tapping.state["game"]["moment"]
    tapping.do("tap", notation="d4-e3")
    assert tapping.do("tap", notation="resign", moment=earlier).status_code == 409
    assert tapping.state["game"]["stage"] == "playing"


def test_a_tap_meant_for_the_last_game_does_nothing(tapping):
    earlier = tapping.state["game"]["moment"]
    tapping.do("rematch")
    assert tapping.do("tap", notation="d4-e3", moment=earlier).status_code == 409


def test_a_refused_carry_names_the_rule(tapping):
    tapping.do("choose", cells=["d4"], cell="e5")
    assert tapping.state["game"]["headline"]["text"] == "A Pawn captures only Queens, and e5 is a Pawn."


def test_the_page_rolls_the_dice_that_were_not_tapped(page):
    page.do("start", game="sandships", players="red,blue")
    assert list(page.state["game"]["roll"]["dice"]) == ["lightning", "pips"]
    assert page.do("roll", dice="pips", faces=[7]).status_code == 400
    page.do("roll", dice="lightning", faces=["arrow", "arrow"])
    game = page.state["game"]
    assert game["moves"][0]["notation"].split().count("arrow") >= 2
    assert (game["roll"], any(step["wild"] for step in game["steps"])) == (None, True)


def test_a_forced_pass_is_made_and_announced(page):
    page.do("start", game="ur", players="red,blue")
    opening = "enter S, enter S, roll 4, 1-5, roll 1, 1-2, enter L, roll 1, 2-3, roll 3, 1-4, roll 1"
    for notation in opening.split(", "):
        page.do("tap", notation=notation)
    headline = page.state["game"]["headline"]
    assert (headline["title"], headline["text"]) == ("Red passes", "Red: Rolls 1. Has no move, and passes.")


def test_a_printable_board_is_downloaded(page):
    page.do("start", game="chain-reaction", count=3)
    board = page.state["game"]["board"]
    assert (board["printable"], len(board["cells"])) == (True, 4)
    assert page.client.get(f"/api/print/{board['id']}?paper=letter").data.startswith(b"%PDF")
    assert "Choose a4 or letter" in page.client.get(f"/api/print/{board['id']}?paper=a0").json["error"]


def test_pictures_are_kept_only_with_consent_which_is_remembered(filming, tracker, companion, tmp_path):
    filming.show(tracker, seen())
    assert not filming.state["album"]["consent"]
    filming.do("tap", notation="d4-e3")
    assert not (tmp_path / "pictures").exists()
    filming.do("keep-pictures", consent=True)
    filming.do("tap", notation="e5-d6")
    filming.do("leave")
    assert len(open_set(tmp_path / "pictures")) == 1
    assert Companion(Store(tmp_path)).snapshots.read()["album"]["consent"]


def test_a_long_poll_ends_with_the_next_change(tapping, companion):
    version = tapping.state["version"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(Page(companion).client.get, f"/api/state?after={version}")
        tapping.do("tap", notation="d4-e3")
        assert waiting.result().json["game"]["lastCells"] == ["d4", "e3"]


def test_a_game_that_was_left_can_be_resumed(tapping):
    tapping.do("tap", notation="d4-e3")
    tapping.do("leave")
    assert (tapping.state["game"], tapping.state["resumable"]) == (None, "Extinction")
    tapping.do("resume")
    assert [move["notation"] for move in tapping.state["game"]["moves"]] == ["d4-e3"]


def test_the_roll_off_s_winner_starts(tapping):
    result = tapping.do("roll-off").json
    highest = max(result["rolls"], key=lambda roll: roll["face"])
    assert [player["name"] for player in tapping.state["game"]["players"] if player["due"]] == [highest["name"]]


def test_the_browser_s_pictures_are_refereed(filming, tracker):
    assert filming.state["game"]["stage"] == "setup"
    assert filming.show(tracker, seen())["headline"]["title"] == "Ready"
    [arrow] = filming.show(tracker, seen("d4-d5"))["arrows"]
    assert arrow["words"] == "Move Red's Pawn from d5 to d4."
    assert filming.show(tracker, seen())["headline"]["tone"] == "restored"
    choices = filming.show(tracker, doubtful("d4-e3"))["choices"]
    filming.do("answer", index=next(index for index, words in enumerate(choices) if "e3" in words))
    assert filming.state["game"]["headline"]["title"] == "Legal"


def test_the_live_picture_is_small_and_sent_once(filming, tracker):
    assert filming.client.get("/api/picture").status_code == 204
    filming.show(tracker, seen())
    picture = filming.client.get("/api/picture")
    assert Image.open(io.BytesIO(picture.data)).size == (960, 540)
    assert filming.client.get(f"/api/picture?after={picture.headers['Frame-Index']}").status_code == 204


def test_the_live_picture_can_have_the_trace_on_it(filming, tracker):
    filming.show(tracker, seen())
    plain, traced = (Image.open(io.BytesIO(filming.client.get(f"/api/picture{it}").data)) for it in ("", "?trace"))
    key = (680, 0, 960, 28)
    assert traced.size == plain.size
    assert traced.crop(key).convert("L").getextrema()[1] > 150 > plain.crop(key).convert("L").getextrema()[1]


def test_corners_can_be_placed_but_not_crossed(filming, tracker):
    corners = [[100, 400], [500, 400], [450, 80], [150, 80]]
    filming.show(tracker, seen())
    for bad in (corners[::-1], [corners[index] for index in (0, 2, 1, 3)], [[1e99, 0]] * 4, corners[:3], None):
        assert filming.do("corners", corners=bad).status_code == 400
    filming.do("corners", corners=corners)
    assert filming.state["camera"]["view"]["corners"] == corners


def test_a_camera_that_fails_leaves_the_game_to_be_tapped(filming, tracker, tmp_path):
    filming.show(tracker, seen())
    filming.show(tracker, seen("d4-e3"))
    assert "There is no file" in filming.do("camera", camera=str(tmp_path / "gone.mp4")).json["error"]
    filming.do("tap", notation="e5-d6")
    assert len(filming.state["game"]["moves"]) == 2


def test_a_video_that_ends_says_so(page, tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "short.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    video.write(np.zeros((48, 64, 3), np.uint8))
    video.release()
    page.do("start", game="extinction", camera=str(tmp_path / "short.avi"))
    assert page.until(lambda game: game["headline"]["tone"] == "blind")["headline"]["text"] == "The video has ended."
    page.do("camera", camera="")
    assert page.state["game"]["stage"] == "playing"


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("start", {"game": "chess"}, "no game called"),
        ("start", {"game": "extinction", "players": "red,mauve"}, "not a pyramid colour"),
        ("start", {"game": "extinction", "players": "red,red"}, "both have red"),
        ("start", {"game": "extinction", "options": {"zap": 1}}, "wrong kind"),
        ("tap", {"notation": "hello"}, "not a move"),
        ("tap", {"notation": 7}, "wrong kind"),
        ("choose", {"cells": ["h1"], "cell": "z9"}, "not on this board"),
        ("choose", {"picks": [["Hearts"]]}, "wrong kind"),
        ("roll", {"dice": "pips", "faces": [3]}, "No such roll"),
        ("keep-pictures", {"consent": "no"}, "wrong kind"),
        ("answer", {"index": 0}, "settled"),
        ("answer", {}, '"index" is missing'),
        ("start", {"game": "extinction", "count": -1}, '"count"'),
        ("start", {"game": "extinction", "options": {"at `$.x": 1}}, '"options"'),
        ("edit", {"pieces": [{"cell": "a1", "size": 4, "side": 0}], "turn": 0}, "does not belong"),
        ("edit", {"pieces": [{"cell": "a1"}], "turn": 0}, "does not belong"),
        ("corners", {}, "Choose a camera"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(tapping, name, body, cause):
    before = tapping.state
    response = tapping.do(name, **body)
    assert (response.status_code, cause in response.json["error"]) == (400, True)
    assert tapping.state == before


@pytest.mark.parametrize(
    "headers",
    [{"Host": "other.test"}, {"Origin": "http://other.test"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}],
)
def test_other_sites_can_neither_look_nor_act(tapping, headers):
    assert tapping.client.get("/api/picture", headers=headers).status_code in (400, 403)
    assert tapping.client.post("/api/do/leave", json={}, headers=headers).status_code in (400, 403)
    assert tapping.state["game"]


def test_the_page_may_load_only_its_own_files(page):
    with page.client.get("/") as response:
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
