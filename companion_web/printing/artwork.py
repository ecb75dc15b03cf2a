"""Draws a board on a canvas whose unit is the millimetre."""

from collections.abc import Iterable
from math import dist

import cv2
from reportlab.lib.colors import Color, HexColor, black, white
from reportlab.pdfgen.canvas import Canvas

from rules.boards import MARKER_DICTIONARY, MARKER_SIZE, Art, Board, Line, Marker, Point, Shape, Text, markers
from rules.boards.geometry import build_star, list_edges
from rules.pieces import Cell

INKS = {
    "ink": HexColor("#2b2620"),
    "accent": HexColor("#9a6a2f"),
    "sand": HexColor("#f0e1bf"),
    "water": HexColor("#c5e2ea"),
}
FONT = "Times-Roman"

_OUTLINE_WIDTH = 1.2
"""The width of a cell's outline in millimetres, which is about two pixels for a 720p webcam."""

_CAPITAL_HEIGHT = 0.66
_MARKER_MODULE_COUNT = 6


def draw_board(canvas: Canvas, board: Board) -> None:
    canvas.setLineJoin(1)
    for cell in sorted(board.dark):
        _draw_art(canvas, Shape(board.cells[cell], 0, "sand"))
    for art in board.art + board.printed_art:
        _draw_art(canvas, art)
    for cell in sorted(board.marked):
        radius = 0.7 * _compute_inradius(board, cell)
        rosette = build_star(board.centre(cell), radius, radius / 2)
        _draw_art(canvas, Shape(rosette, 0, "water"))
        _draw_art(canvas, Shape(rosette, 0.4))
    for cell, label in board.labels.items() if board.printed_labels else ():
        _draw_art(canvas, Text(label, board.centre(cell), min(6, _compute_inradius(board, cell) / 3)))
    for outline in board.cells.values():
        _draw_art(canvas, Shape(outline, _OUTLINE_WIDTH, "ink"))
    for marker in markers(board):
        _draw_marker(canvas, marker)


def _draw_art(canvas: Canvas, art: Art) -> None:
    canvas.saveState()
    canvas.setFillColor(INKS[art.ink])
    canvas.setStrokeColor(INKS[art.ink])
    if isinstance(art, Text):
        canvas.translate(*art.at)
        canvas.rotate(art.degrees)
        canvas.setFont(FONT, art.size)
        canvas.drawCentredString(0, -art.size * _CAPITAL_HEIGHT / 2, art.text)
    else:
        path = canvas.beginPath()
        path.moveTo(*art.points[0])
        for point in art.points[1:]:
            path.lineTo(*point)
        if isinstance(art, Shape):
            path.close()
        if isinstance(art, Line) and art.dashed:
            canvas.setDash(2, 2)
        canvas.setLineWidth(art.width)
        canvas.drawPath(path, stroke=art.width > 0, fill=art.width == 0)
    canvas.restoreState()


def _draw_marker(canvas: Canvas, marker: Marker) -> None:
    dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, MARKER_DICTIONARY))
    bits = cv2.aruco.generateImageMarker(dictionary, marker.id, _MARKER_MODULE_COUNT)
    (left, top), module = marker.corners[0], MARKER_SIZE / _MARKER_MODULE_COUNT
    _fill_squares(canvas, white, [(left - 3, top - MARKER_SIZE - 3)], MARKER_SIZE + 6)
    dark_modules = zip(*(bits == 0).nonzero(), strict=True)
    _fill_squares(
        canvas, black, [(left + column * module, top - (row + 1) * module) for row, column in dark_modules], module
    )


def _fill_squares(canvas: Canvas, colour: Color, origins: Iterable[Point], size: float) -> None:
    """Fill the squares of `size` at `origins` as one path, so that no hairlines show between them."""
    path = canvas.beginPath()
    for x, y in origins:
        path.rect(x, y, size, size)
    canvas.setFillColor(colour)
    canvas.drawPath(path, stroke=0, fill=1)


def _compute_inradius(board: Board, cell: Cell) -> float:
    midpoints = (((x0 + x1) / 2, (y0 + y1) / 2) for (x0, y0), (x1, y1) in list_edges(board.cells[cell]))
    return min(dist(board.centre(cell), midpoint) for midpoint in midpoints)
