"""Rectifies a grid's squares, to find where their light and dark alternation starts and stops."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.pictures import Array, Picture, halved

SQUARE_PIXELS = 24
"""The side of a square in the rectified image."""

MIN_CONTRAST = 4
"""Between light and dark squares, in grey levels."""
LUMINANCE = np.array([0.114, 0.587, 0.299])

# A step of the usual contrast votes for alternation, or against if it is the wrong way round. A far larger one is
# the outline of something else.
STEP_KNOTS = (-4, -2, -0.5, 0.5, 2, 4)
VOTE_KNOTS = (0, -1, -1, 1, 1, 0)

# Alternation runs from 1, for a row of bare squares, through 0, for a rim, a table or an arm.
MIN_ALTERNATION = 0.4
MIN_EDGE_ALTERNATION = 0.2
MAX_OUTSIDE_ALTERNATION = 0.4
MAX_HALF_OUTSIDE_ALTERNATION = 0.7
"""A half's ends have only three edges, and pieces that lean over the rim can be mistaken for one."""
MIN_MARGIN = 0.2
"""By which the best eight rows' total alternation must exceed that of the second best."""


@dataclass(frozen=True)
class RectifiedSquares:
    """A rectified block of a grid's squares. Its coordinates start at its top left corner."""

    intensities: Array
    """Each pixel's projection on the axis between the two square colors. Even squares are higher."""

    contrast: float
    """The median difference in intensity between even and odd squares."""

    even_is_dark: bool

    def compute_alternation(self) -> tuple[Array, Array]:
        """Return a score from -1 to 1 for each edge between neighbors in a row; then for columns, transposed.

        Only the strips beside each edge are compared, since pieces occlude the centers and illumination varies.
        """
        along_rows, along_columns = (
            np.interp(_compute_edge_steps(intensities) / self.contrast, STEP_KNOTS, VOTE_KNOTS).mean(axis=1)
            for intensities in (self.intensities, self.intensities.T)
        )
        return along_rows, along_columns


def rectify_squares(
    image: Picture, to_image: Array, size: tuple[int, int], known_squares: Array
) -> RectifiedSquares | None:
    """Return the grid's first `size` columns and rows, or None if `known_squares` have too little contrast."""
    # Warped at twice the size and halved, so that noise averages out.
    supersampled_pixels = 2 * SQUARE_PIXELS
    to_squares = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, supersampled_pixels]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    rectified = cv2.warpPerspective(
        image,
        to_image @ to_squares,
        (size[0] * supersampled_pixels, size[1] * supersampled_pixels),
        None,
        flags,
        cv2.BORDER_REPLICATE,
    )
    rectified = halved(rectified)

    xs, ys = (known_squares * SQUARE_PIXELS + SQUARE_PIXELS // 2).T
    colours, even = cv2.blur(rectified, (SQUARE_PIXELS * 2 // 3,) * 2)[ys, xs], known_squares.sum(axis=1) % 2 == 0
    if even.all() or not even.any():
        return None
    difference = np.median(colours[even], axis=0) - np.median(colours[~even], axis=0)
    if np.abs(difference).max() < MIN_CONTRAST:
        return None
    channel_weights = difference / np.abs(difference).sum()
    intensities = cv2.transform(rectified.astype(np.float32), channel_weights[None])
    return RectifiedSquares(intensities, float(difference @ channel_weights), bool(difference @ LUMINANCE < 0))


def find_board_offset(squares: RectifiedSquares) -> tuple[int, int] | None:
    """Return the first column and row of the eight by eight squares that alternate best; None if ambiguous."""
    along_rows, along_columns = squares.compute_alternation()
    windows = np.lib.stride_tricks.sliding_window_view
    totals = windows(along_rows, (8, 7)).sum(axis=(2, 3)) + windows(along_columns, (8, 7)).sum(axis=(2, 3)).T
    top, left = np.unravel_index(totals.argmax(), totals.shape)
    # The totals are biased towards a plain rim, which contrasts with every other square. Each row alone does not.
    first_row = find_best_eight_rows(along_rows[:, left : left + 7].mean(axis=1))
    first_column = find_best_eight_rows(along_columns[:, top : top + 7].mean(axis=1))
    return None if first_row is None or first_column is None else (first_column, first_row)


def is_pattern_continued(squares: RectifiedSquares) -> bool:
    """Return whether the outermost squares alternate too, as on a tiled floor or a fit one square off.

    Half a board may continue past one of its long sides, into the other half.
    """
    ends, sides = (steps[[0, -1], 1:-1].mean(axis=1) for steps in squares.compute_alternation())
    if squares.intensities.shape[0] == squares.intensities.shape[1]:
        return bool(max(*ends, *sides) > MAX_OUTSIDE_ALTERNATION)
    return bool(max(*ends, min(sides)) > MAX_HALF_OUTSIDE_ALTERNATION)


def find_best_eight_rows(lines: Array) -> int | None:
    """Return the index of the eight consecutive `lines` that alternate best; None if ambiguous or incomplete."""
    totals = np.convolve(lines, np.ones(8), "valid")
    second, best = np.argsort(totals)[-2:]
    is_unambiguous = totals[best] - totals[second] >= MIN_MARGIN and totals[best] / 8 >= MIN_ALTERNATION
    return int(best) if is_unambiguous and min(lines[best], lines[best + 7]) >= MIN_EDGE_ALTERNATION else None


def _compute_edge_steps(intensities: Array) -> Array:
    """Return the intensity step from even to odd across each vertical edge, by row, pixel row and edge."""
    rows, columns = intensities.shape[0] // SQUARE_PIXELS, intensities.shape[1] // SQUARE_PIXELS
    blocks = intensities.reshape(rows, SQUARE_PIXELS, columns, SQUARE_PIXELS)[:, 1:-1]
    steps = blocks[:, :, :-1, -4:-1].mean(axis=3) - blocks[:, :, 1:, 1:4].mean(axis=3)
    signs = 1 - 2 * (np.add.outer(np.arange(rows), np.arange(columns - 1)) % 2)
    return np.asarray(steps * signs[:, None])
