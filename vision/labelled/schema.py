"""The schema of one entry of labels.json, validated by msgspec. Keys that it does not name belong to the user."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any

import cv2
import msgspec
import numpy as np

from rules.boards.compass import DIRECTIONS
from rules.pieces import Colour, Pose, Size
from vision.cutouts import TOP_FACES
from vision.labelled.files import normalize_key, normalize_text

MAX_COORDINATE = 100_000
MAX_LEVEL = 19
FACES_BY_NAME = {str(face): face for face in TOP_FACES}

Coordinate = Annotated[float, msgspec.Meta(gt=-MAX_COORDINATE, lt=MAX_COORDINATE)]
Point = tuple[Coordinate, Coordinate]
Box = tuple[Coordinate, Coordinate, Coordinate, Coordinate]

_CHOICES: dict[str, Iterable[str]] = {
    "size": [size.word for size in Size],
    "colour": list(Colour),
    "pose": list(Pose),
    "level": [str(level) for level in range(MAX_LEVEL + 1)],
    "points": [way.lower() for way in DIRECTIONS],
    "face": list(FACES_BY_NAME),
    "complete": ["true", "false"],
    "reviewed": ["true", "false", "yes", "no"],
}
_TEXT_KEYS = {*_CHOICES, "board", "cell", "card", "tile"}
_COORDINATE_KEYS = {"x", "y", "box", "corners"}
_EXPECTED_VALUES = {
    **dict.fromkeys(("x", "y"), "a number, in pixels"),
    **dict.fromkeys(("pieces", "dice", "other_dice"), "a list of objects"),
    **dict.fromkeys(("cards", "dominoes"), "a list"),
    "box": "four numbers, in pixels",
    "corners": "four pairs of numbers, in pixels",
}


def check_choice(key: str, value: str | None, choices: Iterable[str]) -> None:
    """Raise ValueError, listing `choices`, unless `value` is None or one of them."""
    if value is not None and value not in choices:
        raise ValueError(f'the {key} "{value}" is unknown. Choose from {", ".join(choices)}')


class _Entry(msgspec.Struct):
    def __post_init__(self) -> None:
        for key in self.__struct_fields__:
            if key in _CHOICES:
                check_choice(key, getattr(self, key), _CHOICES[key])
        if (box := getattr(self, "box", None)) and (box[2] < box[0] or box[3] < box[1]):
            raise ValueError('a "box" must be left, top, right and bottom, with no width or height')


class PieceEntry(_Entry):
    x: Coordinate
    y: Coordinate
    size: str | None = None
    colour: str | None = None
    pose: str | None = None
    level: str | None = None
    cell: str | None = None
    points: str | None = None
    box: Box | None = None
    confidence: Any = None


class DieEntry(_Entry):
    x: Coordinate
    y: Coordinate
    face: str | None = None
    box: Box | None = None
    confidence: Any = None


class IgnoredEntry(_Entry):
    box: Box


class NamedEntry(_Entry):
    """A card or a domino."""

    card: str = ""
    tile: str = ""
    x: Coordinate | None = None
    y: Coordinate | None = None


class ImageEntry(_Entry):
    """`cards` and `dominoes` are validated separately, since released sets could use those keys for notes."""

    file: str
    board: str | None = None
    corners: tuple[Point, Point, Point, Point] | None = None
    pieces: list[PieceEntry] | None = None
    dice: list[DieEntry] | None = None
    other_dice: list[IgnoredEntry] | None = None
    complete: str | None = None
    reviewed: str | None = None
    disputed: Any = None
    game: Any = None
    cards: Any = None
    dominoes: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.corners and not cv2.isContourConvex(np.array(self.corners).round().astype(np.int32)):
            raise ValueError('the "corners" must go round the board in turn')


def decode_normalized(text: str) -> Any:
    """Decode JSON `text`, normalizing the case, width and spacing of keys and enumerated values."""
    return json.loads(text, object_hook=_normalize_object)


def validate[Entry](value: object, entry_type: type[Entry]) -> Entry:
    """Convert `value` to `entry_type`. Raises ValueError with a message for the file's author."""
    try:
        return msgspec.convert(value, entry_type, strict=False)
    except msgspec.ValidationError as error:
        if error.__cause__:  # raised by `__post_init__`
            raise ValueError(str(error.__cause__)) from None
        keys = re.findall(r"field `(\w+)`", str(error)) or re.findall(r"\.(\w+)", str(error).partition("`$")[2])
        if not keys or keys[-1] not in _EXPECTED_VALUES:
            raise ValueError(str(error)) from None
        raise ValueError(f'"{keys[-1]}" must be {_EXPECTED_VALUES[keys[-1]]}') from None


def _normalize_object(entry: dict[str, Any]) -> dict[str, Any]:
    entry = {normalize_key(key): value for key, value in entry.items()}
    return {
        key: _normalize_value(key, value)
        for key, value in entry.items()
        if key.isascii() and value is not None and (value or key not in ("box", "corners"))
    }


def _normalize_value(key: str, value: object) -> object:
    if key in _COORDINATE_KEYS:
        with suppress(TypeError, ValueError, OverflowError):  # msgspec then reports it.
            return np.array(value, float).tolist()
    return normalize_text(value) if key in _TEXT_KEYS else value
