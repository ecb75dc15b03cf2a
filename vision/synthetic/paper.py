"""Printed boards on the table. A print is a picture from straight above, with a border round the board's corners."""

from functools import cache

import cv2
import numpy as np

from rules.boards import MARKER_DICTIONARY, MARKER_SIZE, Art, Board, Ink, Line, Polygon, Shape, Text, markers
from rules.boards.geometry import build_star
from vision.pictures import Array, Picture
from vision.synthetic.camera import Pinhole

PIXELS_PER_MM = 3
BORDER_MM = 60
_INKS = {"ink": (32, 38, 43), "accent": (47, 106, 154), "sand": (191, 225, 240), "water": (234, 226, 197)}
_ROSETTE: tuple[tuple[float, Ink], ...] = ((0, "water"), (0.4, "accent"))


def on_print(board: Board, points: Array | Polygon) -> Array:
    """The pixels of a print at which points of the board lie."""
    return np.asarray((np.array(points, float) * (1, -1) + (BORDER_MM, board.height + BORDER_MM)) * PIXELS_PER_MM - 0.5)


@cache
def drawn_print(board: Board) -> Picture:
    """Near enough to the PDF to train on."""
    size = np.round((np.array([board.height, board.width]) + 2 * BORDER_MM) * PIXELS_PER_MM).astype(int)
    picture = np.full((*size, 3), 255, np.uint8)
    for art in (
        *(Shape(board.cells[cell], 0, "sand") for cell in board.dark),
        *board.art,
        *board.printed_art,
        *(Shape(build_star(board.centre(cell), 14, 7), width, ink) for cell in board.marked for width, ink in _ROSETTE),
        *(Text(label, board.centre(cell)) for cell, label in board.labels.items() if board.printed_labels),
        *(Shape(outline, 1.2, "ink") for outline in board.cells.values()),
    ):
        _draw(picture, board, art)
    dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, MARKER_DICTIONARY))
    side = MARKER_SIZE * PIXELS_PER_MM
    for marker in markers(board):
        left, top = np.ceil(on_print(board, marker.corners)[0]).astype(int)
        picture[top : top + side, left : left + side] = dictionary.generateImageMarker(marker.id, side)[..., None]
    return picture


def lay_print(
    table: Picture, camera: Pinhole, board: Board, print_: Picture, scale: float = 1, margin: int = 45
) -> None:
    """With the board's first corner at the origin, and `margin` millimetres of the border showing."""
    crop = (BORDER_MM - margin) * PIXELS_PER_MM
    step, (x, y) = scale / PIXELS_PER_MM, on_print(board, ((0, 0),))[0] - crop
    to_picture = camera.table_to_pixels @ np.array([[step, 0, -x * step], [0, -step, y * step], [0, 0, 1]])
    paper = cv2.GaussianBlur(print_[crop : print_.shape[0] - crop, crop : print_.shape[1] - crop], (3, 3), 0.7)
    cv2.warpPerspective(paper, to_picture, camera.size, table, borderMode=cv2.BORDER_TRANSPARENT)


def _draw(picture: Picture, board: Board, art: Art) -> None:
    ink = _INKS[art.ink]
    if isinstance(art, Text):
        x, y = on_print(board, (art.at,))[0] + np.array([-len(art.text), 1]) * art.size
        cv2.putText(
            picture, art.text, (round(x), round(y)), cv2.FONT_HERSHEY_COMPLEX, art.size / 10, ink, 1, cv2.LINE_AA
        )
        return
    points = [np.round(on_print(board, art.points) * 16).astype(np.int32)]
    if art.width:
        thickness = max(round(art.width * PIXELS_PER_MM - 1), 1)
        cv2.polylines(picture, points, not isinstance(art, Line), ink, thickness, cv2.LINE_AA, 4)
    else:
        cv2.fillPoly(picture, points, ink, cv2.LINE_AA, 4)
