import re

import pytest

from rules.errors import BadInput, Illegal, Unreadable
from rules.games.sandships import Sandships
from rules.layout import NOBODY
from rules.records import read_record, write_record
from tests.rules.games.sandships.table import held, sandships

WILD = "roll 6 6 6"
HOMES = "red NW:LM, blue SE:LM"


def on(pieces, *actions, **options):
    return sandships(*actions, pieces=f"{HOMES}, {pieces}", **options)


@pytest.mark.parametrize(
    ("count", "cities"),
    [(2, "red dead blue dead -"), (3, "red dead green dead blue"), (4, "red blue green yellow dead")],
)
def test_set_up(count, cities):
    position = sandships(count=count)
    wanted = ["" if name == "-" else f"{name}:LMS" for name in cities.split()]
    assert [held(position, city) for city in ("NW", "NE", "SE", "SW", "C")] == wanted


@pytest.mark.parametrize(
    ("pieces", "action", "after"),
    [
        ("red NW:S", "launch L NW2", {"NW": "red:MS", "NW2": "red:L"}),
        ("red C:S", "launch S C4", {"C": "", "C4": "red:S"}),
        ("red C1:S", "land C1", {"C": "red:S", "C1": ""}),
        ("red C1:L C:MS, blue C:S", "land C1", {"C": "red:LMS blue:S"}),
        ("red C:SS", "build", {"NW": "red:LMS"}),
        ("red C:SSS", "build", {"NW": "red:LMM"}),
        ("red C1:S", "unfurl C1", {"C1": "red:M"}),
        ("red C1:M", "unfurl C1", {"C1": "red:L"}),
        ("red NW1:S", "move NW1 NW3", {"NW1": "", "NW3": "red:S"}),
        ("red NW1:S", "move NW1 NE4", {"NE4": "red:S"}),
        ("red NW2:S", "move NW2 C1", {"C1": "red:S"}),
        ("red NW1:M, blue NE4:S", "move NW1 NE4", {"NE4": "red:M", "NE1": "blue:S"}),
        ("red NW2:L C1:M, blue C2:S", "move NW2 C1", {"C1": "red:L", "C2": "red:M", "C3": "blue:S"}),
        ("red C2:M, blue C1:S", "move C2 C1", {"C1": "red:M", "C2": "blue:S"}),
        ("red SE1:L, blue SE:S", "zap SE1 blue M", {"SE": "blue:LS"}),
        ("red NE1:M, dead NE:LS", "zap NE1 dead S", {"NE": "dead:L"}),
    ],
)
def test_legal_actions(pieces, action, after):
    before = on(pieces, WILD)
    assert action in [listed.notation for listed in before.actions]
    assert {cell: held(before.play(action), cell) for cell in after} == after


@pytest.mark.parametrize(
    ("pieces", "actions", "reason"),
    [
        ("red C:S", "launch S NW1", "no small in NW"),
        ("red C:S", "launch L NW1, launch M NW2", "last piece of your home spire"),
        ("blue NW1:S", "launch L NW1", "NW1 is taken"),
        ("red NW1:S", "land NW1", "cannot land in your home city"),
        ("blue C1:S", "land C1", "the ship in C1 is Blue's"),
        ("red C:S", "land C1", "no ship in C1"),
        ("red C:LLMMSSS", "build", "bank is empty"),
        ("red C1:L", "unfurl C1", "already a large"),
        ("red C1:S C:MM", "unfurl C1", "need a medium in your bank"),
        ("red NW1:S", "move NW1 C1", "cannot go from NW1 to C1"),
        ("red NW1:S", "move NW1 NW1", "cannot go from NW1 to NW1"),
        ("red NW1:M, blue NE4:M", "move NW1 NE4", "A ship pushes only a smaller one"),
        ("red NW1:M NW2:L", "move NW1 NW2", "A ship pushes only a smaller one"),
        ("red NW2:L, blue C1:S C2:S", "move NW2 C1", "A pushed ship pushes only a smaller one"),
        ("red SE1:M", "zap SE1 blue M", "a medium cannot zap a medium"),
        ("red SE1:L", "zap SE1 blue L", "a large cannot zap a large"),
        ("red NW1:L", "zap NW1 red M", "your own spire"),
        ("red C1:L", "zap C1 blue M", "only in its own city"),
        ("red SE1:L", "zap SE1 dead-blue M", "No spire belongs to"),
        ("red C:S", "pass", "only when no action is possible"),
        ("red C:S", "build, roll 1 2 3", "Every action must be taken"),
        ("red C:S", "build, build, build, build, build", "Blue's turn to roll"),
    ],
)
def test_illegal_actions(pieces, actions, reason):
    *before, last = actions.split(", ")
    position = on(pieces, WILD, *before)
    assert last not in [listed.notation for listed in position.actions]
    with pytest.raises(Illegal, match=reason):
        position.play(last)


