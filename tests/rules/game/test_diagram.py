from textwrap import dedent

from tests.rules.playing import play_actions, start_game


def test_a_board_of_files_and_ranks_is_a_grid():
    assert str(play_actions(start_game("extinction"), "d4-e3")) == dedent("""\
        8 . . . . m l l .
        7 . . . . s m l l
        6 . . . . s m m l
        5 . . . . s s s m
        4 M S S . . . . .
        3 L M M S S . . .
        2 L L M S . . . .
        1 . L L M . . . .
          a b c d e f g h
        Red (SML): Pawns 0/4, Drones 0/4, Queens 0/4
        Blue (sml): Pawns 0/4, Drones 0/4, Queens 0/4
        Last: d4-e3
        Blue to play.""")


def test_any_other_board_is_a_list():
    assert str(play_actions(start_game("senet"), "roll 4,enter L,roll 2,enter M,roll 4,enter S")) == dedent("""\
        2: Blue M
        4: Red LS
        Red: off 0/6
        Blue: off 0/6
        Last: enter S
        Blue to roll.""")


def test_ships_dead_spires_and_unspent_dice_are_told():
    lines = str(play_actions(start_game("sandships"), "roll 1 2 4,launch S NW1")).splitlines()
    assert {"NW: Red LM", "NW1: Red S lying", "NE: Nobody LMS", "Red to play: Build, Move."} <= set(lines)


def test_three_players_are_numbered_and_cards_are_listed():
    position = start_game("expedition", 3)
    while not position.bags:
        position = position.after(position.actions[0])
    text = str(position)
    assert "1S" in text.partition("Red (1)")[0]
    assert "c3: face down" in text


def test_the_end_names_the_winner():
    assert str(play_actions(start_game("extinction"), "resign")).endswith("Won by Blue. Red resigned.")
