import threading

import numpy as np

from companion_web.play.table_scan import scan_table
from companion_web.runtime.live_camera import DEMO_VIDEO, LiveCamera
from rules.boards.ludo import LUDO
from scripts.films.printouts import assemble_board
from tests.companion_web.page_client import Page
from tests.printed import photographed


def test_a_printed_board_is_outlined_and_its_game_is_offered(companion):
    image, _ = photographed(assemble_board(LUDO), LUDO)
    scan = scan_table(image, companion.cameras.load_eye)
    assert {variant.kind.about.id for variant in scan.variants} == {"tarot-ludo"}
    assert len(scan.view.corners) == 4


def test_a_dark_picture_gets_advice_and_no_offer(companion):
    scan = scan_table(np.full((360, 640, 3), 10, np.uint8), companion.cameras.load_eye)
    assert not scan.variants
    assert "lamp" in " ".join(scan.view.advice)


def test_a_preview_is_not_remembered_closes_when_idle_and_leaves_a_game_alone(companion, monkeypatch):
    page = Page(companion)
    page.do("preview", camera="browser")
    assert (page.state["camera"]["sender"], companion.cameras.chosen_spec) == ("browser", "")
    with monkeypatch.context() as patch:
        patch.setattr("companion_web.runtime.lobby_preview.IDLE_TIMEOUT_SECONDS", -1)
        companion.run_job(companion.lobby_preview.update)
    assert page.state["camera"] is None

    page.do("start", game="extinction", camera="browser")
    page.do("preview", camera="")
    assert page.state["camera"]["sender"] == "browser"


def test_the_demo_waits_for_each_frame_to_be_judged():
    frame_arrived = threading.Semaphore(0)
    camera = LiveCamera(str(DEMO_VIDEO), frame_arrived.release)
    try:
        assert frame_arrived.acquire(timeout=30)
        assert not frame_arrived.acquire(timeout=0.5)
        camera.rest_until(0)
        assert frame_arrived.acquire(timeout=30)
        assert camera.newest.index == 1
    finally:
        camera.close()
