"""A computer and a phone, as two browsers on loopback, and what axe makes of the screens."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from companion_web.web.serving import serving
from tests.companion_web.scripted import seen
from tests.companion_web.static.test_page import press, start_tapping, tap

FAKE_CAMERA = ("--use-fake-device-for-media-stream=fps=3", "--use-fake-ui-for-media-stream")

SET_HIDDEN = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
NOTE_STREAMS = """() => {
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async () => (window.stream = await open({ video: { width: 320 } }));
}"""
AWAIT_CAMERA = """on => new Promise((done, fail) => {
  setInterval(() => window.stream.active === on && done(), 50);
  setTimeout(fail, 30_000);
})"""


def test_a_phone_is_the_camera_and_a_screen_until_it_is_shut_out(companion, tracker, browse):
    with serving(companion, 0) as address:
        computer = browse(address)
        computer.get_by_label("A phone").check()
        press(computer, "Set up the table")
        expect(computer.get_by_role("dialog")).to_contain_text("will warn")
        press(computer, "Show the code")
        phone = browse(computer.locator(".share code").inner_text(), *FAKE_CAMERA, size=(360, 740))
        phone.evaluate(NOTE_STREAMS)
        tracker.readings.append(seen())
        press(phone, "Be the camera")
        expect(computer.get_by_role("heading", name="Ready")).to_be_visible()
        expect(computer.get_by_role("dialog")).to_be_hidden()
        assert "join" not in phone.url

        phone.evaluate(SET_HIDDEN, True)  # as when it locks
        phone.evaluate(AWAIT_CAMERA, False)
        phone.evaluate(SET_HIDDEN, False)
        tracker.readings.append(seen("d4-e3"))
        for screen in (computer, phone):
            expect(screen.locator("#moves li")).to_have_count(1)

        phone.evaluate("window.stream.getTracks()[0].stop()")  # as when it is unplugged
        phone.evaluate(AWAIT_CAMERA, True)
        tap(phone, "e5-d6")
        expect(computer.locator("#moves li")).to_have_count(2)
        assert phone.evaluate("document.documentElement.scrollWidth") == 360

        for name in ("Menu", "New game"):
            press(computer, name)
        expect(computer.get_by_label("The phone that joined")).to_be_checked()
        expect(computer.get_by_role("img", name="What the camera sees")).to_be_visible()
        computer.get_by_label("No camera").check()
        phone.evaluate(AWAIT_CAMERA, False)
        computer.get_by_label("The phone that joined").check()
        press(computer, "Set up the table")
        phone.evaluate(AWAIT_CAMERA, True)

        press(computer, "Sharing")
        press(computer, "Stop sharing")
        expect(phone.locator("#problem")).to_contain_text("revoked")
        phone.evaluate(AWAIT_CAMERA, False)


def test_a_phone_that_joins_before_the_game_is_the_camera_on_offer(companion, tracker, browse):
    with serving(companion, 0) as address:
        computer = browse(address)
        for name in ("Share", "Show the code"):
            press(computer, name)
        phone = browse(computer.locator(".share code").inner_text(), *FAKE_CAMERA, size=(360, 740))
        press(phone, "Be the camera")
        expect(computer.get_by_label("The phone that joined")).to_be_checked()
        tracker.readings.append(seen())
        press(computer, "Set up the table")
        expect(computer.get_by_role("heading", name="Ready")).to_be_visible()


@pytest.mark.slow
def test_axe_finds_nothing_serious(companion, browse):
    findings = []

    def check(screen):
        # To preload an imported style sheet, axe would inline it, which our security policy forbids.
        for scheme, rules in (("light", {}), ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]})):
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            for fault in (
                Axe()
                .run(page, options={"resultTypes": ["violations"], "preload": False, **rules})
                .response["violations"]
            ):
                if fault["impact"] in ("serious", "critical"):
                    findings.extend((screen, scheme, fault["id"], node["html"]) for node in fault["nodes"])

    with serving(companion, 0) as address:
        page = browse(address)
        page.get_by_label("No camera").wait_for()
        check("lobby")
        start_tapping(page)
        tap(page, "d4-e3")
        expect(page.locator("#moves li")).to_have_count(1)
        check("play")
        for screen, buttons, awaited in (
            ("history", ["Menu", "Past games"], ".past"),
            ("offer to share", ["Close", "Share"], ".share select"),
            ("code", ["Show the code"], ".share img"),
        ):
            for name in buttons:
                press(page, name)
            page.locator(awaited).wait_for()
            check(screen)
    assert findings == []
