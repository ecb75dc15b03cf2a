"""Validates the points that players mark on the image, and converts pixels to board millimetres."""

from collections.abc import Sequence

import cv2
import numpy as np

from rules.boards import Board, Point, Polygon
from rules.errors import BadInput
from rules.game import AnyGame
from vision.board.pose import BoardPose

_MIN_SIZE_MM, _MAX_SIZE_MM = 150, 1000
_MAX_POINT_COUNT = 60


def read_corners(points: Polygon) -> Polygon:
    corners = _check_points(points)
    if len(corners) != 4:
        raise BadInput("A board has four corners, each with an x and a y. Reload the page.")
    outline = np.array(corners, np.float32)
    # Anticlockwise on the screen is a negative area, as y points down.
    if not (cv2.isContourConvex(outline) and cv2.contourArea(outline, oriented=True) < -(50**2)):
        raise BadInput("Those corners do not outline a board. Drag each to its nearest corner, without crossing.")
    return corners


def read_tapped_map(
    game: AnyGame, corners: Polygon, size: tuple[int, int], places: Polygon, groups: Sequence[Polygon]
) -> dict[str, str]:
    """Return the game option that holds a map, given the board's `size` in millimetres and the tapped pixels."""
    if game.about.own_map is None:
        raise BadInput(f"{game.about.title} has no map to tap in. Mark the board's corners instead.")
    if not all(_MIN_SIZE_MM <= length <= _MAX_SIZE_MM for length in size):
        raise BadInput(f"A board's sides are from {_MIN_SIZE_MM // 10} to {_MAX_SIZE_MM // 10} cm. Measure it again.")
    width, height = size
    placement = BoardPose(Board("", width, height, {}), corners, (0, 0))

    def convert_to_board(pixel: Point) -> Point:
        x, y = placement.to_board(np.array(pixel)).tolist()
        if not (0 < x < width and 0 < y < height):
            raise BadInput("A tap lies outside the board's corners. Take it back, or move the corners out.")
        return x, y

    tapped = [[convert_to_board(pixel) for pixel in _check_points(pixels)] for pixels in (places, *groups)]
    if sum(map(len, tapped)) > _MAX_POINT_COUNT:
        raise BadInput(f"A map has at most {_MAX_POINT_COUNT} places. Take some taps back.")
    return {game.about.own_map.option: game.tapped_map(width, height, tapped[0], list(filter(None, tapped[1:])))}


def _check_points(points: Polygon) -> Polygon:
    if not all(abs(x) < 1e5 and abs(y) < 1e5 for x, y in points):
        raise BadInput("A mark lies far outside the picture. Reload the page.")
    return points
