"""Files that arrive in pieces, and what is said of those that cannot be used."""

import shutil
from types import SimpleNamespace

import cv2
import pytest

from companion_web.storage.board_templates import create_saved_board
from rules.boards import BOARDS
from rules.games.senet import Senet
from tests.companion_web.page_client import Page, jpeg
from tests.printed import photographed
from tests.wooden import wooden


@pytest.fixture
def page(companion):
    return Page(companion)


def begin(page, name, size):
    return page.client.post("/api/uploads", query_string={"name": name, "size": size}).json


def put(page, upload, at, piece):
    return page.client.put(f"/api/uploads/{upload['id']}?at={at}", data=piece).json


def test_pieces_go_to_disk_in_order_and_may_be_repeated(page, tmp_path):
    upload = begin(page, "../Zoë's game.MOV", 6)
    assert put(page, upload, 0, b"ab") == put(page, upload, 0, b"ab") == {}
    assert "out of order" in put(page, upload, 4, b"ef")["error"]
    assert "Only part of" in page.do("film", upload=upload["id"], game="extinction").json["error"]
    assert "out of order" in put(page, upload, 2, b"cdefg")["error"]
    put(page, upload, 2, b"cdef")
    assert [path.read_bytes() for path in (tmp_path / "uploads").iterdir()] == [b"abcdef"]
    page.client.delete(f"/api/uploads/{upload['id']}")
    assert not any((tmp_path / "uploads").iterdir())


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [("a.mov", 5 * 10**9 + 1, "5 GB"), ("a.JPG", 10**9, "100 MB"), ("a.mov", 0, "empty"), ("a.mov", 10**9, "no room")],
)
def test_a_file_is_refused_before_any_of_it_is_sent(page, monkeypatch, name, size, cause):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**9))
    assert cause in begin(page, name, size)["error"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"words", "Table.jpg cannot be read as a picture"), (jpeg(), "No board")],
    ids=["junk", "bare"],
)
def test_a_useless_photo_leaves_the_game_in_hand(page, tmp_path, content, cause):
    page.do("start", game="senet")
    upload = begin(page, "Table.jpg", len(content))
    put(page, upload, 0, content)
    assert page.do("photo", upload=upload["id"], game="extinction").json["error"].startswith(cause)
    assert page.state["game"]["id"] == "senet"
    assert not any((tmp_path / "uploads").iterdir())


def test_a_photo_of_a_board_of_your_own_is_read_once_that_has_been_marked(page, companion):
    board = BOARDS["senet"]
    marked, corners = photographed(wooden(board), board, turn=10)
    content = cv2.imencode(".jpg", photographed(wooden(board), board, turn=190)[0])[1].tobytes()

    def send():
        put(page, upload := begin(page, "Table.jpg", len(content)), 0, content)
        return page.do("photo", upload=upload["id"], game="senet").json

    assert send()["error"].startswith("No board")
    companion.cameras.saved_boards = [create_saved_board(Senet(("red", "blue")), marked, corners)]
    assert send()["gameId"] == page.state["gameId"]
