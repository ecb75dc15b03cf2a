"""Recognises the pyramids, dice, cards and dominoes in single images."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from companion_web.api.games import start
from companion_web.catalogue import board_named
from companion_web.play.photo import infer_position
from companion_web.storage.set_profile import load_profiled_eye
from rules.boards import Polygon
from rules.errors import BadInput
from rules.position import Position
from vision.detection.single_image import read_single_image
from vision.evaluation.yolo_detector import YoloDetector
from vision.labelled.labels import CardLabel, DieLabel, DominoLabel, Labels, PieceLabel
from vision.pictures import Picture, read_picture


@dataclass(frozen=True)
class PictureReading:
    labels: Labels
    """Everything that was recognised, in the form of a labelled set's entry."""

    warnings: tuple[str, ...]
    """Advice about the view."""

    def position(self, game: str, players: str | Sequence[str] = ()) -> Position:
        """Return a position of `game` that starts from this image, which was read with that game's board. Raises
        BadInput.

        `players` defaults to the colours in the image. The first player is due.
        """
        return infer_position(self.labels, start(game, players).game, named=bool(players))

    @property
    def pieces(self) -> tuple[PieceLabel, ...]:
        return self.labels.pieces or ()

    @property
    def dice(self) -> tuple[DieLabel, ...]:
        return self.labels.dice or ()

    @property
    def cards(self) -> tuple[CardLabel, ...]:
        return self.labels.cards or ()

    @property
    def dominoes(self) -> tuple[DominoLabel, ...]:
        return self.labels.dominoes or ()

    @property
    def corners(self) -> Polygon | None:
        """The board's corners in pixels, or None if no board was requested or found."""
        return self.labels.corners


class PictureReader:
    """Reads any number of images with a model that is loaded once."""

    def __init__(
        self,
        board: str | None = None,
        model: str | PathLike[str] | None = None,
        *,
        cards: bool = True,
        detector: str | PathLike[str] | None = None,
        classes: str | PathLike[str] | None = None,
        data: str | PathLike[str] | None = None,
    ) -> None:
        """With a `board`, or its game, each piece is given its cell. `cards` takes in dominoes too. Raises BadInput.

        `detector` is an Ultralytics ONNX export to use in place of `model`, and `classes` renames its classes.
        `data` is a data directory, whose profile from Check my set then corrects `model`.
        """
        self._board = board_named(board) if board else None
        class_map = Path(classes) if classes else None
        self._eye = YoloDetector(Path(detector), class_map) if detector else load_profiled_eye(model, data)
        self._with_cards = _create_card_reader() if cards else lambda seen, _: seen

    def read(self, picture: str | PathLike[str] | Picture, name: str = "") -> PictureReading:
        """Return the reading of `picture`, which is a path or a BGR array. `name` labels it. Raises BadInput."""
        if not isinstance(picture, np.ndarray):
            picture, name = read_picture(Path(picture)), name or str(picture)
        elif picture.dtype != np.uint8 or picture.shape[2:] != (3,) or not picture.size:
            given = f"{' x '.join(map(str, picture.shape))} of {picture.dtype}"
            raise BadInput(f"This array is {given}. Give height x width x 3 of uint8, in blue, green, red order.")
        if isinstance(self._eye, YoloDetector):
            seen, warnings = self._eye.build_reading(self._eye.detect(picture), picture, name, self._board)
        else:
            seen, warnings = read_single_image(self._eye, picture, name, self._board)
        return PictureReading(self._with_cards(seen, picture), warnings)


def _create_card_reader() -> Callable[[Labels, Picture], Labels]:
    from vision.cards.card_eye import CardEye  # Only those who ask for cards load these.
    from vision.cards.single_image import with_cards

    eye = CardEye()
    return lambda seen, picture: with_cards(seen, eye.look(picture))
