import pytest

from rules.assistance.picker import list_offers
from tests.rules.playing import get_illegal_reason, get_notations, play_actions, start_game
from tests.rules.tabletop import Tabletop


def play_from_opening(lines="", **options):
    return play_actions(start_game("chain-reaction", **options), f"start 3:2,start 1:1,{lines}")


@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        ("7d 2:3", "already in Red's map"),
        ("7d 7:1", "double-6 set"),
        ("7d", "must take effect"),
        ("7d 6:1,7d 6:1", "discard pile"),
        ("Qh 1:1 M", "Red's map has no 1:1"),
        ("Qh 3:2 M,2s,Kh 3:2 M", "only for a larger one"),
        ("2s 3:2", "last tile"),
        ("Kc blue 1:1", "last tile"),
        ("7d 6:1,2s,Kc red 6:1", "not one of your own"),
        ("Kc green 1:1", "Nobody is called"),
        ("start 4:4", "Play a card"),
    ],
)
def test_refusals_name_the_rule(lines, rule):
    assert rule in get_illegal_reason(play_from_opening(), lines)


def test_a_returned_tile_gives_back_its_pyramid_and_scores_follow_the_option():
    lines = "7d 6:1,2s,Qh 6:1 M"
    assert play_from_opening(lines).result["score"]["red"]["pips"] == 12
    assert play_from_opening(lines, scoring="occupied").result["score"]["red"]["points"] == 14
    assert play_from_opening(f"{lines},Kc red 1:6").bags == {}


@pytest.mark.parametrize(("passes", "turns"), [("1", 42), ("2", 84)])
def test_the_game_ends_with_the_draw_pile(passes, turns):
    position = play_from_opening(passes=passes)
    while not position.outcome:
        position = position.play(min(get_notations(position)))
    assert position.length == 2 + turns


def test_an_empty_boneyard_ends_the_game():
    position = play_from_opening(set="3")
    for rank, tile in enumerate(["0:0", "1:0", "1:1", "2:0", "2:1", "2:2", "3:0", "3:1"], 2):
        position = play_actions(position, f"{rank}d {tile},{rank}s")
    assert position.play("Ad 3:3").outcome.winners == (0,)


def test_a_card_and_a_domino_are_two_taps_each():
    assert list_offers(play_from_opening(), ["Spades"])[0].notation == "As"
    ends = list_offers(play_from_opening(), ["Diamonds", "7"])
    assert list_offers(play_from_opening(), ["Diamonds", "7", ends[6].label])[1].notation == "7d 6:1"


@pytest.mark.parametrize(("tapped", "then"), [("Qh 3:2 M", None), ("Qh 3:2 L", "illegal")])
def test_a_pyramid_waits_for_its_card_and_must_match_it(tapped, then):
    table = Tabletop(play_from_opening())
    assert table.put("A", "red M").look() == "unfinished"
    assert table.tap(tapped) == f"legal {tapped}"
    assert (table.verdict.then and table.verdict.then.kind) == then


def test_a_pyramid_in_a_rivals_area_is_illegal():
    assert Tabletop(play_from_opening()).put("B", "red M").look() == "illegal"
