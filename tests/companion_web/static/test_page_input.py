"""A tap does what the player meant, once, and what they typed is kept."""

import time

from playwright.sync_api import expect

from rules.referee import Tapped
from tests.companion_web.scripted import seen
from tests.companion_web.static.page_games import get_position, list_notations, play_volcano, start_game
from tests.companion_web.static.test_page import press, start_tapping
from tests.companion_web.static.test_page_editing import touch
from tests.companion_web.static.test_page_game_night import says, start_filming


def double_tap_slowly(page, locator, wait_for_first_tap):
    """Send two taps that were made 150 ms apart, of which the page handles the second much later."""
    locator.scroll_into_view_if_needed()
    expect(page.locator("body > .tap-shield")).to_be_hidden()
    box, devtools, start_time = locator.bounding_box(), page.context.new_cdp_session(page), time.time()
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left", "clickCount": 1}
    for delay in (0, 0.15):
        for kind in ("mousePressed", "mouseReleased"):
            devtools.send("Input.dispatchMouseEvent", {"type": kind, "timestamp": start_time + delay, **point})
        wait_for_first_tap()
        expect(page.locator("body > .tap-shield")).to_be_hidden()


def test_a_double_tap_on_a_slow_phone_counts_once_on_a_button_a_label_and_a_link(companion, page):
    start_game(companion, page, "extinction", "d4-e3", "e5-d6", "a4-a5")
    requests = []
    page.on("request", lambda request: requests.append(request.url.split("/")[-1]))
    take_back = page.get_by_role("button", name="Take back", exact=True)
    double_tap_slowly(page, take_back, lambda: expect(page.locator("#moves li")).not_to_have_count(3))
    press(page, "Menu")
    assert requests.count("take-back") == 1

    double_tap_slowly(page, page.get_by_text("Sounds"), lambda: None)
    expect(page.get_by_label("Sounds")).not_to_be_checked()

    link = page.get_by_role("link", name="Download the record")
    link.evaluate("link => { window.clicks = 0; link.onclick = () => { clicks++; return false; }; }")
    double_tap_slowly(page, link, lambda: None)
    assert page.evaluate("clicks") == 1


def test_a_dialog_still_works_after_a_later_move(companion, page):
    def play_elsewhere(notation, move_count):
        companion.run_job(lambda: companion.games.get_session().on_tap(Tapped(notation)))
        expect(page.locator("#moves li")).to_have_count(move_count)

    start_game(companion, page, "extinction", "d4-e3")
    press(page, "d4-e3")
    expect(page.locator("#dialog")).to_be_visible()
    play_elsewhere("e5-d6", 2)
    press(page, "Pawn d4 to f2")
    expect(page.locator("#moves b")).to_have_text(["d4-f2", "e5-d6"])

    press(page, "Menu")
    press(page, "Resign")
    play_elsewhere("a4-a5", 3)
    press(page, "Red resigns")
    says(page, "Blue wins")

    start_game(companion, page, "extinction")
    press(page, "Menu")
    play_elsewhere("a4-a5", 1)
    press(page, "Agree a draw")
    press(page, "Agree a draw")
    says(page, "A draw")


def test_names_survive_a_bot_the_menu_and_a_change_of_game(companion, tracker, page):
    page.get_by_text("Name the players").click()
    page.get_by_label("Name 1").fill("Ann")
    page.get_by_text("Play the computer").click()
    page.get_by_label("Who plays first").select_option("Easy Bot")
    page.get_by_label("Who plays second").select_option("")
    start_tapping(page)
    expect(page.locator("#players h2")).to_have_text(["Easy Bot", "Ann"])

    press(page, "Menu")
    press(page, "Name the players")
    page.get_by_role("dialog").get_by_label("Red").fill("Bea")
    for name in ("Save the names", "Menu", "New game"):
        press(page, name)
    expect(page.get_by_label("Name 1")).to_have_value("Bea")

    page.locator("#games [value=draughts]").check()
    tracker.readings.append(seen())
    start_filming(page)
    press(page, "Play Extinction")
    says(page, "Looking for the board")
    game = get_position(companion).game
    assert (game.about.id, game.names) == ("extinction", ("Bea", "Ann"))


def test_a_power_play_is_announced_and_takes_a_second_tap(companion, page):
    def find_bare_squares(position):
        return [cell for cell in position.game.board.cells if cell not in position.bags]

    position = play_volcano(lambda it: len(it.state.captured[it.turn]) == 1 and find_bare_squares(it))
    start_game(companion, page, "volcano", *list_notations(position))
    touch(page, find_bare_squares(position)[0])
    power_play = page.locator("#offers").get_by_role("button", name="Power play")
    expect(power_play).to_be_visible()
    assert get_position(companion).length == position.length
    expect(page.locator("#reminder")).to_contain_text("power play")

    colour = position.state.captured[position.turn][0].colour
    pyramids = page.locator("#players .due .pyramid:not([data-colour=none])")
    expect(pyramids).to_have_attribute("data-colour", colour)
    power_play.click()
    expect(page.locator("#moves li")).to_have_count(position.length + 1)


def test_an_earlier_move_is_corrected_by_tapping(companion, page):
    start_game(companion, page, "extinction", "d4-e3", "e5-d6")
    press(page, "d4-e3")
    for cell in ("a4", "b6"):
        page.locator(f"#dialog [data-cell={cell}]").click()
    expect(page.locator("#dialog-problem")).to_contain_text("Drone")
    page.locator("#dialog [data-cell=a6]").click()
    expect(page.locator("#moves b")).to_have_text(["a4-a6", "e5-d6"])
