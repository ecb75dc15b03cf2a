"""Faults in mid-game: the page says so, the game is intact, and play goes on. Set PYRAMIDS_KILLS for a longer run."""

import http.client
import json
import os
import random
import signal
import socket
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from queue import SimpleQueue
from urllib.parse import urlsplit

import numpy as np
import pytest

from companion_web.cli import main
from companion_web.runtime import live_camera, remembered_webcam
from companion_web.storage.settings import Setting
from companion_web.storage.store import Store
from rules.errors import BadInput
from rules.position import Position
from rules.records import read_record
from tests.companion_web.page_client import Page, jpeg
from tests.companion_web.scripted import EXTINCTION, seen
from vision.sources import Camera, Frame

KILLS = int(os.environ.get("PYRAMIDS_KILLS", 3))


def fetch(address, path, **body):
    with closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)) as connection:
        method, data = ("POST", json.dumps(body)) if body else ("GET", None)
        connection.request(method, f"/api/{path}", data, {"Content-Type": "application/json"})
        response = connection.getresponse()
        text = response.read().decode()
    assert response.status == 200, text
    return json.loads(text) if text.startswith("{") else text


def moves_in(state):
    return [move["notation"] for move in state["game"]["moves"]] if state["game"] else []


def until(companion, wanted):
    state = companion.snapshots.read()
    while not wanted(state):
        version, state = state["version"], companion.snapshots.read(state["version"], 60)
        assert state["version"] != version
    return state


def test_a_kill_at_any_moment_loses_no_move_that_was_shown(launch):
    draw, shown = random.Random(6), {}

    def follow(address):
        version = ""
        with suppress(OSError, http.client.HTTPException):
            while True:
                state = fetch(address, f"state?after={version}")
                version = state["version"]
                if moves_in(state):
                    shown[state["gameId"]] = moves_in(state)

    def tap(address, draw, playing):
        with suppress(OSError, http.client.HTTPException):
            while True:
                state = fetch(address, "state")
                if not state["game"] or state["game"]["stage"] == "over":
                    fetch(address, "do/start", game="extinction", players="red,blue")
                    continue
                position = Position.start(EXTINCTION(("red", "blue")))
                for notation in moves_in(state):
                    position = position.play(notation)
                notation = draw.choice(position.actions).notation if position.length < 20 else "resign"
                fetch(address, "do/tap", moment=state["game"]["moment"], notation=notation)
                playing.set()

    process, address = launch()
    for _ in range(KILLS):
        playing = threading.Event()
        with ThreadPoolExecutor() as pool:
            screens = pool.submit(follow, address), pool.submit(tap, address, random.Random(draw.random()), playing)
            playing.wait(60)
            threading.Event().wait(draw.uniform(0, 0.25))
            process.kill()
            process.wait()
        assert [screen.result() for screen in screens] == [None, None]
        process, address = launch()
        for game_id, moves in list(shown.items())[-2:]:
            kept = read_record(fetch(address, f"games/{game_id}/record")).history
            assert [played.action.notation for played in kept][: len(moves)] == moves
        state = fetch(address, "state")
        assert not state["problem"]
        if not fetch(address, "games")["games"][0]["over"]:
            moves = shown.get(state["gameId"], [])
            assert state["game"] and moves_in(state)[: len(moves)] == moves
    assert shown
    print(f"{KILLS} kills, {len(shown)} games, {sum(map(len, shown.values()))} moves shown")


def test_a_second_copy_is_sent_to_the_first_and_ctrl_c_ends_that_cleanly(launch, tmp_path, capsys):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it, and so would its child.
    process, address = launch("--share-on", "127.0.0.1")
    link = urlsplit(process.stdout.readline().split()[-1])
    assert main(["--no-browser", "--port", "0", "--data", str(tmp_path / "data")]) == 2
    assert f"Open {address}" in capsys.readouterr().err

    fetch(address, "do/start", game="extinction", players="red,blue")
    fetch(address, "do/tap", moment=fetch(address, "state")["game"]["moment"], notation="d4-e3")
    if sys.platform == "win32":
        pytest.skip("Windows cannot send Ctrl-C to one process.")
    with socket.create_connection((link.hostname, link.port)):  # A silent phone must not keep it running.
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert "not private" in process.stdout.read()
    assert Store(tmp_path / "data").games.find_unfinished()[1].length == 1


