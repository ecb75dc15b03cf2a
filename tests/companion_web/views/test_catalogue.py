"""Games that are not among our own: the page takes what they declare."""

from dataclasses import replace
from unittest.mock import patch

import pytest
from playwright.sync_api import expect

from companion_web.views.catalogue import describe_catalogue
from companion_web.web.serving import serving
from rules.about import Option
from rules.boards import BOARDS
from rules.games import GAMES
from tests.companion_web.page_client import Page
from tests.companion_web.static.test_page import press


class Crowd(GAMES["senet"]):
    about = replace(GAMES["senet"].about, id="crowd", title="Crowd", player_counts=(2, 5, 7))


class TwoBoards(GAMES["senet"]):
    about = replace(Crowd.about, id="two", title="Two", options=(Option("board-size", "Size", ("usual", "large")),))
    large = replace(Crowd.board, id="two-large", number=7)

    def __init__(self, players, options=None):
        super().__init__(players, options)
        if self.options["board-size"] == "large":
            self.board = self.large


@pytest.fixture(autouse=True)
def more_games():
    describe_catalogue.cache_clear()
    GAMES.load_plugins()
    with patch.dict(GAMES._kinds), patch.dict(BOARDS):
        GAMES.add(Crowd)
        GAMES.add(TwoBoards)
        yield
    describe_catalogue.cache_clear()


@pytest.mark.parametrize("count", [5, 7])
def test_more_than_four_players_roll_off_and_are_replayed(companion, count):
    page = Page(companion)
    page.do("start", game="crowd", count=count)
    rolled = page.do("roll-off").json
    faces = [roll["face"] for roll in rolled["rolls"]]
    assert (len(faces), faces.count(max(faces)), faces[rolled["winner"]]) == (count, 1, max(faces))
    page.do("tap", notation="resign")
    assert len(page.client.get(f"/api/games/{page.state['gameId']}").json["sides"]) == count


def test_five_players_are_chosen_in_the_lobby_and_each_has_a_base(companion, browse):
    with serving(companion, 0) as address:
        page = browse(address)
        page.locator("#games [value=crowd]").check()
        page.get_by_label("No camera").check()
        page.locator("[name=count]").select_option("5")
        expect(page.locator("[name^=player-]")).to_have_count(5)
        press(page, "Start the game")
        for base in ("pale round", "dark round", "pale square", "dark square", "pale star"):
            expect(page.get_by_label(f"{base} base")).to_have_count(1)


def test_the_lobby_prints_the_board_that_an_option_chooses(companion, browse):
    with serving(companion, 0) as address:
        page = browse(address)
        page.locator("#games [value=two]").check()
        link = page.get_by_role("link", name="Print on A4")
        expect(link).to_have_attribute("href", "/api/print/senet?paper=a4")
        page.locator("[name=two-board-size]").select_option("large")
        expect(link).to_have_attribute("href", "/api/print/two-large?paper=a4")
