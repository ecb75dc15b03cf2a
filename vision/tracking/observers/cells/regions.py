"""The image regions that the detector is run on for some cells. Its cost is their area."""

from collections.abc import Collection

import numpy as np

from rules.pieces import Cell
from vision.board.pose import BoardPose
from vision.detection.boxes import areas, enclosing
from vision.pictures import Array


def compute_floor_box(pose: BoardPose, cell: Cell) -> Array:
    return enclosing(pose.to_pixels(pose.board.cells[cell]))


def compute_region(pose: BoardPose, cells: Collection[Cell], margin_mm: float, height_mm: float) -> Array:
    """Return the image box that holds whatever stands in `cells`."""
    outline = np.vstack([pose.board.cells[cell] for cell in cells])
    (left, near), (right, far) = outline.min(axis=0) - margin_mm, outline.max(axis=0) + margin_mm
    corners = np.array([(left, near), (right, near), (right, far), (left, far)])
    return enclosing(np.array([pose.raised(corner, height) for corner in corners for height in (0, height_mm)]))


def group_cells(
    pose: BoardPose, cells: Collection[Cell], margin_mm: float, height_mm: float
) -> list[tuple[list[Cell], Array]]:
    """Return groups of `cells` with their regions. Cells share a region if that is no larger than one for each."""
    groups: list[tuple[list[Cell], Array]] = []
    for cell in sorted(cells):
        group, box = [cell], compute_region(pose, [cell], margin_mm, height_mm)
        while (index := next((i for i, (_, other) in enumerate(groups) if _can_merge(box, other)), None)) is not None:
            others, other = groups.pop(index)
            group, box = others + group, _merge_boxes(box, other)
        groups.append((group, box))
    whole = compute_region(pose, cells, margin_mm, height_mm) if cells else np.zeros(4)
    return [(sorted(cells), whole)] if 0 < areas(whole) <= sum(areas(box) for _, box in groups) else groups


def _can_merge(first: Array, second: Array) -> bool:
    return bool(areas(_merge_boxes(first, second)) <= areas(first) + areas(second))


def _merge_boxes(first: Array, second: Array) -> Array:
    return enclosing(np.vstack([first, second]).reshape(-1, 2))
