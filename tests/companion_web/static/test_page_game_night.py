"""Overruling the page, speech and past games, in Chromium."""

from playwright.sync_api import expect

from companion_web.web.serving import serving
from rules.referee import Tapped
from tests.companion_web.scripted import seen
from tests.companion_web.static.test_page import FAKE_CAMERA, press, start_tapping, tap

# A test machine may have no voice, so the words are noted on their way to one.
NOTE_SPEECH = """() => {
  window.spoken = [];
  window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
  speechSynthesis.getVoices = () => [{ localService: true, lang: "en-GB" }];
  speechSynthesis.speak = ({ text }) => spoken.push(text);
}"""


def start_filming(page):
    page.get_by_label("This browser's camera").or_(page.get_by_label("Through this browser")).first.check()
    press(page, "Set up the table")


def says(page, title):
    expect(page.locator("#verdict-title")).to_have_text(title)


def test_players_overrule_the_camera(companion, tracker, browse):
    with serving(companion, 0) as address:
        page = browse(address, *FAKE_CAMERA)
        start_filming(page)
        page.evaluate(NOTE_SPEECH)
        press(page, "Menu")
        page.get_by_label("Speak verdicts").check()
        press(page, "Close")

        tracker.readings.extend([seen(), seen("d4-e4")])
        says(page, "Not legal")
        press(page, "You misread that")
        press(page, "Pawn d4 to e3")
        says(page, "Corrected")
        assert tracker.confirmed[-1] == seen("d4-e3").table

        tracker.readings.append(seen("d4-e3", "e5-d6"))
        says(page, "Legal")
        assert page.evaluate("spoken.at(-1)") == "Legal. Red to move."
        press(page, "d4-e3")
        press(page, "Pawn d4 to f2")
        expect(page.locator("#restore-steps")).to_have_text("Move Red's Pawn from e3 to f2.")
        expect(page.locator("#moves b")).to_have_text(["d4-f2", "e5-d6"])

        press(page, "Take back")
        expect(page.locator("#restore-steps li")).to_have_count(2)
        tracker.readings.append(seen("d4-f2"))
        says(page, "Back in place")

        press(page, "Menu")
        press(page, "Pause")
        says(page, "Paused")
        tracker.readings.append(seen("d4-f2", "e5-d6", "a4-a5", "h5-h4", "d1-e1"))
        press(page, "Play on")
        expect(page.locator("#verdict-text")).to_contain_text("Caught up with 4 moves")
        expect(page.locator("#moves li")).to_have_count(5)


def test_an_early_move_of_a_long_game_can_still_be_corrected(companion, browse):
    with serving(companion, 0) as address:
        page = browse(address)
        companion.run_job(lambda: companion.games.start("extinction", ["red", "blue"], {}, "", 0))
        to_and_fro = ["d4-e3", "e5-d6", "e3-d4", "d6-e5"] * 26
        companion.run_job(lambda: [companion.games.get_session().on_tap(Tapped(move)) for move in to_and_fro])
        expect(page.locator("#moves li")).to_have_count(100)
        expect(page.locator("#moves li").first).to_have_attribute("value", "5")
        press(page, "Earlier moves")
        expect(page.locator("#moves li")).to_have_count(104)
        page.locator("#moves button").nth(1).click()
        press(page, "Take it back, and the 102 after it")
        press(page, "Take back 103 moves")
        expect(page.locator("#moves b")).to_have_text(["d4-e3"])
        expect(page.locator("#earlier-moves")).to_be_hidden()


def test_earlier_moves_are_put_away_when_one_of_them_is_corrected(companion, browse):
    with serving(companion, 0) as address:
        page = browse(address)
        companion.run_job(lambda: companion.games.start("extinction", ["red", "blue"], {}, "", 0))
        moves = ["a4-a5", "h5-h4", *["d4-e3", "e5-d6", "e3-d4", "d6-e5"] * 25]
        companion.run_job(lambda: [companion.games.get_session().on_tap(Tapped(move)) for move in moves])
        press(page, "Earlier moves")
        press(page, "a4-a5")
        press(page, "Drone a4 to a6")
        says(page, "Corrected")
        expect(page.locator("#moves li")).to_have_count(100)
        press(page, "Earlier moves")
        expect(page.locator("#moves b").first).to_have_text("a4-a6")


def test_a_past_game_is_replayed_exported_deleted_and_imported(companion, tracker, browse):
    with serving(companion, 0) as address:
        page = browse(address, *FAKE_CAMERA)
        page.on("dialog", lambda dialog: dialog.accept())
        start_filming(page)
        tracker.readings.extend([seen(), seen("d4-e3"), seen("d4-e3", "e5-d6")])
        expect(page.locator("#moves li")).to_have_count(2)
        for name in ("Menu", "Resign", "Red resigns", "New game"):
            press(page, name)
        page.locator("#open-history").click()
        expect(page.get_by_role("row", name="Blue 1 0 1")).to_be_visible()
        page.get_by_role("button", name="Extinction: Blue won").click()
        press(page, "Previous")
        press(page, "Previous")
        expect(page.get_by_text("1. Red: Pawn d4 to e3.")).to_be_visible()
        expect(page.locator(".replay [data-cell=e3]")).to_have_attribute("aria-label", "e3, red Pawn")
        expect(page.get_by_alt_text("The table after move 1")).to_have_js_property("naturalWidth", 960)

        with page.expect_download() as download:
            page.get_by_role("link", name="Export").click()
        press(page, "Delete")
        expect(page.get_by_text("None yet.")).to_be_visible()
        page.locator("[type=file]").set_input_files(download.value.path())
        expect(page.get_by_role("button", name="Extinction: Blue won")).to_be_visible()
        press(page, "Close")

        page.get_by_label("No camera").check()
        page.get_by_label("Player 1").select_option("green")
        start_tapping(page)
        tap(page, "d4-e3")
        expect(page.locator("#moves li")).to_have_count(1)
        press(page, "Menu")
        press(page, "New game")
        page.reload()
        expect(page.get_by_label("No camera")).to_be_checked()
        expect(page.get_by_label("Player 1")).to_have_value("green")
