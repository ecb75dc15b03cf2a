"""Names, standings and long lists, on a small phone."""

from playwright.sync_api import expect

from companion_web.web.serving import serving
from rules.games import GAMES
from tests.companion_web.static.test_page import press, start_tapping
from tests.rules.playing import start_game

PHONE = (390, 664)


def test_named_people_play_withdraw_rematch_and_are_remembered(companion, browse):
    with serving(companion, 0) as address:
        page = browse(address, size=PHONE)
        expect(page.locator("#games .option:has(.diagram > *)")).to_have_count(len(GAMES))
        page.get_by_label("Rose Race").check()
        page.get_by_text("Name the players").click()
        page.locator("[name=count]").select_option("3")
        for number, name in enumerate(["McKay", "小明", "<b>dee</b>"], 1):
            page.get_by_label(f"Name {number}").fill(name)
        start_tapping(page)
        expect(page.locator("#verdict")).to_contain_text("McKay to roll")
        for name in ("Menu", "Resign", "McKay leaves the game"):
            press(page, name)
        expect(page.locator("#verdict")).to_contain_text("小明 to roll")
        for name in ("Menu", "Resign", "小明 resigns"):
            press(page, name)
        expect(page.get_by_role("heading", name="<b>dee</b> wins")).to_be_visible()
        press(page, "Rematch")
        expect(page.locator("#verdict")).to_contain_text("小明 to roll")

        for name in ("Menu", "New game"):
            press(page, name)
        page.locator("#open-history").click()
        press(page, "McKay")
        expect(page.get_by_role("row", name="Rose Race 0 0 1")).to_be_visible()
        expect(page.get_by_role("row", name="<b>dee</b> 0 1 1")).to_be_visible()
        page.reload()
        expect(page.get_by_label("Name 2")).to_have_value("小明")


def test_under_a_long_list_a_failed_import_is_in_view_and_an_old_game_is_named_and_reopened(companion, browse):
    for number in range(55):
        companion.store.games.add(f"game-{number}", start_game("ur").play("resign"))
    with serving(companion, 0) as address:
        page = browse(address, size=PHONE)
        press(page, "Past games")
        expect(page.locator(".past")).to_have_count(50)
        bad = {"name": "night.txt", "mimeType": "text/plain", "buffer": b"game: ur\nplayers: Player #1, Player #2"}
        page.locator("#history-tools [type=file]").first.set_input_files(bad)
        expect(page.get_by_text('night.txt: Line 2: "#" starts a comment')).to_be_in_viewport(ratio=1)
        press(page, "Earlier games")
        expect(page.locator(".past")).to_have_count(55)

        page.locator(".past").last.click()
        press(page, "Name the players")
        page.get_by_role("dialog").get_by_label("Blue").fill("Zoë")
        press(page, "Save the names")
        press(page, "Reopen to correct")
        expect(page.get_by_role("heading", name="Zoë wins")).to_be_visible()
        press(page, "Take back")
        expect(page.locator("#verdict")).to_contain_text("Took back resign")
