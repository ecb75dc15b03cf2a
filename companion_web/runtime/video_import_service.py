"""Imports a video as a past game on its own thread, while the current game goes on."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

import msgspec

from companion_web.json_types import Json
from companion_web.play.session import Session
from companion_web.play.video_import import VideoImport
from companion_web.runtime.preview import encode_preview_jpeg
from companion_web.storage.settings import Setting
from companion_web.storage.store import Store
from companion_web.storage.uploads import Upload
from companion_web.views.film_questions import VIDEO_QUESTIONS_KEY
from companion_web.views.replay import VIDEO_TIMES_KEY
from rules.errors import BadInput
from rules.text.names import sanitize_text
from vision.sources.video import VideoFile
from vision.view import View

_INTERRUPTED_MESSAGE = "The companion was stopped while it was reading this film. Send it again."
_INTERNAL_ERROR_MESSAGE = "The companion made a mistake in reading it; its terminal has the details."


class VideoImportService:
    """Imports one video at a time. Only the worker may call it."""

    def __init__(self, store: Store, publish_status: Callable[[Json | None], None]) -> None:
        self._store, self._publish_status = store, publish_status
        self._cancelled = threading.Event()
        self._thread: threading.Thread | None = None
        self._status: Json = {}
        if name := store.settings.get(Setting.UNFINISHED_IMPORT):
            self._update_status(name=name, stage="failed", warnings=[_INTERRUPTED_MESSAGE])

    def start_import(self, upload: Upload, session: Session) -> None:
        """Start reading `upload` into `session`, which has its own tracker. Raises BadInput if an import is running."""
        if self._status.get("stage") == "reading":
            upload.delete()
            raise BadInput(f"{self._status['name']} is still being read. Wait for it, or cancel it.")
        self.cancel()
        self._cancelled.clear()
        self._store.settings.set(Setting.UNFINISHED_IMPORT, sanitize_text(upload.name))
        self._update_status(name=upload.name, stage="reading", percent=0, moves=0)
        self._thread = threading.Thread(target=self._run_import, args=(upload, session), name="film", daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        """Discard the running import, if any, and clear the status."""
        self.stop()
        if self._status:
            self._status = {}
            self._store.settings.set(Setting.UNFINISHED_IMPORT, "")
            self._publish_status(None)

    def stop(self) -> None:
        """Stop reading. Unless `cancel` follows, the next start tells the players of the unfinished film."""
        if self._thread:
            self._cancelled.set()
            self._thread.join()
            self._thread = None

    def _run_import(self, upload: Upload, session: Session) -> None:
        review = VideoImport(
            session, lambda frame: encode_preview_jpeg(frame, session.camera.tracker.view if session.camera else View())
        )
        try:
            read_warnings = self._read_video(upload, review)
            if not self._cancelled.is_set():
                self._save_game(upload.name, review, read_warnings)
        except BadInput as error:
            self._update_status(stage="failed", warnings=[str(error)])
        except Exception:  # or the page would show progress for ever
            logging.getLogger(__name__).exception("A film could not be read")
            self._update_status(stage="failed", warnings=[_INTERNAL_ERROR_MESSAGE])

    def _read_video(self, upload: Upload, review: VideoImport) -> list[str]:
        """Pass each frame of `upload` to `review`. Return a warning if the video breaks off after at least one move."""
        try:
            with upload.consume_file() as path, VideoFile(path) as video:
                for frame in video.frames():
                    if self._cancelled.is_set():
                        break
                    review.on_frame(frame)
                    video.rest_until(review.session.next_frame_time)
                    percent = min(int(100 * frame.time / video.seconds), 99) if video.seconds else None
                    self._update_status(percent=percent, moves=review.session.position.length)
        except BadInput as error:
            if not review.session.position.length:
                raise
            return [str(error)]
        return []

    def _save_game(self, name: str, review: VideoImport, read_warnings: Sequence[str]) -> None:
        questions, store, session = review.finish(), self._store, review.session
        position, warnings = session.position, [*read_warnings, *review.collect_warnings()]
        notes = replace(session.notes, header={"title": sanitize_text(name)})
        for warning in warnings:
            notes = notes.with_comment(position.length, warning)
        store.games.add(session.id, position, notes)
        store.extras.set(
            session.id, VIDEO_TIMES_KEY, {number: round(it.seconds, 1) for number, it in review.move_images.items()}
        )
        store.extras.set(session.id, VIDEO_QUESTIONS_KEY, msgspec.to_builtins(questions))
        if store.settings.get(Setting.MOVE_PICTURES) != "no":
            try:
                for number, still in review.move_images.items():
                    store.pictures.save(session.id, number, still.jpeg)
            except BadInput as error:
                warnings.append(str(error))
        counts = {"moves": position.length, "fouls": len(review.fouls), "questions": len(questions)}
        self._update_status(stage="done", game=session.id, warnings=warnings, **counts)

    def _update_status(self, **fields: object) -> None:
        if fields.get("stage") in ("done", "failed") and self._status:
            self._store.settings.set(Setting.UNFINISHED_IMPORT, "")
        if (status := self._status | fields) != self._status:
            self._status = status
            self._publish_status(status)
