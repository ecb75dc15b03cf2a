"""A game with cards in Chromium, through the shipped models."""

import base64

import cv2
import numpy as np
from playwright.sync_api import expect

from rules.boards.areas import TWO_AREAS
from scripts.films.printouts import assemble_board, cut_deck
from tests.companion_web.static.test_page import press
from tests.companion_web.static.test_page_game_night import start_filming
from tests.companion_web.static.test_page_with_eye import HELD_CAMERA, PATIENCE
from vision.cards.own_deck import FACE_SIZE
from vision.synthetic.camera import Pinhole
from vision.synthetic.cards.dominoes import DominoSet
from vision.synthetic.cards.laying import Table
from vision.synthetic.paper import lay_print


def test_decks_are_offered_and_what_is_read_is_drawn_on_the_live_picture(launch, browse, tmp_path):
    taught = tmp_path / "data" / "own-decks" / "format-1" / "tarot-ludo" / "7h.png"
    taught.parent.mkdir(parents=True)
    cv2.imwrite(str(taught), np.full((*FACE_SIZE[::-1], 4), 255, np.uint8))
    page = browse(launch()[1])
    page.evaluate(HELD_CAMERA)
    page.on("dialog", lambda dialog: dialog.accept())

    page.locator("input[name=game][value=tarot-ludo]").check()
    link = page.get_by_role("link", name="Print the deck on A4")
    assert page.request.get(link.evaluate("link => link.href")).body().startswith(b"%PDF")
    expect(page.locator("#own-deck")).to_contain_text("knows 1 card")
    press(page, "Forget them")
    expect(page.locator("#own-deck")).to_be_empty()
    assert not taught.exists()

    camera = Pinhole.aimed_at((100, 150), distance=900, elevation=65, bearing=0, pixels_per_mm=1.7, size=(1280, 720))
    table, tiles = Table(np.full((720, 1280, 3), (60, 110, 50), np.uint8), camera), DominoSet(np.random.default_rng(2))
    lay_print(table.picture, camera, TWO_AREAS, assemble_board(TWO_AREAS), 1)

    def hold_up(words):
        page.evaluate("text => holdUp(text)", base64.b64encode(cv2.imencode(".jpg", table.picture)[1]).decode())
        expect(page.locator("#verdict-text")).to_contain_text(words, timeout=PATIENCE)

    page.locator("input[name=game][value=chain-reaction]").check()
    start_filming(page)
    table.lay(tiles.tile(5, 3, 2), np.array([100, 70]), 1.5)
    table.lay(tiles.tile(2, 1, 2), np.array([100, 220]), 1.2)
    hold_up("Starts with the 2:1")
    expect(page.locator("#overlay .discards")).to_have_count(2)
    table.lay(cut_deck("five-suit-deck", 2)["7d"], np.array([300, 150]), 0.3)
    hold_up("The 7 of diamonds")
    expect(page.locator("#overlay .domino")).to_have_count(2)
    expect(page.locator("#overlay .playing-card[data-suit=diamonds]")).to_have_text("7")