def test_a_zapped_piece_and_an_unfurled_one_go_back_to_the_bank():
    zapped = on("red SE1:M, blue SE:S C:SS", "roll 2 5 6", "zap SE1 blue S", "build", "build", WILD, "build")
    assert held(zapped, "SE") == "blue:LMS"
    assert held(on("red C:SS C1:S", WILD, "unfurl C1", "build"), "NW") == "red:LMS"


def test_the_zap_option_allows_an_equal_piece_but_no_larger():
    position = on("red SE1:M", WILD, zap="equal")
    assert held(position.play("zap SE1 blue M"), "SE") == "blue:L"
    with pytest.raises(Illegal, match="no larger than itself"):
        position.play("zap SE1 blue L")


BUSY = "red SE1:M, blue SE:SSS"
"""Red can take each of the five actions."""


@pytest.mark.parametrize(
    ("roll", "actions", "refusal"),
    [
        ("2 3 5", ["zap SE1 blue S", "build", "unfurl SE1"], None),
        ("2 3 5", ["unfurl SE1", "move SE1 SE2"], "Your dice left are Build and Zap; that was a Move."),
        ("2 4 6", ["build", "build", "move SE1 SE2"], None),
        ("2 4 6", ["build", "build", "build"], "Your last die is Move; that was a Build."),
        ("2 2 4", ["land SE1", "build", "launch M SE3"], None),
        ("2 2 4", ["unfurl SE1", "land SE1"], "Your dice left are Build and Move; that was a Transform."),
        ("4 4 4", ["build", "build", "build", "move SE1 SE2"], None),
        ("4 4 4", ["build", "build", "build", "unfurl SE1"], "Your last die is Move; that was an Unfurl."),
        ("bolt split pyramids", ["zap SE1 blue S", "build", "unfurl SE1"], None),
        ("arrow recycle bolt", ["build"], "that was a Build."),
    ],
)
def test_dice(roll, actions, refusal):
    position = on(BUSY, f"roll {roll}", *actions[:-1])
    assert position.turn == 0
    if refusal:
        with pytest.raises(Illegal, match=re.escape(refusal)):
            position.play(actions[-1])
    else:
        assert position.play(actions[-1]).turn == 1


def test_an_impossible_die_is_wild_only_while_it_is_impossible():
    assert sandships("roll 1 3 4", "build", "build", "launch S NW1").turn == 1
    with pytest.raises(Illegal, match="Unfurl and Move; that was a Build"):
        sandships("roll 1 3 4", "launch S NW1", "build")


def test_any_way_of_assigning_the_dice_will_do():
    launched = sandships("roll 1 3 4", "launch S NW1")
    assert launched.play("launch M NW2").play("move NW1 NW3").turn == 1
    assert launched.play("unfurl NW1").play("move NW1 NW3").turn == 1


def test_with_no_action_possible_the_only_one_is_a_pass():
    stuck = sandships("roll 1 2 3", pieces="red NW:S C:LLLMMMSS, blue SE:L C1:S C2:S C3:S C4:M")
    assert [action.notation for action in stuck.actions] == ["pass"]
    assert stuck.play("pass").turn == 1


