"""Seats and colours in games that start on an empty board."""

import pytest

from rules.games import GAMES
from rules.position import Position
from rules.reading import Die, Reading
from rules.records import read_record, write_record
from rules.referee import Tapped, begin, judge
from rules.seating.reseating import reseat
from rules.seating.setup import seat
from tests.rules.tabletop import parse_single_piece, summarize_verdict


class FakeCamera:
    def __init__(self, game, players=None):
        self.named, self.pieces = bool(players), {}
        self.setup = seat(GAMES[game], Reading({}), players)
        assert self.setup.ready
        self.standing = begin(Position.start(self.setup.game))

    def see(self, cell=None, piece=None, throw=()):
        self.pieces |= {cell: parse_single_piece(piece)} if cell else {}
        reading = Reading(Reading.of(self.pieces).cells, throw=tuple(map(Die, throw)))
        self.setup, self.standing = reseat(self.setup, self.standing, reading, named=self.named)
        return self.tell(self.setup.seating.for_game(reading))

    def tell(self, event):
        self.standing, verdict = judge(self.standing, event)
        return summarize_verdict(verdict)


@pytest.mark.parametrize(("first", "second"), [("A1", "B1"), ("B1", "A1")])
def test_the_first_player_may_take_either_side_of_ur(first, second):
    camera = FakeCamera("ur", ("red", "blue"))
    assert camera.see(first, "red M") == "legal enter M"
    assert camera.see(second, "blue S") == "legal enter S"


def test_the_first_player_may_take_any_tile_and_then_the_seats_are_fixed():
    camera = FakeCamera("rose", ("red", "blue", "green"))
    camera.see(throw=[2])
    assert camera.see("C4", "red M") == "legal enter M"
    camera.see(throw=[1])
    assert camera.see("A", "blue M").startswith("illegal")
    del camera.pieces["A"]
    assert camera.see("D", "blue M") == "legal enter M"


def test_colours_are_learned_as_they_enter():
    camera = FakeCamera("senet")
    for roll, colour in enumerate(["blue", "green", "yellow"], 1):
        camera.see(throw=[roll])
        assert camera.see(str(roll), f"{colour} L") == "legal enter L"
    assert camera.standing.position.game.players == ("yellow+blue", "green")
    assert camera.standing.position.length == 6


def test_named_players_keep_their_colours():
    camera = FakeCamera("senet", ("red", "blue"))
    camera.see(throw=[3])
    assert camera.see("3", "blue L").startswith("illegal")


def test_a_record_that_names_a_player_survives_the_renaming():
    camera = FakeCamera("chain-reaction")
    for line in ["start 3:2", "start 1:1", "7d 6:1", "Kc red 6:1", "Qh 3:2 M"]:
        camera.tell(Tapped(line))
    assert camera.see("B", "green M") is None
    position = camera.standing.position
    assert position.history[3].action.notation == "Kc green 6:1"
    assert read_record(write_record(position)).state == position.state
