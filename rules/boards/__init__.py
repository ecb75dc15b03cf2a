"""Boards as data: cells are polygons in millimetres, seen from above with y pointing away from the first player.

A new board is one file here and one entry in `BOARDS`. A plug-in's boards join them when `rules.games` loads it.
"""

from rules.boards.areas import FOUR_AREAS, TWO_AREAS
from rules.boards.board import Art, Board, Ink, Line, Shape, Text
from rules.boards.chessboard import CHESSBOARD, HALF_CHESSBOARD
from rules.boards.expedition import EXPEDITION
from rules.boards.five_by_five import FIVE_BY_FIVE
from rules.boards.forge import FORGE
from rules.boards.geometry import Point, Polygon
from rules.boards.homeworlds import HOMEWORLDS
from rules.boards.ludo import LUDO
from rules.boards.paper import MARKER_DICTIONARY, MARKER_SIZE, Marker, Sheet, markers, sheets
from rules.boards.rose import ROSE
from rules.boards.sandships import SANDSHIPS
from rules.boards.senet import SENET
from rules.boards.ur import UR

__all__ = [
    "BOARDS",
    "CHESSBOARD",
    "FIVE_BY_FIVE",
    "HALF_CHESSBOARD",
    "MARKER_DICTIONARY",
    "MARKER_SIZE",
    "Art",
    "Board",
    "Ink",
    "Line",
    "Marker",
    "Point",
    "Polygon",
    "Shape",
    "Sheet",
    "Text",
    "markers",
    "sheets",
]

BOARDS: dict[str, Board] = {
    board.id: board
    for board in [
        CHESSBOARD,
        SANDSHIPS,
        SENET,
        UR,
        ROSE,
        LUDO,
        FORGE,
        TWO_AREAS,
        FOUR_AREAS,
        EXPEDITION,
        HALF_CHESSBOARD,
        FIVE_BY_FIVE,
        HOMEWORLDS,
    ]
}
