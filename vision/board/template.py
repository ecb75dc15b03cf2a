"""Finds a board that has no markers, by a rectified image that was saved when its corners were marked."""

from collections.abc import Collection, Sequence
from functools import cached_property

import cv2
import numpy as np

from rules.boards import Board, Point
from vision.pictures import Array, Picture

_LONG_SIDE_PIXELS, _MARGIN_PIXELS, _TILE_PIXELS = 480, 8, 32
"""In the rectified image. Saved templates depend on the first two."""
_SEARCH_WIDTH = 1280
_MIN_MATCH_COUNT = _MIN_TILE_COUNT = 12
_MIN_TILE_DEVIATION = 12
"""A tile whose high-pass image has a smaller standard deviation shows only noise."""
_MIN_CORRELATION = 0.7


class BoardTemplate:
    def __init__(self, flat: Array, free_turns: Collection[int] = ()) -> None:
        """`flat` is the rectified gray image. `free_turns` are quarter turns that the game does not distinguish."""
        self.flat, self._free_turns = flat, free_turns
        right, bottom = np.array(flat.shape[::-1]) - _MARGIN_PIXELS
        self._corners = np.array(
            [(_MARGIN_PIXELS, bottom), (right, bottom), (right, _MARGIN_PIXELS), (_MARGIN_PIXELS, _MARGIN_PIXELS)],
            np.float32,
        )
        self._high_pass = _compute_high_pass(flat)
        self._is_textured = np.linalg.norm(_split_tiles(self._high_pass), axis=2) / _TILE_PIXELS > _MIN_TILE_DEVIATION

    @staticmethod
    def taken(image: Picture, board: Board, corners: Array | Sequence[Point]) -> BoardTemplate:
        width, height = np.array([board.width, board.height]) * _LONG_SIDE_PIXELS / max(board.width, board.height)
        blank = BoardTemplate(
            np.zeros((round(height) + 2 * _MARGIN_PIXELS, round(width) + 2 * _MARGIN_PIXELS), np.uint8)
        )
        return BoardTemplate(blank._rectify_board(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), np.array(corners)))

    def find(self, image: Picture, near: Array | None = None) -> Array | None:
        """Return the pixels of the board's corners, or None if it is absent or its orientation is ambiguous."""
        if self._is_textured.sum() < _MIN_TILE_COUNT:
            return None
        gray = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        if near is not None and (fit := self._refine_corners(gray, near)):
            return fit[0]
        if (initial_corners := self._match_features(gray)) is None:
            return None
        fits = {
            turn: fit
            for turn in range(4)
            if (fit := self._refine_corners(gray, np.roll(initial_corners, turn, axis=0)))
        }
        if not fits:
            return None
        best = max(fits, key=lambda turn: fits[turn][1].sum())
        corners, correlations = fits.pop(best)
        margins = [
            correlations - other for turn, (_, other) in fits.items() if (turn - best) % 4 not in self._free_turns
        ]
        return corners if all((margin > 0.3).sum() >= 3 + 3 * (margin < -0.3).sum() for margin in margins) else None

    def _match_features(self, gray: Array) -> Array | None:
        """Return approximate corners from SIFT matches, in any rotation; None if too few match."""
        scale = min(1, _SEARCH_WIDTH / gray.shape[1])
        template_points, template_descriptors = self._features
        image_points, descriptors = _detect_features(
            cv2.resize(gray, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        )
        if min(len(template_points), len(image_points)) < _MIN_MATCH_COUNT:
            return None
        # Against the fifth best, as a symmetrical board shows each feature four times.
        ranked = cv2.BFMatcher().knnMatch(template_descriptors, descriptors, k=5)
        matches = [best for best, *_, fifth in ranked if best.distance < 0.75 * fifth.distance]
        sources, targets = (
            template_points[[each.queryIdx for each in matches]],
            image_points[[each.trainIdx for each in matches]],
        )
        homography = _fit_homography(sources, targets, 3)
        return None if homography is None else cv2.perspectiveTransform(self._corners[None], homography)[0] / scale

    def _refine_corners(self, gray: Array, corners: Array) -> tuple[Array, Array] | None:
        """Return the refined `corners` and each textured tile's correlation; None if too few tiles match."""
        for _ in range(2):
            high_pass = _compute_high_pass(self._rectify_board(gray, corners))
            moved, is_tracked, _ = cv2.calcOpticalFlowPyrLK(
                self._high_pass, high_pass, self._keypoints, self._keypoints.copy()
            )
            if (shift := _fit_homography(self._keypoints[is_tracked == 1], moved[is_tracked == 1], 1.5)) is None:
                return None
            corners = cv2.perspectiveTransform(self._corners[None], self._compute_homography(corners) @ shift)[0]
            if not cv2.isContourConvex(corners):
                return None
        template_tiles, image_tiles = (
            _split_tiles(self._high_pass),
            _split_tiles(_compute_high_pass(self._rectify_board(gray, corners))),
        )
        correlations = (template_tiles * image_tiles).sum(axis=2) / (
            np.linalg.norm(template_tiles, axis=2) * np.linalg.norm(image_tiles, axis=2) + 1
        )
        is_matched = (correlations > _MIN_CORRELATION) & self._is_textured
        # A grid also fits itself one cell along, but then one of its edges does not.
        edges = np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]
        whole = is_matched.sum() >= 0.55 * self._is_textured.sum()
        if whole and all(is_matched[edge].sum() >= 0.4 * self._is_textured[edge].sum() for edge in edges):
            return corners, correlations[self._is_textured]
        return None

    def _compute_homography(self, corners: Array) -> Array:
        return cv2.getPerspectiveTransform(self._corners, corners.astype(np.float32))

    def _rectify_board(self, gray: Array, corners: Array) -> Array:
        """Return the board from above. It is warped at twice the size first, so that thin lines do not alias."""
        size = 2 * self.flat.shape[1], 2 * self.flat.shape[0]
        to_image, flags = (
            self._compute_homography(corners) @ np.diag([0.5, 0.5, 1]),
            cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        )
        return cv2.pyrDown(cv2.warpPerspective(gray, to_image, size, flags=flags, borderMode=cv2.BORDER_REPLICATE))

    @cached_property
    def _features(self) -> tuple[Array, Array]:
        return _detect_features(self.flat)

    @cached_property
    def _keypoints(self) -> Array:
        return cv2.goodFeaturesToTrack(self._high_pass, 200, 0.02, 14)


