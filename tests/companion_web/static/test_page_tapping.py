"""Slips, awkward moves and prompts, on a small phone in Chromium."""

from playwright.sync_api import expect

from tests.companion_web.static.test_page import press
from tests.companion_web.static.test_page_editing import touch
from tests.companion_web.static.test_page_game_night import NOTE_SPEECH, says, start_filming
from tests.companion_web.static.test_page_prompts import begin

NOTE_ANIMATIONS = """() => {
  const animate = Element.prototype.animate;
  window.animated = [];
  Element.prototype.animate = function (...how) {
    animated.push(this.dataset.pieces);
    return animate.apply(this, how);
  };
}"""


def last_move(page):
    return expect(page.locator("#moves b").last)


def test_a_slip_does_little(companion, page):
    begin(companion, page, "forge", "board 1 2 3 4 5 6 1 2", "roll 1 1 2 3 6", "roll 1 1 2 3 6")
    page.get_by_role("button", name="board 1 2 3 4 5 6 1 2").click()
    expect(page.locator("#dialog .roll-picker")).to_be_visible()
    expect(page.locator("#dialog .primary")).to_have_count(0)
    press(page, "Take it back, and the 2 after it")
    expect(page.locator("#dialog .primary")).to_have_text("Keep them")
    press(page, "Keep them")

    expect(page.locator("body > .tap-shield")).to_be_hidden()
    sent = []
    page.on("request", lambda request: "/do/" in request.url and sent.append(request.url.split("/")[-1]))
    page.clock.install(time=0)
    page.clock.pause_at(600)
    for name, moves in (("Take back", 2), ("Roll for me", 3)):
        button = page.get_by_role("button", name=name, exact=True)
        button.scroll_into_view_if_needed()
        box = button.bounding_box()
        page.mouse.click(box["x"] + 20, box["y"] + 20)
        expect(page.locator("#moves li")).to_have_count(moves)
        page.clock.run_for(180)
        page.mouse.click(box["x"] + 25, box["y"] + 24)
        page.clock.run_for(1000)
    press(page, "Take back")
    expect(page.locator("#moves li")).to_have_count(2)
    assert sent == ["take-back", "roll", "take-back"]
    page.clock.run_for(1000)
    press(page, "Redo to move 3")
    expect(page.locator("#moves li")).to_have_count(3)


def test_a_legal_move_is_tapped_in_any_natural_way(companion, page):
    begin(companion, page, "draughts", "edit blue S d6-d4, blue M g7-off, red to play")
    page.evaluate(NOTE_ANIMATIONS)
    touch(page, "c3", "g7")
    last_move(page).to_have_text("c3xe5xg7")
    assert page.evaluate("animated") == ["red 1", "blue 1", "blue 1"]

    begin(companion, page, "ur", "enter S", "enter S", "roll 2")
    for target, allowable in (("B3", 0), ("A4", 1)):
        touch(page, "A1", target)
        expect(page.locator("#verdict-text")).to_contain_text("The roll was 2" if allowable else "path")
        expect(page.get_by_role("button", name="Allow it")).to_have_count(allowable)

    begin(companion, page, "courier", "edit blue L b8-d4, blue S off-d4, blue L d8-h6, red to play")
    touch(page, "c1", "c3", "d4", "d8")
    last_move(page).to_have_text("c1-c3 raid d4-d8")

    begin(companion, page, "tarot-ludo", "play Jc L", "pass")
    touch(page, "1", "8")
    for name in ("Cups", "7", "Large to 8"):
        press(page, name)
    last_move(page).to_have_text("play 7c L")
    press(page, "Has no card to enter with, and passes")
    for name in ("Wands", "2", "3"):
        press(page, name)
    touch(page, "8", "9", "13")
    last_move(page).to_have_text("play 2w 3w L")


def test_the_page_says_what_is_next_and_what_happened(companion, page):
    begin(companion, page, "sandships", "roll 1 1 2", "build")
    expect(page.locator("#offers .prompt")).to_contain_text("Tap a marked piece")
    expect(page.locator(".cell.source")).to_have_attribute("data-cell", "NW")
    press(page, "roll 1 1 2")
    for face in "124":
        page.locator("#dialog").get_by_role("button", name=f"Rolled {face}").click()
    expect(page.locator("#moves b")).to_have_text(["roll 1 2 4", "build"])
    expect(page.locator("#verdict-title")).to_be_in_viewport(ratio=1)

    begin(companion, page, "chain-reaction")
    expect(page.locator("#offers .prompt")).to_contain_text("higher end")
    press(page, "0:\N{HORIZONTAL ELLIPSIS}")
    press(page, "0:0")
    press(page, "start 0:0")
    for name in ("6:\N{HORIZONTAL ELLIPSIS}", "6:1"):
        page.locator("#dialog").get_by_role("button", name=name).click()
    last_move(page).to_have_text("start 6:1")
    expect(page.locator("#diagram .domino circle")).to_have_count(7)


def test_marking_corners_is_cancelled_and_ends_with_its_game(page):
    start_filming(page)
    press(page, "Mark the corners")
    page.locator("#camera .caption").scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="Use these corners")).to_be_in_viewport(ratio=1)
    press(page, "Cancel")
    expect(page.locator("#handles circle")).to_have_count(0)

    for name in ("Mark the corners", "Menu", "New game"):
        press(page, name)
    start_filming(page)
    says(page, "Looking for the board")
    expect(page.locator("#handles circle")).to_have_count(0)


def test_a_first_tap_unlocks_an_iphones_speech_and_sound(page):
    page.evaluate(NOTE_SPEECH)
    page.evaluate("() => { localStorage.setItem('speech', 'on'); navigator.audioSession = {}; }")
    page.get_by_label("No camera").click()
    assert page.evaluate("[spoken, navigator.audioSession.type]") == [[""], "playback"]
