"""The computer in a seat, by tapping and before a camera."""

import pytest

from companion_web.runtime import computer_service
from rules.opponent import compute_hint
from rules.reading import Reading
from tests.companion_web.page_client import Page
from tests.companion_web.scripted import seen, table_after


@pytest.fixture
def page(companion, monkeypatch):
    monkeypatch.setattr(computer_service, "MIN_ACTION_SECONDS", 0)
    return Page(companion)


def start(page, game, *names, **more):
    assert page.do("start", game=game, players="red,blue", names=names, **more).status_code == 200


def after(page, length):
    return page.until(lambda game: game["length"] >= length and not game["computerDue"])


@pytest.fixture
def told(page, tracker):
    """Before a camera, a person has moved, and the computer has said its reply. Gives that reply."""
    start(page, "extinction", "Ann", "Easy Bot", camera="browser")
    page.show(tracker, seen())
    page.show(tracker, seen("d2-e1"))
    return after(page, 2)["moves"][-1]["notation"]


def another(move):
    return "h5-h4" if move.startswith("e8") or move.endswith("d8") else "e8-d8"


def test_it_answers_a_tap_and_says_and_draws_its_move(page):
    start(page, "extinction", "", "Normal Bot")
    page.do("tap", notation="d2-e1")
    game = after(page, 2)
    move = game["moves"][-1]
    assert (game["headline"]["title"], game["headline"]["text"]) == ("Normal Bot", f"{move['words']}.")
    assert [f"{arrow['source']}-{arrow['target']}" for arrow in game["arrows"]] == [move["notation"]]


def test_take_back_undoes_the_persons_move_too_and_the_same_reply_comes_again(page):
    start(page, "extinction", "", "Easy Bot")
    page.do("tap", notation="d2-e1")
    first = after(page, 2)
    page.do("take-back", number=first["lastChoice"])
    assert page.state["game"]["length"] == 0
    page.do("tap", notation="d2-e1")
    assert after(page, 2)["moves"] == first["moves"]


def test_it_keeps_its_seat_through_a_resume_and_a_rematch(page):
    start(page, "extinction", "Ann", "Easy Bot")
    page.do("tap", notation="d2-e1")
    saved = after(page, 2)["savedAs"]
    page.do("leave")
    page.do("resume", game=saved)
    page.do("tap", notation="e1-d2")
    after(page, 4)
    page.do("rematch")
    game = after(page, 1)
    assert [(player["name"], player["due"]) for player in game["players"]] == [("Easy Bot", False), ("Ann", True)]


def test_it_rolls_for_itself(page):
    start(page, "senet", "Easy Bot", "")
    assert [move["notation"].split()[0] for move in after(page, 2)["moves"]] == ["roll", "enter"]


def test_a_person_may_roll_real_dice_for_it(page):
    page.do("real-dice", real=True)
    start(page, "senet", "Easy Bot", "")
    game = page.until(lambda game: game["headline"]["next"] == "Roll for Easy Bot")
    assert (game["length"], game["roll"]["count"]) == (0, 1)
    page.do("roll", dice="pips", faces=[5])
    assert after(page, 2)["lastCells"] == ["5"]


def test_a_person_turns_up_its_first_domino_and_it_then_plays_its_own_cards(page):
    page.do("real-dice", real=True)
    start(page, "chain-reaction", "Easy Bot", "")
    assert page.until(lambda game: game["headline"]["next"] == "Turn one up for Easy Bot")["offers"]["buttons"]
    for tile in ("6:6", "1:0"):
        page.do("tap", notation=f"start {tile}")
    assert "deals its own cards" in after(page, 3)["prompt"]


@pytest.mark.parametrize("game", ["volcano", "martian-chess", "pikemen", "forge", "sandships", "tarot-ludo"])
def test_it_can_take_every_seat(page, game):
    start(page, game, "Easy Bot 1", "Easy Bot 2")
    if game == "volcano":
        page.do("tap", notation=page.state["game"]["offers"]["buttons"][0]["notation"])
    moves = page.until(lambda game: game["length"] > 7)["moves"]
    assert len({move["notation"] for move in moves}) > 3
    assert page.state["problem"] == ""


def test_the_camera_waits_for_its_move_to_be_made(page, tracker, told):
    game = page.state["game"]
    assert (game["headline"]["title"], game["headline"]["next"]) == ("Easy Bot", "Make its move on the table")
    assert [f"{arrow['source']}-{arrow['target']}" for arrow in game["arrows"]] == [told]
    game = page.show(tracker, seen("d2-e1", told))
    assert (game["headline"]["title"], game["headline"]["next"], game["arrows"]) == ("In place", "Ann to move", [])


@pytest.mark.parametrize("at_first", [True, False], ids=["in place of its move", "after its move was made"])
def test_another_legal_move_for_it_is_put_right(page, tracker, told, at_first):
    if not at_first:
        page.show(tracker, seen("d2-e1", told))
    game = page.show(tracker, seen("d2-e1", another(told)))
    assert game["headline"]["title"] == ("Not its move" if at_first else "Put it right")
    assert game["moves"][-1]["notation"] == told
    assert told[3:] in [arrow["target"] for arrow in game["arrows"]]
    assert page.show(tracker, seen("d2-e1", told))["headline"]["title"] == "In place"


def test_a_move_made_for_it_before_it_has_spoken_does_not_count(page, tracker, told):
    page.do("take-back", number=1)
    page.show(tracker, seen())
    page.show(tracker, seen("d2-e1", another(told)))
    game = after(page, 2)
    assert (game["moves"][-1]["notation"], game["headline"]["title"]) == (told, "Not its move")


def test_a_lifted_piece_has_its_places_marked(page, tracker):
    start(page, "extinction", camera="browser")
    page.show(tracker, seen())
    game = page.show(tracker, Reading.of({cell: stacks for cell, stacks in table_after().items() if cell != "d1"}))
    assert (game["offers"]["cells"], game["offers"]["targets"]) == (["d1"], ["e1", "f1"])


def test_a_hint_has_its_arrow_and_only_for_the_moment_asked_about(page, companion):
    start(page, "draughts")
    moment = page.state["game"]["moment"]
    answer = page.client.get("/api/hint", query_string={"moment": moment}).json
    action = compute_hint(companion.games.get_session().position).action
    assert (answer["words"], answer["arrows"][0]["source"], answer["arrows"][0]["target"]) == (
        action.words,
        *action.cells,
    )
    page.do("tap", notation=action.notation)
    assert "moved on" in page.client.get("/api/hint", query_string={"moment": moment}).json["error"]
