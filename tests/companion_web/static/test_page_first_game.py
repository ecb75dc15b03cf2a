"""An owner's first ten minutes, from an empty data directory."""

import base64
from itertools import islice

import cv2
import pytest
from playwright.sync_api import expect

from companion_web.web.serving import serving
from tests.companion_web.static.page_games import get_position
from tests.companion_web.static.test_page import press
from tests.companion_web.static.test_page_prompts import PHONE
from tests.companion_web.static.test_page_with_eye import HELD_CAMERA, PATIENCE, tables_at_rest

LAPTOP = (1280, 800)

IS_ON_TOP = """element => {
  const { left, top, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
}"""


@pytest.fixture(scope="module")
def encoded_frames():
    """The demo's starting position and its first move, as base64 JPEGs."""
    return [base64.b64encode(cv2.imencode(".jpg", frame)[1]).decode() for frame in islice(tables_at_rest(), 1, 3)]


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_an_owner_reaches_a_refereed_move_in_three_taps(launch, browse, encoded_frames, size):
    page = browse(launch()[1], size=size)
    page.evaluate(HELD_CAMERA)
    page.evaluate("text => holdUp(text)", encoded_frames[0])
    expect(page.locator("#start-summary")).to_contain_text("No camera")
    for control in (*page.locator("#lobby-cameras .option").all(), page.locator("#start")):
        assert control.evaluate(IS_ON_TOP), control.text_content()

    page.get_by_label("This browser's camera").check()
    expect(page.locator("#preview-status")).to_contain_text("This table is set for Extinction.", timeout=PATIENCE)
    expect(page.locator("#preview-outline polygon")).to_be_in_viewport(ratio=1)
    assert page.get_by_role("button", name="Play Extinction").evaluate(IS_ON_TOP)
    press(page, "Play Extinction")

    expect(page.locator("#verdict-title")).to_have_text("Ready", timeout=PATIENCE)
    page.evaluate("text => holdUp(text)", encoded_frames[1])
    expect(page.locator("#verdict-title")).to_have_text("Legal", timeout=PATIENCE)
    assert 0 < page.evaluate("taps") <= 3


def test_what_they_own_is_asked_once_and_orders_the_games(companion, browse):
    with serving(companion, 0) as address:
        page = browse(address, size=PHONE)
        extinction, titles = page.locator("#games .option", has_text="Extinction"), page.locator("#games strong")
        expect(extinction).to_contain_text("5 trios each")
        expect(extinction).to_contain_text("30\N{EN DASH}60 min")

        press(page, "What can I play?")
        press(page, "Show my games")
        expect(extinction).to_contain_text("Needs a chessboard")
        expect(page.locator("#start-summary")).to_contain_text("Sandships")
        assert titles.all_text_contents().index("Volcano") < titles.all_text_contents().index("Forge")
        expect(page.locator("#games .unplayable + :not(.unplayable)")).to_have_count(0)

        page.reload()
        expect(titles.first).to_have_text("Sandships")
        press(page, "What can I play?")
        page.get_by_label("A chessboard", exact=True).check()
        press(page, "Show my games")
        extinction.click()
        expect(page.locator("#plan")).to_contain_text("red + orange against blue + cyan")
        expect(page.locator("#start")).to_be_in_viewport(ratio=1)
        press(page, "Start the game")
        expect(page.locator("#play")).to_be_visible()
        assert get_position(companion).game.players == ("red+orange", "blue+cyan")

        for name in ("Menu", "New game", "What can I play?"):
            press(page, name)
        page.get_by_label("Pyramid Arcade").uncheck()
        page.get_by_role("dialog").get_by_label("Checkers, chessmen").check()
        press(page, "Show my games")
        expect(page.locator("#dialog")).to_be_hidden()
        page.locator("#games [value=draughts]").check()
        with page.expect_request("**/do/start") as request:
            press(page, "Start the game")
        assert request.value.post_data_json["standIns"]
        expect(page.locator("#players h2")).to_have_text(["White", "Black"])
