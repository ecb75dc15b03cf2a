"""Finds a chessboard's corners, with or without an initial estimate."""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.board.chessboard.junctions import cross, find_junctions
from vision.board.chessboard.lattice import MIN_JUNCTION_COUNT, Lattice, find_lattices, find_nearest_nodes, project
from vision.board.chessboard.squares import (
    LUMINANCE,
    SQUARE_PIXELS,
    find_board_offset,
    is_pattern_continued,
    rectify_squares,
)
from vision.pictures import Array, Picture

RED_AGAINST_GREEN = np.array([0.0, -1, 1])
BLUE_AGAINST_YELLOW = np.array([1, -0.5, -0.5])
SEARCHES = (
    (960, LUMINANCE),
    (480, LUMINANCE),  # a blurred, noisy or grainy board
    (640, RED_AGAINST_GREEN),  # squares that differ only in hue
    (640, BLUE_AGAINST_YELLOW),
    (1920, LUMINANCE),  # a board far away
)
"""The longer side in pixels and the BGR channel weights of each search, tried in order until one finds a board."""

MAX_UPSCALE = 1.5

MAX_LATTICE_SPAN = 12
"""In squares. Anything wider is a floor or a tablecloth."""

FULL_SHAPE = (8, 8)
RECTIFIED_TO_SQUARES = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, SQUARE_PIXELS]]) / SQUARE_PIXELS

SEARCH_RADII = (0.5, 0.15)
"""The maximum distance from a node to its junction, in squares, on each refinement pass."""
MAX_REPROJECTION_ERROR = 0.1
"""For a junction to be an inlier, in squares. It allows for lens distortion."""


def find_chessboard(image: Picture) -> Array | None:
    """Return the four outer corners in pixels, counterclockwise from a dark square; None if uncertain.

    The lower of the two dark corners comes first. Of several boards, the largest is returned.
    """
    for lattices in search_lattices(image):
        boards = [_fit_board(image, lattice) for lattice in lattices]
        if found := [corners for corners in boards if corners is not None]:
            return max(found, key=lambda corners: abs(_compute_corner_turns(corners).sum()))
    return None


def refine_chessboard(image: Picture, corners: Array) -> Array | None:
    """Return `corners`, up to a third of a square off, snapped in their order; None if there is no board."""
    snapped = snap_corners(image, np.asarray(corners, float))
    return None if snapped is None else snapped[0]


def search_lattices(image: Picture) -> Iterator[list[Lattice]]:
    """Yield the lattices that each of the `SEARCHES` finds."""
    for intensities, to_image in _generate_search_images(image):
        yield [Lattice(to_image @ each.to_image, each.nodes) for each in find_lattices(find_junctions(intensities))]


def is_counterclockwise(corners: Array) -> bool:
    return bool(_compute_corner_turns(corners)[0] <= 0)


def _get_outline(shape: tuple[int, int]) -> Array:
    """Return the corners, in squares, of a board of `shape` with a margin of one square."""
    return np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * np.array(shape, np.float32) + 1


def _generate_search_images(image: Picture) -> Iterator[tuple[Array, Array]]:
    """Yield a resized one-channel copy for each search, with the homography back to `image`."""
    height, width = image.shape[:2]
    for longer_side, channel_weights in SEARCHES:
        scale = min(longer_side / max(height, width), MAX_UPSCALE)
        size = round(width * scale), round(height * scale)
        if min(size) < 8:
            continue
        small = cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
        x, y = width / size[0], height / size[1]
        to_image = np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])
        yield cv2.transform(small.astype(np.float32), channel_weights[None]), to_image


def _fit_board(image: Picture, lattice: Lattice) -> Array | None:
    """Return the corners of the board that contains `lattice`, or None if it is not part of one."""
    low, high = lattice.nodes.min(axis=0), lattice.nodes.max(axis=0)
    if (high - low).max() > MAX_LATTICE_SPAN:
        return None
    # The extent of every board that could hold these junctions, and for a margin round it.
    start, end = np.minimum(high - 8, low - 2), np.maximum(low + 8, high + 2)
    to_image = lattice.to_image @ np.array([[1, 0, start[0]], [0, 1, start[1]], [0, 0, 1]])
    columns, rows = (end - start).astype(int)
    adjacent_squares = np.concatenate([lattice.nodes - start - step for step in np.ndindex(2, 2)]).astype(int)
    squares = rectify_squares(image, to_image, (columns, rows), adjacent_squares)
    if squares is None or (first := find_board_offset(squares)) is None:
        return None
    # With junctions on one half only, the far corners of a board that is not quite flat would be extrapolated.
    middle = start + first + 4
    if (low >= middle).any() or (high <= middle).any():
        return None
    if (snapped := snap_corners(image, project(to_image, _get_outline(FULL_SHAPE) - 1 + first))) is None:
        return None

    corners, starts_dark = snapped
    if not is_counterclockwise(corners):
        corners = corners[[0, 3, 2, 1]]
    dark = (0, 2) if starts_dark else (1, 3)
    return np.roll(corners, -max(dark, key=lambda index: corners[index, 1]), axis=0)


def snap_corners(image: Picture, corners: Array, shape: tuple[int, int] = FULL_SHAPE) -> tuple[Array, bool] | None:
    """Return `corners` fitted to the rectified board's junctions, and whether the first square is dark."""
    outline, positions = _get_outline(shape), np.indices(shape).reshape(2, -1).T + 1
    for search_radius in SEARCH_RADII:
        if not _is_convex(corners):
            return None
        to_image = cv2.getPerspectiveTransform(outline, corners.astype(np.float32))
        squares = rectify_squares(image, to_image, (shape[0] + 2, shape[1] + 2), positions)
        if squares is None or (correction := _fit_correction(squares.intensities, search_radius)) is None:
            return None
        corners = project(to_image @ correction, outline)
    return None if squares is None or is_pattern_continued(squares) else (corners, squares.even_is_dark)


def _fit_correction(intensities: Array, search_radius: float) -> Array | None:
    """Return the homography from the inner nodes to their junctions, in squares; None if underdetermined."""
    junctions = find_junctions(intensities)
    nodes, node_distances = find_nearest_nodes(junctions, np.linalg.inv(RECTIFIED_TO_SQUARES))
    near = (node_distances < search_radius) & (
        (nodes >= 2) & (nodes <= np.array(intensities.shape[::-1]) // SQUARE_PIXELS - 2)
    ).all(axis=1)
    nodes, positions = nodes[near], project(RECTIFIED_TO_SQUARES, junctions.points[near])
    if len(nodes) < MIN_JUNCTION_COUNT:
        return None
    correction, inliers = cv2.findHomography(nodes, positions, cv2.RANSAC, MAX_REPROJECTION_ERROR)
    if correction is None:
        return None
    nodes = nodes[inliers.ravel() > 0]
    # Junctions along one strip do not constrain the far corners, unless the board is a strip.
    min_variance = 0.5 if intensities.shape[0] == intensities.shape[1] else 0.3
    return (
        correction
        if len(nodes) >= MIN_JUNCTION_COUNT and np.linalg.eigvalsh(np.cov(nodes.T))[0] > min_variance
        else None
    )


def _compute_corner_turns(corners: Array) -> Array:
    """Return the cross product of consecutive sides at each corner. Positive is clockwise on the screen."""
    sides = np.roll(corners, -1, axis=0) - corners
    return cross(sides, np.roll(sides, -1, axis=0))


def _is_convex(corners: Array) -> bool:
    turns = _compute_corner_turns(corners)
    return bool((turns > 1).all() or (turns < -1).all())
