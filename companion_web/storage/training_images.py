"""Keeps confirmed positions as labelled images, for fine-tuning. Used only with the players' consent."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from companion_web.play.session import Session
from companion_web.storage.errors import create_storage_error
from rules.assistance.corrections import find_first_invalidated_length
from rules.errors import BadInput
from rules.position import Position
from vision.labelled.json_file import EDIT_LOCK, LabelsFile, get_field, set_field
from vision.labelled.labels import LABELS_FILE, Labels
from vision.pictures import Picture, write_picture

if TYPE_CHECKING:
    from vision.detection.eye import Eye

MAX_TRAINING_IMAGE_MEGABYTES = 500
LABELLED_BY = "model-labelled, and accepted by the referee or the players"


class TrainingImageWriter:
    """One labelled set for each game. Nothing is deleted: a full directory takes no more."""

    def __init__(self, directory: Path, budget_mb: float = MAX_TRAINING_IMAGE_MEGABYTES) -> None:
        self.directory = directory
        self.error_message = ""
        """Why the last image was not kept, if it was not. The next move tries again."""
        self._budget_mb = budget_mb
        self._followed: tuple[str, Position] | None = None
        self._last_attempt: Position | None = None

    def save_confirmed_table(self, session: Session, load_eye: Callable[[], Eye] | None = None) -> None:
        """Save the last confirmed table, if it is new, with boxes from `load_eye()`.

        A failure only sets `error_message`.
        """
        self.mark_overruled(session)
        if session.camera:
            session.camera.tracker.enable_image_capture()
        if (
            session.camera is None
            or session.setting_up
            or (self.error_message and session.position is self._last_attempt)
        ):
            return
        self._last_attempt, game = session.position, _get_set_name(session)
        if not (labelled := session.camera.tracker.take_labelled_image("", game)):
            return
        image, labels = labelled
        if load_eye and labels.corners:
            from vision.labelled.locating import add_boxes  # It loads ONNX Runtime.

            labels = add_boxes(load_eye(), image, labels)
        self.error_message = ""
        with self._record_errors(), EDIT_LOCK:
            self._add_image(self.directory / game, session.position.length, image, labels)

    def mark_overruled(self, session: Session) -> None:
        """Mark as disputed the images of tables that were overruled since the last call, and of all later ones."""
        game, followed = _get_set_name(session), self._followed
        self._followed = game, session.position
        if (
            not followed
            or followed[0] != game
            or (doubted := find_first_invalidated_length(followed[1], session.position)) is None
        ):
            return
        if (path := self.directory / game / LABELS_FILE).exists():
            with self._record_errors(), EDIT_LOCK:
                _mark_disputed(LabelsFile.open(path), doubted)

    @contextmanager
    def _record_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.error_message = str(create_storage_error(self.directory, error))
        except BadInput as error:
            self.error_message = f"No more pictures are kept. {error}"

    def _add_image(self, directory: Path, move: int, image: Picture, labels: Labels) -> None:
        if sum(path.stat().st_size for path in self.directory.rglob("*") if path.is_file()) >= self._budget_mb * 1e6:
            raise BadInput(f"{self.directory} holds its {self._budget_mb:g} MB. Move or delete some games there.")
        directory.mkdir(parents=True, exist_ok=True)
        path = directory / LABELS_FILE
        file = LabelsFile.open(path) if path.exists() else LabelsFile.new(path, LABELLED_BY)
        # The name gives the move, so that a correction finds the image even after a restart.
        names = (f"{number:04}-move-{move}.jpg" for number in count(len(file.entries) + 1))
        name = next(name for name in names if not (directory / name).exists())
        write_picture(directory / name, image)
        file.append(replace(labels, file=name, reviewed=False).as_json())
        file.save()


def _mark_disputed(file: LabelsFile, first_move: int) -> None:
    """Mark each unreviewed image of `file` from `first_move` on, and save it."""
    for entry in file.entries:
        image = entry.read()
        name = re.fullmatch(r"\d+-move-(\d+)\.jpg", str(get_field(image, "file")))
        if name and int(name[1]) >= first_move and get_field(image, "reviewed") is not True:
            set_field(image, "disputed", True)
            entry.write(image)
    file.save()


def _get_set_name(session: Session) -> str:
    return f"{session.position.game.about.id}-{session.id[:8]}"
