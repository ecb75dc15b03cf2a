import random

import pytest

from rules.games.sandships import Sandships
from rules.pieces import Colour, Piece, Size, Stack
from rules.reading import CellHypothesis, Die, Reading
from rules.referee import begin
from rules.seating import Orientation
from rules.seating.setup import seat
from tests.rules.games.sandships.table import PLAYERS, Desert, sandships

BUSY = "red NW:LM SE1:M, blue SE:LMS C1:S, dead NE:LMS"


def rolled(dice, pieces=BUSY, **options):
    return Desert(sandships(f"roll {dice}", pieces=pieces, **options))


def test_a_turn_one_action_at_a_time():
    table = Desert(sandships())
    assert table.look(throw=[4, 1, 2]) == "legal roll 1 2 4"
    assert table.see("red M NW -") == "unfinished"
    assert table.see("red M - NW2") == "legal launch M NW2"
    assert table.see("red S - NW") == "legal build"
    assert table.see("red M NW2 C1") == "legal move NW2 C1"
    assert table.look(throw=["bolt", "atom", "atom"]) == "legal roll atom atom bolt"


def test_a_roll_and_a_whole_turn_in_one_change():
    table = Desert(sandships())
    assert table.see("red L NW C", throw=[1, 1, 4]).startswith("legal roll 1 1 4 launch L NW")
    assert table.standing.position.turn == 1


def test_actions_made_together_are_put_in_an_order_that_the_dice_allow():
    table = Desert(sandships("roll 1 3 4"))
    assert table.see("red S - NW", "red S - NW", "red M NW NW1") == "legal build build launch M NW1"


@pytest.mark.parametrize(
    ("dice", "steps", "reason"),
    [
        ("2 3 5", ["red M SE1 -", "red L - SE1", "red L NW NW1"], "Your dice left are Build and Zap; that was a Trans"),
        ("2 3 5", ["red M SE1 SE2"], "Your dice left are Build, Unfurl and Zap; that was a Move."),
        ("1 2 4", ["blue S SE -"], "that was a Zap."),
        ("2 3 5", ["blue M SE -"], "a medium cannot zap a medium"),
        ("1 2 3", ["red L - NW"], "smallest piece in your bank, a small"),
        ("1 2 3", ["red S - C"], "only to your home spire"),
        ("2 3 5", ["red S - NW1"], "not from your bank"),
        ("1 3 5", ["red M SE1 -", "red S - SE1"], "next size up"),
        ("1 2 3", ["red L NW C2"], "own city"),
        ("1 2 3", ["red L NW C"], "cannot go straight to another city"),
        ("2 3 4", ["red M SE1 NW2"], "cannot go from SE1 to NW2"),
        ("2 3 4", ["blue S C1 C3"], "It is Red's turn, not Blue's."),
        ("2 3 4", ["black S NE C"], "A dead spire never moves"),
    ],
)
def test_refusals_are_specific_and_putting_back_restores(dice, steps, reason):
    table = rolled(dice)
    before = dict(table.pieces)
    assert table.see(*steps).startswith("illegal")
    assert reason in table.verdict.reason
    table.pieces = before
    assert table.look() == "restored"


def test_a_fourth_action_is_refused():
    table = rolled("2 2 4")
    table.see("red S - NW", "red S - NW", "red M SE1 SE2")
    assert table.see("red L NW NW1").startswith("illegal")
    assert table.verdict.reason == "Red has no action left. It is Blue's turn to roll."


def test_a_push_is_waited_for_and_must_go_clockwise():
    table = rolled("2 3 4", "red NW:LM NW2:M, blue SE:L C1:S")
    assert table.see("red M NW2 C1") == "unfinished"
    assert table.see("blue S C1 C4").startswith("illegal")
    assert table.verdict.reason == "A pushed ship goes one port clockwise, to C2."
    assert table.see("blue S C4 C2") == "legal move NW2 C1"


def test_a_ship_between_two_ports_is_asked_about():
    table = rolled("2 3 4").shift("red M SE1 -")
    assert table.look(doubts={"SE2": {"red M": 0.55, "": 0.45}, "SE3": {"": 0.55, "red M": 0.45}}) == "unsure"
    assert table.choices[:2] == ["Moves SE1 to SE2", "Moves SE1 to SE3"]


@pytest.mark.parametrize(("chance", "verdict"), [(0.3, "legal build"), (0.1, "unsure"), (0.02, "illegal build")])
def test_a_build_on_a_tall_spire_gets_the_benefit_of_a_doubt_about_its_size(chance, verdict):
    table = rolled("1 2 4", "red NW:MSS NW1:S, blue SE:L")
    small, medium = (
        rolled("1 2 4", "red NW:MSS, blue SE:L").shift(f"red {size} - NW").pieces["NW"] for size in ("S", "M")
    )
    cells = {
        **Reading.of(table.pieces).cells,
        "NW": (CellHypothesis(small, 1 - chance), CellHypothesis(medium, chance)),
    }
    assert table.tell(Reading(cells)) == verdict


