"""Names, warnings and tokens can be read, on a phone and on the big screen."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.companion_web.static.page_games import start_game

COUNT_LINES = """element => {
  const range = document.createRange();
  range.selectNodeContents(element);
  return new Set([...range.getClientRects()].map(({ top }) => top)).size;
}"""


def measure_contrast(locator):
    """Return the spread of the grey levels within the element's border, from 0 to 255."""
    pixels = np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("L"))[6:-6, 6:-6]
    return np.ptp(np.percentile(pixels, [3, 97]))


def test_on_a_phone_names_stay_whole_and_an_error_leaves_its_box_visible(companion, page):
    start_game(companion, page, "extinction", names=("Wolfeschlegelstein", "Al"))
    assert page.locator("#players h2").first.evaluate(COUNT_LINES) == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    field = page.get_by_label("Type a move")
    field.fill("nonsense")
    field.evaluate("field => field.scrollIntoView({ block: 'end' })")
    field.press("Enter")
    error = page.locator(".problem", has_text="nonsense")
    expect(error).to_be_in_viewport()
    error_box, field_box = error.bounding_box(), field.bounding_box()
    assert error_box["y"] + error_box["height"] <= field_box["y"]
    expect(field).to_be_in_viewport()


@pytest.mark.slow
def test_the_big_screen_shows_every_player_dark_tokens_and_its_offline_warning(companion, page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(page.url + "screen")
    start_game(companion, page, "volcano", count=3)
    verdict, first_seat = (page.locator(selector).first.bounding_box() for selector in ("#call", ".seat"))
    assert verdict["y"] + verdict["height"] <= first_seat["y"]
    expect(page.locator(".seat").last).to_be_in_viewport(ratio=1)
    assert measure_contrast(page.locator(".seat svg").first) > 120

    companion.run_job(lambda: companion.games.start("extinction", ("black", "red"), {}, ""))
    assert measure_contrast(page.locator(".seat[aria-label=Black] svg")) > 120

    page.route("**/api/state*", lambda route: route.abort())
    companion.run_job(lambda: None)
    expect(page.locator("#problem")).to_contain_text("not answering")
    assert measure_contrast(page.locator("#problem")) > 120
