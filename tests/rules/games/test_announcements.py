"""Every effect on the table is said, and a player is told what the table cannot show."""

import pytest

from rules.parts.cards import Piles
from tests.rules.playing import build_race, play_actions, replace_state, start_game

ROW = "board 1 1 1 1 1 1 1 1"
HIT, MISS = "roll 6 6 6 6 6", "roll 1 2 3 4 6"
CITY = ",".join(f"lay {file}{rank}" for file in "cbd" for rank in "32415") + ",lay e5"


def get_prompt(position):
    return position.game.prompt(position.state)


@pytest.mark.parametrize(
    ("position", "lines", "ending"),
    [
        (start_game("forge"), f"{ROW},{HIT}", "forged. The tree goes to die 2"),
        (start_game("forge"), f"board 6 1 1 1 1 1 1 1,{MISS},{MISS}", "missed again. Blue's tree goes to die 1"),
        (start_game("forge"), ROW + f",{HIT}" * 8, "wins the round, and Blue takes the small off their tree"),
        (start_game("expedition"), f"{CITY},enter M,reveal Qh,roll 3", "Rolls 3, and takes a token"),
        (start_game("expedition"), f"{CITY},enter M,reveal Qh,roll 2", "Rolls 2, and finds nothing"),
        (start_game("expedition"), f"{CITY},enter L,reveal 2h,enter S,reveal 3h,d5-e5", "sending Blue's small back"),
        (build_race("tarot-ludo", "M25 s2"), "play 3c M", "sending Blue back"),
        (build_race("ur", "M1"), "roll 3,1-4", "A rosette: it may roll again"),
        (start_game("draughts"), "c3-d4,f6-e5,d4xf6", "taking e5"),
        (start_game("chain-reaction"), "start 1:1,start 2:2,2h 1:1 S,2s,3h 1:1 L", "and the small comes off it"),
    ],
)
def test_an_effect_is_said(position, lines, ending):
    assert play_actions(position, lines).last.action.words.endswith(ending)


@pytest.mark.parametrize(
    ("position", "lines", "told"),
    [
        (start_game("forge"), f"board 3 4 1 1 1 1 1 1,{HIT}", "Beat 7 to forge die 2."),
        (start_game("expedition"), f"{CITY},enter M", "Turn up the card on d5."),
        (start_game("expedition"), f"{CITY},enter S,reveal Ah", "Roll 4 or more to find a token."),
        (build_race("ur", "M1"), "roll 3,1-4", "Roll again for the pyramid on step 4, or decline."),
    ],
)
def test_the_player_due_is_told_what_is_needed(position, lines, told):
    assert get_prompt(play_actions(position, lines)) == told


@pytest.mark.parametrize(("passes", "told", "over"), [("1", "ends the game", True), ("2", "shuffle the", False)])
def test_chain_reaction_says_whether_an_empty_pile_is_reshuffled(passes, told, over):
    position = replace_state(
        play_actions(start_game("chain-reaction", passes=passes), "start 1:1,start 2:2"), piles=Piles(0)
    )
    assert told in get_prompt(position)
    assert bool(position.play("2s").outcome) == over
