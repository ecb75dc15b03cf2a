"""The page says what to do, who owns what, and which game is on the table."""

from playwright.sync_api import expect

from rules.reading import Reading
from tests.companion_web.scripted import WHOLE_GAME, seen
from tests.companion_web.static.page_games import read_start, start_game
from tests.companion_web.static.test_page import press
from tests.companion_web.static.test_page_film import blank_film, drop
from tests.companion_web.static.test_page_game_night import says, start_filming


def test_the_page_says_what_to_do(companion, page):
    reminder = expect(page.locator("#reminder"))
    for game_id in ("tarot-ludo", "chain-reaction", "expedition"):
        start_game(companion, page, game_id)
        reminder.to_contain_text("cards each")

    start_game(companion, page, "tarot-ludo", "pass", deck="ordinary")
    reminder.to_have_text("Draw a card. Enter with a court card, or else pass.")
    for name in ("Hearts", "Jack", "Large enters"):
        press(page, name)
    expect(page.locator("#moves li").last).to_contain_text("Jack of hearts")
    start_game(companion, page, "tarot-ludo", *["pass"] * 4)
    reminder.to_contain_text("six cards, to throw it away")

    start_game(companion, page, "rose", "roll 6", "enter M", count=3)
    for name in ("Menu", "Resign", "Red leaves the game"):
        press(page, name)
    expect(page.locator("#verdict-text")).to_contain_text("Take Red's pieces off the board")
    expect(page.locator("#diagram .badge")).to_have_count(1)

    start_game(companion, page, "volcano", names=("Easy Bot 1", "Easy Bot 2"))
    expect(page.locator("#verdict-next")).to_have_text("Lay out the nests")


def test_the_page_says_who_owns_what(companion, page):
    names = ["Ann", "Bea", "Cy", "Dee"]
    start_game(companion, page, "martian-chess", count=4, names=names)
    expect(page.locator("#diagram .art .water")).to_have_count(2)
    expect(page.locator("#diagram .owner-name")).to_have_text(names)
    ann, a1, cy, h8 = (
        page.locator(f"#diagram {selector}").bounding_box()
        for selector in (":text('Ann')", "[data-cell=a1]", ":text('Cy')", "[data-cell=h8]")
    )
    assert cy["y"] < h8["y"] < a1["y"] < ann["y"]
    assert ann["x"] < cy["x"]

    start_game(companion, page, "chain-reaction", count=3, names=names[:3])
    expect(page.locator("#diagram .owner-name")).to_have_text(names[:3])

    start_game(companion, page, "extinction", *WHOLE_GAME[:5], "resign", names=("Ann", "Easy Bot"))
    expect(page.locator("#verdict-text")).to_contain_text("Easy Bot: Resigns.")


def test_a_foul_that_stands_has_a_picture(companion, tracker, page):
    start_filming(page)
    tracker.readings.extend([seen(), seen("d4-e3"), seen("d4-e3", "h5-h2")])
    says(page, "Not legal")
    tracker.readings.append(seen("d4-e3", "h5-h2", "a4-a5"))
    says(page, "The foul stands")
    for name in ("Menu", "Past games"):
        press(page, name)
    page.locator(".past").click()
    press(page, "Previous")
    expect(page.get_by_alt_text("The table after move 2")).to_have_js_property("naturalWidth", 960)


def test_the_wrong_game_is_named_for_martian_chess_and_in_a_video(companion, tracker, page, tmp_path):
    tracker.readings.extend([read_start("draughts"), seen("a4-b7", "b4-a7", "h5-g2", "g5-h2", "d4-h1", "e5-a8")])
    drop(page, blank_film(tmp_path / "game.mp4"))
    expect(page.locator("#import-progress")).to_contain_text("looks like Pyramid Draughts")

    tracker.readings.append(read_start("martian-chess"))
    start_filming(page)
    press(page, "Play Martian Chess")
    says(page, "Looking for the board")
    # The tracker calls the files of either half a to d.
    right_half = {"abcd"["efgh".index(cell[0])] + cell[1]: it for cell, it in seen().table.items() if cell[0] > "d"}
    tracker.readings.append(Reading.of(right_half))
    expect(page.get_by_role("button", name="Play Extinction")).to_be_visible()
