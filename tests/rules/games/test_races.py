"""Senet, Ur, Rose Race and Tarot Ludo."""

from math import dist

import pytest

from rules.assistance.picker import list_offers
from rules.reading import Die
from tests.rules.playing import build_race, get_illegal_reason, get_notations, play_actions, replace_state, start_game
from tests.rules.tabletop import Tabletop


@pytest.mark.parametrize(
    ("game", "count", "steps"), [("senet", 2, 30), ("ur", 2, 14), ("rose", 4, 29), ("tarot-ludo", 4, 56)]
)
def test_each_path_goes_from_square_to_touching_square(game, count, steps):
    game = start_game(game, count).game
    for path in game.track.paths:
        side = dist(*game.board.cells[path[0]][:2])
        centres = [game.board.centre(cell) for cell in path]
        assert len(set(centres)) == steps
        assert max(map(dist, centres, centres[1:], strict=False)) < 1.5 * side


@pytest.mark.parametrize(
    ("game", "pieces", "lines", "rule"),
    [
        ("senet", "M4", "4-9", "Roll the die first"),
        ("senet", "M4", "roll 2,roll 3", "must use it first"),
        ("senet", "M4", "roll 2,4-7", "goes to 6"),
        ("senet", "M28", "roll 2,28-off", "goes to 30"),
        ("senet", "M4 M6", "roll 2,4-6", "only on a larger pyramid"),
        ("senet", "M4 l6 m6 s6", "roll 2,4-6", "full tree"),
        ("senet", "M24 s26", "roll 2,24-26", "safe"),
        ("senet", "M4 M9", "roll 2,enter M", "no medium waiting"),
        ("senet", "m4", "roll 2,4-6", "Red has nothing on 4"),
        ("senet", "M4", "roll 2,pass", "allows no move"),
        ("ur", "", "roll 2", "need a pyramid on the board"),
        ("ur", "L1", "enter S", "step 1 is empty"),
        ("ur", "L2", "roll 1,enter S", "Once you have rolled"),
        ("ur", "L2 S5", "roll 2,2-4,roll 1,5-6", "only the pyramid that landed"),
        ("ur", "L2", "roll 2,2-4,enter S", "roll again or stop"),
        ("ur", "L2 s3", "roll 1,2x3", "there is none"),
        ("ur", "L2", "stop", "rosette"),
        ("rose", "L4 L6 S6 S6", "roll 2,4-6", "three pyramids at most"),
        ("tarot-ludo", "", "play 7c M", "court card or a trump"),
        ("tarot-ludo", "M4", "play 7c 8w M", "one suit"),
        ("tarot-ludo", "M4", "play 1c 2c 3c 4c M", "one to three"),
        ("tarot-ludo", "M4", "play 7c 7c M", "only once"),
        ("tarot-ludo", "M4 m4", "play 7c M,play 7c M", "discard pile"),
        ("tarot-ludo", "M4", "play 1c 2c 3c M,pass,play 4c 5c 6c M", "holds only 2 cards"),
        ("tarot-ludo", "M57", "play Kc M", "already home"),
        ("tarot-ludo", "M4", "pass", "none on the board"),
        ("tarot-ludo", "", "pass 3w", "hand of six"),
        ("tarot-ludo", "", "pass,pass,pass,pass,pass", "must throw one away"),
        ("tarot-ludo", "", "pass,pass,pass,pass,pass Kw", "could enter"),
    ],
)
def test_refusals_name_the_rule(game, pieces, lines, rule):
    assert rule in get_illegal_reason(build_race(game, pieces), lines)


@pytest.mark.parametrize(
    ("game", "before", "lines", "after"),
    [
        ("senet", "M4 l6 s6", "roll 2,4-6", "M6"),
        ("senet", "L4 S4", "roll 2,4-6", "L4 S6"),
        ("ur", "M4 s6", "roll 2,4-6", "M6 s6"),
        ("ur", "M4 s8 l8", "roll 4,4x8", "M8"),
        ("rose", "L4 S6", "roll 2,4-6,roll 1,enter S,roll 1,6-7", "L6 S7 s1"),
        ("rose", "M14 s2", "roll 2,14-16", "M16"),
        ("rose", "M28", "roll 2,28-off", "M30"),
        ("tarot-ludo", "M20 s1", "play 3c 4c M", "M27"),
        ("tarot-ludo", "M40", "play t0 M", "M56"),
        ("tarot-ludo", "M56 s27", "play 1c M", "M57 s27"),
        ("tarot-ludo", "s27", "play 2w Jw L", "L1"),
    ],
)
def test_moves(game, before, lines, after):
    assert play_actions(build_race(game, before), lines).state.runners == build_race(game, after).state.runners


