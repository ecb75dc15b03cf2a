"""Samples intensity profiles across the edges of a board's cells, which reveal blur and glare."""

import cv2
import numpy as np

from rules.boards import Board
from vision.board.pose import BoardPose
from vision.pictures import Array, Picture

_PROFILE_OFFSETS_MM = np.arange(-8, 8.1, 0.5)


def sample_edge_profiles(image: Picture, pose: BoardPose) -> tuple[Array, Array]:
    """Return one intensity profile perpendicular to each edge in view, and the edges' midpoints in pixels."""
    starts, ends = map(pose.to_pixels, _get_cell_edges(pose.board))
    along = (ends - starts) / np.maximum(np.linalg.norm(ends - starts, axis=1, keepdims=True), 1e-6)
    across = along[:, ::-1] * (1, -1) * pose.pixels_per_mm(pose.middle)
    lines = ((starts + ends)[:, None] / 2 + across[:, None] * _PROFILE_OFFSETS_MM[:, None]).astype(np.float32)
    lines = lines[is_inside_image(image, lines[:, [0, -1]]).all(axis=1)]
    if not len(lines):
        return np.zeros((0, len(_PROFILE_OFFSETS_MM))), np.zeros((0, 2))
    colours = cv2.remap(image, lines[..., 0], lines[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY).astype(float), lines.mean(axis=1)


def is_inside_image(image: Picture, pixels: Array) -> Array:
    return np.asarray(((pixels >= 0) & (pixels < image.shape[1::-1])).all(axis=-1))


def _get_cell_edges(board: Board) -> tuple[Array, Array]:
    """Return the start points and the end points of two edges of each cell."""
    corners = np.array([outline[:3] for outline in board.cells.values()], float)
    starts, ends = corners[:, :2].reshape(-1, 2), corners[:, 1:].reshape(-1, 2)
    # A chequer's outer edges need not show.
    midpoints = (starts + ends) / 2
    is_visible = ((midpoints > 1) & (midpoints < (board.width - 1, board.height - 1))).all(axis=1) | (not board.chequer)
    return starts[is_visible], ends[is_visible]
