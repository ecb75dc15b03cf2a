"""Players overrule the page."""

import random
from dataclasses import replace

import pytest

from companion_web.play import corrections, editing
from companion_web.play.dice import complete_roll
from companion_web.play.session import Session
from companion_web.storage.store import Store
from rules.assistance.corrections import find_last_choice
from rules.game.conformance import rearrange_randomly
from rules.games import GAMES
from rules.reading import Reading
from rules.referee import Overruled, Tapped, begin
from rules.text.sides import get_default_players
from tests.companion_web.page_client import Page
from tests.companion_web.scripted import EXTINCTION, WHOLE_GAME, seen, table_after


@pytest.fixture
def page(companion, tracker):
    """A game before the camera, with the board turned. `page.stand` puts up a table."""
    page = Page(companion)
    page.do("start", game="extinction", camera="browser", players="red,blue")

    def stand(*moves):
        companion.run_job(lambda: companion.games.get_session().on_reading(seen(*moves, turn=1)))
        return page.state["game"]

    page.stand = stand
    stand()
    return page


def moves(page):
    return [move["notation"] for move in page.state["game"]["moves"]]


def title(game):
    return game["headline"]["title"]


def play(page, *game):
    for count in range(1, len(game) + 1):
        page.stand(*game[:count])


def test_moves_taken_back_are_guided_home_and_not_replayed_on_the_way(page, tracker, tmp_path):
    play(page, "d4-e3", "e5-d6")
    page.do("take-back", number=1)
    assert {(a["source"], a["target"]) for a in page.state["game"]["arrows"]} == {("e3", "d4"), ("d6", "e5")}
    assert Store(tmp_path).games.find_unfinished()[1].length == 0
    assert (title(page.stand("d4-e3")), moves(page)) == ("Put it right", [])
    assert title(page.stand()) == "Back in place"
    assert tracker.confirmed[-1] == seen(turn=1).table
    assert (title(page.stand("d4-e3")), moves(page)) == ("Legal", ["d4-e3"])


def test_a_piece_may_go_straight_to_its_new_square(page):
    play(page, "d4-e3")
    page.do("take-back", number=1)
    assert (title(page.stand("d4-c5")), moves(page)) == ("Legal", ["d4-c5"])


def test_a_hand_over_the_move_is_not_its_undoing(page, companion):
    play(page, "d4-e3")
    page.do("take-back", number=1)
    covered = replace(seen("d4-e3", turn=1), hidden=frozenset(companion.games.get_session().position.game.board.cells))
    companion.run_job(lambda: companion.games.get_session().on_reading(covered))
    assert (title(page.stand("d4-e3")), moves(page)) == ("Put it right", [])


def test_putting_the_pieces_back_offers_the_take_back(page):
    play(page, "d4-e3", "e5-d6")
    assert page.state["game"]["putBackTo"] is None
    assert page.stand("d4-e3")["putBackTo"] == 2
    page.do("take-back", number=2)
    assert (title(page.state["game"]), moves(page)) == ("Corrected", ["d4-e3"])


def test_a_win_can_be_taken_back_and_the_victim_keeps_its_colour(tracker):
    players = ("red", "blue+green+cyan")
    session = Session.start(EXTINCTION, players)
    session.use_camera(tracker)
    for count in range(len(WHOLE_GAME) + 1):
        session.on_reading(seen(*WHOLE_GAME[:count], players=players))
    session.overrule(corrections.take_back(session.position, 5))
    assert not session.position.outcome
    assert session.standing.table == table_after(*WHOLE_GAME[:4], players=players)


@pytest.mark.parametrize(
    ("read", "words", "real"),
    [
        ("d4-e4", "Pawn d4 to e3", ["d4-e3"]),
        ("d4-f2", "Pawn d4 to e3", ["d4-e3"]),
        ("d4-e4", "The table is just as in the diagram", []),
        ("d4-e3", "Nothing happened", []),
    ],
)
def test_a_misread_is_fixed_in_two_taps_and_reaches_the_tracker(page, tracker, read, words, real):
    assert page.stand(read)["mayBeMisread"]
    assert words in page.do("misread").json["options"]
    page.do("misread", words=words)
    assert (title(page.state["game"]), moves(page)) == ("Corrected", real)
    assert tracker.confirmed[-1] == seen(*real, turn=1).table


def test_a_misread_can_be_typed_but_must_be_legal(page):
    page.stand("d4-e4")
    assert "diagonally" in page.do("misread", notation="d4-d5").json["error"]
    assert page.do("misread", words="Something never offered").status_code == 409
    page.do("misread", notation="A4 - A5")
    assert moves(page) == ["a4-a5"]


def test_an_earlier_move_is_corrected_and_later_ones_kept(page):
    play(page, "d4-e3", "e5-d6", "a4-a5")
    assert ["Pawn d4 to f2", "d4-f2"] in page.do("correct", number=1).json["options"]
    page.do("correct", number=1, notation="d4-f2")
    assert moves(page) == ["d4-f2", "e5-d6", "a4-a5"]
    assert [(a["source"], a["target"]) for a in page.state["game"]["arrows"]] == [("e3", "f2")]
    assert title(page.stand("d4-f2", "e5-d6", "a4-a5")) == "Back in place"


