"""Lays a board's sheets on pages, each with its cutting lines, a ruler and a key to where it goes."""

from io import BytesIO

from reportlab.lib.colors import gray
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from companion_web.printing.artwork import FONT, INKS, draw_board
from rules.boards import Board, Sheet, sheets
from rules.errors import BadInput
from rules.games import GAMES
from rules.text.notation import normalize_text

PAPERS = {"a4": A4, "letter": LETTER}

_CONTENT_WIDTH = 190
_MARGIN = 15
"""An inkjet may leave as much as 14 mm at the foot of a page."""

_CAPTION_HEIGHT = 20
_RULER_LENGTH = 100
_BLEED = 1
"""The distance in millimetres that ink extends past a cutting line, so that an inexact cut loses none."""


def get_paper_size(paper: str) -> tuple[float, float]:
    """Return the size of `paper` in points. Raises BadInput unless it is one of `PAPERS`."""
    if normalize_text(paper) not in PAPERS:
        raise BadInput(f'There is no paper called "{paper}". Choose {" or ".join(PAPERS)}.')
    return PAPERS[normalize_text(paper)]


def render_board_pdf(board: Board, paper: str = "a4") -> bytes:
    """Return `board` as a PDF at true scale, one sheet a page. Raises BadInput for an unknown `paper`."""
    size, file = get_paper_size(paper), BytesIO()
    canvas = Canvas(file, pagesize=size, invariant=True)
    canvas.setTitle(board.title or board.id)
    canvas.setAuthor("Pyramid Companion")
    canvas.setViewerPreference("PrintScaling", "None")
    width, height = size[0] / mm, size[1] / mm
    for sheet in sheets(board):
        canvas.scale(mm, mm)
        canvas.saveState()
        canvas.translate(width / 2, (height + _CAPTION_HEIGHT) / 2)
        _draw_sheet(canvas, board, sheet)
        canvas.restoreState()
        canvas.translate((width - _CONTENT_WIDTH) / 2, _MARGIN)
        _draw_caption(canvas, board, sheet)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _draw_sheet(canvas: Canvas, board: Board, sheet: Sheet) -> None:
    """Draw `sheet` centred on the origin, rotated by 90 degrees if it is too wide for the page."""
    if sheet.width > _CONTENT_WIDTH:
        canvas.rotate(90)
    left, bottom, right, top = sheet.left, sheet.bottom, sheet.left + sheet.width, sheet.bottom + sheet.height
    canvas.translate(-(left + right) / 2, -(bottom + top) / 2)
    first, last = sheets(board)[0], sheets(board)[-1]
    seams = [
        (sheet.left != first.left, (left, bottom - 3, left, top + 3)),
        (sheet.left != last.left, (right, bottom - 3, right, top + 3)),
        (sheet.bottom != first.bottom, (left - 3, top, right + 3, top)),
        (sheet.bottom != last.bottom, (left - 3, bottom, right + 3, bottom)),
    ]
    canvas.saveState()
    window = canvas.beginPath()
    window.rect(left - _BLEED, bottom - _BLEED, sheet.width + 2 * _BLEED, sheet.height + 2 * _BLEED)
    canvas.clipPath(window, stroke=0)
    draw_board(canvas, board)
    canvas.restoreState()
    canvas.setStrokeColor(gray)
    canvas.setLineWidth(0.12)
    canvas.setDash(1, 1.5)
    canvas.lines([line for is_seam, line in seams if is_seam])


def _draw_caption(canvas: Canvas, board: Board, sheet: Sheet) -> None:
    all_sheets = sheets(board)
    canvas.setFillColor(INKS["ink"])
    canvas.setStrokeColor(INKS["ink"])
    canvas.setLineWidth(0.15)
    title = f"{board.title or board.id}, sheet {all_sheets.index(sheet) + 1} of {len(all_sheets)}"
    canvas.setFont(FONT, 3.6)
    canvas.drawString(0, 8.4, title)
    canvas.setFont(FONT, 2.6)
    assembly_advice = " Cut along the dotted lines, and tape the sheets edge to edge from behind." * (
        len(all_sheets) > 1
    )
    canvas.drawString(canvas.stringWidth(title, FONT, 3.6) + 4, 8.4, f"Print at actual size.{assembly_advice}")
    canvas.drawString(_RULER_LENGTH + 3, 0.5, f"{_RULER_LENGTH} mm")
    credits = [
        f"{game_class.about.credit}." for game_class in GAMES.values() if getattr(game_class, "board", None) is board
    ]
    canvas.setFont(FONT, 2.4)
    canvas.drawString(0, 4.8, " ".join([*credits[:1], "Board artwork by Pyramid Companion."]))
    ticks = [(x, 0, x, 3.2 if x % 10 == 0 else 2.2 if x % 5 == 0 else 1.4) for x in range(_RULER_LENGTH + 1)]
    canvas.lines([(0, 0, _RULER_LENGTH, 0), *ticks])
    if len(all_sheets) > 1:
        _draw_key(canvas, all_sheets, sheet)


def _draw_key(canvas: Canvas, all_sheets: tuple[Sheet, ...], current_sheet: Sheet) -> None:
    first, last = all_sheets[0], all_sheets[-1]
    width, height = last.left + last.width - first.left, first.bottom + first.height - last.bottom
    scale = min(28 / width, 11 / height)
    for number, sheet in enumerate(all_sheets, 1):
        x, y = _CONTENT_WIDTH + (sheet.left - first.left - width) * scale, (sheet.bottom - last.bottom) * scale
        canvas.setFillColor(INKS["sand"])
        canvas.rect(x, y, sheet.width * scale, sheet.height * scale, fill=sheet == current_sheet)
        canvas.setFillColor(INKS["ink"])
        canvas.drawCentredString(x + sheet.width * scale / 2, y + sheet.height * scale / 2 - 1, str(number))
