"""Three-way merge of an image's YOLO rows, when both the set and the editor have changed since the export."""

from collections.abc import Sequence

from vision.labelled.merging import match_rows, snap_to_original
from vision.labelled.yolo_classes import get_kind
from vision.labelled.yolo_rows import Box, ImageSize, Row


class MergeConflict(Exception):
    """The set and the editor changed the same box in different ways."""


def merge_rows(base: Sequence[Row], current: Sequence[Row], returned: Sequence[Row], size: ImageSize) -> list[Row]:
    """Return `current` with the changes from `base` to `returned` applied. Raises MergeConflict."""
    ours, our_additions = _diff_rows(base, current, size)
    theirs, their_additions = _diff_rows(base, returned, size)
    merged = []
    for original, our_row, their_row in zip(base, ours, theirs, strict=True):
        if original not in (our_row, their_row) and not _is_same_row(our_row, their_row, size):
            raise MergeConflict
        merged.append(our_row if our_row != original else their_row)
    for row in their_additions:
        competitors = [other for other in our_additions if _is_same_object(row, other)]
        if not competitors:
            merged.append(row)
        elif not any(_is_same_row(row, other, size) for other in competitors):
            raise MergeConflict
    return [row for row in merged if row] + our_additions


def _diff_rows(base: Sequence[Row], rows: Sequence[Row], size: ImageSize) -> tuple[list[Row | None], list[Row]]:
    """Return what each row of `base` has become (None if deleted), and the rows that were added."""
    origins = match_rows(base, rows)
    successors = {origin: snap_to_original(rows[index], base[origin], size) for index, origin in origins.items()}
    additions = [row for index, row in enumerate(rows) if index not in origins]
    return [successors.get(index) for index in range(len(base))], additions


def _is_same_row(first: Row | None, second: Row | None, size: ImageSize) -> bool:
    if not (first and second):
        return first is second
    if getattr(first.label_class, "level", None):  # The size of an upper piece's box is not stored.
        return first.label_class == second.label_class and _is_same_object(first, second)
    return snap_to_original(first, second, size) == second


def _is_same_object(first: Row, second: Row) -> bool:
    """Return whether the rows are of one kind and level, and one box contains the other's centre."""
    kinds = {(get_kind(row.label_class), getattr(row.label_class, "level", None)) for row in (first, second)}
    return len(kinds) == 1 and (_contains_point(first.box, second.centre) or _contains_point(second.box, first.centre))


def _contains_point(box: Box, point: tuple[float, float]) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]
