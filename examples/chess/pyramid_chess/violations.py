"""Names the rule that an illegal move breaks."""

import chess

_MOVEMENT_RULES = {
    chess.PAWN: "A pawn goes straight ahead, and captures one square diagonally forward",
    chess.KNIGHT: "A knight goes two squares one way and one square across",
    chess.BISHOP: "A bishop goes along a diagonal",
    chess.ROOK: "A rook goes along a rank or a file",
    chess.QUEEN: "A queen goes along a rank, a file or a diagonal",
    chess.KING: "A king goes one square",
}


def explain_violation(board: chess.Board, move: chess.Move, piece: chess.Piece) -> str:
    """Return one sentence on why `move` is illegal. `piece` is on its source square, and is the mover's."""
    source, target = move.from_square, move.to_square
    if is_castling_attempt(board, move):
        return _explain_castling(board, move)
    if board.color_at(target) == piece.color:
        return f"You cannot capture your own piece on {chess.square_name(target)}."
    if not _is_in_range(piece, source, target):
        route = f"{chess.square_name(source)} to {chess.square_name(target)}"
        return f"{_MOVEMENT_RULES[piece.piece_type]}, so it cannot go from {route}."
    if blockers := chess.SquareSet(chess.between(source, target) & board.occupied):
        return f"Only a knight may jump, and {_describe_piece(board, blockers.pop())} is in the way."
    if piece.piece_type == chess.PAWN and (reason := _explain_pawn_move(board, move)):
        return reason
    if move.promotion and not board.is_pseudo_legal(move):
        return "Only a pawn that reaches the far rank is promoted, to a queen, a rook, a bishop or a knight."
    if not board.is_into_check(move):
        return "A pawn that reaches the far rank must be promoted: replace it with a queen, or another piece."
    return _explain_check(board, move)


def is_castling_attempt(board: chess.Board, move: chess.Move) -> bool:
    """Return whether `move` takes a king two squares sideways from its initial square."""
    initial_square = chess.E1 if board.color_at(move.from_square) == chess.WHITE else chess.E8
    is_king = board.piece_type_at(move.from_square) == chess.KING
    return is_king and move.from_square == initial_square and abs(move.to_square - initial_square) == 2


def get_castling_rook_move(move: chess.Move) -> chess.Move:
    """Return the rook's part of the castling whose king's part is `move`."""
    rook_file = 7 if move.to_square > move.from_square else 0
    source = chess.square(rook_file, chess.square_rank(move.from_square))
    return chess.Move(source, (move.from_square + move.to_square) // 2)


def _is_in_range(piece: chess.Piece, source: chess.Square, target: chess.Square) -> bool:
    """Return whether `piece` attacks or advances to `target` on an otherwise empty board."""
    empty_board = chess.Board.empty()
    empty_board.set_piece_at(source, piece)
    advance = (target - source) * (1 if piece.color == chess.WHITE else -1)
    return target in empty_board.attacks(source) or (piece.piece_type == chess.PAWN and advance in (8, 16))


def _explain_pawn_move(board: chess.Board, move: chess.Move) -> str | None:
    source, target = move.from_square, move.to_square
    if chess.square_file(source) != chess.square_file(target):
        if board.piece_at(target) or target == board.ep_square:
            return None
        adjacent = chess.square(chess.square_file(target), chess.square_rank(source))
        if board.piece_at(adjacent) == chess.Piece(chess.PAWN, not board.turn):
            return "A pawn is captured en passant only just after it has advanced two squares."
        return f"A pawn goes diagonally only to capture, and {chess.square_name(target)} is empty."
    if board.piece_at(target):
        return f"A pawn cannot capture straight ahead, and {_describe_piece(board, target)} is in the way."
    initial_rank = 1 if board.turn == chess.WHITE else 6
    if chess.square_distance(source, target) == 2 and chess.square_rank(source) != initial_rank:
        return "A pawn goes two squares only on its first move."
    return None


def _explain_castling(board: chess.Board, move: chess.Move) -> str:
    rook_move = get_castling_rook_move(move)
    if not board.clean_castling_rights() & chess.BB_SQUARES[rook_move.from_square]:
        return f"Castling needs a king and a rook on {chess.square_name(rook_move.from_square)} that have never moved."
    if blockers := chess.SquareSet(chess.between(move.from_square, rook_move.from_square) & board.occupied):
        return f"Castling needs empty squares, and {_describe_piece(board, blockers.pop())} is in the way."
    for square, preposition in ((move.from_square, "out of"), (rook_move.to_square, "through")):
        if attackers := board.attackers(not board.turn, square):
            attack = f"{_describe_piece(board, attackers.pop())} attacks {chess.square_name(square)}"
            return f"A king cannot castle {preposition} check, and {attack}."
    return "Castling promotes nothing, so it takes no letter." if move.promotion else _explain_check(board, move)


def _explain_check(board: chess.Board, move: chess.Move) -> str:
    after = board.copy(stack=False)
    after.push(move)
    after.turn = board.turn
    attacker = _describe_piece(after, after.checkers().pop())
    return f"That {'leaves' if board.is_check() else 'puts'} your king in check from {attacker}."


def _describe_piece(board: chess.Board, square: chess.Square) -> str:
    return f"the {chess.PIECE_NAMES[board.piece_type_at(square) or 0]} on {chess.square_name(square)}"
