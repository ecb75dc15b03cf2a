"""Finds the board in one image, and the games that it is set up for, before any game is chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from companion_web.play.other_games import Variant, find_printed_board, match_board, match_chessboard_start
from rules.boards import CHESSBOARD
from rules.pieces import Size
from vision.board.advice import get_missing_board_advice
from vision.board.finding import find_board
from vision.pictures import Picture
from vision.view import View

if TYPE_CHECKING:
    from vision.detection.eye import Eye


@dataclass(frozen=True)
class TableScan:
    view: View = field(default_factory=View)
    """The image's size, the board's corners, and advice on the camera."""

    variants: Sequence[Variant] = ()
    """The games of the printed board, or of the starting position on the chessboard."""


def scan_table(image: Picture, load_recognizer: Callable[[], Eye]) -> TableScan:
    """Return what `image` shows. `load_recognizer` is called only if it shows a board."""
    image_size = image.shape[1], image.shape[0]
    board = find_printed_board(image) or (CHESSBOARD if find_board(image, CHESSBOARD) is not None else None)
    if board is None:
        return TableScan(View(image_size, advice=get_missing_board_advice(image)))
    recognizer = load_recognizer()
    from vision.detection.single_image import read_single_image  # A game by tapping need not load ONNX Runtime.

    labels, advice = read_single_image(recognizer, image, "preview", board)
    view = View(image_size, labels.corners, advice=advice)
    if board is not CHESSBOARD:
        return TableScan(view, match_board(board))
    sizes = {it.cell: Size[it.size.upper()] for it in labels.pieces or () if it.cell and it.size and not it.level}
    return TableScan(view, match_chessboard_start(sizes, board.cells))
