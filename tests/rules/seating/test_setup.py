from dataclasses import replace

import pytest

from rules.boards import CHESSBOARD
from rules.errors import BadInput
from rules.games.extinction import Extinction
from rules.pieces import Piece, Stack
from rules.position import Position
from rules.reading import CellHypothesis, Reading
from rules.referee import begin, judge
from rules.seating import Orientation
from rules.seating.setup import face_first_mover, seat
from rules.text.sides import parse_colours, read_players
from tests.rules.tabletop import Tabletop, parse_single_piece, play_extinction, summarize_verdict

PLAYERS = ("red", "blue")


def start_table(players=PLAYERS):
    """Each side's colours are dealt round its pieces."""
    colours = [parse_colours(player) for player in players]
    tokens = sorted((bag[0].side, bag[0].size, cell) for cell, bag in play_extinction().bags.items())
    return {
        cell: (Stack((Piece(size, colours[side][index % len(colours[side])]),)),)
        for index, (side, size, cell) in enumerate(tokens)
    }


def camera(table, turn=0, **doubts):
    seating = Orientation(CHESSBOARD, turn)
    cells = dict(Reading.of(table).cells)
    for cell, guesses in doubts.items():
        cells[cell] = tuple(
            CellHypothesis(parse_single_piece(text) if text else (), chance) for text, chance in guesses.items()
        )
    return Reading({seating.tracker_cell(cell): guesses for cell, guesses in cells.items()})


def after(*moves):
    return Tabletop().carry(*moves).pieces


def test_turning_follows_the_corners():
    assert [Orientation(CHESSBOARD, turn).tracker_cell("b1") for turn in range(4)] == ["b1", "h2", "g8", "a7"]
    assert Orientation(CHESSBOARD, 1).for_game(Reading({}, frozenset({"h2"}))).hidden == {"b1"}
    assert Orientation(CHESSBOARD, 1).game_corners(CHESSBOARD.corners)[0] == (400, 0)


@pytest.mark.parametrize("turn", range(4))
def test_the_board_may_be_turned_any_way(turn):
    setup = seat(Extinction, camera(start_table(), turn), PLAYERS)
    assert (setup.ready, setup.seating.turn, setup.table) == (True, turn, start_table())
    assert setup.seating.for_tracker(setup.table) == camera(start_table(), turn).table


@pytest.mark.parametrize("players", [("black", "clear"), ("red+yellow", "green+blue"), ("rainbow", "xeno")])
def test_colours_come_from_the_table(players):
    setup = seat(Extinction, camera(start_table(players), 1))
    assert (setup.ready, setup.game.players, setup.table) == (True, players, start_table(players))


def test_a_soft_eye_adds_no_colour_and_still_starts():
    reading = camera(
        start_table(),
        d4={"orange S": 0.5, "red M": 0.3, "red S": 0.03},
        c3={"red L": 0.7, "red S": 0.2},
        h1={"clear S": 0.6, "": 0.4},
    )
    setup = seat(Extinction, reading)
    assert (setup.ready, setup.game.players, setup.table) == (True, PLAYERS, start_table())


def test_whoever_moves_first_is_the_first_player():
    setup = seat(Extinction, camera(start_table()))
    assert face_first_mover(setup, camera(after("d4-e3"))) is None
    assert face_first_mover(setup, camera(after("e5-"))) is None
    reading = camera(after("e5-d6"))
    other = face_first_mover(setup, reading)
    assert other.game.players == ("blue", "red")
    _, verdict = judge(begin(Position.start(other.game), other.table), other.seating.for_game(reading))
    assert summarize_verdict(verdict) == "legal d4-e3"


def test_missing_and_misplaced_pieces_are_named():
    setup = seat(Extinction, camera(after("a2-", "h5-h4"), 3), PLAYERS)
    assert not setup.ready
    assert {arrow.words for arrow in setup.verdict.put_back} == {
        "Put Red's Queen on a2.",
        "Move Blue's Drone from h4 to h5.",
    }


def test_an_empty_board_is_not_ready():
    assert len(seat(Extinction, Reading({})).verdict.put_back) == 30


def test_a_confident_swap_is_reported():
    reading = camera(start_table(), d4={"red M": 0.88, "red S": 0.03}, c3={"red S": 0.88, "red M": 0.03})
    setup = seat(Extinction, reading, PLAYERS)
    assert (setup.ready, setup.nearly, setup.verdict.cells) == (False, False, {"c3", "d4"})


@pytest.mark.parametrize(("players", "move"), [(PLAYERS, "d4-e3"), (None, "e5-d6")])
def test_a_first_move_from_a_nearly_right_table_starts_the_game(players, move):
    before = seat(Extinction, camera(after("a2-")), players)
    assert (before.ready, before.nearly) == (False, True)
    setup = seat(Extinction, camera(after("a2-", move)), players, before=before)
    assert setup.ready
    _, verdict = judge(begin(Position.start(setup.game), setup.table), Reading.of(setup.seen))
    assert summarize_verdict(verdict) == "legal d4-e3"


def test_it_does_so_even_if_the_mover_s_hand_was_seen_over_the_pieces():
    before = seat(Extinction, camera(after("a2-")), PLAYERS)
    under_a_hand = replace(seen := camera(after("a2-")), hidden=frozenset(sorted(seen.table)[-6:]))
    before = seat(Extinction, under_a_hand, PLAYERS, before=before)
    assert "Out of sight" in before.verdict.reason
    assert seat(Extinction, camera(after("a2-", "d4-e3")), PLAYERS, before=before).ready


def test_the_last_piece_put_in_the_wrong_place_is_not_a_first_move():
    before = seat(Extinction, camera(after("d4-")), PLAYERS)
    assert not seat(Extinction, camera(after("d4-e3")), PLAYERS, before=before).ready


def test_players_are_named_by_colour():
    assert read_players("Red + Yellow , XENO") == ("red+yellow", "xeno")
    with pytest.raises(BadInput, match='"mauve" is not a pyramid colour'):
        read_players("mauve,blue")
    with pytest.raises(BadInput, match="both have red"):
        read_players("rainbow,red")
