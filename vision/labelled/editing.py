"""Presents an image's labels as boxed objects for the page's editor, and writes its corrections back."""

from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from rules.boards import BOARDS
from rules.pieces import Colour, Pose
from vision.board.pose import BoardPose
from vision.labelled.json_file import get_field, set_field
from vision.labelled.labels import Labels
from vision.labelled.merging import Json, round_values
from vision.labelled.schema import MAX_LEVEL, Box
from vision.labelled.stacks import estimate_foot, group_stacks
from vision.labelled.yolo_rows import ImageSize, labels_to_rows

_LIST_KEYS = {"stack": "pieces", "die": "dice", "ignored": "other_dice"}


class EditedPiece(msgspec.Struct):
    size: Literal["small", "medium", "large"] | None
    colour: Colour | None


class EditedObject(msgspec.Struct):
    """A stack, a die, or a region that is not scored."""

    kind: Literal["stack", "die", "ignored"]
    box: Box
    pieces: Annotated[list[EditedPiece], msgspec.Meta(max_length=MAX_LEVEL + 1)] = []
    pose: Pose | None = None
    face: int | str | None = None
    sources: list[int] = []
    """Its indexes in the entry's list for its kind. Empty if it is new."""


def list_objects(labels: Labels, size: ImageSize) -> list[EditedObject]:
    """Return the objects of `labels` in an image of `size`. A label without a box gets a default one."""
    pieces, dice = labels.pieces or (), labels.dice or ()
    boxes = [row.box for row in labels_to_rows(labels, size)]
    objects = []
    for indexes in group_stacks(pieces):
        stack = msgspec.convert([pieces[index] for index in indexes], list[EditedPiece], from_attributes=True)
        pose = pieces[indexes[0]].pose
        objects.append(EditedObject("stack", boxes[indexes[0]], stack, Pose(pose) if pose else None, sources=indexes))
    for index, die in enumerate(dice):
        objects.append(EditedObject("die", boxes[len(pieces) + index], face=die.face, sources=[index]))
    for index in range(len(labels.ignored)):
        objects.append(EditedObject("ignored", boxes[len(pieces) + len(dice) + index], sources=[index]))
    return objects


def apply_objects(entry: Json, labels: Labels, size: ImageSize, objects: list[EditedObject], complete: bool) -> None:
    """Make `entry`, from which `labels` were read, list `objects`, and mark it reviewed.

    An unchanged object keeps its JSON exactly, and a changed one keeps the user's own keys.
    """
    originals: dict[tuple[object, ...], EditedObject] = {
        (each.kind, *each.sources): each for each in list_objects(labels, size)
    }
    placement = BoardPose(BOARDS[labels.board], labels.corners, size) if labels.corners and labels.board else None
    for kind, key in _LIST_KEYS.items():
        stored, updated = get_field(entry, key), list[Json]()
        for edited in (each for each in objects if each.kind == kind):
            original = originals.pop((kind, *edited.sources), None)
            items = [stored[index] for index in edited.sources] if original else []
            updated += items if edited == original else _build_items(edited, original, items, placement)
        if updated or stored is not None or (complete and not labels.complete and kind != "ignored"):
            set_field(entry, key, updated)
    if complete != labels.complete:
        set_field(entry, "complete", complete)
    if labels.disputed:
        set_field(entry, "disputed", False)
    set_field(entry, "reviewed", True)


def _build_items(
    edited: EditedObject, original: EditedObject | None, stored: list[Json], placement: BoardPose | None
) -> list[Json]:
    """Return the JSON items of `edited`, based on `stored`, which are the items of `original`."""
    is_moved = original is None or (edited.box, edited.pose) != (original.box, original.pose)
    items = []
    for level in range(len(edited.pieces) if edited.kind == "stack" else 1):
        item, values = dict(stored[level]) if level < len(stored) else {}, dict[str, Any](box=edited.box)
        if edited.kind != "ignored" and (is_moved or not item):
            values["x"], values["y"] = _estimate_centre(edited, level)
        if edited.kind == "die":
            values["face"] = edited.face
        elif edited.kind == "stack":
            values |= {**msgspec.to_builtins(edited.pieces[level]), "pose": edited.pose, "level": level}
            values["cell"] = _find_cell(edited, placement) if is_moved else get_field(stored[0], "cell")
        stale_keys = ["confidence", *(["points"] if is_moved else [])]
        for key, value in (values | dict.fromkeys(stale_keys)).items():
            if value is not None or get_field(item, key) is not None:
                set_field(item, key, round_values(value))
        items.append(item)
    return items


def _estimate_centre(edited: EditedObject, level: int) -> tuple[float, float]:
    """Return the centre of the box, or for an upright stack the point on its axis where `level` usually shows."""
    left, top, right, bottom = edited.box
    is_upright = edited.kind == "stack" and edited.pose is not Pose.LYING
    height_share = 0.3 + 0.5 * level / len(edited.pieces) if is_upright else 0.5
    return (left + right) / 2, bottom - (bottom - top) * height_share


def _find_cell(edited: EditedObject, placement: BoardPose | None) -> str | None:
    return placement.cell_at(estimate_foot(np.array(edited.box), edited.pose, placement)) if placement else None
