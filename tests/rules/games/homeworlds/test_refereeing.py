"""The referee follows the mat, given constructed readings."""

import pytest

from rules.assistance.teaching import play_sample_game
from rules.pieces import Piece, Pose, Stack
from rules.reading import Reading
from rules.referee import Kind, begin, judge
from tests.rules.games.homeworlds.positions import arrange, parse_bag, start_game

SYSTEMS = {"Home1": "B2 Y1 / G3 Y2 R1", "Vega": "Y3 / G1 / R1"}


def read_bags(bags):
    def create_stack(piece):
        return Stack((Piece(piece.size, piece.colour),), Pose.LYING if piece.points else Pose.UPRIGHT, piece.points)

    return Reading.of({cell: tuple(map(create_stack, bag)) for cell, bag in bags.items() if bag})


def judge_changes(position, **changes):
    bags = {**position.bags, **{cell: parse_bag(text) for cell, text in changes.items()}}
    return judge(begin(position), read_bags(bags))[1]


@pytest.mark.parametrize("shows_whole_turns", [False, True])
def test_a_game_is_followed(shows_whole_turns):
    start = start_game()
    standing = begin(start)
    for position in play_sample_game(start.game):
        if not shows_whole_turns or position.turn != position.before.turn:
            standing, verdict = judge(standing, read_bags(position.bags))
            assert verdict.kind is Kind.LEGAL, position.last
            assert standing.position.bags == position.bags


@pytest.mark.parametrize(
    ("changes", "notations"),
    [
        ({"Home1": "B2 Y1 / G3 Y2", "Mira": "G3 / R1"}, ["Discover R1 Ann G3 Mira"]),
        ({"Home1": "B2 Y1 / G3 Y2", "Vega": "Y3 / G1 R1"}, ["Sacrifice R1 Ann", "Attack R1 Vega"]),
        (
            {"Home1": "B2 Y1 / G3 R1 G1", "Vega": "Y3 / / R1", "Home2": "Y3 B1 / / G3 G1"},
            ["Sacrifice Y2 Ann", "Move G1 Vega Ann", "Pass", "Build G1 Bob"],
        ),
    ],
)
def test_a_turn_is_inferred_from_the_mat(changes, notations):
    verdict = judge_changes(arrange(**SYSTEMS), **changes)
    assert verdict.kind is Kind.LEGAL
    assert [played.action.notation for played in verdict.played] == notations


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"Vega": "Y3 / G1 R1"}, "Red is not available to you at Vega"),
        ({"Vega": "Y3 / G1 G3 / R1"}, "smallest of its colour"),
        ({"Home1": "B2 Y1 / G3 Y2", "Home2": "Y3 B1 / R1 / G3"}, "not connected"),
        ({"Home1": "B2 Y1 / G3 Y2", "Mira": "G2 / R1"}, "not connected"),
        ({"Home2": "Y3 B1 / / G3 G1"}, "It is Ann's turn"),
    ],
)
def test_a_foul_is_called_with_its_rule(changes, reason):
    verdict = judge_changes(arrange(**SYSTEMS), **changes)
    assert verdict.kind is Kind.ILLEGAL
    assert reason in verdict.reason


def test_a_catastrophe_is_inferred_when_its_ships_were_never_seen_to_arrive():
    position = arrange(Home1="B2 Y1 / G3 Y2 R1 R2", Vega="R3 / / R1 G2", Rigel="G3 / B1 B3")
    verdict = judge_changes(position, Home1="B2 Y1 / G3", Vega="")
    assert verdict.played[-1].action.notation == "Catastrophe Vega Red"


def test_a_star_that_awaits_its_ship_is_no_foul():
    assert judge_changes(arrange(**SYSTEMS), Mira="R3").kind is Kind.UNFINISHED


def test_a_homeworld_may_be_set_up_piece_by_piece():
    for text in ("B2", "B2 Y1", "B2 / G3"):
        assert judge_changes(start_game(), Home1=text).kind is Kind.UNFINISHED
