"""Games in which colour is nobody's, stacks hide pieces, or the way that a piece points counts."""

from dataclasses import replace

import pytest

from rules.pieces import Colour, Piece, Pose, Size, Stack
from rules.reading import CellHypothesis, Reading
from rules.referee import begin
from rules.seating import Seats, advance
from rules.seating.orientation import orientations
from tests.rules.games.test_martian_chess import build_position
from tests.rules.games.test_volcano import BOARD, start_volcano
from tests.rules.playing import play_actions, start_game
from tests.rules.tabletop import Tabletop, parse_single_piece


def martians(**pieces):
    """From such as d4="red L"."""
    position = build_position(" ".join(text[-1] + cell for cell, text in pieces.items()))
    return Tabletop(position, {cell: parse_single_piece(text) for cell, text in pieces.items()})


def queens():
    return martians(a1="red S", d2="red L", d5="blue L", a5="green L", d8="yellow L", a8="red S")


def test_colour_tells_which_piece_of_its_own_size_a_queen_took():
    assert queens().look("d2-d5") == "legal d2xd5"
    assert queens().look("d2-a5") == "legal d2xa5"


def test_a_lifted_queen_has_captured_nothing():
    assert queens().look("d2-") == "unfinished"


def test_a_queen_that_takes_its_own_colour_is_asked_about_until_play_goes_on():
    table = martians(a1="red S", d2="red L", d5="red L", a8="blue S")
    assert table.look("d2-", hidden=["d4"]) == "unfinished"
    assert table.look() == "unsure"
    assert table.look("a8-b7") == "legal d2xd5 a8-b7"


def test_a_capture_through_a_piece_is_seen_though_only_a_colour_changed():
    table = queens()
    assert table.look("d2-d8") == "illegal d2xd8"
    assert "d5 is in the way" in table.verdict.reason


def test_a_piece_in_another_zone_is_not_yours():
    table = Tabletop(play_actions(start_game("martian-chess"), "b3-a2"))
    assert table.look("d3-d4") == "illegal d3-d4"
    assert "in Red's zone" in table.verdict.reason


def test_a_foul_that_two_moves_would_explain_is_asked_about():
    table = martians(a1="red S", d4="red L", a8="red S")
    assert table.look("d4-c6") == "unsure"
    assert table.answer("That was not a legal move") == "illegal d4-c6"


def test_promotions():
    table = martians(a1="red S", b2="blue S", a8="red S")
    assert table.look("a1+b2") == "unfinished"
    assert table.put("b2", "green L").look() == "illegal a1-b2+L"
    assert table.put("b2", "green M").look() == "legal a1-b2+M"


def test_whoever_moves_first_has_the_first_zone():
    position = start_game("martian-chess")
    seats, standing = advance(Seats(named=False), begin(position), Reading.of(begin(position).table))
    moved = Reading.of(Tabletop(position).carry("a6-a4").pieces)
    seats, standing = advance(seats, standing, moved)
    assert "d5" in seats.setup.seating.for_game(moved).table


def lying(text, way):
    return (replace(parse_single_piece(text)[0], pose=Pose.LYING, points=way),)


def test_pikemen_is_followed_by_the_way_that_pieces_point():
    table = Tabletop(start_game("pikemen"))
    table.pieces["e1"] = lying("red S", "NE")
    assert table.look() == "legal point e1 NE"
    table.pieces["h4"] = lying("blue S", "W")
    assert table.look() == "legal point h4 W"
    assert table.look("e1-e4") == "illegal e1-e4 NE"
    assert table.look("e4-g3") == "legal e1-g3 NE"
    table.pieces["g3"] = lying("red S", "N")
    assert table.look() == "legal e1-g3 N (replaces)"


def test_pointing_out_of_turn_says_how_to_put_it_back():
    table = Tabletop(play_actions(start_game("pikemen"), "point e1 NE, point h4 W"))
    table.pieces["h5"] = lying("blue M", "S")
    assert table.look() == "illegal point h5 S"
    assert [arrow.words for arrow in table.verdict.put_back] == ["Stand Blue's medium up on h5."]