def _detect_features(gray: Array) -> tuple[Array, Array]:
    points, descriptors = cv2.SIFT.create(3000, contrastThreshold=0.015).detectAndCompute(gray, np.full_like(gray, 255))
    return np.array([point.pt for point in points], np.float32), descriptors


def _fit_homography(sources: Array, targets: Array, threshold_pixels: float) -> Array | None:
    """Return the robust homography from `sources` to `targets`, or None if it has too few inliers."""
    if len(sources) < _MIN_MATCH_COUNT:
        return None
    homography, inliers = cv2.findHomography(sources, targets, cv2.USAC_DEFAULT, threshold_pixels, maxIters=10_000)
    return None if homography is None or inliers.sum() < _MIN_MATCH_COUNT else homography


def _compute_high_pass(gray: Array) -> Array:
    """Return the fine detail of `gray`, with its local contrast normalized."""
    log_intensity = np.log(cv2.GaussianBlur(gray.astype(np.float32), (0, 0), 1) + 8)
    detail = log_intensity - cv2.GaussianBlur(log_intensity, (0, 0), 4)
    strength = np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), 6)) + 0.03
    return np.asarray(np.clip(128 + 50 * detail / strength, 0, 255), np.uint8)


def _split_tiles(high_pass: Array) -> Array:
    """Return each tile's pixels minus their mean, indexed by row, column and pixel."""
    rows, columns = (max(1, round(side / _TILE_PIXELS)) for side in high_pass.shape)
    whole = cv2.resize(high_pass, (columns * _TILE_PIXELS, rows * _TILE_PIXELS)).astype(np.float32)
    tiles = whole.reshape(rows, _TILE_PIXELS, columns, _TILE_PIXELS).swapaxes(1, 2).reshape(rows, columns, -1)
    return np.asarray(tiles - tiles.mean(axis=2, keepdims=True))
