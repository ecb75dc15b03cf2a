"""Connects the runtime's components, and defines the worker's loop: judge the newest frame, save, publish."""

import threading
from collections.abc import Callable
from pathlib import Path

from companion_web.runtime.camera_manager import CameraManager
from companion_web.runtime.clock_service import ClockService
from companion_web.runtime.computer_service import ComputerService
from companion_web.runtime.error_reporter import ErrorReporter
from companion_web.runtime.game_service import GameService
from companion_web.runtime.lobby_preview import LobbyPreview
from companion_web.runtime.snapshot_builder import SnapshotBuilder
from companion_web.runtime.snapshots import Snapshots
from companion_web.runtime.video_import_service import VideoImportService
from companion_web.runtime.worker import Worker
from companion_web.storage.autosave import Autosave
from companion_web.storage.store import Store
from companion_web.storage.uploads import Uploads
from vision.sources import CameraListRefresher


class Companion:
    """The application.

    Any thread may use `store`, `uploads` and `snapshots`; the rest is for jobs passed to `run_job`.
    """

    def __init__(self, store: Store, model: Path | None = None, *, demo: bool = False) -> None:
        self._worker, self._errors = Worker(), ErrorReporter()
        self.store = store
        self.snapshots = Snapshots()
        self.autosave = Autosave(store)
        self.cameras = CameraManager(store, model, self._errors, self._worker.wake)
        self.games = GameService(store, self.cameras, self.autosave, self._errors)
        self.lobby_preview = LobbyPreview(self.cameras)
        self.clock = ClockService(store)
        self.computer = ComputerService(store, self._worker.wake)
        self.uploads = Uploads(store.path.parent / "uploads")
        self.video_imports = VideoImportService(store, lambda film: self.snapshots.set_fields(film=film))
        self._builder = SnapshotBuilder(
            store, self.games, self.cameras, self.computer, self.autosave, self._errors, self.lobby_preview
        )
        self._camera_list = CameraListRefresher()
        self._is_demo_pending = demo
        self._resumed = threading.Event()
        self._quarantined_path: Path | None = None
        if model or demo:
            self.cameras.load_eye()  # A bad model is told at the command line, not at the table.
        self._publish()

    def run_job[Result](self, job: Callable[[], Result]) -> Result:
        """Run `job` on the worker, and return its result once a snapshot reflects it."""

        def job_then_publish() -> Result:
            self._errors.message = ""
            try:
                return job()
            finally:
                self._publish()

        return self._worker.run_job(job_then_publish)

    def wait_until_ready(self) -> None:
        """Block until the last game has been resumed, and start a pending demo. Call it when a page polls."""
        self._resumed.wait()
        self.lobby_preview.keep_alive()
        if self._is_demo_pending:
            self._is_demo_pending = False
            self.run_job(self.games.play_demo)

    def run_worker(self) -> None:
        """Run the worker's loop until `stop`.

        Call it on the main thread, the only one on which macOS asks for camera access.
        """
        with self._errors.catch_errors():
            if not self._is_demo_pending and self.store.games.find_unfinished():
                self.games.resume()
        self._publish()
        self._resumed.set()
        try:
            self._worker.run(self.step)
        finally:
            self.video_imports.stop()
            self.computer.close()
            self.store.close()
            self.cameras.close()

    def stop(self) -> None:
        self._worker.stop()

    def step(self) -> None:
        """Judge the newest frame, let the computer act, then save and publish. Only the worker may call it."""
        session, cameras = self.games.current, self.cameras
        if session:
            with self.computer.guard_turn(session):
                cameras.judge_newest_frame(session)
        with self._errors.catch_errors():
            self._recover_store()
            self._camera_list.refresh()
        if self._update_lobby_preview() | self._update_computer() | self._update_clock() | self._builder.is_due():
            self._publish()
        # After the verdict is out, so that writing a picture never delays it.
        if session and (live := cameras.live) and (frame := cameras.processed_frame):
            with self._errors.catch_errors():
                cameras.log_judged_frame(session)
                if not cameras.in_demo:
                    self.autosave.save_images(
                        session, lambda: live.preview.encode_jpeg(frame, cameras.view), cameras.load_eye
                    )

    def _recover_store(self) -> None:
        if self._quarantined_path != self.store.quarantined_path:
            self._quarantined_path = self.store.quarantined_path
            session = self.games.current
            if session and session.position.length and not self.cameras.in_demo:
                self.store.games.save(session.id, session.position, session.notes)
        self.store.flush()
        self.store.backup.refresh_if_due()
        if notices := self.store.pop_notices():
            self._errors.message = notices

    def _publish(self) -> None:
        # Saved first, so that the page never shows a move that a crash could lose.
        if self.games.current and not self.cameras.in_demo:
            with self._errors.catch_errors():
                self.autosave.save(self.games.current)
        self._update_clock()
        self.snapshots.publish({**self._builder.build(), "clock": self.clock.snapshot})

    def _update_lobby_preview(self) -> bool:
        with self._errors.catch_errors():
            return self.games.current is None and self.lobby_preview.update()
        return False

    def _update_computer(self) -> bool:
        with self._errors.catch_errors():
            return self.computer.update(self.games.current)
        return False

    def _update_clock(self) -> bool:
        """Advance the clock, and return whether its snapshot changed."""
        before, live = self.clock.snapshot, self.cameras.live
        with self._errors.catch_errors():
            self.clock.update(
                None if self.cameras.in_demo else self.games.current, blind=bool(live and live.error_message)
            )
        return self.clock.snapshot != before
