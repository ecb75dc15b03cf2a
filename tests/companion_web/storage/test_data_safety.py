"""What is deleted is gone, and what is not deleted survives a stop or a lost store."""

import json
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from companion_web import api
from companion_web.storage.store import Store
from rules.records import Notes
from tests.companion_web.page_client import Page

POSITION = api.start("extinction").play("d4-e3")


def test_delete_erases_names_and_comments_from_every_file_and_from_the_suggestions(companion, tmp_path):
    page, game_ids = Page(companion), []
    for names in (["Ann", "Bo"], ["Ann", "Zebedee"]):
        page.do("start", game="extinction", players="red,blue", names=names)
        page.do("tap", notation="d4-e3")
        game_ids.append(page.state["gameId"])
    page.do("leave")
    store = companion.store
    store.games.add(game_ids[1], store.games.load(game_ids[1]), Notes().with_comment(1, "Cheated again"))
    with closing(sqlite3.connect(store.path)) as connection, connection:  # As a release without secure_delete wrote.
        connection.execute("PRAGMA secure_delete = OFF")
        connection.execute("INSERT INTO boards VALUES ('old', 'Zebedee', '', zeroblob(200))")
        connection.execute("DELETE FROM boards")
    page.do("delete", game=game_ids[1])
    habits = page.client.get("/api/habits").json
    assert habits["people"] == ["Ann", "Bo"]
    assert "Zebedee" not in habits["names"]
    for name in ("games.sqlite", "games.backup.sqlite"):
        content = (tmp_path / name).read_bytes()
        assert (b"Zebedee" in content, b"Cheated" in content, b"Ann, Bo" in content) == (False, False, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"])
def test_termination_makes_the_closing_backup(launch, tmp_path, signal_name):
    process, address = launch()
    urlopen(f"{address}api/state").close()
    request = Request(f"{address}api/do/real-dice", b'{"real": true}', {"Content-Type": "application/json"})
    urlopen(request).close()  # By its end the opening backup has been made.
    request = Request(f"{address}api/games", api.write_record(POSITION).encode(), {"Content-Type": "text/plain"})
    with urlopen(request) as response:
        game_id = json.load(response)["id"]
    process.send_signal(getattr(signal, signal_name))
    assert process.wait(60) == 0
    with closing(sqlite3.connect(tmp_path / "data" / "games.backup.sqlite")) as backup:
        assert backup.execute("SELECT id FROM games").fetchall() == [(game_id,)]


def create_backup_without_store(directory):
    store = Store(directory)
    store.games.add("kept", POSITION)
    store.close()
    store.path.unlink()
    return directory / "games.backup.sqlite"


def test_a_backup_on_a_network_drive_is_read(tmp_path, monkeypatch):
    create_backup_without_store(tmp_path)
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://server{path.as_posix()}")
    assert [game.id for game in Store(tmp_path).games.list_games()] == ["kept"]


def test_a_backup_that_cannot_be_read_is_never_overwritten(tmp_path):
    backup_path = create_backup_without_store(tmp_path)
    content = b"\0" * 16 + backup_path.read_bytes()[16:]
    backup_path.write_bytes(content)
    store = Store(tmp_path)
    store.close()
    assert "games.backup.damaged-1.sqlite" in store.pop_notices()
    assert (tmp_path / "games.backup.damaged-1.sqlite").read_bytes() == content
