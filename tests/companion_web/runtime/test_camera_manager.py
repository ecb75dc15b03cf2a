"""The table is watched, or the page says that it is not: whatever happens to the camera, and across a restart."""

import threading
from contextlib import contextmanager

import cv2
import numpy as np
import pytest

from companion_web.runtime import live_camera, remembered_webcam
from companion_web.runtime.companion import Companion
from companion_web.runtime.preview import Preview
from companion_web.storage.settings import Setting
from companion_web.storage.store import Store
from rules.errors import BadInput
from tests.companion_web.page_client import Page
from tests.companion_web.runtime.test_faults import Webcam, until
from tests.companion_web.scripted import ScriptedTracker, seen
from vision.sources import Camera, Frame, webcam

URL = "http://127.0.0.1:1/video"


class Cameras:
    """The webcams that are plugged in, and an IP camera that hangs until it is let go, and then fails."""

    def __init__(self):
        self.plugged, self.opened = [Camera(0, "Table cam")], []
        self.asked, self.let_go = threading.Event(), threading.Event()

    def open(self, spec, live):
        if spec == URL:
            self.asked.set()
            self.let_go.wait()
        if spec not in [str(camera.number) for camera in self.plugged]:
            raise BadInput("There is no such camera.")
        self.opened.append((spec, Webcam(len(self.opened))))
        return self.opened[-1][1]


@pytest.fixture
def cameras(monkeypatch):
    cameras = Cameras()
    monkeypatch.setattr(live_camera, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(live_camera, "open_source", cameras.open)
    monkeypatch.setattr(remembered_webcam, "list_cameras", lambda: list(cameras.plugged))
    yield cameras
    cameras.let_go.set()


@contextmanager
def running(folder, *readings):
    companion, tracker = Companion(Store(folder)), ScriptedTracker()
    tracker.readings.extend(readings)
    companion.cameras.make_tracker = lambda session: tracker
    worker = threading.Thread(target=companion.run_worker)
    worker.start()
    try:
        yield companion, Page(companion), tracker
    finally:
        companion.stop()
        worker.join()


def watched_game(page):
    page.do("start", game="extinction", players="red,blue", camera="0")
    page.until(lambda game: game["stage"] == "playing")
    page.do("tap", notation="d4-e3")


def is_blind(game):
    return game["headline"]["tone"] == "blind"


def test_try_again_while_the_camera_is_off_keeps_trying(cameras, tmp_path):
    with running(tmp_path, seen()) as (companion, page, _):
        watched_game(page)
        cameras.plugged.clear()
        cameras.opened[0][1].close()
        page.until(is_blind)
        assert page.do("camera").status_code == 200
        assert is_blind(page.state["game"]) and not page.state["camera"]["watching"]
        cameras.plugged.append(Camera(3, "Table cam"))
        assert until(companion, lambda state: state["camera"]["watching"])["game"]["stage"] == "playing"


@pytest.mark.parametrize("command", [{"name": "camera"}, {"name": "start", "game": "courier"}])
def test_a_wrong_path_leaves_the_old_camera_watching(cameras, tmp_path, command):
    with running(tmp_path, seen()) as (companion, page, tracker):
        watched_game(page)
        assert page.do(**command, camera="missing.mp4").status_code == 400
        tracker.readings.append(seen("d4-e3", "e5-d4"))
        cameras.opened[0][1].shades.put(9)
        assert until(companion, lambda state: state["game"]["length"] == 2)["camera"]["watching"]
        assert companion.cameras.chosen_spec == "webcam #0 Table cam"


def test_a_restart_waits_for_the_webcam_of_that_name_whatever_has_its_number(cameras, tmp_path):
    with running(tmp_path, seen()) as (_, page, _):
        watched_game(page)
    cameras.plugged[:] = [Camera(0, "Table cam Pro")]
    with running(tmp_path, seen("d4-e3")) as (_, page, _):
        assert "Table cam is not plugged in" in page.state["game"]["headline"]["text"]
        assert page.client.get("/api/habits").json["camera"] == "last"
        cameras.plugged.append(Camera(1, "Table cam"))
        page.until(lambda game: game["stage"] == "playing")
        assert [spec for spec, _ in cameras.opened] == ["0", "1"]
        assert page.client.get("/api/habits").json["camera"] == "1"


def test_a_stalled_ip_camera_holds_up_neither_the_first_page_nor_tapping(cameras, tmp_path):
    with running(tmp_path, seen()) as (companion, page, _):
        watched_game(page)
        chooser = threading.Thread(target=Page(companion).do, args=["camera"], kwargs={"camera": URL}, daemon=True)
        chooser.start()
        cameras.asked.wait()
        assert page.do("tap", notation="e5-d4").status_code == 200
        companion.store.settings.set(Setting.CAMERA, URL)
    with running(tmp_path) as (_, page, _):
        assert is_blind(page.state["game"])
        page.do("camera", camera="")
        assert (page.state["game"]["stage"], page.state["camera"]) == ("playing", None)


def test_a_restart_remembers_pause_and_its_end(tmp_path):
    with running(tmp_path) as (_, page, _):
        page.do("start", game="extinction", players="red,blue")
        page.do("tap", notation="d4-e3")
        page.do("pause", paused=True)
    with running(tmp_path) as (_, page, _):
        assert page.state["game"]["stage"] == "paused"
        page.do("pause", paused=False)
    with running(tmp_path) as (_, page, _):
        assert page.state["game"]["stage"] == "playing"


def test_on_macos_the_thread_that_works_keeps_the_list_of_cameras_fresh(tmp_path, monkeypatch):
    listed_on = []
    monkeypatch.setattr(webcam, "BACKEND", cv2.CAP_AVFOUNDATION)
    monkeypatch.setattr(webcam, "list_cameras", lambda: listed_on.append(threading.current_thread()))
    with running(tmp_path) as (companion, _, _):
        worker = companion.run_job(threading.current_thread)
    assert set(listed_on) == {worker}


def test_a_verdict_is_published_before_any_picture_is_encoded(cameras, tmp_path, monkeypatch):
    with running(tmp_path, seen()) as (companion, page, tracker):
        watched_game(page)
        lengths, encode, encoded = [], cv2.imencode, threading.Event()

        def noting(*arguments):
            if not tracker.readings:
                lengths.append(companion.snapshots.read()["game"]["length"])
                encoded.set()
            return encode(*arguments)

        tracker.readings.append(seen("d4-e3", "e5-d4"))
        monkeypatch.setattr(cv2, "imencode", noting)
        cameras.opened[0][1].shades.put(9)
        encoded.wait(60)
    assert set(lengths) == {2}


def test_a_still_table_s_live_picture_is_renewed_once_a_second():
    preview, shown = Preview(), set()
    for index in range(12):
        preview.submit_frame(Frame(np.zeros((4, 4, 3), np.uint8), index, index / 4, still=index < 10))
        shown.add(preview.wait_for_frame(None).index)
    assert shown == {0, 4, 8, 10, 11}
