"""The page in Chromium."""

from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

from companion_web.web.serving import serving
from rules.records import read_record
from tests.companion_web.scripted import WHOLE_GAME, doubtful, seen

FAKE_CAMERA = ("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def tap(page, move):
    for cell in (move[:2], move[3:]):
        page.locator(f"[data-cell={cell}]").click()


def start_tapping(page):
    page.get_by_label("No camera").check()
    press(page, "Start the game")


def test_a_whole_game_by_tapping_on_a_phone(launch, browse):
    page, game = browse(launch()[1], size=(360, 740)), WHOLE_GAME
    start_tapping(page)
    tap(page, "d4xe5")
    expect(page.get_by_role("status")).to_contain_text("A Pawn captures only Queens, and e5 is a Pawn.")
    for count, move in enumerate(game, 1):
        tap(page, move)
        expect(page.locator("#moves li")).to_have_count(count)
    expect(page.get_by_role("heading", name="Red wins")).to_be_visible()
    expect(page.get_by_role("article", name="Red")).to_contain_text("4 of 4")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    press(page, "Menu")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the record").click()
    assert read_record(Path(download.value.path()).read_text()).result["winners"] == ["red"]


def test_a_game_by_keyboard_survives_a_crash(launch, browse):
    process, address = launch()
    page = browse(address)
    start_tapping(page)
    page.get_by_role("button", name="d4, red Pawn").focus()
    for key in ("Enter", "ArrowRight", "ArrowDown", "Space"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="e3, red Pawn")).to_be_focused()

    process.kill()
    process.wait()
    expect(page.locator("#problem")).to_contain_text("not answering")
    launch(port=urlsplit(address).port)
    expect(page.get_by_role("status")).to_contain_text("The game goes on")
    expect(page.locator("#problem")).to_be_empty()

    press(page, "Rules")
    expect(page.get_by_role("listitem").filter(has_text="House rule").first).to_contain_text("passes")
    page.keyboard.press("Escape")
    press(page, "Menu")
    press(page, "Resign")
    press(page, "Blue resigns")
    expect(page.get_by_role("heading", name="Red wins")).to_be_visible()


def test_corners_are_dragged_and_a_doubt_is_answered(companion, tracker, browse):
    with serving(companion, 0) as address:
        page = browse(address, *FAKE_CAMERA)
        page.get_by_label("This browser's camera").or_(page.get_by_label("Through this browser")).first.check()
        press(page, "Set up the table")
        press(page, "Mark the corners")
        page.get_by_role("button", name="Corner 1").drag_to(
            page.locator("#handles"), target_position={"x": 90, "y": 300}
        )
        press(page, "Use these corners")
        expect(page.get_by_role("heading", name="Board found")).to_be_visible()
        assert tracker.view.corners[0][0] < 0.25 * 640 == tracker.view.corners[3][0]

        page.reload()  # The pictures must carry on by themselves.
        tracker.readings.extend([seen(), doubtful("d4-e3")])
        page.get_by_role("region", name="Verdict").get_by_role("button", name="Pawn d4 to e3").click()
        expect(page.get_by_role("heading", name="Legal", exact=True)).to_be_visible()
