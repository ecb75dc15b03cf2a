import pytest

from rules.errors import Illegal, Unreadable
from rules.games.extinction import Extinction, State
from rules.layout import Token
from rules.pieces import Size
from rules.position import Position
from tests.rules.tabletop import build_extinction_position, play_extinction


def count_sequences(game, state, depth):
    actions = game.actions(state)
    if depth == 1:
        return len(actions)
    return sum(count_sequences(game, game.apply(state, action), depth - 1) for action in actions)


@pytest.mark.parametrize(("depth", "expected"), [(1, 22), (2, 478), (3, 12176), (4, 307880)])
def test_move_counts(depth, expected):
    game = Extinction(("red", "blue"))
    assert count_sequences(game, game.start(), depth) == expected


@pytest.mark.parametrize(
    ("pieces", "move", "words"),
    [
        ("Sd4", "d4-c3", "Pawn d4 to c3"),
        ("Sd4", "d4-f6", "Pawn d4 to f6"),
        ("Md4", "d4-d3", "Drone d4 to d3"),
        ("Md4", "d4-f4", "Drone d4 to f4"),
        ("Ld4 Sd5 se5 me4", "d4-e6", "Queen d4 to e6"),
        ("Sd4 lf6", "d4xf6", "Pawn d4 takes Queen f6"),
        ("Md4 sd5", "d4xd5", "Drone d4 takes Pawn d5"),
        ("Ld4 me6", "d4xe6", "Queen d4 takes Drone e6"),
    ],
)
def test_legal_moves(pieces, move, words):
    position = build_extinction_position(pieces)
    after = position.play(move)
    assert after.last.action.words == words
    assert after.last.action in position.actions
    assert after.bags[move[3:]] == position.bags["d4"]
    assert "d4" not in after.bags
    assert after.turn == 1


@pytest.mark.parametrize(
    ("pieces", "move", "reason"),
    [
        ("Sd4", "d4-d5", "A Pawn moves one or two squares diagonally"),
        ("Sd4", "d4-g7", "A Pawn moves one or two squares diagonally"),
        ("Md4", "d4-e5", "A Drone moves one or two squares along a rank or file"),
        ("Md4", "d4-d7", "A Drone moves one or two squares along a rank or file"),
        ("Ld4", "d4-d6", "A Queen moves like a chess knight"),
        ("Sd4 le5", "d4-f6", "A Pawn cannot move through a piece, and e5 is in the way."),
        ("Md4 Sd5", "d4-d6", "A Drone cannot move through a piece, and d5 is in the way."),
        ("Sd4 me5", "d4xe5", "A Pawn captures only Queens, and e5 is a Drone."),
        ("Me4 le6", "e4xe6", "A Drone captures only Pawns, and e6 is a Queen."),
        ("Ld4 le6", "d4xe6", "A Queen captures only Drones, and e6 is a Queen."),
        ("Md4 Sd5", "d4xd5", "You cannot land on your own piece, and d5 is your Pawn."),
        ("md4", "d4-d5", "It is Red's turn, not Blue's."),
        ("", "d4-d5", "There is no piece on d4."),
        ("Md4 sd5", "d4-d5", "write d4xd5"),
        ("Md4", "d4xd5", "There is nothing to capture on d5"),
        ("", "pass", "You may pass only when you have no move."),
    ],
)
def test_refusals_name_the_rule(pieces, move, reason):
    with pytest.raises(Illegal, match=reason):
        build_extinction_position(pieces).play(move)


@pytest.mark.parametrize("text", ["", "d4", "d4-e9", "roll 3", "d4-e3 e5-d6"])
def test_other_text_is_unreadable(text):
    with pytest.raises(Unreadable, match="Write d4-e3"):
        play_extinction().play(text)


def test_the_fourth_capture_of_one_size_wins_and_ends_the_game():
    assert build_extinction_position("Md4 sd5").play("d4xd5").outcome is None
    won = build_extinction_position("Mg7").play("g7xh7")
    assert (won.result["winners"], won.result["score"]["red"]["Pawns"]) == (["red"], 4)
    assert won.actions == ()
    with pytest.raises(Illegal, match="The game is over"):
        won.play("resign")


def test_two_passes_in_a_row_draw():
    class Gridlock(Extinction):
        def actions(self, state):
            return super().actions(State(frozenset({("a1", Token(Size.SMALL, 1 - state.turn))}), state.turn))

    once = Position.start(Gridlock(("red", "blue"))).play("pass")
    assert (once.turn, once.outcome) == (1, None)
    assert once.play("pass").outcome.winners == ()


def test_resigning_and_agreeing_a_draw():
    assert play_extinction("d4-e3", "resign").result["winners"] == ["red"]
    drawn = play_extinction("draw").result
    assert (drawn["over"], drawn["winners"]) == (True, [])
