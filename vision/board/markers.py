"""Finds a printed board by its ArUco markers."""

from collections.abc import Iterable
from functools import cache

import cv2
import numpy as np

from rules.boards import MARKER_DICTIONARY, Board, markers
from vision.board.pose import apply_homography
from vision.pictures import Array, Picture

_MIN_MARKER_COUNT = 3
_MIN_COVERAGE = 0.2
"""The fraction of the board that the markers must span. From a row or a cluster, far corners are unreliable."""

_MAX_MARKER_ERROR_MM = 10
"""How far a taped sheet may be misaligned. A marker that is further off is an outlier."""

_RECTIFIED_PIXELS_PER_MM = 1.6
_RECTIFIED_MARGIN_MM = 60

MarkerDetection = tuple[int, Array]
"""A marker's id, and its corners in pixels."""


def find_printed_board(image: Picture, board: Board) -> Array | None:
    """Return the pixels of `board.corners`, in order; None unless enough of this board's markers are visible.

    In a mirrored image they run clockwise, so every cell keeps its name.
    """
    gray = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    corners = _find_corners(gray, board)
    if corners is None and (flipped := _find_corners(cv2.flip(gray, 1), board)) is not None:
        return np.asarray(flipped * (-1, 1) + (gray.shape[1] - 1, 0))
    return corners


def identify_printed_board(image: Picture, boards: Iterable[Board]) -> Board | None:
    """Return the one of `boards` whose markers are in `image` or in its mirror image, or None."""
    gray = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    detections_by_flip = _detect_markers(gray), _detect_markers(cv2.flip(gray, 1))
    counts = {
        board: max(len(dict(_filter_markers(detections, board))) for detections in detections_by_flip)
        for board in boards
    }
    return max(
        (board for board, count in counts.items() if count >= _MIN_MARKER_COUNT), key=counts.__getitem__, default=None
    )


def _find_corners(gray: Array, board: Board) -> Array | None:
    detections = _filter_markers(_detect_markers(gray), board)
    fit = _fit_homography(detections, board)
    if fit and len(detections) < len(markers(board)):
        # Far markers are too foreshortened to detect in a low view, until the image is rectified.
        known = {marker_id for marker_id, _ in detections}
        more = [
            detection
            for detection in _filter_markers(_detect_rectified(gray, fit[0], board), board)
            if detection[0] not in known
        ]
        fit = _fit_homography(detections + more, board)
    if not fit:
        return None
    homography, board_points = fit
    coverage = cv2.contourArea(cv2.convexHull(board_points)) / (board.width * board.height)
    if len(board_points) < 4 * _MIN_MARKER_COUNT or coverage < _MIN_COVERAGE:
        return None
    return apply_homography(homography, np.array(board.corners))


def _filter_markers(detections: list[MarkerDetection], board: Board) -> list[MarkerDetection]:
    ids = {marker.id for marker in markers(board)}
    return [detection for detection in detections if detection[0] in ids]


def _fit_homography(detections: list[MarkerDetection], board: Board) -> tuple[Array, Array] | None:
    """Return the homography from millimeters to pixels, and the inlier markers' corners in millimeters."""
    if len(detections) < 2:
        return None
    corners = {marker.id: marker.corners for marker in markers(board)}
    board_points = np.array([corners[marker_id] for marker_id, _ in detections], np.float32).reshape(-1, 2)
    pixels = np.concatenate([outline for _, outline in detections])
    to_board, inliers = cv2.findHomography(pixels, board_points, cv2.RANSAC, _MAX_MARKER_ERROR_MM)
    if to_board is None:
        return None
    is_inlier = np.repeat(inliers.reshape(-1, 4).all(axis=1), 4)
    return (np.linalg.inv(to_board), board_points[is_inlier]) if is_inlier.any() else None


def _detect_rectified(gray: Array, homography: Array, board: Board) -> list[MarkerDetection]:
    """Return the markers detected after rectifying by `homography`, in the pixels of `gray`."""
    width, height = board.width + 2 * _RECTIFIED_MARGIN_MM, board.height + 2 * _RECTIFIED_MARGIN_MM
    step = 1 / _RECTIFIED_PIXELS_PER_MM
    to_image = homography @ np.array(
        [[step, 0, -_RECTIFIED_MARGIN_MM], [0, -step, height - _RECTIFIED_MARGIN_MM], [0, 0, 1]]
    )
    size = (round(width * _RECTIFIED_PIXELS_PER_MM), round(height * _RECTIFIED_PIXELS_PER_MM))
    rectified = cv2.warpPerspective(gray, to_image, size, flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)
    return [
        (marker_id, apply_homography(to_image, outline).astype(np.float32))
        for marker_id, outline in _detect_markers(rectified)
    ]


def _detect_markers(gray: Array) -> list[MarkerDetection]:
    outlines, ids, _ = _get_detector().detectMarkers(gray)
    if ids is None:
        return []
    return [(int(marker_id), outline.reshape(4, 2)) for marker_id, outline in zip(ids.ravel(), outlines, strict=True)]


@cache
def _get_detector() -> cv2.aruco.ArucoDetector:
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.perspectiveRemovePixelPerCell = 8
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.3
    settings.minDistanceToBorder = 1
    return cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, MARKER_DICTIONARY)), settings)
