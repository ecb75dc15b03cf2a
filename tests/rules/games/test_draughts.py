import pytest

from rules.games.draughts import Man
from tests.rules.playing import get_illegal_reason, get_notations, play_actions, replace_state, start_game
from tests.rules.tabletop import SIZES, Tabletop, parse_single_piece


def build_position(pieces, **fields):
    """Return a position from `pieces` such as "LMc3 sd4". Capitals are the first player's."""
    men = {
        word[-2:]: Man(int(word[0].islower()), frozenset(SIZES[c] for c in word[:-2].upper()), len(word) > 3)
        for word in pieces.split()
    }
    return replace_state(start_game("draughts"), men=frozenset(men.items()), **fields)


def test_plain_draughts_gives_the_published_move_counts():
    level, counts = [start_game("draughts", sizes="off")], []
    for _ in range(5):
        level = [position.after(action) for position in level for action in position.actions]
        counts.append(len(level))
    assert counts == [7, 49, 302, 1469, 7361]


@pytest.mark.parametrize(
    ("pieces", "lines", "rule"),
    [
        ("Sc3 sh8", "c3-c4", "diagonally"),
        ("Sc3 sh8", "c3-b2", "Only a tree may go backward"),
        ("Sc3 Sd4 sh8", "c3-d4", "empty square"),
        ("Sc3 Sd4 sh8", "c3xe5", "your own piece"),
        ("Sc3 md4", "c3xe5", "same number of pips or fewer"),
        ("Lc3 lsd4", "c3xe5", "same number of pips or fewer"),
        ("Sc3 sd4", "c3-b4", "compulsory"),
        ("Sc3 sd4", "c3-e5", "write c3xe5"),
        ("Sc3 sd4 sf6", "c3xe5", "taken to its end: c3xe5xg7"),
        ("Sb6 sc7 se7", "b6xd8xf6", "backward"),
        ("Sg7 sa7", "g7-h8", "must be crowned"),
        ("Sg7 sa7", "g7-h8+S", "size that the stack lacks"),
        ("Sg7 Ma1 Mc1 Me1 Mg1 sa7", "g7-h8+M", "no lost medium"),
        ("Sc3 sa7", "c3-d4+M", "far rank"),
        ("MSh8 sa7", "crown h8 L", "Only a single"),
        ("Sc3 sa7", "a7-b6", "Red's turn"),
    ],
)
def test_refusals_name_the_rule(pieces, lines, rule):
    assert rule in get_illegal_reason(build_position(pieces), lines)


def test_a_tree_jumps_round_to_where_it_began_and_is_not_crowned_on_the_way():
    position = build_position("MSd4 sc5 sc7 se7 se5 sh8")
    assert get_notations(position) == {"d4xb6xd8xf6xd4", "d4xf6xd8xb6xd4"}
    assert set(position.play("d4xf6xd8xb6xd4").bags) == {"d4", "h8"}


def test_a_waiting_single_is_crowned_without_using_the_turn_and_before_losing():
    position = build_position("Sh8 sa7")
    assert not position.outcome
    assert get_notations(position) == {"crown h8 M", "crown h8 L"}
    assert get_notations(position.play("crown h8 L")) == {"h8-g7"}


def test_endings():
    assert build_position("Sc3 sd4").play("c3xe5").outcome.winners == (0,)
    assert build_position("MSc3 sh8", quiet=79).play("c3-d4").outcome.winners == ()
    assert not build_position("Sc3 sh8", quiet=79).play("c3-d4").outcome
    assert build_position("MSc3 Mg1 sh2", quiet=79).play("c3-d4").outcome.winners == (0,)


def test_a_plain_king_needs_no_crown():
    position = replace_state(start_game("draughts", sizes="off"), men=build_position("Sf6 lg7 la7").state.men)
    assert get_notations(play_actions(position, "f6xh8,a7-b6")) == {"h8-g7"}


@pytest.mark.parametrize("steps", [["c3-e5", "e5-g7", "d4-", "f6-"], ["d4-", "c3-e5", "f6-", "e5-g7"]])
def test_the_camera_follows_a_jump_hop_by_hop(steps):
    table = Tabletop(build_position("Sc3 sd4 sf6 sa7"))
    for step in steps[:-1]:
        assert table.look(step) in ("unfinished", None)
    assert table.look(steps[-1]) == "legal c3xe5xg7"


def test_the_camera_waits_for_the_crown():
    table = Tabletop(build_position("Sg7 sa7"))
    assert table.look("g7-h8") == "unfinished"
    table.pieces["h8"] += parse_single_piece("red L")
    assert table.look() == "legal g7-h8+L"


@pytest.mark.parametrize(
    ("pieces", "steps", "rule"),
    [
        ("Sc3 sd4 sf6 sa7", ["c3-e5", "d4-", "a7-b6"], "taken to its end"),
        ("Sc3 sd4 sa7", ["c3-e5", "a7-b6"], "Take Blue's small off d4"),
        ("Sc3 ld4 sa7", ["c3-e5", "d4-"], "pips or fewer"),
    ],
)
def test_the_camera_names_a_bad_jump(pieces, steps, rule):
    table = Tabletop(build_position(pieces))
    assert table.look(*steps) == "illegal c3xe5"
    assert rule in table.verdict.reason