@pytest.mark.parametrize("text", ["roll 1 2", "roll 1 2 3 4", "roll 1 2 7", "build", "pass", "skip"])
def test_a_turn_starts_with_three_dice(text):
    with pytest.raises(Illegal):
        sandships(text)


@pytest.mark.parametrize("text", ["sail NW1", "launch X NW1", "launch S NW5", "launch S NW", "zap NW1 S", "move NW1"])
def test_unreadable_actions(text):
    with pytest.raises(Unreadable):
        sandships(WILD, text)


def test_lightning_faces_can_be_reassigned_and_the_record_says_so():
    position = sandships("roll bolt atom recycle", bolt="build", pyramids="zap")
    assert [step.label for step in position.steps] == ["Wild", "Build", "Transform"]
    text = write_record(position)
    assert "bolt: build" in text
    assert "atom:" not in text
    assert read_record(text).state == position.state
    with pytest.raises(BadInput, match="No Lightning face means zap"):
        sandships(bolt="build")


def test_steps_say_which_dice_are_wild_and_why_and_are_ticked_off():
    def shown(position):
        return [(step.label, step.wild, step.done) for step in position.steps]

    position = sandships("roll 5 2 2")
    assert shown(position) == [("Build", "", ""), ("Wild", "One of a pair", ""), ("Zap", "No Zap is possible", "")]
    assert shown(position.play("build").play("launch S NW1")) == [
        ("Build", "", "Builds a small in NW"),
        ("Wild", "One of a pair", ""),
        ("Zap", "No Zap was possible", "Launches a small to NW1"),
    ]
    assert [step.face for step in sandships("roll 2 2 2").steps] == [2, 2, 2, None]


def test_a_player_without_a_home_is_out():
    pieces = "red NW:L C1:L NE1:L, blue C:S SE1:M NE:MM, green SE:L, dead NE:LS"
    position = sandships("roll 5 6 2", "zap C1 blue S", pieces=pieces, count=3)
    assert (held(position, "SE1"), held(position, "NE"), position.outcome) == ("", "dead:LS dead:MM", None)
    assert position.play("zap NE1 dead-blue M").play("build").turn == 2
    for spire in ("dead M", "blue M"):
        with pytest.raises(Illegal):
            position.play(f"zap NE1 {spire}")


def test_the_last_player_left_wins():
    position = sandships(WILD, "zap SE1 blue S", pieces="red NW:L SE1:M, blue SE:S C:L")
    assert position.result["winners"] == ["red"]


@pytest.mark.parametrize(
    ("city", "over"),
    [("dead NE:S", True), ("dead NE:M", False), ("blue NE:M", False), ("dead NE:S, blue NE:S", True)],
)
def test_three_cities_besides_home_win_and_control_needs_more_than_each_other_spire(city, over):
    position = on(f"red C:S SW:S NE1:M, {city}", WILD)
    assert not position.outcome
    assert position.play("land NE1").result["winners"] == ["red"] * over


def test_an_action_can_win_for_another_player():
    assert on("red NE:M, blue NE:S C:S SW:S", WILD, "launch M NE1").result["winners"] == ["blue"]


def test_the_score_gives_cities_controlled_and_each_citys_pips():
    position = on("red C:M NE:S, blue C:S, dead NE:L")
    assert position.result["score"]["red"] == {"Cities": 1, "NW": 5, "NE": 1, "SE": 0, "SW": 0, "C": 2}
    contests = {contest.cell: (contest.strengths, contest.holder) for contest in position.contests}
    assert contests["C"] == (((0, 2), (1, 1)), 0)
    assert contests["NE"] == (((NOBODY, 3), (0, 1)), None)


def test_a_skip_is_recorded_but_never_listed():
    position = sandships("roll 1 2 3", "build")
    assert "skip" not in [action.notation for action in position.actions]
    assert read_record(write_record(position.play("skip"))).turn == 1


def test_no_player_is_called_dead():
    with pytest.raises(BadInput, match="another name"):
        Sandships(("red", "dead"))
