import pytest

from rules.games.courier import Carrier
from rules.pieces import Size
from tests.rules.playing import get_illegal_reason, get_notations, replace_state, start_game
from tests.rules.tabletop import SIZES, Tabletop, parse_single_piece


def build_position(pieces, cargo="8", **fields):
    """Return a position from `pieces` such as "Lc3 lme5", each a large and its cargo.

    Capitals are the first player's.
    """
    carriers = {word[-2:]: Carrier(int(word[0].islower()), SIZES.get(word[1:-2].upper())) for word in pieces.split()}
    return replace_state(start_game("courier", cargo=cargo), carriers=frozenset(carriers.items()), **fields)


def test_where_a_large_may_go():
    assert get_notations(build_position("Lc3 la3")) == {"c3-c5", "c3-e3"}
    assert get_notations(build_position("LSd2 lh8")) == {"d2-c1", "d2-e1", "d2-b2", "d2-f2"}
    assert get_notations(build_position("La7 lc7")) == {"a7-b8+S", "a7-b8+M"}
    assert get_notations(build_position("La1 lc1 la3")) == {"pass"}


@pytest.mark.parametrize(
    ("pieces", "lines", "rule"),
    [
        ("Lc3 lh8", "c3-c1", "toward the far rank"),
        ("LSc3 lh8", "c3-c5", "toward home"),
        ("Lc3 Lc5 lh8", "c3-c5", "c5 is taken"),
        ("La7 lh8", "a7-b8", "must take on a piece"),
        ("La7 lh8", "a7-b8+L", "no large"),
        ("Lc3 lh8", "c3-c5+M", "far rank"),
        ("Lc3 ld6", "c3-c5 raid d6-b8", "Only a loaded large"),
        ("Lc3 lse7", "c3-c5 raid e7-b8", "one square diagonally"),
        ("Lc3 lsd6", "c3-c5 raid d6", "b8 or d8 or f8 or h8"),
        ("Lc3 lh8", "pass", "no move"),
    ],
)
def test_refusals_name_the_rule(pieces, lines, rule):
    assert rule in get_illegal_reason(build_position(pieces), lines)


def test_a_raided_large_stays_if_its_home_is_full_but_the_square_just_left_is_free():
    assert "c3-c5 raid d6" in get_notations(build_position("Lc3 lsd6 lb8 ld8 lf8 LSh8"))
    assert "h8-h6 raid g5-h8" in get_notations(build_position("lsg5 lb8 ld8 lf8 LSh8"))


def test_endings():
    assert build_position("LSd2 lh8", "2", delivered=((Size.MEDIUM,), ())).play("d2-c1").outcome.winners == (0,)
    assert build_position("Lc3 lh8", turns_since_delivery=99, delivered=((), (Size.SMALL,))).play(
        "c3-c5"
    ).outcome.winners == (1,)
    assert build_position("La1 lc1 la3", passes=1).play("pass").outcome.winners == ()


def test_the_camera_waits_while_cargo_is_unloaded():
    table = Tabletop(build_position("LSd2 lh8"))
    assert table.look("d2-c1") == "unfinished"
    assert table.put("c1", "red L").look() == "legal d2-c1"


def test_the_camera_follows_a_raid_step_by_step():
    table = Tabletop(build_position("Lc3 lsd6"))
    assert table.look("c3-c5") == "legal c3-c5"
    assert table.look("d6-b8") == "unfinished"
    assert table.put("b8", "blue L").look() == "legal c3-c5 raid d6-b8 (replaces)"


@pytest.mark.parametrize(
    ("then", "record"),
    [("d8-b8", ["d4-d6 raid e7-d8"]), ("d6-f6", ["d4-d6", "e7-d8"])],
)
def test_what_follows_tells_a_raid_from_a_delivery(then, record):
    table = Tabletop(build_position("Ld4 lse7"))
    table.look("d4-d6")
    table.carry("e7-").put("d8", "blue L").look()
    table.look(then)
    assert table.record == [*record, then]


def test_the_camera_objects_to_cargo_from_nowhere():
    table = Tabletop(build_position("Lc3 lh8"))
    table.carry("c3-c5").pieces["c5"] += parse_single_piece("red M")
    assert table.look().startswith("illegal")
    assert "far rank" in table.verdict.reason
