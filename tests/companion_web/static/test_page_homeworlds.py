"""Homeworlds on a phone, by tapping the star map."""

from playwright.sync_api import expect

from companion_web.web.serving import serving
from rules.games import GAMES
from tests.companion_web.static.test_page_prompts import PHONE, begin


def test_a_sacrifice_a_catastrophe_and_a_rename_are_tapped(companion, browse):
    with serving(companion, 0) as address:
        page = browse(address, size=PHONE)
        begin(companion, page, "homeworlds", *GAMES["homeworlds"].about.lesson.sample_game[:-3])

        def tap(name):
            page.get_by_role("button", name=name).first.click()

        page.locator("[data-tap='system vega'] .system-name").click()
        page.get_by_label("New name").fill("Far <b>")
        page.get_by_role("button", name="Rename", exact=True).click()
        expect(page.locator("[data-tap='system far_<b>']")).to_be_visible()
        tap("Player 2's large green at Player 2's homeworld")
        tap("Sacrifice for 3 builds")
        expect(page.locator("#offers .prompt")).to_contain_text("3 actions left")
        tap("Player 2's medium green at Far_<b>")
        tap("Build G2")
        expect(page.locator("#steps .done")).to_have_count(1)
        expect(page.locator(".system.overpopulated")).to_have_count(1)
        tap("Green catastrophe at Far_<b>")
        expect(page.locator(".system.overpopulated")).to_have_count(0)
        tap("Menu")
        with page.expect_download() as download:
            tap("Export a transcript")
        assert "Catastrophe Far_<b> Green" in download.value.path().read_text(encoding="utf-8")
