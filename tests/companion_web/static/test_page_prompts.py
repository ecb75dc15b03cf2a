"""Each game's first moves, played on a small phone by following only the page's prompts."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from companion_web.web.serving import serving
from rules.games import GAMES
from rules.referee import Tapped

FOLLOW_PROMPTS = Path(__file__).with_name("follow_prompts.js").read_text(encoding="utf-8")
PHONE = (390, 664)


def begin(companion, page, name, *notations, count=2):
    """Starts a game with no camera, and waits for the page to show it."""

    def start():
        players = GAMES[name].usual_players(max(count, GAMES[name].about.player_counts[0]))
        companion.games.start(name, players, {}, "", 0)
        for notation in notations:
            companion.games.get_session().on_tap(Tapped(notation))

    companion.run_job(companion.games.leave)
    expect(page.locator("#lobby")).to_be_visible()
    companion.run_job(start)
    expect(page.locator("#play")).to_be_visible()


@pytest.mark.slow
def test_each_game_is_played_by_following_the_prompts(companion, browse):
    with serving(companion, 0) as address:
        page = browse(address, size=PHONE)
        page.emulate_media(reduced_motion="reduce")
        for name in GAMES:
            begin(companion, page, name)
            assert page.evaluate(FOLLOW_PROMPTS, {"seed": 7, "moves": 3})["moves"] >= 3, name
