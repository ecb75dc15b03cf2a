"""For square boards that look the same from all four seats."""

from rules.boards.geometry import Polygon


def rotate_to_seat(polygon: Polygon, seat: int, width: float) -> Polygon:
    """Return the first seat's `polygon` rotated clockwise to `seat`, on a square board of `width`."""
    for _ in range(seat):
        polygon = tuple((y, width - x) for x, y in polygon)
    return polygon
