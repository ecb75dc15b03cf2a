"""The clock and the big screen, in Chromium. The companion's time is the test's."""

import io
import re
import threading

import pytest
from PIL import Image
from playwright.sync_api import expect

from companion_web.runtime import clock_service
from companion_web.runtime.companion import Companion
from companion_web.storage.store import Store
from companion_web.web.serving import serving
from tests.companion_web.page_client import Page
from tests.companion_web.scripted import seen
from tests.companion_web.static.test_page import press


@pytest.fixture
def wait(companion, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(clock_service, "monotonic", lambda: now[0])
    return lambda seconds: companion.run_job(lambda: now.append(now.pop() + seconds))


def test_the_clock_is_set_in_the_menu_and_survives_a_restart(companion, tmp_path, wait, browse):
    table = Page(companion)
    table.do("start", game="extinction", players="red,blue")
    with serving(companion, 0) as address:
        page = browse(address, size=(390, 664))
        press(page, "Menu")
        press(page, "Clock")
        page.get_by_label("Minutes each").fill("3")
        press(page, "Use this")
        expect(page.get_by_role("timer")).to_have_text(["3:00", "3:00"])
        table.do("tap", notation="d4-e3")
        expect(page.locator("#clocks p:has(.running)")).to_contain_text("Blue")
        wait(20)
        table.do("pause", paused=True)
        wait(20)
        expect(page.get_by_role("timer")).to_have_text(["3:05", "2:40"])
    assert "whole number of minutes" in table.do("clock", on=True, minutes=-1).json["error"]

    restarted = Companion(Store(tmp_path))
    worker = threading.Thread(target=restarted.run_worker)
    worker.start()
    try:
        table = Page(restarted)
        assert table.state["clock"]["seconds"] == [185, 160]
        table.do("rematch")
        assert table.state["clock"]["seconds"] == [180, 180]
    finally:
        restarted.stop()
        worker.join()


def test_the_big_screen_follows_the_game_and_has_no_controls(companion, tracker, wait, browse):
    table = Page(companion)
    table.do("start", game="extinction", players="red,blue", names=["Zoë", "Kenji"], camera="browser")
    table.do("clock", on=True)
    table.show(tracker, seen())
    with serving(companion, 0) as address:
        page = browse(address, size=(960, 540))
        press(page, "Menu")
        press(page, "Big screen")
        plain = page.get_by_label("Address").input_value()
        page.get_by_label("live picture in place").check()
        page.get_by_label("Clear background").check()
        for_a_stream = page.get_by_label("Address").input_value()

        page.goto(plain)
        table.show(tracker, seen("d4-e3"))
        expect(page.locator("#diagram [data-cell=e3]")).to_have_attribute("aria-label", re.compile("red Pawn"))
        table.show(tracker, seen("d4-e3", "e5-e4"))
        expect(page.get_by_role("status")).to_contain_text("Not legal")
        expect(page.get_by_role("article", name="Zoë")).to_contain_text("0:00")
        assert page.locator("button, a, input, select").count() == 0
        assert page.evaluate("document.querySelector('#seats').getBoundingClientRect().bottom") <= 540
        assert corner(page)[3] == 255

        page.goto(for_a_stream)
        table.show(tracker, seen("d4-e3"))
        expect(page.locator("#live")).to_have_js_property("naturalWidth", 960)
        expect(page.locator("#diagram")).to_be_hidden()
        assert corner(page)[3] == 0


def test_long_names_stay_text_and_in_sight_on_a_phone_and_on_the_big_screen(companion, tracker, browse):
    table, names = Page(companion), ['<img src=x> "Ann"', "W" * 40]
    table.do("start", game="extinction", players="red,blue", names=names, camera="browser")
    for moves in range(4):
        table.show(tracker, seen(*["d4-e3", "h5-h2", "a4-a5"][:moves]))
    with serving(companion, 0) as address:
        page = browse(address, size=(390, 664))
        expect(page.locator("#verdict-text")).to_contain_text(names[0])
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.set_viewport_size({"width": 1280, "height": 720})
        page.goto(f"{address.rstrip('/')}/screen")
        expect(page.locator("#call")).to_contain_text(names[0])
        assert page.locator("#call").evaluate("(call) => call.scrollHeight <= call.clientHeight")


def corner(page):
    return Image.open(io.BytesIO(page.screenshot(omit_background=True))).convert("RGBA").getpixel((0, 0))
