import random

import chess
import pytest
from pyramid_chess.game import Chess, State

from rules.errors import Illegal
from rules.game.conformance import check_game
from rules.position import Position
from rules.reading import Reading
from rules.records import read_record
from rules.referee import Kind, begin, judge

CASTLING_FEN = "r3k2r/8/8/8/2b5/8/8/RN2K2R w KQ - 0 1"


def play_moves(moves):
    return read_record("game: chess\nplayers: white, black\n" + "\n".join(moves.split()))


def load_position(fen):
    return Position(Chess(("white", "black")), State(fen))


def judge_table(position, after):
    return judge(begin(position), Reading.of(begin(after).table))[1]


def test_game_conforms():
    check_game(Chess)


def test_each_piece_type_has_distinct_tokens():
    assert len(set(play_moves("").bags.values())) == 12


@pytest.mark.parametrize(
    ("moves", "last_move"),
    [
        ("e2e4 e7e5 g1f3 b8c6 f1c4 g8f6", "e1g1"),
        ("e2e4 a7a6 e4e5 d7d5", "e5d6"),
        ("a2a4 b7b5 a4b5 a7a6 b5a6 c8b7 a6b7 b8c6", "b7a8q"),
        ("a2a4 b7b5 a4b5 a7a6 b5a6 c8b7 a6b7 b8c6", "b7a8n"),
    ],
)
def test_referee_recognizes_special_moves(moves, last_move):
    position = play_moves(moves)
    standing, verdict = judge(begin(position), Reading.of(begin(position.play(last_move)).table))
    assert verdict.kind is Kind.LEGAL
    assert standing.position.last.action.notation == last_move


@pytest.mark.parametrize(
    ("fen", "move", "expected"),
    [
        (chess.STARTING_FEN, "e7e5", "It is White's turn"),
        (chess.STARTING_FEN, "g1g3", "A knight goes"),
        (chess.STARTING_FEN, "f1c4", "the pawn on e2 is in the way"),
        (chess.STARTING_FEN, "e2d3", "diagonally only to capture"),
        (chess.STARTING_FEN, "d1d2", "your own piece"),
        (CASTLING_FEN, "e1g1", "through check, and the bishop on c4 attacks f1"),
        (CASTLING_FEN, "e1c1", "the knight on b1 is in the way"),
        (CASTLING_FEN, "e1e2", "puts your king in check from the bishop on c4"),
        ("4k3/8/8/8/8/8/8/4K2R w - - 0 1", "e1g1", "never moved"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - - 0 1", "e5d6", "en passant only just after"),
        ("4k3/P7/8/8/8/8/8/4K3 w - - 0 1", "a7a8", "must be promoted"),
    ],
)
def test_illegal_move_names_its_rule(fen, move, expected):
    with pytest.raises(Illegal, match=expected):
        load_position(fen).play(move)


def test_every_illegal_move_of_a_random_game_is_refused():
    rng, board = random.Random(1), chess.Board()
    while not board.is_game_over() and board.ply() < 150:
        position, legal = load_position(board.fen()), {move.uci() for move in board.legal_moves}
        source = rng.choice(list(chess.SquareSet(board.occupied_co[board.turn])))
        for target in set(chess.SQUARES) - {source}:
            if (uci := chess.Move(source, target, rng.choice([None, None, chess.QUEEN])).uci()) not in legal:
                with pytest.raises(Illegal):
                    position.play(uci)
        board.push(rng.choice(list(board.legal_moves)))


def test_referee_explains_illegal_castling_as_one_move():
    verdict = judge_table(load_position(CASTLING_FEN), load_position("r3k2r/8/8/8/2b5/8/8/RN3RK1 b - - 0 1"))
    assert (verdict.kind, verdict.attempt) == (Kind.ILLEGAL, "e1g1")
    assert "through check" in verdict.reason


def test_text_diagram_uses_chess_letters():
    assert str(play_moves("")).splitlines()[0] == "8 r n b q k b n r"


def test_white_moves_first_in_either_seat():
    position = read_record("game: chess\nplayers: black, white\nf2f3\ne7e5\ng2g4\nd8h4")
    assert position.result["winners"] == ["black"]


def test_checkmate_wins():
    assert play_moves("f2f3 e7e5 g2g4 d8h4").result["winners"] == ["black"]


def test_stalemate_and_fifth_repetition_draw():
    assert load_position("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1").outcome.reason.startswith("Stalemate")
    repeated = play_moves("g1f3 g8f6 f3g1 f6g8 " * 4)
    assert repeated.before.outcome is None
    assert repeated.outcome.winners == ()
