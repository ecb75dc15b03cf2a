"""The computer invents nothing that lies on the table, and people choose nothing for it."""

import pytest

from companion_web.runtime import computer_service
from rules.records import read_record
from tests.companion_web.page_client import Page


@pytest.fixture
def page(companion, monkeypatch):
    monkeypatch.setattr(computer_service, "MIN_ACTION_SECONDS", 0)
    return Page(companion)


def wait_for_person(page):
    return page.until(lambda game: not game["computerDue"] or "thinking" not in game["headline"]["next"])


def test_a_person_turns_up_the_real_card_that_the_computer_lands_on(page, companion):
    page.do("start", game="expedition", players="red,blue", names=["Easy Bot", "Ann"])
    while not (game := wait_for_person(page))["computerDue"]:
        assert game["length"] < 17
        page.do("tap", notation=companion.games.get_session().position.actions[0].notation)
    assert (game["length"], game["headline"]["next"]) == (17, "Turn one up for Easy Bot")
    page.do("tap", notation="reveal 7h")
    assert page.state["game"]["moves"][17]["notation"] == "reveal 7h"


def test_a_real_card_can_be_played_after_the_computer_has_played_its_virtual_twin(page):
    page.do("start", game="chain-reaction", players="red,blue", names=["Easy Bot", "Ann"])
    for tile in ("6:6", "1:0"):
        wait_for_person(page)
        page.do("tap", notation=f"start {tile}")
    card = page.until(lambda game: game["length"] == 3)["moves"][-1]["notation"].split()[0]
    position = read_record(page.client.get("/api/record").text)
    action = next(action for action in position.actions if action.notation.split()[0] == card)
    page.do("tap", notation=action.notation)
    assert page.state["game"]["moves"][3]["notation"] == action.notation


def test_a_tap_for_a_bot_that_is_thinking_is_refused_but_withdrawing_is_not(page, monkeypatch):
    monkeypatch.setattr(computer_service, "MIN_ACTION_SECONDS", 600)
    page.do("start", game="extinction", players="red,blue", names=["Easy Bot", "Ann"])
    for response in (page.do("tap", notation="d4-e3"), page.do("choose", cells=["d4"], cell="e3")):
        assert "chooses its own moves" in response.json["error"]
    assert page.state["game"]["length"] == 0
    page.do("tap", notation="withdraw blue")
    assert page.state["game"]["stage"] == "over"


def test_redo_outlasts_the_computers_reply_and_leaving_the_game(page):
    page.do("start", game="extinction", players="red,blue", names=["Ann", "Easy Bot"])
    for length, move in ((2, "d2-e1"), (4, "e1-d2")):
        page.do("tap", notation=move)
        game = page.until(lambda game, length=length: game["length"] == length)
    page.do("take-back", number=2)
    page.until(lambda game: game["length"] == 2)
    page.do("leave")
    page.do("resume")
    assert page.state["game"]["redo"] == 4
    page.do("redo")
    assert page.state["game"]["moves"] == game["moves"]
