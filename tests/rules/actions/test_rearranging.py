"""Allowed moves and edited positions, game by game. What holds for them all is in test_every_game."""

import pytest

from rules.actions.rearranging import create_rearrangement
from rules.assistance.corrections import infer_shifts, infer_shifts_from_notation, replace_action
from rules.errors import Unreadable
from rules.records import read_record, write_record
from tests.rules.games.sandships.table import held, sandships
from tests.rules.playing import build_race, get_illegal_reason, get_notations, play_actions, start_game
from tests.rules.tabletop import Tabletop, play_extinction


def allow_move(position, source, target):
    return position.after(create_rearrangement(position.game, infer_shifts(position, source, target), None))


def test_an_allowed_capture_scores_and_passes_the_turn():
    position = allow_move(play_extinction(), "d4", "e5")
    assert position.last.action.notation == "allow red S d4-e5, blue S e5-off"
    assert (position.turn, position.result["score"]["red"]["Pawns"]) == (1, 1)


def test_the_turn_goes_to_whoever_is_after_the_last_to_move():
    assert play_extinction("allow blue S e5-e4").turn == 0
    assert play_extinction("allow red S d4-d5, blue S e6-c8").turn == 0


def test_they_are_kept_when_an_earlier_move_is_corrected_unless_their_piece_has_gone():
    position = play_extinction("d4-e3", "allow red S e3-e4", "e6-c8", "edit blue S c8-off, blue to play", "e5-d6")
    assert replace_action(position, 1, "d4-f2")[1] == 4
    assert replace_action(position, 3, "e6-d7")[1] == 2
    mended, lost = replace_action(play_extinction("a4-a5", "allow red S d4-d5", "e6-c8"), 1, "d1-e1")
    assert (lost, mended.bags) == (0, play_extinction("d1-e1", "allow red S d4-d5", "e6-c8").bags)


def test_the_referee_goes_on_from_an_allowed_move():
    assert Tabletop(play_extinction("allow red S d4-d5")).look("e5-d6") == "legal e5-d6"


def test_they_may_be_typed_loosely_with_names_in_any_script():
    lines = "1. Allow Zoë Ann s D4 \N{EN DASH} D5\n2. EDIT 小明 S e5\N{RIGHTWARDS ARROW}off; Zoë Ann to play"
    position = read_record(f"game: extinction\nplayers: Zoë Ann, 小明\n{lines}")
    assert write_record(position).endswith("allow zoë ann S d4-d5\nedit 小明 S e5-off, zoë ann to play\n")


@pytest.mark.parametrize("line", ["allow", "allow d4-d5", "edit red S d4-z9", "edit red S d4-scored", "edit to play"])
def test_a_line_that_cannot_be_read(line):
    with pytest.raises(Unreadable):
        play_extinction(line)


@pytest.mark.parametrize(
    ("game", "line", "reason"),
    [
        ("extinction", "edit red S off-e4", "gives Red 6 Pawns, and the box has 5"),
        ("extinction", "allow red S d4-c4", "Only one piece can stand on c4"),
        ("extinction", "allow red L d4-d5", "d4 does not hold Red's Queen"),
        ("extinction", "edit L off-e4", "in no player's colour"),
        ("draughts", "allow red S a3-c3", "two alike"),
        ("draughts", "allow red S a3-g7", "Only one player's pieces"),
        ("courier", "edit red S off-d4", "one large with one piece of cargo at most"),
        ("senet", "edit red SSS off-4", "the box has 2"),
        ("ur", "edit red S off-B1", "not on Red's path"),
        ("tarot-ludo", "edit red LMS off-scored", "the game would be over"),
        ("forge", "edit red LMS off-1", "row of dice"),
        ("chain-reaction", "edit red S off-A", "too few tiles"),
        ("chain-reaction", "edit blue to play", "cannot be Blue's turn"),
        ("expedition", "edit red S off-c3", "once the city is built"),
        ("sandships", "edit L NE-NE1", "in no player's colour"),
    ],
)
def test_what_no_state_can_hold(game, line, reason):
    assert reason in get_illegal_reason(start_game(game), line)


def test_a_race_spends_the_roll_on_an_allowed_move_and_keeps_it_through_an_edit():
    position = play_actions(build_race("senet", "M4 s9"), "roll 2")
    after = position.after(create_rearrangement(position.game, infer_shifts_from_notation(position, "4-9"), None))
    assert (after.last.action.notation, after.turn) == ("allow red M 4-9, blue S 9-off", 1)
    assert after.roll
    edited = position.play("edit red M 4-5, red L off-scored")
    assert ("5-7" in get_notations(edited), edited.result["score"]["red"]) == (True, {"off": 1})


def test_a_plain_king_stays_one_when_it_is_carried():
    position = play_actions(
        start_game("draughts", sizes="off"), "edit blue L b8-off, edit red S a3-b8, edit red S b8-d4"
    )
    assert dict(position.state.men)["d4"].king


def test_an_allowed_action_costs_one_die_of_the_players_choice():
    position = sandships("roll 1 2 4", "allow red S NW-C1")
    assert (position.turn, [bool(step.done) for step in position.steps].count(True)) == (0, 1)
    assert play_actions(position, "build, move C1 C2").turn == play_actions(position, "land C1, build").turn == 1


def test_an_allowed_zap_can_knock_a_player_out():
    pieces = "red NW:L, blue C:S SW1:M NE:M, green SE:L"
    position = sandships("roll 1 2 4", "allow blue S C-off", pieces=pieces, count=3)
    assert (held(position, "SW1"), held(position, "NE")) == ("", "dead:M")
    assert position.play("edit red S off-NW").state.pieces > position.state.pieces


def test_a_swapped_pyramid_keeps_its_tile():
    position = play_actions(start_game("chain-reaction"), "start 6:5, start 2:2, 7d 1:0, 8d 3:3, Qh 1:0 S")
    assert position.game.captions(position.play("allow red S A-off, red L off-A").state)["A"] == "1:0L 6:5"
