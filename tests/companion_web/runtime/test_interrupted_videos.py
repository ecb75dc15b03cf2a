"""A video that is stopped part of the way through, as the camera or as an import."""

import threading
from contextlib import contextmanager

import cv2
import numpy as np

from companion_web.runtime.companion import Companion
from companion_web.storage.store import Store
from tests.companion_web.page_client import Page
from tests.companion_web.scripted import ScriptedTracker, seen

MOVES = ("d4-e3", "e5-d6")
FRAMES_PER_MOVE = 3


class BrightnessTracker(ScriptedTracker):
    """Reads how many of `MOVES` have been made from a frame's brightness."""

    def __init__(self, move_counts):
        super().__init__()
        self._move_counts = move_counts

    def process_frame(self, picture, time):
        self._move_counts.append(round(picture.mean() / 100))
        return seen(*MOVES[: self._move_counts[-1]])


class BlockingTracker(ScriptedTracker):
    def __init__(self, event):
        super().__init__()
        self._event = event

    def process_frame(self, picture, time):
        self._event.wait()


def write_video(path):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 10, (160, 120))
    for index in range(FRAMES_PER_MOVE * (len(MOVES) + 1)):
        writer.write(np.full((120, 160, 3), index // FRAMES_PER_MOVE * 100, np.uint8))
    writer.release()
    return path


@contextmanager
def run_companion(directory, create_tracker):
    companion = Companion(Store(directory))
    companion.cameras.make_tracker = lambda session: create_tracker()
    worker = threading.Thread(target=companion.run_worker)
    worker.start()
    try:
        yield companion, Page(companion)
    finally:
        companion.stop()
        worker.join()


def test_a_video_resumes_where_its_game_stopped(tmp_path):
    video, move_counts = write_video(tmp_path / "game.mp4"), []
    with run_companion(tmp_path, lambda: BrightnessTracker(move_counts)) as (_, page):
        page.do("start", game="extinction", players="red,blue")
        for move in MOVES:  # They are tapped, because a slow machine skips any frame but the last.
            page.do("tap", notation=move)
        page.do("camera", camera=str(video))
        page.until(lambda game: game["stage"] == "playing")
    move_counts.clear()
    with run_companion(tmp_path, lambda: BrightnessTracker(move_counts)) as (_, page):
        game = page.until(lambda game: game["stage"] == "playing")
    assert set(move_counts) == {len(MOVES)}
    assert game["length"] == len(MOVES)


def test_an_import_that_a_crash_cut_short_is_reported_and_its_upload_deleted(tmp_path):
    content, released = write_video(tmp_path / "game.mp4").read_bytes(), threading.Event()
    with run_companion(tmp_path / "data", lambda: BlockingTracker(released)) as (_, page):
        upload = page.client.post("/api/uploads", query_string={"name": "Final.mp4", "size": len(content)}).json
        page.client.put(f"/api/uploads/{upload['id']}?at=0", data=content)
        page.do("film", upload=upload["id"], game="extinction")
        crashed_directory = (tmp_path / "data").copy(tmp_path / "crashed")
        released.set()
    with run_companion(crashed_directory, ScriptedTracker) as (_, page):
        status = page.state["film"]
        assert (status["name"], status["stage"]) == ("Final.mp4", "failed")
        assert "Send it again" in status["warnings"][0]
        assert not any((crashed_directory / "uploads").iterdir())
        page.do("cancel-film")
    assert Companion(Store(crashed_directory)).snapshots.read().get("film") is None
