"""Detects what is wrong with a view, and tells players how to correct it."""

from collections.abc import Mapping

import numpy as np

from rules.boards import BOARDS, Board
from rules.pieces import Size
from vision.board.edges import is_inside_image, sample_edge_profiles
from vision.board.glare import WHITE_LEVEL, compute_glare_fraction
from vision.board.markers import identify_printed_board
from vision.board.pose import BoardPose
from vision.pictures import Array, Picture
from vision.shapes import BASE

NO_BOARD = "No board is in view. Point the camera so that the whole board shows, with nothing lying across it."
TOO_STEEP = "The camera is too steep to see how tall a stack is. Lower it until it looks down at about 50 degrees."
_TOO_LOW = "The camera is too low, so pieces hide each other. Raise it until it looks down at about 50 degrees."
_TOO_COARSE = "The view is too coarse to tell the sizes apart. Move the camera closer, or set it to 1080p."
_TOO_DARK = "The picture is too dark to tell the colours apart. Switch on another lamp."
_CUT_OFF = "Part of the board is out of the picture. Move the camera back."
_BLURRED = "The picture is blurred. Wipe the lens, then focus the camera, or move it further from the board."
_GLARING = "Glare hides part of the board. Move the lamp or the camera to one side, or draw a curtain."

_MIN_PYRAMID_PIXELS = 11
"""Across a small pyramid at the board's far side."""
_MIN_ELEVATION, _MAX_ELEVATION = 24, 70
_DARK_LEVEL = 55
_MAX_BLUR_MM = 1.5
"""About where the detector begins to miss pieces."""
_MAX_GLARE_FRACTION = 0.05
"""Of the cells' edges."""
_MIN_EDGE_CONTRAST, _MIN_EDGE_COUNT = 30, 8


def get_view_advice(image: Picture, pose: BoardPose, *, stacks: bool = False) -> tuple[str, ...]:
    """Return a message for each fault in the view of a located board. With `stacks`, a steep view is one."""
    corners = np.array(pose.board.corners, float)
    sample_pixels = pose.to_pixels(corners.max(axis=0) * (np.indices((15, 15)).reshape(2, -1).T + 0.5) / 15)
    inside = is_inside_image(image, sample_pixels)
    x, y = sample_pixels[inside].T.astype(int)
    profiles, _ = sample_edge_profiles(image, pose)
    return _select_advice(
        {
            _TOO_COARSE: min(map(pose.pixels_per_mm, corners)) * BASE[Size.SMALL] < _MIN_PYRAMID_PIXELS,
            _TOO_LOW: pose.elevation < _MIN_ELEVATION,
            TOO_STEEP: stacks and pose.elevation > _MAX_ELEVATION,
            _CUT_OFF: not inside.all(),
            _TOO_DARK: _is_dark(image[y, x]),
            _BLURRED: _estimate_blur_mm(profiles) > _MAX_BLUR_MM,
            _GLARING: compute_glare_fraction(profiles, pose.board) > _MAX_GLARE_FRACTION,
        }
    )


def get_missing_board_advice(image: Picture, expected_board: Board | None = None) -> tuple[str, ...]:
    """Return messages on why no board was found: bad light, or a board other than `expected_board`."""
    if (
        expected_board
        and expected_board.number
        and (other := identify_printed_board(image, BOARDS.values()))
        and other.number != expected_board.number
    ):
        return (f'This is the board "{other.id}". Lay out "{expected_board.id}", or choose another game.',)
    step = max(image.shape) // 40 + 1
    pixels = image[::step, ::step].reshape(-1, 3)
    has_glare = bool((pixels.min(axis=1) > WHITE_LEVEL).mean() > 0.5)
    return _select_advice({NO_BOARD: True, _TOO_DARK: _is_dark(pixels), _GLARING: has_glare})


def _select_advice(faults: Mapping[str, bool]) -> tuple[str, ...]:
    return tuple(advice for advice, applies in faults.items() if applies)


def _is_dark(pixels: Array) -> bool:
    return bool((pixels.max(axis=1) < _DARK_LEVEL).sum() > 0.9 * len(pixels))


def _estimate_blur_mm(profiles: Array) -> float:
    """Return the Gaussian sigma of the sharper edges. Pieces, shadows and hands soften the others."""
    contrast = np.ptp(profiles, axis=1)
    has_contrast = contrast > _MIN_EDGE_CONTRAST
    if has_contrast.sum() < _MIN_EDGE_COUNT:
        return 0
    steepest_per_mm = np.abs(profiles[has_contrast, 2:] - profiles[has_contrast, :-2]).max(axis=1)
    widths = np.sort(contrast[has_contrast] / np.maximum(steepest_per_mm, 1))
    return float(widths[len(widths) // 3] / np.sqrt(2 * np.pi))
