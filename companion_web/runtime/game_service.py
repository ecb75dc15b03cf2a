"""Starts, resumes, leaves and deletes games, and attaches a camera to the current one."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from companion_web.play.session import Session
from companion_web.play.starting import restart_with_options, rotate_seats
from companion_web.runtime.camera_manager import CameraManager
from companion_web.runtime.error_reporter import ErrorReporter
from companion_web.runtime.live_camera import DEMO_GAME, DEMO_VIDEO, is_joined_phone
from companion_web.storage.autosave import Autosave
from companion_web.storage.settings import Setting
from companion_web.storage.store import Store
from companion_web.views.game import compute_moment
from rules.errors import BadInput
from rules.games import find_game
from rules.records import Notes, Record
from rules.seating.renaming import in_colours, replayed


class StaleCommand(BadInput):
    """A command that was issued for an earlier position or game."""


class GameService:
    """Owns the current session. Only the worker may use it."""

    def __init__(self, store: Store, cameras: CameraManager, autosave: Autosave, errors: ErrorReporter) -> None:
        self.current: Session | None = None
        self.preview: Session | None = None
        """A photo's game, which becomes `current` once its pieces are confirmed."""
        self.resumable = ""
        """The title of the unfinished game that was left."""
        self._store, self._cameras, self._autosave, self._errors = store, cameras, autosave, errors

    @property
    def game_id(self) -> str:
        return self.current.id if self.current else "none"

    def get_session(self, at: str | None = None) -> Session:
        """Return the current session.

        Raises StaleCommand if there is none, or if `at` is given and is not its moment.
        """
        if self.current is None or at not in (None, compute_moment(self.current)):
            raise StaleCommand("The game moved on before that tap, so nothing was done. Look again.")
        return self.current

    def start(
        self,
        game: str,
        players: Sequence[str],
        options: Mapping[str, str],
        camera: str | None,
        count: int = 0,
        names: Sequence[str] = (),
        *,
        stand_ins: bool = False,
    ) -> None:
        session = Session.start(find_game(game), players, options, count, names, stand_ins=stand_ins)
        session.notes = _create_dated_notes()
        self._cameras.connect(session, camera)
        self._make_current(session)

    def play_by_tapping(self, session: Session) -> None:
        """Make `session` current with no camera. The chosen camera stays remembered for the next game."""
        session.notes = _create_dated_notes()
        self._cameras.close()
        self._make_current(session)

    def play_demo(self) -> None:
        self.start(DEMO_GAME, (), {}, str(DEMO_VIDEO))

    def rematch(self) -> None:
        """Start the same game with the next player first.

        Unnamed players before a camera are seated by who moves first.
        """
        game = rotate_seats(self.get_session().position.game, 1)
        camera = self._cameras.chosen_spec if self._cameras.live else ""
        stand_ins = self.get_session().stand_ins
        players = () if camera and not game.names else game.players
        self.start(game.about.id, players, game.options, camera, len(game.players), game.names, stand_ins=stand_ins)

    def resume(self, game_id: str = "") -> None:
        """Resume `game_id`, even if it is over, or by default the last unfinished game. Raises BadInput."""
        games = self._store.games
        if not game_id:
            if not (unfinished := games.find_unfinished()):
                raise BadInput("There is no unfinished game. Start a new one.")
            game_id = unfinished[0]
        position, notes = games.load_record(game_id)
        session = Session(in_colours(position), game_id)
        session.notes = notes
        self._autosave.restore(session)
        self._store.settings.set(Setting.CURRENT_GAME, game_id)
        self._make_current(session)
        self.choose_camera(None)

    def name_players(self, game_id: str, names: Sequence[str]) -> None:
        """Set the players' `names` in `game_id`, which is the current game or a stored one."""
        if self.current and self.current.id == game_id:
            self.current.name_players(names)
        else:
            position, notes = self._store.games.load_record(game_id)
            game = position.game.with_players(position.game.players, names)
            self._store.games.rewrite(game_id, Record(replayed(position, game), notes))

    def delete(self, game_id: str) -> None:
        game = self.current.position.game if self.current and self.current.id != game_id else None
        self._store.delete_game(game_id, (*game.names, *game.players) if game else ())
        if self.current is None or self.current.id == game_id:
            self.leave()

    def leave(self) -> None:
        """Return to the lobby. An unfinished game stays in the store."""
        self._cameras.close()
        self.current = None
        with self._errors.catch_errors():
            unfinished = self._store.games.find_unfinished()
            self.resumable = unfinished[1].game.about.title if unfinished else ""

    def choose_camera(self, camera: str | None) -> None:
        """Attach `camera` to the current game. An empty string means none, and None retries the last one."""
        if self.current is None and camera and is_joined_phone(camera):
            self._cameras.remember_camera(camera)  # It waits for the next game.
        else:
            self._cameras.connect(self.get_session(), camera)

    def change_map(self, options: Mapping[str, str]) -> None:
        """Restart the game with `options`, which hold another map, and keep the camera."""
        session = restart_with_options(self.get_session(), options)
        session.notes = self.get_session().notes
        self._cameras.attach_session(session)
        self._make_current(session)

    def _make_current(self, session: Session) -> None:
        self.current = session
        session.match.strict = self._store.settings.get(Setting.STRICT) == "yes"
        self._autosave.track_session(session)


def _create_dated_notes() -> Notes:
    return Notes({"date": f"{datetime.now().astimezone():%Y-%m-%d %H:%M}"})