def test_two_dice_four_dice_and_a_cocked_die_are_asked_about():
    table = Desert(sandships())
    assert table.look(throw=[1, 2, 3, 4]) == "unsure"
    assert table.choices == ["1 2 3", "1 2 4", "1 3 4", "2 3 4", "Roll again"]
    assert table.look(throw=[1, 2, Die(5, 0.4)]) == "unsure"
    assert table.look(throw=[1, 2]) == "unsure"
    assert "1 2 6" in table.choices
    assert table.look(dice=[1, 2], throw=[5]) == "legal roll 1 2 5"


def test_actions_with_no_roll_seen_offer_the_dice_that_lie_there_or_wait_for_a_tapped_roll():
    table = Desert(sandships())
    assert table.see("red S NW NW1", dice=[1, 2, 4]) == "unsure"
    assert table.choices[0] == "Rolls Transform, Build, Move, then Launches a small to NW1"
    assert table.tap("roll 1 3 3") == "legal roll 1 3 3 launch S NW1"


def too_soon():
    table = rolled("2 4 5")
    table.see("red S - NW")
    assert table.look(throw=[3]) is None
    assert table.look(throw=[1, 2, 2]) == "unsure"
    assert table.verdict.reason == "Red still has Move and Zap to take. Finish or skip?"
    return table


def test_a_roll_with_actions_unspent_asks_and_the_skip_is_recorded():
    assert too_soon().answer("Skip") == "legal skip roll 1 2 2"


def test_finishing_keeps_the_early_roll_for_whoever_goes_on_to_use_it():
    table = too_soon()
    table.answer("Finish")
    table.see("red M SE1 SE2")
    table.see("blue S SE -")
    assert table.see("blue L SE SE4") == "legal roll 1 2 2 launch L SE4"


def test_playing_on_with_the_early_roll_records_no_skip_that_nobody_made():
    table = too_soon()
    assert table.see("blue L SE SE4") == "corrected edit blue to play"
    assert table.record[-3:] == ["edit blue to play", "roll 1 2 2", "launch L SE4"]


def two_builds_seen():
    table = Desert(sandships("roll 2 2 6"))
    table.see("red S - NW")
    table.see("red S - NW")
    return table


def test_a_last_action_that_was_missed_takes_its_place_when_it_shows():
    table = two_builds_seen()
    assert table.look(throw=[1, 2, 2]) == "unsure"
    table.see("blue L SE SE4")
    assert table.see("red M - NW").startswith("corrected build")
    assert table.record[1:] == ["build", "build", "build", "roll 1 2 2", "launch L SE4"]


def test_the_next_roll_settles_a_last_action_that_the_eye_only_suspects():
    table = two_builds_seen()
    without, built = table.pieces["NW"], table.shift("red M - NW").pieces["NW"]
    cells = {**Reading.of(table.pieces).cells, "NW": (CellHypothesis(without, 0.9), CellHypothesis(built, 0.1))}
    assert table.tell(Reading(cells)) is None
    dice = tuple(map(Die, (1, 2, 2)))
    assert table.tell(Reading(cells, dice=dice, throw=dice)) == "legal build roll 1 2 2"
    assert (table.standing.notice, table.standing.in_step) == (None, True)


@pytest.mark.parametrize(("unchanged", "verdict"), [(0.15, "legal build"), (0.4, "unsure")])
def test_a_piece_more_in_a_spire_counts_though_its_size_is_unclear(unchanged, verdict):
    table = Desert(sandships("roll 2 2 6"))
    old = table.pieces["NW"]
    spires = [Desert(sandships()).shift(f"red {size} - NW").pieces["NW"] for size in "SML"]
    guesses = [
        CellHypothesis(spire, (1 - unchanged) * share) for spire, share in zip(spires, (0.4, 0.3, 0.3), strict=True)
    ]
    assert (
        table.tell(Reading({**Reading.of(table.pieces).cells, "NW": (*guesses, CellHypothesis(old, unchanged))}))
        == verdict
    )


@pytest.mark.parametrize("dice", ["1 2 4", "2 4 4"])
def test_a_launch_and_a_move_in_one_city_made_at_once_finish_the_turn(dice):
    table = Desert(sandships(f"roll {dice}"))
    assert table.see("red M NW NW2") == "legal launch M NW2"
    table.see("red S - NW")
    table.look(throw=[3, 5, 6])
    assert [line.split()[0] for line in table.record] == ["roll", "launch", "move", "build", "roll"]
    assert table.verdict.reason.startswith("Two actions were made at once")
    assert (table.standing.notice, table.standing.position.turn) == (None, 1)


def test_that_turn_is_finished_in_another_order_if_only_that_one_makes_a_die_wild():
    table = rolled("5 6 6", "red C:MS SE2:M NW:L, blue SE:S")
    table.see("red S C C2")
    table.see("red M SE2 SE")
    assert table.look(throw=[1, 2, 3]) == "legal land SE2 launch S C1 move C1 C2 roll 1 2 3 (replaces)"