def test_play_goes_on_while_the_disk_refuses_and_is_saved_once_it_does_not(companion, tmp_path, monkeypatch):
    page, connect = Page(companion), sqlite3.connect
    with monkeypatch.context() as disk:
        disk.setattr(sqlite3, "connect", lambda path, **_: connect(f"{path.as_uri()}?mode=ro", uri=True))
        assert page.do("start", game="extinction", players="red,blue").status_code == 200
        for command, body in (("tap", {"notation": "d4-e3"}), ("leave", {}), ("resume", {})):
            assert page.do(command, **body).status_code == 200
            assert "play goes on unsaved" in page.state["problem"]
        assert (moves_in(page.state), Store(tmp_path).games.list_games()) == (["d4-e3"], [])
    until(companion, lambda state: not state["problem"])
    assert Store(tmp_path).games.find_unfinished()[1].length == 1


def test_a_store_damaged_in_mid_game_is_set_aside_and_the_game_saved_again(companion, tmp_path):
    page = Page(companion)
    page.do("start", game="extinction", players="red,blue")
    page.do("tap", notation="d4-e3")
    companion.store.path.write_bytes(b"rubbish " * 500)
    assert "was damaged" in page.client.get("/api/games").json["error"]
    until(companion, lambda state: "games.damaged-1.sqlite" in state["problem"])
    assert Store(tmp_path).games.find_unfinished()[1].length == 1
    assert (tmp_path / "games.damaged-1.sqlite").read_bytes() == b"rubbish " * 500


def test_a_mistake_while_looking_does_not_end_the_game(companion, tracker, monkeypatch, caplog):
    page = Page(companion)
    page.do("start", game="extinction", camera="browser")
    page.show(tracker, seen())
    with monkeypatch.context() as eye:
        eye.setattr(tracker, "process_frame", lambda picture, time: 1 / 0)
        page.client.post("/api/picture", data=jpeg())
        until(companion, lambda state: "made a mistake" in state["problem"])
    assert "ZeroDivisionError" in caplog.text
    assert page.show(tracker, seen("d4-e3"))["headline"]["title"] == "Legal"
    assert not page.state["problem"]


class Webcam:
    """Gives the shades that are put in its queue, and is lost at None."""

    name = "Table cam"

    def __init__(self, *shades):
        self.shades = SimpleQueue()
        for shade in shades:
            self.shades.put(shade)

    def frames(self):
        for index, shade in enumerate(iter(self.shades.get, None)):
            yield Frame(np.full((48, 64, 3), shade, np.uint8), index, index / 10)
        raise BadInput("No more pictures come from Table cam.")

    def close(self):
        self.shades.put(None)


def test_a_webcam_that_comes_back_under_another_number_carries_on_by_itself(companion, tracker, monkeypatch):
    plugged, opened = [Camera(0, "Table cam")], []
    first, _frozen, working = webcams = Webcam(1, 2), Webcam(2, None), Webcam()
    monkeypatch.setattr(live_camera, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(remembered_webcam, "list_cameras", lambda: list(plugged))
    monkeypatch.setattr(live_camera, "open_source", lambda spec, live: opened.append(spec) or webcams[len(opened) - 1])
    page = Page(companion)
    tracker.readings.append(seen())
    page.do("start", game="extinction", camera="0")
    page.until(lambda game: game["stage"] == "playing")

    plugged[:] = [Camera(0, "Face cam")]
    first.close()
    page.until(lambda game: game["headline"]["tone"] == "blind")
    last = companion.cameras.live.newest
    tracker.readings.append(seen("d4-e3"))
    working.shades.put(3)
    plugged.append(Camera(2, "Table cam"))
    page.until(lambda game: game["headline"]["title"] == "Legal")
    until(companion, lambda state: state["game"]["headline"]["tone"] != "blind")
    assert opened == ["0", "2", "2"]
    assert (companion.cameras.live.newest.index, companion.cameras.live.newest.time > last.time) == (
        last.index + 1,
        True,
    )


def test_a_camera_s_password_is_shown_nowhere(companion, capfd, caplog):
    page = Page(companion)
    with socket.create_server(("127.0.0.1", 0)) as camera:
        threading.Thread(target=lambda: camera.accept()[0].close(), daemon=True).start()
        url = f"http://me:hunter2@127.0.0.1:{camera.getsockname()[1]}/video?pwd=hunter2"
        companion.store.settings.set(Setting.CAMERA, url)
        refusal = page.do("start", game="extinction", camera=url)
    assert "No video comes" in refusal.json["error"]
    pages = [refusal.text, *(page.client.get(f"/api/{path}").text for path in ("state", "habits", "cameras", "games"))]
    assert "hunter2" not in "".join([*pages, *capfd.readouterr(), caplog.text])
