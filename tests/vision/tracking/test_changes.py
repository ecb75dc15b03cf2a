import cv2
import numpy as np

from rules.games import find_game
from vision.tracking import TrackerConfig
from vision.tracking.observers.cells.changes import compare_cells
from vision.tracking.scene.cell_map import CellMap
from vision.tracking.scene.frame import RectifiedFrame


def test_a_small_piece_is_not_taken_for_noise_on_a_board_of_two_large_cells():
    board, config = find_game("chain-reaction")(["red", "blue"]).board, TrackerConfig()
    cell_map, (changed, unchanged) = CellMap(board), board.cells
    empty = np.full((*cell_map.rectifier.size[::-1], 3), (200, 220, 225), np.uint8)
    centre = cell_map.rectifier.to_pixels(np.array(board.centre(changed))).astype(int).tolist()
    frame, previous = RectifiedFrame(cv2.circle(empty.copy(), centre, 3, (150, 60, 40), -1)), RectifiedFrame(empty)
    changes = compare_cells(
        config, cell_map, frame, previous, np.zeros_like(cell_map.cell_mask), cell_map.board_mask, frozenset()
    )
    assert changes.sigmas[unchanged] < config.faint_change_sigma < changes.sigmas[changed]