@pytest.mark.parametrize(("strict", "rest"), [(True, []), (False, ["allow red L NW-C", "roll 3 5 6"])])
def test_a_turn_is_not_finished_for_a_player_while_an_illegal_move_stands(strict, rest):
    table = Desert(sandships("roll 1 2 4"), strict=strict)
    table.see("red M NW NW2")
    table.see("red S - NW")
    assert table.see("red L NW C").startswith("illegal")
    table.look(throw=[3, 5, 6])
    assert table.record == ["roll 1 2 4", "launch M NW2", "build", *rest]


DOOMED = "red NW:L C1:L NE1:L, blue C:S SW1:M NE:MM, green SE:LM, dead SW:L"


def test_after_a_knock_out_the_page_says_what_to_remove_and_play_goes_on_meanwhile():
    table = rolled("2 5 6", DOOMED, count=3)
    assert table.see("blue S C -") == "legal zap C1 blue S"
    assert table.standing.notice.reason.startswith("Blue is out. Take their pieces off SW1")
    assert table.arrows == {("SW1", None)}
    assert table.see("red S - NW") == "legal build"
    assert table.see("blue M SW1 -") is None
    assert (table.standing.notice, table.standing.in_step) == (None, True)
    assert table.see("blue M NE -") == "legal zap NE1 dead-blue M"


@pytest.mark.parametrize("colour", ["black", "pink"])
def test_the_fallen_spires_may_be_replaced_at_once_by_any_unused_colour(colour):
    table = rolled("2 5 6", DOOMED, count=3)
    swap = ["blue M NE -", f"{colour} M - NE"] * 2
    assert table.see("blue S C -", "blue M SW1 -", *swap) == "legal zap C1 blue S"
    assert table.standing.notice is None
    assert table.standing.table["NE"][0].pieces[0].colour == colour


def test_a_home_spire_that_is_lifted_knocks_nobody_out():
    table = rolled("2 5 6", count=2)
    assert table.see("blue L SE -", "blue M SE -", "blue S SE -") == "unfinished"


@pytest.mark.parametrize("count", [2, 3, 4])
@pytest.mark.parametrize("turn", [0, 1])
def test_set_up_finds_the_players_however_the_board_is_turned(count, turn):
    position = sandships(count=count)
    reading = Reading.of(Orientation(position.game.board, turn).for_tracker(begin(position).table))
    setup = seat(Sandships, reading)
    assert setup.ready
    assert sorted(setup.game.players) == sorted(PLAYERS[:count])
    named = seat(Sandships, reading, PLAYERS[:count])
    assert named.ready
    # Cities keep the names that are printed on them, so it is the homes that turn.
    assert (named.seating.turn, named.game.homes[0] == "NW") == (0, turn == 0)


def test_any_unused_colour_stands_for_black_at_set_up():
    table = Desert(sandships())
    table.shift(*(step for size in "LMS" for step in (f"black {size} NE -", f"white {size} - NE")))
    setup = seat(Sandships, Reading.of(table.pieces), PLAYERS[:2])
    assert setup.ready
    assert setup.table["NE"][0].pieces[0].colour is Colour.WHITE


@pytest.mark.parametrize("count", [2, 3, 4])
def test_random_turns_made_all_at_once_are_followed(count):
    chance, position = random.Random(count), sandships(count=count)
    for _ in range(25):
        position = position.play(f"roll {chance.randint(1, 6)} {chance.randint(1, 6)} {chance.randint(1, 6)}")
        table = Desert(position)
        while position.actions:
            position = position.after(chance.choice(position.actions))
        table.pieces = begin(position, table.pieces).table
        table.look()
        assert (table.standing.position.bags, table.standing.notice) == (position.bags, None)
        if position.outcome:
            break


def test_a_dead_spire_keeps_its_colour_when_its_city_changes():
    red, green, blue = (Stack((Piece(Size.LARGE, Colour(name)),)) for name in ("red", "green", "blue"))
    position = sandships(pieces="dead NE:L, blue SE:L")
    old = {"C1": (green,), "NE": (Stack((Piece(Size.LARGE, Colour.CYAN),)), red), "SE": (blue,)}
    assert begin(position, old).table["NE"][0].pieces[0].colour is Colour.CYAN


def test_a_question_that_comes_with_a_legal_verdict_is_said_too():
    table = Desert(sandships("roll 1 2 4"))
    table.see("red M NW NW2")
    table.see("red S - NW")
    dice = (Die(3), Die(5), Die(6, 0.5))
    table.tell(Reading(Reading.of(table.pieces).cells, dice=dice, throw=dice))
    assert [verdict.kind for verdict in table.verdict.in_order()] == ["legal", "unsure"]


@pytest.mark.parametrize(("rival", "verdict"), [("red M NW -", "restored"), ("red L NW C", None)])
def test_a_spire_that_is_put_back_need_only_be_the_favourite_unless_the_foul_is_its_rival(rival, verdict):
    table = rolled("1 2 3")
    back = dict(table.pieces)
    assert table.see("red L NW C").startswith("illegal")
    table.pieces = dict(back)
    guesses = CellHypothesis(back["NW"], 0.45), CellHypothesis(table.shift(rival).pieces["NW"], 0.35)
    assert table.tell(Reading({**Reading.of(back).cells, "NW": guesses})) == verdict
