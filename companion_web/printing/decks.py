"""Decks to print, with corners that the camera reads: nine cards to a sheet, and their backs on the next page."""

from collections.abc import Mapping
from io import BytesIO
from itertools import batched, product
from math import ceil

from reportlab.lib.colors import HexColor, gray, white
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from companion_web.printing.pages import get_paper_size
from companion_web.printing.suit_signs import draw_suit_symbol
from rules.games import GAMES
from rules.reading import FACE_DOWN

CARD = _WIDTH, _HEIGHT = 60, 84
"""In millimetres. It fits a place on Expedition's mat, and nine fit on either paper."""

_BLACK, _RED, _BLUE = HexColor("#111111"), HexColor("#c8161d"), HexColor("#1c4591")
_INKS = {"c": _BLACK, "s": _BLACK, "d": _RED, "h": _RED, "x": _BLUE}
_FONT, _CAPITAL_HEIGHT = "Helvetica-Bold", 0.72
_RANK_HEIGHT, _INDEX_WIDTH, _SYMBOL_SIZE, _MARGIN = 11, 11.5, 9, 3.5
_GRID_POSITIONS = tuple(product(range(3), repeat=2))


def find_deck(deck_id: str) -> Mapping[str, str] | None:
    """Return the description of each card of the printable deck `deck_id`, by card name, or None if no game has it."""
    for game_class in GAMES.values():
        if deck_id and game_class.about.printed_deck == deck_id:
            game = game_class(game_class.usual_players(game_class.about.player_counts[0]))
            return {card: description for card, description in game.deck(game.start()).items() if card != FACE_DOWN}
    return None


def count_sheets(deck: Mapping[str, str]) -> int:
    return ceil(len(deck) / len(_GRID_POSITIONS))


def render_deck_pdf(title: str, deck: Mapping[str, str], paper: str = "a4") -> bytes:
    """Return `deck` as a PDF with fronts and backs on alternate pages. Raises BadInput for an unknown `paper`."""
    size, file = get_paper_size(paper), BytesIO()
    canvas = Canvas(file, pagesize=size, invariant=True)
    canvas.setTitle(title)
    canvas.setAuthor("Pyramid Companion")
    canvas.setViewerPreference("PrintScaling", "None")
    sheets = enumerate(batched(deck.items(), len(_GRID_POSITIONS), strict=False), 1)
    for (sheet_number, cards), face_up in product(sheets, (True, False)):
        canvas.translate(size[0] / 2, size[1] / 2)
        canvas.scale(mm, mm)
        for (row, column), card in zip(_GRID_POSITIONS, cards, strict=False):
            canvas.saveState()
            # A sheet that is turned over has its left on the right.
            canvas.translate((column - 1) * _WIDTH * (1 if face_up else -1), (1 - row) * _HEIGHT)
            if face_up:
                _draw_face(canvas, *card)
            else:
                _draw_back(canvas)
            canvas.restoreState()
        if face_up:
            _draw_cutting_lines(canvas, f"{title}, sheet {sheet_number} of {count_sheets(deck)}.")
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _draw_face(canvas: Canvas, name: str, description: str) -> None:
    rank, suit = name[:-1], name[-1]
    canvas.setFillColor(_INKS[suit])
    for _ in range(2):
        for sign in (-1, 1):
            _draw_index(canvas, rank, suit, sign * (_WIDTH / 2 - _MARGIN - _INDEX_WIDTH / 2))
        canvas.setFont(_FONT, 3.4)
        canvas.drawCentredString(0, -14.5, description.removeprefix("the "))
        canvas.rotate(180)
    draw_suit_symbol(canvas, suit, 0, 0, 19)


def _draw_index(canvas: Canvas, rank: str, suit: str, x: float) -> None:
    size, baseline = _RANK_HEIGHT / _CAPITAL_HEIGHT, _HEIGHT / 2 - _MARGIN - 0.5 - _RANK_HEIGHT
    canvas.saveState()
    canvas.translate(x, baseline)
    canvas.scale(min(_INDEX_WIDTH / canvas.stringWidth(rank, _FONT, size), 0.9), 1)
    canvas.setFont(_FONT, size)
    canvas.drawCentredString(0, 0, rank)
    canvas.restoreState()
    draw_suit_symbol(canvas, suit, x, baseline - 1.6 - _SYMBOL_SIZE / 2, _SYMBOL_SIZE)


def _draw_back(canvas: Canvas) -> None:
    """Draw a card's back, with a white border that hides the printer's misalignment."""
    x, y = _WIDTH / 2 - 4, _HEIGHT / 2 - 4
    panel = canvas.beginPath()
    panel.rect(-x, -y, 2 * x, 2 * y)
    canvas.setFillColor(_BLUE)
    canvas.clipPath(panel, stroke=0, fill=1)
    canvas.setStrokeColor(white)
    canvas.setLineWidth(0.45)
    canvas.lines([(offset - slope * y, -y, offset + slope * y, y) for offset in range(-64, 65, 4) for slope in (-1, 1)])


def _draw_cutting_lines(canvas: Canvas, caption: str) -> None:
    x, y = 1.5 * _WIDTH, 1.5 * _HEIGHT
    canvas.setStrokeColor(gray)
    canvas.setLineWidth(0.12)
    canvas.grid([step * _WIDTH - x for step in range(4)], [step * _HEIGHT - y for step in range(4)])
    canvas.setFillColor(_BLACK)
    canvas.setFont("Helvetica", 2.8)
    advice = "Print at actual size on thick paper, on both sides, turning on the long edge. Cut along the lines."
    canvas.drawString(-x, -y - 4.5, f"{caption} {advice}")
