"""The page always says whether the table is watched."""

import numpy as np
from playwright.sync_api import expect

from companion_web.web.serving import serving
from scripts.films.encoding import write_video
from tests.companion_web.scripted import seen
from tests.companion_web.static.test_page import press
from tests.companion_web.static.test_page_game_night import start_filming

FAKE_CAMERA = ("--use-fake-device-for-media-stream=fps=3", "--use-fake-ui-for-media-stream")


def test_a_wrong_path_leaves_the_browser_s_camera_watching_and_no_camera_is_said(companion, tracker, browse):
    with serving(companion, 0) as address:
        page = browse(address, *FAKE_CAMERA, size=(320, 640))
        tracker.readings.append(seen())
        page.get_by_label("This browser's camera").check()
        press(page, "Set up the table")
        press(page, "Camera on")
        dialog = page.get_by_role("dialog")
        dialog.get_by_label("An IP camera or a video").check()
        dialog.get_by_label("URL or path").fill("missing.mp4")
        press(page, "Use this")
        expect(dialog).to_contain_text("There is no file missing.mp4")
        tracker.readings.append(seen("d4-e3"))
        expect(page.locator("#verdict-title")).to_have_text("Legal")

        dialog.get_by_label("No camera").check()
        press(page, "Use this")
        expect(page.get_by_role("button", name="Camera off")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_browser_sends_fewer_pictures_of_a_still_table(companion, browse, monkeypatch):
    monkeypatch.setattr("vision.sources.pacing.Pacer.slow_if_still", lambda pace, frame: True)
    with serving(companion, 0) as address:
        page = browse(address, *FAKE_CAMERA)
        # With a clock that stands, each pause is the whole time between two pictures.
        page.evaluate("""() => {
          const wait = setTimeout;
          window.pauses = [];
          performance.now = () => 0;
          window.setTimeout = (then, time) => pauses.push(time) && wait(then, time);
        }""")
        page.get_by_label("This browser's camera").check()
        page.get_by_role("button", name="Set up the table").click()
        page.wait_for_function("() => pauses.filter((time) => time === 250).length > 2")


def test_mirror_switch_flips_frames_and_is_remembered_for_its_camera(companion, browse, tmp_path):
    image = np.zeros((90, 160, 3), np.uint8)
    image[:, :40] = 255
    videos = [tmp_path / name for name in ("mirrored.mp4", "plain.mp4")]
    for path in videos:
        write_video(path, [image] * 600, 10)

    def choose_video(path):
        press(page, "Camera on")
        page.get_by_role("dialog").get_by_label("An IP camera or a video").check()
        page.get_by_role("dialog").get_by_label("URL or path").fill(str(path))
        press(page, "Use this")
        expect(page.locator("#camera-name")).to_contain_text(path.name)

    with serving(companion, 0) as address:
        page = browse(address, *FAKE_CAMERA)
        page.get_by_label("This browser's camera").check()
        press(page, "Set up the table")
        switch = page.get_by_role("button", name="Mirror")
        choose_video(videos[0])
        switch.click()
        page.wait_for_function("() => picture.getContext('2d').getImageData(900, 9, 1, 1).data[0] > 200")
        choose_video(videos[1])
        expect(switch).to_have_attribute("aria-pressed", "false")
        choose_video(videos[0])
        expect(switch).to_have_attribute("aria-pressed", "true")


def test_the_big_screen_does_not_hide_the_camera_tab_and_warns_if_it_is_hidden(page):
    start_filming(page)
    press(page, "Menu")
    press(page, "Big screen")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open the big screen").click()
    big_screen = opened.value
    expect(big_screen.locator("#call")).to_contain_text("Looking for the board")
    assert not big_screen.evaluate("toolbar.visible")  # A window of its own has none.

    page.evaluate("Object.defineProperty(document, 'visibilityState', { value: 'hidden' })")
    expect(big_screen.locator("#problem")).to_contain_text("Bring that tab to the front")


def test_try_again_falls_back_when_the_remembered_browser_camera_is_gone(companion, page, monkeypatch):
    monkeypatch.setattr("vision.sources.live.FRAME_TIMEOUT_SECONDS", 1)
    page.evaluate("""() => {
      const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      navigator.mediaDevices.getUserMedia = async (constraints) => (window.stream = await open(constraints));
    }""")
    start_filming(page)
    expect(page.get_by_role("button", name="Camera on")).to_be_visible()
    page.evaluate("() => { localStorage.setItem('camera', 'unplugged'); stream.getTracks()[0].stop(); }")
    press(page, "Try again")
    expect(page.get_by_role("button", name="Camera on")).to_be_visible()
