"""Boards and decks as vector PDFs at true scale."""

from companion_web.printing.pages import PAPERS, render_board_pdf
from companion_web.printing.printouts import Printout, create_printout

__all__ = ["PAPERS", "Printout", "create_printout", "render_board_pdf"]
