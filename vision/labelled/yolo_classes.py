"""Parses and formats YOLO class names, such as "large red", "small blue level 2" and "die 4"."""

import re
from enum import StrEnum
from itertools import product
from typing import NamedTuple

from rules.boards import BOARDS, CHESSBOARD
from rules.pieces import Colour, Pose, Size
from vision.cutouts import TOP_FACES
from vision.labelled.files import normalize_text
from vision.labelled.labels import DieLabel, PieceLabel


class Tag(StrEnum):
    IGNORE = "ignore"
    UNREVIEWED = "unreviewed"
    INCOMPLETE = "incomplete"


IMAGE_TAGS = (Tag.UNREVIEWED, Tag.INCOMPLETE)
"""These apply to a whole image. data.yaml lists their images; released exports gave them as boxes."""


class Corner(NamedTuple):
    board: str
    number: int
    """From 1, in the order of `Labels.corners`."""


LabelClass = PieceLabel | DieLabel | Corner | Tag
"""The x and y of a piece or a die are unused."""


def get_kind(label_class: LabelClass) -> object:
    """Return the tag, or a value shared by all pieces, by all dice or by all corners."""
    return label_class if isinstance(label_class, Tag) else type(label_class)


def format_class_name(label_class: LabelClass) -> str:
    match label_class:
        case PieceLabel(size=size, colour=colour, pose=pose, level=level):
            words = [size, colour, not (size and colour) and "pyramid", pose, level and f"level {level}"]
            return " ".join(word for word in words if word)
        case DieLabel(face=face):
            return f"die {face}" if face else "die"
        case Corner(board, number):
            return f"{board} corner {number}"
    return str(label_class)


_PIECE_KINDS = [(size.word, colour) for colour, size in product(Colour, Size)]
FIXED_CLASS_NAMES = (
    *(format_class_name(PieceLabel(0, 0, *kind, pose)) for pose, kind in product(Pose, _PIECE_KINDS)),
    *(format_class_name(PieceLabel(0, 0, *kind, level=level)) for level, kind in product((1, 2, 3, 4), _PIECE_KINDS)),
    *(format_class_name(DieLabel(0, 0, face)) for face in TOP_FACES),
    *(format_class_name(Corner(CHESSBOARD.id, number)) for number in (1, 2, 3, 4)),
    format_class_name(Tag.IGNORE),
)
"""The first classes of every export. Trained models depend on this order: only append to it."""


def parse_class_name(name: str) -> LabelClass | None:
    """Return the class called `name`, or None. Spacing and punctuation are ignored, since editors change them."""
    text = _normalize_words(name)
    if text in list(Tag):
        return Tag(text)
    if corner := re.fullmatch("(.+) corner ([1-4])", text):
        return next((Corner(board, int(corner[2])) for board in BOARDS if _normalize_words(board) == corner[1]), None)
    return _parse_die(set(text.split())) or _parse_piece(text)


def _normalize_words(name: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+|\d+", normalize_text(name)))


def _parse_die(words: set[str]) -> DieLabel | None:
    faces = {str(face): face for face in TOP_FACES}
    if words and len(rest := words - {"die", "dice"}) <= 1 and rest <= faces.keys() and words != {"pyramids"}:
        return DieLabel(0, 0, faces[rest.pop()] if rest else None)
    return None


def _parse_piece(text: str) -> PieceLabel | None:
    level = re.search(r"\blevel (1?[0-9])\b", text)
    words = set((text.replace(level[0], "", 1) if level else text).split())
    attributes = [words & set(known) for known in ([size.word for size in Size], Colour, Pose)]
    if (
        words
        and all(len(attribute) <= 1 for attribute in attributes)
        and words - set().union(*attributes) <= {"pyramid", "pyramids"}
    ):
        size, colour, pose = (min(attribute, default=None) for attribute in attributes)
        return PieceLabel(0, 0, size, colour, pose, int(level[1]) if level else None)
    return None