def test_later_moves_are_dropped_only_after_a_warning(page):
    play(page, *WHOLE_GAME[:4])
    assert page.do("correct", number=1, notation="d4-e3").json == {"lost": 2}
    assert "not legal at move 1" in page.do("correct", number=1, notation="d4-d5").json["error"]
    assert "no move 9" in page.do("take-back", number=9).json["error"]
    assert moves(page) == WHOLE_GAME[:4]
    page.do("correct", number=1, notation="d4-e3", sure=True)
    assert moves(page) == ["d4-e3", "e6-d5"]


def test_nothing_counts_in_a_pause_but_the_table_at_its_end(page):
    page.do("pause", paused=True)
    assert title(page.stand("d4-d5")) == "Paused"
    assert "paused" in page.do("tap", notation="d4-e3").json["error"]
    page.stand("d4-e3")
    assert moves(page) == []
    page.do("pause", paused=False)
    assert moves(page) == ["d4-e3"]


def test_the_page_catches_up_with_a_table_that_has_played_on(page, tracker):
    missed = ["d4-e3", "e5-d6", "a4-a5", "h5-h4", "d1-e1"]
    assert page.stand(*missed)["headline"]["text"].startswith("Caught up with 5 moves")
    assert sorted(moves(page)) == sorted(missed)
    assert tracker.confirmed[-1] == seen(*missed, turn=1).table


def test_no_way_is_invented_to_an_illegal_table(page):
    assert page.stand("d4-d5")["drifted"]
    assert page.do("follow-table").json == {"options": []}


def test_an_allowed_move_is_stored_reaches_the_tracker_and_can_be_taken_back(page, tracker, tmp_path):
    assert page.do("allow", notation="allow red S d4-d5").status_code == 409
    page.do("allow", notation=page.stand("d4-d5")["allowable"])
    assert (title(page.state["game"]), tracker.confirmed[-1]) == ("Allowed", seen("d4-d5", turn=1).table)
    assert (title(page.stand("d4-d5", "e5-d6")), moves(page)) == ("Legal", ["allow red S d4-d5", "e5-d6"])
    assert Store(tmp_path).games.find_unfinished()[1].length == 2
    page.do("take-back", number=1)
    assert title(page.stand()) == "Back in place"


def test_a_typed_move_can_be_allowed_before_it_is_made(page):
    page.do("tap", notation="D4 - D5")
    page.do("allow", notation=page.state["game"]["allowable"])
    assert [(a["source"], a["target"]) for a in page.state["game"]["arrows"]] == [("d4", "d5")]


def test_a_drifted_table_is_taken_as_it_stands(page, tracker):
    page.stand("d4-d5", "e5-e1")
    page.do("edit", pieces=page.do("edit", seen=True).json["pieces"], turn=1)
    assert (moves(page), page.state["game"]["headline"]["next"]) == (["edit"], "Blue to move")
    assert tracker.confirmed[-1] == seen("d4-d5", "e5-e1", turn=1).table


@pytest.mark.parametrize(
    ("pieces", "turn"),
    [
        ([], 0),
        ([], 2),
        ([7], 0),
        ([{"cell": "z9", "size": 1, "side": 0}], 0),
        ([{"cell": "a1", "size": 4, "side": 0}], 0),
    ],
)
def test_an_edit_that_cannot_stand_changes_nothing(page, pieces, turn):
    assert (page.do("edit", pieces=pieces, turn=turn).status_code, moves(page)) == (400, [])


@pytest.mark.parametrize("kind", GAMES.values(), ids=GAMES)
def test_every_game_can_be_overruled(kind, tracker):
    random.seed(6)
    session = Session.start(kind, get_default_players(kind.about.player_counts[0]))
    session.use_camera(tracker)
    start = session.position
    laid_out = start.game.shuffled(start.state, random.Random(0))
    session.on_reading(Reading.of(begin(start.after(laid_out) if laid_out else start).table))

    def lay_out():
        session.on_reading(Reading.of(session.setup.seating.for_tracker(session.standing.table)))

    while session.position.length < 8 or session.position.bags == find_last_choice(session.position).before.bags:
        at = session.position
        notation = random.choice(at.actions).notation if at.actions else complete_roll(at, "pips", [])
        if not at.play(notation).outcome:  # A random Homeworlds player may abandon their own home.
            session.on_tap(Tapped(notation))
            lay_out()
    played, last = session.position, find_last_choice(session.position)
    same, lost = corrections.correct_action(played, 1, played.history[0].action.notation)
    assert (same.position.history, lost) == (played.history, 0)
    assert corrections.list_misread_options(session.standing)["Nothing happened"].position is last.before

    session.overrule(corrections.take_back(played, last.length))
    assert session.verdict.put_back
    never_guessed = last.before.roll or last.last.action.picks
    assert never_guessed or corrections.list_ways_to_follow(session.standing)
    lay_out()
    assert (session.position, session.verdict.kind) == (last.before, "restored")

    session.overrule(Overruled(played, ""))
    rearranged = rearrange_randomly(played, random.Random(6))
    session.overrule(editing.create_overruling(played, rearranged.last.action))
    lay_out()
    assert (session.position.bags, session.standing.notice) == (rearranged.bags, None)
    assert corrections.correct_action(session.position, 1, played.history[0].action.notation)[1] == 0
