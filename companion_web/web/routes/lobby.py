"""Routes for the lobby: the games, the webcams, and the previous choices."""

from dataclasses import asdict

from flask import Blueprint

from companion_web.json_types import Json
from companion_web.runtime.live_camera import BROWSER, is_joined_phone
from companion_web.runtime.remembered_webcam import find_webcam_number, parse_webcam_spec
from companion_web.storage.settings import Setting
from companion_web.storage.store import Store
from companion_web.views.catalogue import describe_catalogue
from companion_web.views.lesson import describe_lesson
from companion_web.views.playable_games import describe_playable_games
from companion_web.views.sample_tables import describe_sample_tables
from rules.games import find_game
from vision.sources import list_cameras


def create_lobby_routes(store: Store, *, for_guests: bool) -> Blueprint:
    routes = Blueprint("lobby", __name__, url_prefix="/api")

    @routes.get("/catalogue")
    def get_catalogue() -> Json:
        return describe_catalogue()

    @routes.get("/sample-tables")
    def get_sample_tables() -> Json:
        return describe_sample_tables()

    @routes.get("/playable")
    def list_playable_games() -> Json:
        return describe_playable_games(store.settings.get_inventory())

    @routes.get("/lessons/<game_id>")
    def get_lesson(game_id: str) -> Json:
        return describe_lesson(find_game(game_id))

    @routes.get("/cameras")
    def get_cameras() -> Json:
        return {"cameras": [] if for_guests else [asdict(camera) for camera in list_cameras()]}

    @routes.get("/habits")
    def get_last_choices() -> Json:
        """Return the lobby's last choices. A camera URL may contain a password, so it is reported as `last`."""
        camera, game = store.settings.get(Setting.CAMERA), store.settings.get(Setting.LOBBY_GAME)
        if not camera:
            camera = "none" if game else ""
        elif is_joined_phone(camera):
            camera = "joined"
        elif parse_webcam_spec(camera):
            camera = find_webcam_number(camera) or "last"
        elif not (camera.isdigit() or camera in (BROWSER, "phone")):
            camera = "last"
        tables, names = store.settings.get_lobby_choices(), store.settings.get_lobby_names()
        return {
            "game": game,
            "tables": tables,
            "camera": camera,
            "names": names,
            "people": store.settings.get_known_people(),
        }

    return routes
