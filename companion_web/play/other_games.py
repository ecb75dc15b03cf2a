"""Identifies the games that a table is set up for, by its board or by its starting position."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

from rules.boards import CHESSBOARD, Board
from rules.game import AnyGame
from rules.games import GAMES
from rules.pieces import Cell, Size
from rules.position import Position
from rules.reading import Reading
from vision.board.finding import find_board
from vision.board.markers import identify_printed_board
from vision.pictures import Picture

Games = tuple[type[AnyGame], ...]

_MIN_PIECE_COUNT = 5
"""An almost empty board is the start of several games, and evidence for none."""

_MAX_MISMATCH_FRACTION = 0.2
"""Of the starting position's pieces: the recognizer misses some, and misreads the size of others."""


class Variant(NamedTuple):
    """A game for one number of players."""

    kind: type[AnyGame]
    player_count: int
    board: Board
    start_sizes: Mapping[Cell, Size]
    """The largest piece in each cell of the starting position."""


@cache
def _list_variants(kinds: Games) -> list[Variant]:
    variants = []
    for kind in kinds:
        for player_count in kind.about.player_counts:
            start = Position.start(kind(kind.usual_players(player_count)))
            sizes = {cell: max(token.size for token in bag) for cell, bag in start.bags.items()}
            variants.append(Variant(kind, player_count, start.game.board, sizes))
    return variants


def list_variants() -> list[Variant]:
    return _list_variants(tuple(GAMES.values()))


def find_printed_board(image: Picture) -> Board | None:
    """Return the game board whose markers are in `image`, if any."""
    return identify_printed_board(
        image, {variant.board for variant in list_variants() if variant.board.number is not None}
    )


def match_board(board: Board) -> list[Variant]:
    """Return the variants that can be played on `board`, or on a board with the same markers.

    Plug-ins may share a marker number. A chessboard includes its halves.
    """
    return [
        variant
        for variant in list_variants()
        if variant.board.id == board.id
        or (board.number and variant.board.number == board.number)
        or (board is CHESSBOARD and variant.board.chequer)
    ]


def match_chessboard_start(sizes: Mapping[Cell, Size], visible_cells: Collection[Cell]) -> list[Variant]:
    """Return the variants whose starting position, rotated or mirrored, best fits `sizes` within `visible_cells`."""
    mismatch_fractions: list[tuple[float, Variant]] = []
    for variant in match_board(CHESSBOARD):
        for symmetry in range(8):
            transformed = {_transform_square(cell, symmetry): size for cell, size in variant.start_sizes.items()}
            if (piece_count := len(transformed.keys() & set(visible_cells))) >= _MIN_PIECE_COUNT:
                mismatch_count = sum(transformed.get(cell) != sizes.get(cell) for cell in visible_cells)
                mismatch_fractions.append((mismatch_count / piece_count, variant))
    best = min([_MAX_MISMATCH_FRACTION, *(fraction for fraction, _ in mismatch_fractions)])
    return list({(it.kind, it.player_count): it for fraction, it in mismatch_fractions if fraction <= best}.values())


def find_by_board(game: AnyGame, image: Picture) -> Games:
    """Return the other games of the board in `image`, in which the board of `game` was not found."""
    board = find_printed_board(image)
    if board is None and not game.board.chequer and find_board(image, CHESSBOARD) is not None:
        board = CHESSBOARD
    return _list_other_kinds(game, match_board(board)) if board and board.id != game.board.id else ()


def find_by_pieces(game: AnyGame, reading: Reading) -> Games:
    """Return the other games whose starting position is in `reading`, which is of the board of `game`."""
    if not game.board.chequer:
        return ()
    sizes = {cell: max(p.size for s in stacks for p in s.pieces) for cell, stacks in reading.table.items() if stacks}
    visible_cells = game.board.cells.keys() - reading.hidden
    # Half a board does not show which of its long sides is the whole board's edge, so it is tried as either half.
    shifts = range(0, 8, game.board.chequer[0])
    shifted = (
        (
            {_shift_file(cell, shift): size for cell, size in sizes.items()},
            {_shift_file(cell, shift) for cell in visible_cells},
        )
        for shift in shifts
    )
    return _list_other_kinds(game, [variant for half in shifted for variant in match_chessboard_start(*half)])


def describe_mismatch(game: AnyGame, others: Games) -> str:
    *leading, last = (kind.about.title for kind in others)
    titles = f"{', '.join(leading)} or {last}" if leading else last
    return f"This table looks like {titles}, but the game chosen is {game.about.title}."


def _list_other_kinds(game: AnyGame, variants: Collection[Variant]) -> Games:
    """Return the kinds of `variants`, or none if that of `game` is among them."""
    kinds = tuple(dict.fromkeys(variant.kind for variant in variants))
    return () if type(game) in kinds else kinds


def _shift_file(cell: Cell, file_count: int) -> Cell:
    return chr(ord(cell[0]) + file_count) + cell[1:]


def _transform_square(cell: Cell, symmetry: int) -> Cell:
    """Apply one of a chessboard's eight symmetries: its bits flip the file, flip the rank, and swap the two."""
    file, rank = ord(cell[0]) - ord("a"), int(cell[1]) - 1
    file, rank = 7 - file if symmetry & 1 else file, 7 - rank if symmetry & 2 else rank
    file, rank = (rank, file) if symmetry & 4 else (file, rank)
    return f"{'abcdefgh'[file]}{rank + 1}"