def test_a_rosette_roll_that_cannot_be_used_is_a_pass():
    assert get_notations(play_actions(build_race("ur", "L2 S5"), "roll 2,2-4,roll 1")) == {"pass"}


def test_the_last_pyramid_home_wins():
    assert play_actions(build_race("rose", "L30 M30 S29", 3), "roll 6,29-off").outcome.winners == (0,)


def test_the_camera_makes_a_forced_pass():
    table = Tabletop(build_race("senet", "L31 L31 M31 M31 S31 S25 s26"))
    assert table.look(throw=[1]) == "legal roll 1 pass"


def test_a_lightning_face_in_a_game_of_pips_gets_a_question():
    table = Tabletop(build_race("senet", "L5 s9"))
    assert table.look(throw=["bolt"]) == "unsure"
    assert table.answer("2") == "legal roll 2"


@pytest.mark.parametrize(("move", "record"), [("5-8", ["roll 3", "5-8"]), ("5-7", ["roll 2", "5-7"])])
def test_a_question_about_a_die_stays_until_a_move_answers_it(move, record):
    table = Tabletop(build_race("senet", "L5 s19"))
    assert table.look(throw=[Die(3, 0.5)]) == "unsure"
    assert table.look() is None
    assert table.choices[0] == "3"
    table.look(move)
    assert (table.record, table.standing.notice) == (record, None)


def test_rolling_on_over_a_missed_roll_is_not_called_illegal():
    table = Tabletop(build_race("senet", "L5 s19"))
    assert table.look("5-8") == "unsure"
    assert table.look(throw=[5]) == "legal roll 3 5-8 roll 5"


def test_sharing_a_square_becomes_a_capture_when_the_rival_is_taken_off():
    table = Tabletop(build_race("ur", "M5 s6"))
    table.look(throw=[1])
    assert table.look("5+6") == "legal 5-6"
    assert table.put("6", "red M").look() == "legal 5x6 (replaces)"


@pytest.mark.parametrize(
    ("move", "record"),
    [("A4-6", ["roll 2", "4-6"]), ("B1-B3", ["stop", "roll 2", "1-3"])],
)
def test_the_next_move_shows_whose_roll_followed_a_rosette(move, record):
    table = Tabletop(play_actions(build_race("ur", "M3 s1"), "roll 1,3-4"))
    table.look(throw=[2])
    table.look(move)
    assert table.record[2:] == record


def test_entering_shows_that_a_rosette_was_declined():
    table = Tabletop(play_actions(build_race("ur", "M3"), "roll 1,3-4"))
    assert table.put("B1", "blue L").look() == "legal stop enter L"


def test_the_camera_objects_to_a_wrong_entry_and_to_the_bottom_of_a_stack():
    table = Tabletop(play_actions(build_race("senet", "L4 S4"), "roll 2"))
    assert table.put("3", "red M").look() == "illegal enter M"
    assert "step 2" in table.verdict.reason
    table = Tabletop(play_actions(build_race("senet", "L4 S4"), "roll 2"))
    assert table.put("4", "red S").put("6", "red L").look() == "illegal 4-6"
    assert "top pyramid" in table.verdict.reason


def test_the_likely_cards_are_offered_from_the_distance_moved():
    table = Tabletop(build_race("tarot-ludo", "M4"))
    assert table.look("4-11") == "unsure"
    assert table.choices[:2] == ["7 of wands: Medium to 11", "7 of cups: Medium to 11"]
    assert table.tap("play 3p 4p M") == "legal play 3p 4p M"
    assert table.standing.in_step


def test_cards_tapped_first_must_be_followed():
    table = Tabletop(build_race("tarot-ludo", "M4 m4"))
    table.look()
    table.tap("play 7c M")
    assert table.look("4-12") == "illegal 4-12"
    assert "7 of cups" in table.verdict.reason
    assert table.look("12-11") == "restored"


def test_a_pass_that_nobody_taps_is_understood_from_the_next_move():
    table = Tabletop(start_game("tarot-ludo"))
    table.look()
    table.tap("play Kc M")
    table.put("27", "blue M").look()
    assert table.record == ["pass", "play Kc M"]


def test_a_card_is_two_taps_and_its_move_a_third():
    position = replace_state(build_race("tarot-ludo", "M4 S57 L57"), hands=(1, 3))
    assert [offer.label for offer in list_offers(position)] == ["Wands", "Cups", "Swords", "Pentacles", "Trumps"]
    assert [offer.notation for offer in list_offers(position, ["Trumps", "Fool"])] == ["play t0 M"]
