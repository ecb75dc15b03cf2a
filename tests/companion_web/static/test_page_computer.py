"""Learning a game, playing the computer, a hint and a review, on a small phone."""

from playwright.sync_api import expect

from companion_web.web.serving import serving
from tests.companion_web.static.test_page import press, start_tapping, tap
from tests.rules.playing import play_actions, start_game


def test_a_newcomer_learns_a_game_plays_the_computer_and_reviews_an_old_game(companion, browse):
    blunder = play_actions(start_game("draughts", sizes="off"), "g3-f4,b6-a5,f4-g5,h6xf4,e3xg5,f6xh4,resign")
    companion.store.games.add("old", blunder)
    with serving(companion, 0) as address:
        page = browse(address, size=(390, 664))
        press(page, "How to play")
        expect(page.locator(".lesson figure .arrow")).to_have_count(4)
        expect(page.locator("#dialog-body")).to_contain_text("Be the first to capture four")
        press(page, "Close")

        page.get_by_text("Play the computer").click()
        page.get_by_label("Who plays second").select_option("Easy Bot")
        start_tapping(page)
        tap(page, "d2-e1")
        expect(page.locator("#verdict-title")).to_have_text("Easy Bot")
        expect(page.locator("#diagram .arrow")).to_have_count(1)
        press(page, "Take back")
        expect(page.locator("#moves li")).to_have_count(0)
        expect(page.locator("#diagram .arrow")).to_have_count(0)
        press(page, "Hint")
        expect(page.locator("#hint")).to_contain_text("Hint: ")
        expect(page.locator("#diagram .arrow")).to_have_count(1)
        assert page.evaluate("document.documentElement.scrollWidth") == 390

        for name in ("Menu", "Past games"):
            press(page, name)
        page.locator(".past", has_text="Draughts").click()
        press(page, "Reopen to correct")
        expect(page.locator("#dialog")).to_be_hidden()
        press(page, "Review")
        expect(page.get_by_role("heading", name="Move 3, by Red")).to_be_visible()
        expect(page.locator(".graph polyline")).to_have_count(2)
        page.reload()
        press(page, "New game")
        expect(page.get_by_label("Who plays second")).to_have_value("Easy Bot")
