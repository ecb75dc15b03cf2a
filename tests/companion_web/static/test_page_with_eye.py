"""The page in Chromium, with the shipped video read by the shipped model."""

import base64
import json

import cv2
import pytest
from playwright.sync_api import expect

from companion_web.cli import main
from companion_web.runtime.live_camera import DEMO_VIDEO
from tests.companion_web.static.test_page import press
from tests.companion_web.static.test_page_game_night import start_filming
from vision.sources import open_source

PATIENCE = 300_000

# The browser's camera shows whichever picture the test holds up, so nothing is missed on a busy machine.
HELD_CAMERA = """() => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1280, height: 720 });
  let picture;
  setInterval(() => picture && canvas.getContext("2d").drawImage(picture, 0, 0), 200);
  navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
  window.holdUp = async (text) => {
    picture = await createImageBitmap(new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt())]));
  };
  window.taps = 0;
  addEventListener("pointerdown", () => window.taps++, true);
}"""


def tables_at_rest():
    """A picture from each stretch of the demo in which nothing moves for a second."""
    with open_source(str(DEMO_VIDEO)) as video:
        before, since, taken = None, 0, False
        for frame in video.frames():
            small = cv2.resize(frame.picture, (160, 90), interpolation=cv2.INTER_AREA)
            if before is None or cv2.norm(small, before, cv2.NORM_INF) > 20:
                before, since, taken = small, frame.time, False
            elif frame.time - since > 1 and not taken:
                taken = True
                yield frame.picture


def replayed(page, capsys):
    """Reports a misread, and gives what `pyramids replay` says of each picture."""
    press(page, "Menu")
    press(page, "Report a misread")
    with page.expect_download() as download:
        page.get_by_role("link", name="Save the report").click()
    press(page, "Close")
    assert main(["replay", str(download.value.path()), "--json"]) == 0
    versions, *pictures = map(json.loads, capsys.readouterr().out.splitlines())
    assert versions["versions"]["then"] == versions["versions"]["now"]
    return pictures


@pytest.mark.slow
def test_the_browser_s_camera_follows_a_game_to_the_win_and_a_rematch_with_few_taps(launch, browse, capsys):
    unfinished, start, first, second, slip, put_back, *rest = tables_at_rest()
    page = browse(launch()[1])
    page.evaluate(HELD_CAMERA)

    def hold_up(picture, selector, words):
        page.evaluate("text => holdUp(text)", base64.b64encode(cv2.imencode(".jpg", picture)[1]).decode())
        expect(page.locator(selector)).to_contain_text(words, timeout=PATIENCE)

    start_filming(page)
    hold_up(unfinished, "#verdict-text", "Still to fill")
    hold_up(start, "#verdict-title", "Ready")
    hold_up(first, "#verdict-title", "Legal")
    assert 0 < page.evaluate("taps") <= 3

    hold_up(second, "#moves li", ["-", "-"])
    hold_up(slip, "#verdict-title", "Not legal")
    expect(page.locator("#verdict-text")).not_to_be_empty()
    expect(page.locator("#restore-steps")).to_contain_text("Move")
    hold_up(put_back, "#verdict-title", "Back in place")

    pictures = replayed(page, capsys)
    then, now = ([verdict for each in pictures for verdict in each[when]["ruled"]] for when in ("then", "now"))
    assert [verdict.partition(":")[0] for verdict in now[-5:]] == ["ready", "legal", "legal", "illegal", "restored"]
    assert now[-5:] == then[-5:]

    for count, picture in enumerate(rest, 3):
        hold_up(picture, "#moves li", [""] * count)
    expect(page.locator("#verdict-title")).to_contain_text("wins")
    expect(page.locator("#players")).to_contain_text("4 of 4")

    page.evaluate("taps = 0")
    press(page, "Rematch")
    hold_up(start, "#verdict-title", "Ready")
    hold_up(first, "#verdict-title", "Legal")
    expect(page.locator("#moves li")).to_have_count(1)
    assert page.evaluate("taps") == 1


def test_the_demo_is_labelled_as_rendered_and_its_board_is_found(launch, browse):
    """It plays at its own speed, so a busy machine may miss moves. `test_watch` referees it."""
    page = browse(launch("demo")[1])
    expect(page.get_by_role("region", name="Camera")).to_contain_text("Rendered video, not a real table")
    expect(page.locator("#overlay polygon").first).to_be_attached(timeout=PATIENCE)
