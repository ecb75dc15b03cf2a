"""A foul that stands, and a table that is lost, in Chromium."""

from playwright.sync_api import expect

from companion_web.web.serving import serving
from tests.companion_web.scripted import seen
from tests.companion_web.static.test_page import FAKE_CAMERA, press
from tests.companion_web.static.test_page_game_night import says, start_filming


def test_a_foul_that_stands_is_undone_with_one_tap_and_a_lost_table_is_taken_with_another(companion, tracker, browse):
    with serving(companion, 0) as address:
        page = browse(address, *FAKE_CAMERA)
        start_filming(page)
        tracker.readings.extend([seen(), seen("d4-e3"), seen("d4-e3", "h5-h2"), seen("d4-e3", "h5-h2", "a4-a5")])
        says(page, "The foul stands")
        expect(page.locator("#verdict")).to_have_css("background-color", "rgb(160, 74, 0)")
        press(page, "Take the foul back")
        says(page, "Put it right")
        tracker.readings.append(seen("d4-e3"))
        says(page, "Back in place")

        tracker.readings.append(seen("d4-e3", "a4-b7", "b4-a7", "h5-g2", "g5-h2"))
        says(page, "Lost track")
        press(page, "Go on from this table, Red to play")
        expect(page.locator("#verdict-next")).to_have_text("Red to move")
