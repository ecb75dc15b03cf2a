"""Points and polygons in millimetres, and the outlines that boards are made of."""

from math import cos, radians, sin

Point = tuple[float, float]
Polygon = tuple[Point, ...]


def rectangle(left: float, bottom: float, width: float, height: float) -> Polygon:
    """Return the vertices of an axis-aligned rectangle, anticlockwise from its bottom left."""
    return ((left, bottom), (left + width, bottom), (left + width, bottom + height), (left, bottom + height))


def offset_point(start: Point, degrees: float, distance: float) -> Point:
    """Return the point at `distance` from `start`, in the direction `degrees` anticlockwise from the x axis."""
    return start[0] + distance * cos(radians(degrees)), start[1] + distance * sin(radians(degrees))


def build_circle(centre: Point, radius: float, vertex_count: int = 48, degrees: float = 0) -> Polygon:
    """Return a regular polygon with `vertex_count` vertices, the first at the angle `degrees`."""
    return tuple(offset_point(centre, degrees + 360 * index / vertex_count, radius) for index in range(vertex_count))


def build_star(
    centre: Point, outer_radius: float, inner_radius: float, tip_count: int = 8, degrees: float = 90
) -> Polygon:
    """Return a star with `tip_count` tips, the first at the angle `degrees`."""
    radii = (outer_radius, inner_radius) * tip_count
    return tuple(offset_point(centre, degrees + 180 * index / tip_count, radius) for index, radius in enumerate(radii))


def list_edges(polygon: Polygon) -> list[tuple[Point, Point]]:
    return list(zip(polygon, polygon[1:] + polygon[:1], strict=True))


def contains_point(polygon: Polygon, point: Point) -> bool:
    """Return whether `point` is inside `polygon`, by the even-odd rule."""
    x, y = point
    crossings = sum(
        (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0) for (x0, y0), (x1, y1) in list_edges(polygon)
    )
    return crossings % 2 == 1
