"""Rasterizes our PDFs and cuts them out: a board's sheets, assembled for `vision.synthetic.paper`, and decks."""

from functools import cache

import cv2
import numpy as np
import pypdfium2

from companion_web.printing import create_printout, render_board_pdf
from companion_web.printing.decks import CARD, find_deck
from rules.boards import Board, sheets
from rules.reading import FACE_DOWN
from vision.pictures import Picture
from vision.synthetic.cards.flat import Flat
from vision.synthetic.paper import BORDER_MM, PIXELS_PER_MM, on_print

TABLE_COLOR = (70, 100, 140)
_CAPTION_MM = 20
_OUTER_MARGIN_MM = 8


@cache
def rasterize_pages(board: Board, paper: str = "a4") -> list[Picture]:
    document, scale = pypdfium2.PdfDocument(render_board_pdf(board, paper)), PIXELS_PER_MM * 25.4 / 72
    return [np.array(page.render(scale=scale).to_pil().convert("RGB"))[..., ::-1] for page in document]


def assemble_board(board: Board, paper: str = "a4", slop: float = 0, seed: int = 0) -> Picture:
    """Return the assembled board. Each sheet is off by up to `slop` millimeters, and a third as many degrees."""
    rng, all_sheets = np.random.default_rng(seed), sheets(board)
    size = [round((side + 2 * BORDER_MM) * PIXELS_PER_MM) for side in (board.width, board.height)]
    table = np.full((*size[::-1], 3), TABLE_COLOR, np.uint8)
    bounds = [
        (all_sheets[0].left, all_sheets[-1].bottom),
        (all_sheets[-1].left + all_sheets[-1].width, all_sheets[0].bottom + all_sheets[0].height),
    ]
    low, high = on_print(board, np.add(bounds, [[-_OUTER_MARGIN_MM], [_OUTER_MARGIN_MM]])).round().astype(int).tolist()
    cv2.rectangle(table, low, high, (255, 255, 255), -1)
    for page, sheet in zip(rasterize_pages(board, paper), all_sheets, strict=True):
        on_page = (np.array(page.shape[1::-1]) - (0, _CAPTION_MM * PIXELS_PER_MM)) / 2 - 0.5
        turned = sheet.width > 190
        half = np.array((sheet.height, sheet.width) if turned else (sheet.width, sheet.height)) * PIXELS_PER_MM / 2
        low, high = np.round([on_page - half, on_page + half]).astype(int).tolist()
        cut = cv2.rectangle(np.zeros(page.shape[:2], np.uint8), low, high, (1,), -1)
        transform = cv2.getRotationMatrix2D(tuple(on_page), rng.uniform(-slop, slop) / 3 - 90 * turned, 1)
        middle = on_print(board, ((sheet.left + sheet.width / 2, sheet.bottom + sheet.height / 2),))[0]
        transform[:, 2] += middle - on_page + rng.uniform(-slop, slop, 2) * PIXELS_PER_MM
        cv2.copyTo(
            cv2.warpAffine(page, transform, size, borderValue=(255,) * 3), cv2.warpAffine(cut, transform, size), table
        )
    return table


def cut_deck(deck: str, pixels_per_mm: float, paper: str = "a4") -> dict[str, Flat]:
    """Return each card of the printed `deck` by its name, and a card back."""
    document, (width, height) = (
        pypdfium2.PdfDocument(create_printout(deck, paper).pdf),
        np.multiply(CARD, pixels_per_mm),
    )

    @cache
    def page(number: int) -> Picture:
        return np.array(document[number].render(scale=pixels_per_mm * 25.4 / 72).to_pil().convert("RGB"))[..., ::-1]

    def cut_card(sheet: Picture, index: int) -> Flat:
        top = round(len(sheet) / 2 + (index // 3 - 1.5) * height)
        left = round(sheet.shape[1] / 2 + (index % 3 - 1.5) * width)
        return Flat(
            cv2.convertScaleAbs(sheet[top : top + round(height), left : left + round(width)], alpha=0.94), CARD, 1
        )

    faces = {name: cut_card(page(number // 9 * 2), number % 9) for number, name in enumerate(find_deck(deck) or ())}
    return faces | {FACE_DOWN: cut_card(page(1), 0)}
