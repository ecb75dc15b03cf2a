"""A drawn stand-in for a board that people own: inlaid cells on grained wood, with no markers."""

import cv2
import numpy as np

from scripts.films.printouts import TABLE_COLOR
from vision.synthetic.paper import BORDER_MM, PIXELS_PER_MM, on_print


def wooden(board, seed=0, grain=14, pieces=0, pieces_seed=0):
    """Laid out as `scripts.films.printouts.assemble_board` is, so that it can be `photographed`."""
    size = (round((board.width + 2 * BORDER_MM) * PIXELS_PER_MM), round((board.height + 2 * BORDER_MM) * PIXELS_PER_MM))
    table = np.full((*size[::-1], 3), TABLE_COLOR, np.uint8)
    (left, top), (right, bottom) = on_print(board, [(-8, board.height + 8), (board.width + 8, -8)]).astype(int)
    streaks = np.random.default_rng(seed).standard_normal((size[1] // 14, size[0] // 30))
    streaks = cv2.resize(streaks, (right - left, bottom - top), interpolation=cv2.INTER_CUBIC)
    table[top:bottom, left:right] = np.clip(np.add((130, 175, 205), grain * streaks[..., None]), 0, 255)
    for outline in board.cells.values():
        cv2.polylines(table, [on_print(board, outline).round().astype(np.int32)], True, (30, 45, 70), 2 * PIXELS_PER_MM)
    chance = np.random.default_rng(pieces_seed)
    for cell in chance.permutation(list(board.cells))[:pieces]:
        middle = on_print(board, board.centre(cell)).astype(int).tolist()
        cv2.circle(table, middle, 13 * PIXELS_PER_MM, chance.integers(0, 255, 3).tolist(), -1)
    return table
