"""Applies an editor's changes to an image's entry.

YOLO rows cannot hold cells, exact positions or the user's keys, so only the differences between the original and the
edited rows are written.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from vision.detection.boxes import overlaps
from vision.labelled.json_file import get_field, set_field
from vision.labelled.labels import DieLabel, Labels, PieceLabel, encode_label
from vision.labelled.yolo_classes import Tag, get_kind
from vision.labelled.yolo_reader import Item, build_item_labels
from vision.labelled.yolo_rows import ImageSize, Row, labels_to_rows, rows_to_labels

Json = dict[str, Any]

MIN_MATCH_IOU = 0.3
"""The IoU above which an edited box is the original one, moved or resized."""
_ROUNDING_TOLERANCE = 1 / 400
"""As a share of the longer image side. Editors round boxes to the pixels of a possibly downscaled image."""
_MAX_CORNER_SHIFT = 0.05
"""As a share of the board's diagonal. A corner that moves further may have renamed the cells."""


def apply_edited_rows(
    image_entry: Json, labels: Labels, item: Item, edited_rows: Sequence[Row], size: ImageSize
) -> None:
    """Update `image_entry`, from which `labels` were read, to match `edited_rows`."""
    original_rows = labels_to_rows(labels, size)
    origins = match_rows(original_rows, edited_rows)
    rows = [
        snap_to_original(row, original_rows[origins[j]], size) if j in origins else row
        for j, row in enumerate(edited_rows)
    ]
    had_levels = any(piece.level is not None for piece in labels.pieces or ())
    before = rows_to_labels("", original_rows, had_levels)
    after = build_item_labels(item, rows, had_levels or any(getattr(row.label_class, "level", None) for row in rows))

    for key, kind, old, new in (
        ("pieces", PieceLabel, _encode_labels(before.pieces), _encode_labels(after.pieces)),
        ("dice", DieLabel, _encode_labels(before.dice), _encode_labels(after.dice)),
        ("other_dice", Tag.IGNORE, [{"box": box} for box in before.ignored], [{"box": box} for box in after.ignored]),
    ):
        old_indexes, new_indexes = (
            [i for i, row in enumerate(each) if get_kind(row.label_class) is kind] for each in (original_rows, rows)
        )
        sources = [old_indexes.index(origins[j]) if j in origins else None for j in new_indexes]
        if old or new:
            set_field(image_entry, key, _merge_entries(get_field(image_entry, key) or [], old, new, sources))
    if (before.board, before.corners) != (after.board, after.corners):
        _update_board(image_entry, labels, after)
    if before.complete != after.complete:
        set_field(image_entry, "complete", after.complete)
    if before.reviewed != after.reviewed:
        set_field(image_entry, "reviewed", after.reviewed is not False)


def round_values(value: Any) -> Any:
    """Return `value` with nested floats rounded to one decimal, and None fields removed."""
    if isinstance(value, dict):
        return {key: round_values(each) for key, each in value.items() if each is not None}
    if isinstance(value, list | tuple):
        return [round_values(each) for each in value]
    return round(value, 1) if isinstance(value, float) else value


def _encode_labels(labels: Sequence[PieceLabel | DieLabel] | None) -> list[Json]:
    return [encode_label(item) for item in labels or ()]


def match_rows(original_rows: Sequence[Row], edited_rows: Sequence[Row]) -> dict[int, int]:
    """Map each index of `edited_rows` to the index in `original_rows` of the same object, by IoU."""
    boxes, candidates = np.array([row.box for row in original_rows]).reshape(-1, 4), []
    for j, row in enumerate(edited_rows):
        for i, iou in enumerate(overlaps(np.array(row.box), boxes)):
            if iou > MIN_MATCH_IOU and get_kind(original_rows[i].label_class) is get_kind(row.label_class):
                candidates.append((iou + (original_rows[i].label_class == row.label_class) / 4, i, j))
    origins: dict[int, int] = {}
    for _, i, j in sorted(candidates, reverse=True):
        if j not in origins and i not in origins.values():
            origins[j] = i
    return origins


def snap_to_original(row: Row, origin: Row, size: ImageSize) -> Row:
    """Return `row` with the box of `origin` if the two differ only by rounding."""
    moved = np.abs(np.subtract(row.box, origin.box)).max() > max(1, max(size) * _ROUNDING_TOLERANCE)
    return row if moved else Row(row.label_class, origin.box)


def _merge_entries(entries: list[Json], old: list[Json], new: list[Json], sources: list[int | None]) -> list[Json]:
    """Apply the changes from `old` to `new` to `entries`, with additions last.

    `sources` has the index in `old` of each item of `new`, or None for an addition.
    """
    merged = [
        round_values(item) if source is None else _update_entry(entries[source], old[source], item)
        for item, source in zip(new, sources, strict=True)
    ]
    cells = {item["box"]: get_field(entry, "cell") for item, entry in zip(new, merged, strict=True) if _is_bottom(item)}
    for item, entry, source in zip(new, merged, sources, strict=True):
        if source is None and item.get("level") and cells.get(item["box"]):
            entry["cell"] = cells[item["box"]]
    sort_keys = [len(old) if source is None else source for source in sources]
    return [merged[j] for j in sorted(range(len(new)), key=sort_keys.__getitem__)]


def _is_bottom(item: Json) -> bool:
    return item.get("level") == 0


def _update_entry(entry: Json, old: Json, new: Json) -> Json:
    for key in (key for key in new if new[key] != old[key]):
        # A label's point is not its box's centre, so it is translated with the box.
        value = float(get_field(entry, key)) + new[key] - old[key] if key in ("x", "y") else new[key]
        set_field(entry, key, round_values(value))
        if get_field(entry, "confidence") is not None:
            set_field(entry, "confidence", None)
    return entry


def _update_board(image_entry: Json, old: Labels, new: Labels) -> None:
    """Write the corners of `new`, and clear the cells if a corner moved by more than `_MAX_CORNER_SHIFT`."""
    set_field(image_entry, "corners", round_values(new.corners))
    set_field(image_entry, "board", new.board)
    if old.corners and new.corners and old.board == new.board:
        max_shift = _MAX_CORNER_SHIFT * math.dist(old.corners[0], old.corners[2])
        if max(map(math.dist, old.corners, new.corners, strict=False)) < max_shift:
            return
    for piece in get_field(image_entry, "pieces") or ():
        set_field(piece, "cell", None)
