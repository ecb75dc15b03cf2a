"""Saves the current game's record after every action, and the images that the players allow."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING
from uuid import uuid4

import msgspec

from companion_web.play.redo import RedoEntry, RedoStack
from companion_web.play.session import Session
from companion_web.storage.settings import Setting
from companion_web.storage.store import Store
from companion_web.storage.training_images import TrainingImageWriter
from rules.actions.rearranging import Rearrangement
from rules.assistance.corrections import find_last_choice
from rules.position import Position
from rules.records import Record
from rules.referee import Kind, Verdict

if TYPE_CHECKING:
    from vision.detection.eye import Eye

PAUSED_KEY = "paused"
REDO_KEY = "redo"
STAND_INS = "stand-ins"


class Autosave:
    def __init__(self, store: Store) -> None:
        self.training_images = TrainingImageWriter(store.path.parent / "pictures")
        self.saves_training_images = store.settings.get(Setting.TRAINING_PICTURES) == "yes"
        self.saves_move_images = store.settings.get(Setting.MOVE_PICTURES) != "no"
        self._store = store
        self._saved: Record | None = None
        self._last_imaged_position: Position | None = None
        self._redo_entries: tuple[RedoEntry, ...] = ()
        self._paused = False
        self._checked_verdicts: tuple[Verdict, ...] = ()
        self._foul_image: tuple[Verdict, bytes] | None = None
        """The latest illegal verdict, and the JPEG of the frame that showed it."""

    def track_session(self, session: Session) -> None:
        """Treat the present state of `session` as saved."""
        self._saved, self._last_imaged_position = Record(session.position, session.notes), session.position
        self._paused, self._redo_entries = session.paused, session.redo_stack.entries

    def restore(self, session: Session) -> None:
        """Give a resumed `session` what was saved beside its record: the pause and the actions that can be redone."""
        session.pause(bool(self._store.extras.get(session.id, PAUSED_KEY)))
        session.stand_ins = bool(self._store.extras.get(session.id, STAND_INS))
        with suppress(msgspec.ValidationError):  # None were saved.
            session.redo_stack = RedoStack(
                msgspec.convert(self._store.extras.get(session.id, REDO_KEY), list[RedoEntry])
            )

    def save(self, session: Session) -> None:
        """Save whatever has changed in `session`.

        A game is stored from its first action on, even if that is taken back.
        """
        self.training_images.mark_overruled(session)
        if session.paused != self._paused:
            self._paused = session.paused
            self._store.extras.set(session.id, PAUSED_KEY, session.paused)
        position, before = session.position, self._saved.position.length if self._saved else 0
        was_redone = len(session.redo_stack.entries) < len(self._redo_entries)
        if session.redo_stack.entries != self._redo_entries:
            self._redo_entries = session.redo_stack.entries
            self._store.extras.set(session.id, REDO_KEY, msgspec.to_builtins(self._redo_entries))
        if (record := Record(position, session.notes)) != self._saved and (position.length or before):
            self._save_replaced_game(session)
            self._saved = record
            self._store.games.save(session.id, *record)
            if session.stand_ins:
                self._store.extras.set(session.id, STAND_INS, True)
            # The pictures of actions that were taken back stay for as long as those can be redone.
            if not (was_redone or session.redo_stack.find_entry(position)):
                self._store.pictures.delete(session.id, after=min(before, position.length))

    def save_images(self, session: Session, make_jpeg: Callable[[], bytes], load_eye: Callable[[], Eye]) -> None:
        if self.saves_training_images:
            self.training_images.save_confirmed_table(session, load_eye)
        position = session.position
        if position is not self._last_imaged_position and not (session.setting_up or session.referee.is_table_behind):
            previous_length, self._last_imaged_position = (
                self._last_imaged_position.length if self._last_imaged_position else 0,
                position,
            )
            if self.saves_move_images and (last := find_last_choice(position)):
                self._save_foul_image(session, previous_length)
                self._store.pictures.save(session.id, last.length, make_jpeg())
            self._foul_image = None
        verdict = session.verdict
        is_foul = verdict and verdict.kind is Kind.ILLEGAL and not session.match.refused_tap
        if verdict and is_foul and not (self._foul_image and self._foul_image[0] == verdict):
            self._foul_image = verdict, make_jpeg()

    def set_training_image_consent(self, consent: bool) -> None:
        self.training_images = TrainingImageWriter(self.training_images.directory)  # Clears the last error.
        self.saves_training_images = consent
        self._store.settings.set(Setting.TRAINING_PICTURES, "yes" if consent else "no")

    def set_move_image_consent(self, consent: bool) -> None:
        self.saves_move_images = consent
        self._store.settings.set(Setting.MOVE_PICTURES, "yes" if consent else "no")

    def _save_replaced_game(self, session: Session) -> None:
        """Store the last saved record as a game of its own, if the referee has just replaced it with a new start."""
        is_new, self._checked_verdicts = (
            session.match.latest_verdicts is not self._checked_verdicts,
            session.match.latest_verdicts,
        )
        if is_new and self._saved and any(it.kind is Kind.READY and it.replaces for it in self._checked_verdicts):
            self._store.games.save(game_id := uuid4().hex, *self._saved)
            self._store.pictures.reassign(session.id, game_id)

    def _save_foul_image(self, session: Session, previous_length: int) -> None:
        """Save the held image for a foul after `previous_length`: it is recorded only once the reply is seen."""
        for number, played in enumerate(session.position.since(previous_length), previous_length + 1):
            if self._foul_image and isinstance(played.action, Rearrangement) and played.action.turn is None:
                self._store.pictures.save(session.id, number, self._foul_image[1])
