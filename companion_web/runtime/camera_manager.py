"""Opens the chosen camera, passes its frames to the session, and manages the marked boards."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from companion_web.play.camera_link import create_tracker
from companion_web.play.session import Session
from companion_web.reports.frame_log import FrameLog, LoggedFrame
from companion_web.runtime.error_reporter import ErrorReporter
from companion_web.runtime.live_camera import DEMO_VIDEO, LiveCamera, is_pushed, open_camera
from companion_web.runtime.remembered_webcam import normalize_camera_spec, resolve_camera_spec
from companion_web.runtime.system_libraries import explain_import_error
from companion_web.runtime.video_progress import VideoProgress
from companion_web.storage.board_templates import create_saved_board, decode_template, find_saved_template
from companion_web.storage.settings import Setting
from companion_web.storage.store import Store
from rules.boards import Polygon
from rules.errors import BadInput
from vision.sources import Frame, Source, is_stream
from vision.view import View

if TYPE_CHECKING:
    from companion_web.storage.set_profile import SetProfileStore
    from vision.detection.eye import Eye
    from vision.tracking import Tracker

NO_FRAME_MESSAGE = "There is no picture to mark. Choose a camera first."


class CameraManager:
    """Owns the camera.

    Any thread may read `live`, `view` and `model` and call `preopen_stream`; only the worker may use the rest.
    """

    def __init__(self, store: Store, model: Path | None, errors: ErrorReporter, on_frame: Callable[[], None]) -> None:
        self.live: LiveCamera | None = None
        self.model = model
        self.chosen_spec = store.settings.get(Setting.CAMERA)
        """The spec of the camera that was chosen last, which may contain a password."""
        self.saved_boards = store.boards.list_boards()
        self.processed_frame: Frame | None = None
        """The last frame that was passed to a session."""
        self.view = View()
        """The tracker's view of `processed_frame`."""
        self._store, self._errors, self._on_frame = store, errors, on_frame
        self._eye: Eye | None = None
        self._profiled_eye: Eye | None = None
        self._log = FrameLog()
        self._video_progress = VideoProgress(store)
        self._preopened_sources: dict[str, Source] = {}

    @property
    def newest(self) -> Frame | None:
        return self.live.newest if self.live else None

    @property
    def in_demo(self) -> bool:
        return self.live is not None and self.live.kind == "demo"

    def load_eye(self) -> Eye:
        """Return the recognizer, corrected by the profile from Check my set if there is one."""
        eye = self.load_unprofiled_eye()
        self._profiled_eye = self._profiled_eye or self.load_profile_store().apply_to(eye)
        return self._profiled_eye

    def reload_profile(self) -> None:
        self._profiled_eye = None

    def load_profile_store(self) -> SetProfileStore:
        self.load_unprofiled_eye()  # It explains a missing system library, which this import also needs.
        from companion_web.storage.set_profile import SetProfileStore

        return SetProfileStore(self._store.path.parent, self.model)

    def load_unprofiled_eye(self) -> Eye:
        try:
            from vision.detection.eye import Eye  # A game by tapping need not load ONNX Runtime.
        except ImportError as error:
            raise BadInput(explain_import_error(error) or str(error)) from error
        self._eye = self._eye or Eye(self.model)
        return self._eye

    def make_tracker(self, session: Session) -> Tracker:
        game = session.position.game
        return create_tracker(game, self.load_eye(), self._store.decks.load_deck(game), stand_ins=session.stand_ins)

    def preopen_stream(self, camera: str | None) -> None:
        """Open `camera` for a later `connect`, if it is an IP camera.

        Call it on a request's thread: a stream can take seconds to fail, and must not block the worker.
        """
        if camera and is_stream(camera) and not self._is_open(camera):
            self._close_preopened_sources()
            self._preopened_sources[camera] = open_camera(camera)

    def connect(self, session: Session, camera: str | None) -> None:
        """Attach `camera` to `session`. An empty string detaches the camera, and None retries the last one until it
        opens.

        If a new camera cannot be opened, raises BadInput and leaves the old one attached.
        """
        spec = self._resolve_spec(camera)
        if not spec:
            self.close()
            session.drop_camera()
        elif not (camera is None and session.camera and self._is_reconnecting):
            tracker = self.make_tracker(session)
            if spec == str(DEMO_VIDEO) and self._profiled_eye is not self._eye:  # The demo shows another set.
                tracker = create_tracker(session.position.game, self.load_unprofiled_eye())
            self._open_camera(spec, self._video_progress.load_seconds(session, spec), is_remembered=camera is None)
            session.use_camera(tracker).use_template(find_saved_template(self.saved_boards, session.position.game))
        if not self.in_demo:
            self.remember_camera(spec)

    def open_for_preview(self, camera: str | None) -> None:
        """Open `camera`, named as for `connect`, with no session and without remembering it."""
        self.view = View()
        if not (spec := self._resolve_spec(camera)):
            self.close()
        elif not (self.live and self.live.is_watching and self._is_open(spec)):
            self._open_camera(spec, is_remembered=camera is None)

    def _resolve_spec(self, camera: str | None) -> str:
        spec = self.chosen_spec if camera is None else camera
        return spec if is_pushed(spec) or is_stream(spec) else normalize_camera_spec(spec)

    def _open_camera(self, spec: str, start_seconds: float = 0, *, is_remembered: bool) -> None:
        """Replace `live`. A remembered camera is retried until it answers; a new one that fails raises BadInput."""
        is_new = not (is_remembered or self._is_open(spec) or is_pushed(spec))
        source = (self._preopened_sources.pop(spec, None) or open_camera(spec)) if is_new else None
        if start_seconds:
            with suppress(BadInput):  # `LiveCamera` tries again, and tells the players.
                source = source or open_camera(spec)
                source.seek(start_seconds)
        self.close()  # before the same camera is opened again, as it cannot be opened twice
        self.live = LiveCamera(spec, self._on_frame, source, is_mirrored=self._store.settings.is_mirrored(spec))

    @property
    def _is_reconnecting(self) -> bool:
        """Whether the camera is lost and reconnecting, in which case its tracker is kept."""
        return self.live is not None and bool(self.live.error_message) and self.live.can_reconnect

    def _is_open(self, spec: str) -> bool:
        live = self.live
        with suppress(BadInput):
            return live is not None and (
                live.spec == spec or resolve_camera_spec(live.spec) == resolve_camera_spec(spec)
            )
        return False

    def _close_preopened_sources(self) -> None:
        """Close the streams that were opened for a command that was then refused."""
        unused, self._preopened_sources = self._preopened_sources, {}
        for source in unused.values():
            source.close()

    def remember_camera(self, camera: str) -> None:
        self.chosen_spec = camera
        self._store.settings.set(Setting.CAMERA, camera)

    def close(self) -> None:
        if self.live:
            self.live.close()
        self._close_preopened_sources()
        self._log.clear()
        self.live = self.processed_frame = None

    def judge_newest_frame(self, session: Session) -> None:
        """Pass the newest frame to `session`, unless it has had it. Older frames are skipped."""
        if (frame := self.newest) and frame is not self.processed_frame:
            self.processed_frame = frame
            with self._errors.catch_errors():
                if session.on_frame(frame.picture, frame.time):
                    self._errors.clear_internal_error()
                self.view = session.camera.tracker.view if session.camera else View()
                if self.live:
                    self.live.rest_until(session.next_frame_time)
                    if self.live.source and self.live.source.is_seekable and not self.in_demo:
                        self._video_progress.save(session, self.live.spec, frame.time)

    def log_judged_frame(self, session: Session) -> None:
        """Add the last judged frame to the log. It is a separate step, so that JPEG encoding never delays a verdict."""
        if self.processed_frame:
            self._log.add_frame(session, self.processed_frame.picture)

    def get_logged_frames(self, session: Session) -> list[LoggedFrame]:
        """Return the frames for a misread report."""
        frame = self.newest
        return self._log.get_frames(session, frame.picture if frame else None)

    def attach_session(self, session: Session) -> None:
        """Attach the open camera to `session`, whose board is another. Raises BadInput if there is no frame."""
        if (frame := self.newest) is None:
            raise BadInput(NO_FRAME_MESSAGE)
        session.use_camera(self.make_tracker(session))
        session.on_frame(frame.picture, frame.time)  # The tracker must know the picture's size.
        self._log.clear()

    def set_mirrored(self, session: Session, *, is_mirrored: bool) -> None:
        """Remember whether the open camera gives a mirror image, and find the board again."""
        if self.live is None or self.in_demo:
            raise BadInput("There is no camera to mirror. Choose a camera first.")
        if is_mirrored != self.live.is_mirrored:
            tracker = self.make_tracker(session)
            self._store.settings.set_mirrored(self.live.spec, is_mirrored=is_mirrored)
            self.live.is_mirrored, self.processed_frame = is_mirrored, self.live.newest
            session.use_camera(tracker).use_template(find_saved_template(self.saved_boards, session.position.game))
            self._log.clear()

    def mark_board(self, session: Session, corners: Polygon) -> None:
        """Tell the tracker that the board is at `corners` in the newest frame, and save its template."""
        frame, game = self.newest, session.position.game
        if session.camera is None or frame is None:
            raise BadInput(NO_FRAME_MESSAGE)
        session.camera.tracker.set_corners(corners)
        if board := create_saved_board(game, frame.picture, corners):
            session.camera.use_template(decode_template(board, game))
            with self._errors.catch_errors():
                self._store.boards.save(board)
                self.saved_boards = self._store.boards.list_boards()

    def delete_board(self, board_id: str) -> None:
        self._store.boards.delete(board_id)
        self.saved_boards = self._store.boards.list_boards()
