"""Labelled images: the output of `see`, the ground truth of `evaluate`, and the input of fine-tuning.

A field that is None is unlabelled, and is neither scored nor trained on.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rules.boards import Polygon
from rules.pieces import Cell, Face

FORMAT = 1
LABELS_FILE = "labels.json"
MODEL_LABELLED = "model-labelled"
"""How a set's "labelled_by" starts if a model made its labels."""


@dataclass(frozen=True)
class PieceLabel:
    x: float
    y: float
    size: str | None = None
    colour: str | None = None
    pose: str | None = None
    level: int | None = None
    cell: Cell | None = None
    box: Sequence[float] | None = None
    """Round the whole stack that the piece is in."""
    confidence: float | None = None
    points: str | None = None
    """For a piece that lies on a board: N toward the last rank, NE, E toward the last file, and so on."""


@dataclass(frozen=True)
class DieLabel:
    x: float
    y: float
    face: Face | None = None
    box: Sequence[float] | None = None
    confidence: float | None = None


@dataclass(frozen=True)
class CardLabel:
    """Cards and dominoes are scored by name, so their position is optional."""

    card: str
    x: float | None = None
    y: float | None = None
    box: Sequence[float] | None = None
    confidence: float | None = None


@dataclass(frozen=True)
class DominoLabel:
    tile: str
    x: float | None = None
    y: float | None = None
    box: Sequence[float] | None = None
    confidence: float | None = None


@dataclass(frozen=True)
class Labels:
    file: str
    corners: Polygon | None = None
    pieces: tuple[PieceLabel, ...] | None = None
    dice: tuple[DieLabel, ...] | None = None
    board: str | None = None
    complete: bool = True
    """False if the picture shows pieces that are not listed."""
    ignored: tuple[Sequence[float], ...] = ()
    """Boxes in which nothing is scored."""
    game: str | None = None
    """Pictures of one game are alike, so fine-tuning holds them back together."""
    reviewed: bool | None = None
    """False for a model's labels until someone has checked them. None for others' labels that have no mark."""
    cards: tuple[CardLabel, ...] | None = None
    dominoes: tuple[DominoLabel, ...] | None = None
    face_down: tuple[CardLabel, ...] | None = None
    """Read and drawn, but not scored."""
    disputed: bool = False
    """True if the players corrected this position afterwards, so that the labels are probably wrong."""

    def as_json(self) -> dict[str, Any]:
        """Return the entry for labels.json, without the keys whose value is None, except "corners"."""
        entry = {
            "file": self.file,
            "reviewed": self.reviewed,
            "disputed": self.disputed or None,
            "corners": self.corners,
            "pieces": _encode_all(self.pieces),
            "dice": _encode_all(self.dice),
            "board": self.board,
            "complete": self.complete,
            "game": self.game,
            "cards": _encode_all(self.cards),
            "dominoes": _encode_all(self.dominoes),
            "face_down": _encode_all(self.face_down),
            "other_dice": [{"box": box} for box in self.ignored] or None,
        }
        return {key: value for key, value in entry.items() if value is not None or key == "corners"}


def encode_label(label: PieceLabel | DieLabel | CardLabel | DominoLabel) -> dict[str, Any]:
    """Return `label` under its stored keys, which do not follow a renamed field."""
    position = {"x": label.x, "y": label.y}
    detection = {"box": label.box, "confidence": label.confidence}
    match label:
        case PieceLabel():
            piece = {"size": label.size, "colour": label.colour, "pose": label.pose, "level": label.level}
            return position | piece | {"cell": label.cell} | detection | {"points": label.points}
        case DieLabel():
            return position | {"face": label.face} | detection
        case CardLabel():
            return {"card": label.card} | position | detection
        case DominoLabel():
            return {"tile": label.tile} | position | detection


def _encode_all(
    labels: Sequence[PieceLabel | DieLabel | CardLabel | DominoLabel] | None,
) -> list[dict[str, Any]] | None:
    return None if labels is None else [encode_label(label) for label in labels]
