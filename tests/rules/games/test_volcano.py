from random import Random

import pytest

from rules.errors import Illegal
from rules.games.volcano.eruptions import SQUARES
from rules.pieces import Colour, Piece
from tests.rules.playing import (
    count_sequences,
    get_illegal_reason,
    get_notations,
    play_actions,
    replace_state,
    start_game,
)
from tests.rules.tabletop import SIZES

BOARD = (
    "board blue yellow cyan red cyan red orange purple clear red orange yellow green clear clear "
    "green purple blue orange blue purple cyan green yellow"
)
COLOURS = {"r": Colour.RED, "g": Colour.GREEN, "b": Colour.BLUE}


def start_volcano(count=2):
    return start_game("volcano", count).play(BOARD)


def parse_pieces(text):
    """Return the pieces that `text` names by colour and size letters, such as "rSgL"."""
    return tuple(Piece(SIZES[size], COLOURS[colour]) for colour, size in zip(text[::2], text[1::2], strict=True))


def build_position(caps, held="", **stacks):
    heaps = tuple(parse_pieces(stacks.get(cell, "")) for cell in SQUARES)
    return replace_state(
        start_game("volcano"), stacks=heaps, caps=frozenset(caps.split()), captured=(parse_pieces(held), ())
    )


def test_line_counts():
    assert [count_sequences(start_volcano(), depth) for depth in (1, 2, 3)] == [25, 653, 20816]


def test_the_board_comes_first_and_is_no_turn():
    position = start_game("volcano")
    assert not position.actions
    assert "nests come first" in get_illegal_reason(position, "erupt e2-d3")
    assert "24 nests, not 23" in get_illegal_reason(position, BOARD.removesuffix(" yellow"))
    assert "4 green" in get_illegal_reason(position, BOARD.replace("cyan", "green", 1))
    assert start_volcano().turn == 0
    assert start_volcano().state.caps == {"d1", "a2", "b2", "e2", "a3", "e4"}
    assert position.play(position.game.shuffled(position.state, Random(1)).notation).actions


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("c1-c2", "none on c1"),
        ("e2-c3", "eight squares around"),
        ("a2-b2", "on top of a cap"),
        ("e2-d3", "the red large must flow to c4"),
        ("erupt e2-e1", "the board ends beyond e1"),
        ("erupt e2-e3", "e4 has a cap"),
        ("place red L c3", "no red large"),
        ("erupt e2-d3, erupt b2-b3, place red L a2", "on top of a cap"),
        ("erupt e2-d3, erupt b2-b3, place red L c3, place red L c3", "already"),
        (BOARD, "only once"),
        ("pass", "no passing"),
    ],
)
def test_refusals(lines, reason):
    assert reason in get_illegal_reason(start_volcano(), lines)


def test_a_flow_lands_in_order_and_takes_only_the_same_size():
    after = build_position("a1", a1="bLrSgMrL", c1="gL", d1="gMbS").play("erupt a1-b1").state
    assert [after.get_stack(cell) for cell in SQUARES[:5]] == list(map(parse_pieces, ["bL", "", "gL", "gMbSgM", "rS"]))
    assert (after.captured[0], after.turn) == (parse_pieces("rL"), 1)


def test_a_cap_stops_the_flow():
    after = build_position("a1 d1", a1="rSrMrL").play("erupt a1-b1").state
    assert (after.get_stack("a1"), after.get_stack("c1"), after.get_stack("e1")) == (
        parse_pieces("rSrM"),
        parse_pieces("rL"),
        (),
    )


def test_quiet_steps_and_a_power_play_keep_the_turn():
    position = play_actions(build_position("a1", "rLrL", b1="gL"), "place red L b1, a1-b1")
    assert (position.turn, position.state.captured[0]) == (0, parse_pieces("rL"))
    assert not any(move.startswith("place") for move in get_notations(position))
    assert position.play("erupt b1-c1").state.get_stack("d1") == parse_pieces("rL")


@pytest.mark.parametrize(
    ("held", "won"), [("rSrMrL" * 2 + "rSrM", True), ("rSrMrL" * 2 + "gSgM", False), ("gSbMgL" * 4 + "gSbM", True)]
)
def test_three_plain_trios_or_any_five_win(held, won):
    assert bool(build_position("a1", held, a1="rL", c1="gL").play("erupt a1-b1").outcome) is won


def test_an_allowed_move_follows_what_is_hidden():
    position = start_volcano().play("allow black S e2-d3, green L d3-off, red M off-e2")
    assert position.state.get_stack("e2") == parse_pieces("rSrM")
    assert (position.state.captured[0], position.turn) == (parse_pieces("rL"), 1)
    with pytest.raises(Illegal, match="six caps"):
        start_volcano().play("allow black S e2-off")


def test_two_play_on_when_the_third_withdraws():
    assert play_actions(start_volcano(3), "withdraw blue, erupt e2-d3").turn == 2
