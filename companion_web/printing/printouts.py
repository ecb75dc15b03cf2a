"""Finds a printable board or deck by its id, and renders it."""

from typing import NamedTuple

from companion_web.catalogue import board_named
from companion_web.printing.decks import count_sheets, find_deck, render_deck_pdf
from companion_web.printing.pages import render_board_pdf
from rules.boards import sheets
from rules.errors import BadInput
from rules.games import GAMES
from rules.text.notation import normalize_text


class Printout(NamedTuple):
    id: str
    pdf: bytes
    sheets: int
    both_sides: bool = False


def create_printout(name: str, paper: str) -> Printout:
    """Return the deck or board `name`, which may be a game's id, on `paper`. Raises BadInput."""
    if deck := find_deck(deck_id := normalize_text(name).replace(" ", "-")):
        title = deck_id.removesuffix("-deck").capitalize() + " deck"
        return Printout(deck_id, render_deck_pdf(title, deck, paper), count_sheets(deck), both_sides=True)
    try:
        board = board_named(name)
    except BadInput as error:
        decks = (game_class.about.printed_deck for game_class in GAMES.values() if game_class.about.printed_deck)
        raise BadInput(f"{error} The decks are {' and '.join(decks)}.") from None
    return Printout(board.id, render_board_pdf(board, paper), len(sheets(board)))
