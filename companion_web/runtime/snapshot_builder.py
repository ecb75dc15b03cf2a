"""Builds the snapshot that the page shows, and decides when a new one is needed."""

from companion_web.json_types import Json
from companion_web.play.table_scan import TableScan
from companion_web.runtime.camera_manager import CameraManager
from companion_web.runtime.computer_service import ComputerService
from companion_web.runtime.error_reporter import ErrorReporter
from companion_web.runtime.game_service import GameService
from companion_web.runtime.live_camera import is_joined_phone
from companion_web.runtime.lobby_preview import LobbyPreview
from companion_web.runtime.preview import STILL_INTERVAL_SECONDS
from companion_web.storage.autosave import Autosave
from companion_web.storage.move_images import MAX_MOVE_IMAGE_MEGABYTES
from companion_web.storage.store import Store
from companion_web.storage.training_images import MAX_TRAINING_IMAGE_MEGABYTES
from companion_web.views.camera import HIDDEN_TAB_WARNING, describe_offered_games, describe_view
from companion_web.views.computer import add_computer_seats
from companion_web.views.game import describe_game

_VIEW_INTERVAL_SECONDS = 0.25


class SnapshotBuilder:
    def __init__(
        self,
        store: Store,
        games: GameService,
        cameras: CameraManager,
        computer: ComputerService,
        autosave: Autosave,
        errors: ErrorReporter,
        lobby_preview: LobbyPreview,
    ) -> None:
        self._store, self._games, self._cameras, self._computer = store, games, cameras, computer
        self._autosave, self._errors, self._lobby_preview = autosave, errors, lobby_preview
        self._last: Json = {}
        self._last_change_key: tuple[object, ...] = ()

    def is_due(self) -> bool:
        """Return True once for each change. Changes in the camera's view are rate-limited."""
        session, live, frame = self._games.current, self._cameras.live, self._cameras.processed_frame
        error_messages = self._errors.message, self._store.error_message, live and live.error_message
        view_time = frame and frame.time // (STILL_INTERVAL_SECONDS if frame.still else _VIEW_INTERVAL_SECONDS)
        before = self._last_change_key
        self._last_change_key = error_messages, session and (session.standing, session.setup), view_time
        return before != self._last_change_key

    def build(self) -> Json:
        """Return the current snapshot or, if building it fails, the previous one with the error's message."""
        games, cameras = self._games, self._cameras
        with self._errors.catch_errors():
            self._last = {
                "game": self._describe_game(),
                "realDice": self._computer.real_dice,
                "gameId": games.game_id,
                "camera": self._describe_camera(),
                **self._describe_image_settings(),
                "ownBoards": [{"id": it.id, "game": it.game, "options": it.options} for it in cameras.saved_boards],
                "ownDecks": dict(self._store.decks.counts),
                "resumable": games.resumable,
                "joinedPhone": cameras.chosen_spec if is_joined_phone(cameras.chosen_spec) else None,
            }
        return {**self._last, "problem": self._store.error_message or self._errors.message}

    def _describe_game(self) -> Json | None:
        session, live = self._games.current, self._cameras.live
        if session is None:
            return None
        return add_computer_seats(
            describe_game(session, live.error_message if live else ""), session, self._computer.request(session)
        )

    def _describe_camera(self) -> Json | None:
        live, session = self._cameras.live, self._games.current
        if live is None:
            return None
        scan = TableScan() if session else self._lobby_preview.scan
        view = session.camera.tracker.view if session and session.camera else scan.view
        return {
            "kind": live.kind,
            "sender": live.sender,
            "name": live.name,
            "mirrored": live.is_mirrored,
            "watching": live.is_watching,
            "trouble": live.error_message,
            "offeredGames": describe_offered_games(scan.variants),
            "warning": HIDDEN_TAB_WARNING if live.is_sender_hidden else "",
            "view": describe_view(view),
        }

    def _describe_image_settings(self) -> Json:
        autosave = self._autosave
        return {
            "album": {
                "consent": autosave.saves_training_images,
                "folder": str(autosave.training_images.directory),
                "megabytes": MAX_TRAINING_IMAGE_MEGABYTES,
                "trouble": autosave.training_images.error_message if autosave.saves_training_images else "",
            },
            "movePictures": {"consent": autosave.saves_move_images, "megabytes": MAX_MOVE_IMAGE_MEGABYTES},
        }
