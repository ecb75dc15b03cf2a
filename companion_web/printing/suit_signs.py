"""The four French suits and the star."""

from math import cos, pi, sin

from reportlab.pdfgen.canvas import Canvas

from rules.boards import Polygon

_HEART = ((0.3, -0.5, 0.95, -0.05, 0.95, 0.48), (0.95, 1.1, 0.15, 1.2, 0, 0.52))
"""The Bézier curves of a heart's right half, starting from its tip."""
_DIAMOND = ((0.8, 0), (0, 1), (-0.8, 0), (0, -1))
_STEM = ((0, 0.1), (0.1, -0.65), (0.33, -1), (-0.33, -1), (-0.1, -0.65))
_STAR = tuple((sin(n * pi / 5) * radius, cos(n * pi / 5) * radius - 0.1) for n, radius in enumerate((1.1, 0.48) * 5))
_POLYGONS: dict[str, Polygon] = {"c": _STEM, "s": _STEM, "d": _DIAMOND, "x": _STAR}


def draw_suit_symbol(canvas: Canvas, suit: str, x: float, y: float, height: float) -> None:
    """Draw the symbol of `suit` (c, d, h, s or x) centred on (`x`, `y`), in the canvas's fill colour."""
    canvas.saveState()
    canvas.translate(x, y)
    canvas.scale(height / 2, height / 2)
    if corners := _POLYGONS.get(suit):
        path = canvas.beginPath()
        path.moveTo(*corners[0])
        for corner in corners[1:]:
            path.lineTo(*corner)
        canvas.drawPath(path, stroke=0, fill=1)
    if suit == "c":
        for centre_x, centre_y, radius in ((0, 0.57, 0.43), (-0.52, -0.18, 0.43), (0.52, -0.18, 0.43), (0, 0.05, 0.22)):
            canvas.circle(centre_x, centre_y, radius, stroke=0, fill=1)
    if suit == "s":
        canvas.transform(0.9, 0, 0, -0.8, 0, 0.2)
    if suit in "hs":
        _draw_heart(canvas)
    canvas.restoreState()


def _draw_heart(canvas: Canvas) -> None:
    path = canvas.beginPath()
    for sign in (-1, 1):
        path.moveTo(0, -1)
        for curve in _HEART:
            path.curveTo(*(value * (1 if index % 2 else sign) for index, value in enumerate(curve)))
    canvas.drawPath(path, stroke=0, fill=1)