@pytest.mark.parametrize("seating", orientations(start_game("pikemen").game.board, mirrors=True))
def test_a_piece_points_at_the_same_square_however_the_board_is_turned(seating):
    ((cell, (stack,)),) = seating.for_tracker({"c3": lying("red S", "N")}).items()
    ahead = seating.tracker_cell("c4")
    assert (
        stack.points
        == {(0, 1): "N", (0, -1): "S", (1, 0): "E", (-1, 0): "W"}[
            ord(ahead[0]) - ord(cell[0]), int(ahead[1]) - int(cell[1])
        ]
    )
    assert seating.for_game(Reading.of({cell: (stack,)})).table == {"c3": lying("red S", "N")}


def shown(position):
    """What a camera reads of each stack: its top, and the nest beneath a cap."""
    tops = {cell: stacks[0].pieces[-2:] for cell, stacks in begin(position).table.items()}
    return {cell: (Stack(top if top[-1].colour is Colour.BLACK else top[-1:]),) for cell, top in tops.items()}


def test_the_nests_are_read_at_set_up_and_a_doubt_is_settled_by_counting():
    cells = dict(Reading.of(shown(start_volcano())).cells)
    cells["a1"] = (CellHypothesis(parse_single_piece("cyan L"), 0.7), CellHypothesis(parse_single_piece("blue L"), 0.3))
    cells["d1"] = (CellHypothesis((Stack((Piece(Size.LARGE, Colour.RED), Piece(Size.SMALL, Colour.WHITE))),)),)
    seats, standing = advance(Seats(), begin(start_game("volcano")), Reading(cells))
    assert seats.seated
    assert standing.position.last.action.notation == BOARD
    assert [piece.size.letter for piece in standing.table["d1"][0].pieces] == ["S", "M", "L", "S"]


@pytest.mark.parametrize(
    "lines",
    [
        "erupt e2-d3",
        "e2-e1",
        "e2-e1, d1-e2",
        "erupt a3-a4, erupt a4-b4",
        "e2-e3, e4-e5, b2-b1, erupt e3-d3",
        "erupt e2-d3, erupt b2-b3",
    ],
)
def test_a_volcano_turn_is_worked_out_from_the_tops(lines):
    table, after = Tabletop(start_volcano()), play_actions(start_volcano(), lines)
    table.pieces = shown(after)
    assert table.look().startswith("legal")
    assert table.standing.position.state == after.state


def test_a_power_play_and_an_eruption_in_one_go():
    position = play_actions(start_volcano(), "erupt e2-d3, erupt b2-b3")
    table, after = Tabletop(position), play_actions(position, "place red L e5, erupt a2-b2")
    table.pieces = shown(after)
    assert table.look() == "legal place red L e5 erupt a2-b2"


def test_a_step_that_should_have_erupted():
    table = Tabletop(start_volcano())
    table.pieces["c2"], table.pieces["b2"] = parse_single_piece("black S"), parse_single_piece("orange L")
    assert table.look() == "illegal b2-c2"
    assert "the orange large must flow to d2" in table.verdict.reason


def test_a_lifted_cap_and_a_capture_left_lying_are_waited_for():
    table = Tabletop(start_volcano())
    assert table.put("e2", "red L").look() == "unfinished"
    assert table.verdict.reason == "Waiting for the cap from e2."
    assert table.put("d3", "black S").put("e2", "red S").put("c4", "red L").put("b5", "red M").look() == "unfinished"
    assert table.verdict.reason == "Nearly done. Take the red large off c4."


def test_a_doubt_about_a_flow_waits_until_the_hand_is_off_its_source():
    table = Tabletop(start_volcano())
    table.pieces = shown(start_volcano().play("erupt e2-d3"))
    assert table.look(hidden=["e2", "d3"], doubts={"b5": {"red M": 0.5, "purple L": 0.5}}) == "unfinished"
    assert table.look() == "legal erupt e2-d3"
