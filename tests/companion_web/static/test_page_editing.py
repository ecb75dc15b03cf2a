"""Allowing a move and editing the position, in Chromium."""

from random import Random

from playwright.sync_api import expect

from companion_web.web.serving import serving
from rules.games.volcano.nests import shuffle_nests
from rules.records import read_record
from tests.companion_web.page_client import Page
from tests.companion_web.scripted import seen
from tests.companion_web.static.test_page import FAKE_CAMERA, press, start_tapping, tap
from tests.companion_web.static.test_page_game_night import says, start_filming


def touch(page, *cells):
    for cell in cells:
        page.locator(f"#diagram [data-cell='{cell}']").click()


def test_a_game_starts_from_what_stands_and_an_illegal_move_is_allowed(companion, tracker, browse):
    with serving(companion, 0) as address:
        page = browse(address, *FAKE_CAMERA)
        start_filming(page)
        table = ["d4-e4", "a4-a6", "h5-h3"]
        tracker.readings.append(seen(*table))
        press(page, "Start from this table")
        expect(page.locator("#diagram [data-cell=e4]")).to_have_attribute("aria-label", "e4, red Pawn")
        expect(page.locator("#verdict-text")).to_have_text("Whoever moves next is due.")

        tracker.readings.append(seen(*table, "e6-d6"))
        says(page, "Not legal")
        press(page, "Allow it")
        says(page, "Allowed")
        tracker.readings.append(seen(*table, "e6-d6", "a6-a7"))
        expect(page.locator("#moves b")).to_have_text(["edit", "allow blue S e6-d6", "a6-a7"])

        tracker.readings.append(seen(*table, "e6-d6", "a6-a7", "a7-h1", "h3-a8"))
        for name in ("The table is right", "Go on from the table as it stands", "Play from here"):
            press(page, name)
        says(page, "Corrected")
        assert tracker.confirmed[-1] == seen(*table, "e6-d6", "a6-h1", "h3-a8").table


def test_a_refused_tap_is_allowed_and_the_position_is_edited(companion, browse):
    with serving(companion, 0) as address:
        page = browse(address)
        page.get_by_label("No camera").check()
        start_tapping(page)
        tap(page, "d4-d5")
        press(page, "Allow it")
        expect(page.locator("#verdict-next")).to_have_text("Blue to move")

        press(page, "Edit the position")
        expect(page.locator("#editor")).to_be_visible()
        touch(page, "a4", "a8")
        press(page, "Add Red Queen")
        touch(page, "h1")
        press(page, "Play from here")
        expect(page.locator("#editor-problem")).to_contain_text("Red 6 Queens, and the box has 5")
        press(page, "Add Red Queen")
        touch(page, "h1")
        press(page, "Remove")
        touch(page, "e5")
        press(page, "Remove")
        page.get_by_label("Whose turn").select_option("Red to play")
        press(page, "Play from here")
        expect(page.locator("#editor")).to_be_hidden()
        tap(page, "a8-b8")
        expect(page.locator("#moves li")).to_have_count(3)
        lines = ["allow red S d4-d5", "edit red M a4-a8, blue S e5-off, red to play", "a8-b8"]
        assert page.request.get(f"{address.rstrip('/')}/api/record").text().splitlines()[-3:] == lines


def test_the_editor_follows_a_game_that_moves_on(companion, browse):
    other_screen = Page(companion)
    other_screen.do("start", game="extinction", players="red,blue")
    with serving(companion, 0) as address:
        page = browse(address)
        press(page, "Edit the position")
        expect(page.locator("#editor")).to_be_visible()
        touch(page, "a4", "a8")
        other_screen.do("tap", notation="d4-e3")
        expect(page.locator("#editor-notice")).to_contain_text("The board shows that too")
        press(page, "Play from here")
        expect(page.locator("#moves b")).to_have_text(["d4-e3", "edit red M a4-a8, blue to play"])

        press(page, "Edit the position")
        expect(page.locator("#editor")).to_be_visible()
        touch(page, "a8", "b8")
        other_screen.do("take-back", number=2)
        expect(page.locator("#editor-notice")).to_contain_text("has started again")
        press(page, "Play from here")
        expect(page.locator("#editor")).to_be_hidden()
        expect(page.locator("#moves b")).to_have_text(["d4-e3"])


def test_the_editor_makes_kings_and_turns_pikes(companion, browse):
    table = Page(companion)
    table.do("start", game="draughts", players="red,blue", options={"sizes": "off"})
    with serving(companion, 0) as address:
        page = browse(address)
        press(page, "Edit the position")
        expect(page.locator("#editor")).to_be_visible()
        touch(page, "c3")
        press(page, "Make it a king")
        press(page, "Play from here")
        expect(page.locator("#editor")).to_be_hidden()

        # The man takes the king's square, which is no reason to crown it.
        press(page, "Edit the position")
        expect(page.locator("#editor")).to_be_visible()
        expect(page.locator("#diagram [aria-label*=lying]")).to_have_attribute("data-cell", "c3")
        touch(page, "c3", "h4", "e3", "c3")
        press(page, "Play from here")
        expect(page.locator("#editor")).to_be_hidden()
        expect(page.locator("#diagram [aria-label*=lying]")).to_have_attribute("data-cell", "h4")
        record = page.request.get(f"{address.rstrip('/')}/api/record").text()

        table.do("start", game="pikemen", players="red,blue")
        cell = next(iter(table.state["game"]["table"]))
        expect(page.locator("#moves li")).to_have_count(0)
        press(page, "Edit the position")
        expect(page.locator("#editor")).to_be_visible()
        touch(page, cell)
        page.get_by_label("Direction").select_option("NE")
        press(page, "Play from here")
        expect(page.locator("#moves li")).to_have_count(1)
        assert table.state["game"]["table"][cell][0]["points"] == "NE"
    assert record.splitlines()[-1] == "edit red S e3-h4, c3 upright, h4 lying, red to play"
    assert [square for square, man in read_record(record).state.men if man.king] == ["h4"]


def test_the_editor_moves_a_cap_and_takes_a_piece_off_a_volcano(companion, browse):
    table = Page(companion)
    table.do("start", game="volcano")
    table.do("tap", notation=shuffle_nests(Random(0)).notation)
    before = companion.run_job(lambda: companion.games.get_session().position.state)
    capped = min(before.caps)
    bare = next(cell for cell in ("a1", "b1", "c1", "d1") if cell not in before.caps)
    with serving(companion, 0) as address:
        page = browse(address)
        press(page, "Edit the position")
        expect(page.locator("#editor")).to_be_visible()
        touch(page, capped, "c3", bare)
        press(page, "Remove")
        press(page, "Play from here")
        expect(page.locator("#editor")).to_be_hidden()
    after = companion.run_job(lambda: companion.games.get_session().position.state)
    assert after.caps == before.caps - {capped} | {"c3"}
    assert (after.get_stack(capped), after.get_stack(bare)) == (before.get_stack(capped), before.get_stack(bare)[:-1])
