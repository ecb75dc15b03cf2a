"""Standard chess. python-chess supplies the rules, and moves are written in UCI notation."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import chess

from pyramid_chess.pieces import FIGURES, Colors, decode_piece, encode_layout, find_piece_type
from pyramid_chess.violations import explain_violation, get_castling_rook_move, is_castling_attempt
from rules.about import About, Rule
from rules.boards import CHESSBOARD
from rules.errors import Illegal, Unreadable
from rules.game import Action, Game, Outcome, Score, Tally
from rules.layout import NOBODY, Bag, Bags, Layout, Shift, Side

PIECE_VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
REPETITIONS_TO_DRAW = 5

_MOVE_PATTERN = re.compile(r"([a-h][1-8])[-x ]?([a-h][1-8])=?([qrbn]?)")
_DRAW_REASONS = {
    chess.Termination.STALEMATE: "Stalemate: the player who is due has no move, and is not in check.",
    chess.Termination.INSUFFICIENT_MATERIAL: "Neither player has enough pieces left to mate.",
    chess.Termination.SEVENTYFIVE_MOVES: "Seventy-five moves each went by with no capture and no pawn move.",
}
_INVALID_POSITIONS = {
    chess.STATUS_MISSING_KING | chess.STATUS_TOO_MANY_KINGS: "Each player has one king.",
    chess.STATUS_PAWNS_ON_BACKRANK: "A pawn cannot stand on the first rank or the last.",
    chess.STATUS_TOO_MUCH_MATERIAL: "That gives a player more pieces than promotion could.",
    chess.STATUS_OPPOSITE_CHECK: "A king cannot be in check on the other player's turn.",
}


@dataclass(frozen=True)
class State:
    fen: str = chess.STARTING_FEN

    history: tuple[str, ...] = ()
    """The EPD of each earlier position since the last irreversible move, for the repetition rule."""


class Chess(Game[State]):
    about = About(
        id="chess",
        title="Chess",
        credit="Traditional; the rules are applied by python-chess",
        summary="Ordinary chess, with ordinary chessmen.",
        equipment="A chessboard and a set of chessmen",
        figures=FIGURES,
        needs="Chess set",
        player_counts=(2,),
        setup=(
            "Turn the board so that each player has a dark corner on the left.",
            "Set up the chessmen as usual, with each queen on her own colour.",
        ),
        sheet=(
            Rule("The usual moves apply, with castling, en passant and promotion. Checkmate wins."),
            Rule("To castle, move the king first."),
            Rule("Stalemate draws, and so does a position in which neither player has enough pieces to mate."),
            Rule("So do a fifth repetition, and seventy-five moves each with no capture and no pawn move."),
            Rule("To claim a third repetition or fifty moves, agree a draw.", house=True),
        ),
    )
    board = CHESSBOARD
    trios = 16
    whole_stacks = True

    @classmethod
    def usual_players(cls, count: int) -> tuple[str, ...]:
        return "white", "black"

    @cached_property
    def _colors(self) -> Colors:
        """White moves first even where the players are listed the other way round, as in a rematch."""
        is_reversed = self.players[0] == "black" or self.players[1] == "white"
        return (chess.BLACK, chess.WHITE) if is_reversed else (chess.WHITE, chess.BLACK)

    def start(self) -> State:
        return State()

    def turn(self, state: State) -> Side:
        return self._colors.index(_load_board(state.fen).turn)

    def actions(self, state: State) -> Iterable[Action]:
        return _list_actions(state.fen).values()

    def read(self, state: State, text: str) -> Action:
        match = _MOVE_PATTERN.fullmatch(text)
        if not match or match[1] == match[2]:
            raise Unreadable(f'"{text}" is not a move. Write e2e4, e1g1 to castle, or a7a8q to promote.')
        uci, board = "".join(match.groups()), _load_board(state.fen)
        if action := _list_actions(state.fen).get(uci):
            return action
        move = chess.Move.from_uci(uci)
        if not (piece := board.piece_at(move.from_square)):
            raise Illegal(f"There is no piece on {match[1]}.")
        self.check_turn(state, self._colors.index(piece.color))
        raise Illegal(explain_violation(board, move, piece))

    def apply(self, state: State, action: Action) -> State:
        board, move = _load_board(state.fen).copy(stack=False), chess.Move.from_uci(action.notation)
        history = () if board.is_irreversible(move) else (*state.history, _get_epd(state))
        board.push(move)
        return State(board.fen(), history)

    def layout(self, state: State) -> Layout:
        return encode_layout(_load_board(state.fen).piece_map(), self._colors)

    def score(self, state: State) -> Score:
        board = _load_board(state.fen)
        return tuple(
            (Tally("material", sum(value * len(board.pieces(kind, color)) for kind, value in PIECE_VALUES.items())),)
            for color in self._colors
        )

    def outcome(self, state: State) -> Outcome | None:
        if outcome := _load_board(state.fen).outcome():
            if outcome.winner is None:
                return Outcome((), _DRAW_REASONS[outcome.termination])
            return Outcome((self._colors.index(outcome.winner),), f"{self.name(self.turn(state))} is checkmated.")
        if state.history.count(_get_epd(state)) + 1 >= REPETITIONS_TO_DRAW:
            return Outcome((), "The same position has come up five times.")
        return None

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        previous = _load_board(state.fen)
        pieces = {chess.parse_square(cell): decode_piece(cell, bag, self._colors) for cell, bag in bags.items()}
        if pieces == previous.piece_map() and turn == self.turn(state):
            return state
        board = previous.copy(stack=False)
        board.set_piece_map(pieces)
        board.turn, board.ep_square, board.halfmove_clock = self._colors[turn], None, 0
        for flags, reason in _INVALID_POSITIONS.items():
            if board.status() & flags:
                raise Illegal(reason)
        return State(board.fen())

    def describe(self, tokens: Bag) -> str:
        piece_type, side = find_piece_type(tokens), tokens[0].side
        noun = chess.piece_name(piece_type) if piece_type else "piece"
        return f"a spare {noun}" if side == NOBODY else f"{self.name(side)}'s {noun}"

    def prompt(self, state: State) -> str:
        return "Check." if _load_board(state.fen).is_check() else ""

    def attempt(self, state: State, shift: Shift) -> str | None:
        return shift.source + shift.target if shift.source and shift.target else None

    def charge(self, state: State, changes: Sequence[Shift]) -> tuple[str, str] | None:
        """Explain an illegal castling as one move, although it shifts two pieces."""
        board = _load_board(state.fen)
        for uci in filter(None, (self.attempt(state, shift) for shift in changes)):
            if is_castling_attempt(board, chess.Move.from_uci(uci)):
                try:
                    self.read(state, uci)
                except Illegal as violation:
                    return uci, str(violation)
        return None

    def halfway(self, state: State, action: Action) -> Iterator[Layout]:
        """Yield the board before the second step of a castling, an en passant capture or a promotion."""
        move = chess.Move.from_uci(action.notation)
        if action.also or move.promotion:
            pieces = _load_board(state.fen).piece_map()
            pieces[move.to_square] = pieces.pop(move.from_square)
            yield encode_layout(pieces, self._colors)


@lru_cache(maxsize=4096)
def _load_board(fen: str) -> chess.Board:
    """Return a shared board, which the caller must copy before it changes it."""
    return chess.Board(fen)


def _get_epd(state: State) -> str:
    """Return the FEN without its two move counters."""
    return state.fen.rsplit(" ", 2)[0]


@lru_cache(maxsize=512)
def _list_actions(fen: str) -> Mapping[str, Action]:
    """Return the legal actions by their UCI notation."""
    board = _load_board(fen)
    return {move.uci(): _create_action(board, move) for move in board.legal_moves}


def _create_action(board: chess.Board, move: chess.Move) -> Action:
    source, target = chess.square_name(move.from_square), chess.square_name(move.to_square)
    if board.is_castling(move):
        rook_move = get_castling_rook_move(move)
        rook_cells = chess.square_name(rook_move.from_square), chess.square_name(rook_move.to_square)
        wing = "kingside" if board.is_kingside_castling(move) else "queenside"
        return Action(move.uci(), f"Castles {wing}", (source, target), rook_cells)
    if board.is_en_passant(move):
        captured_cell = target[0] + source[1]
        words = f"Pawn {source} to {target}, taking {captured_cell} en passant"
        return Action(move.uci(), words, (source, target), (captured_cell,))
    mover, captured = (
        chess.PIECE_NAMES[board.piece_type_at(square) or 0] for square in (move.from_square, move.to_square)
    )
    words = f"{mover} {source} {f'takes {captured}' if captured else 'to'} {target}".capitalize()
    promotion = f", and becomes a {chess.piece_name(move.promotion)}" if move.promotion else ""
    return Action(move.uci(), words + promotion, (source, target))
