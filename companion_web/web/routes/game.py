"""Routes for the current game: the long poll for snapshots, and the commands."""

import json

from flask import Blueprint, abort, request

from companion_web.json_types import Json
from companion_web.runtime.companion import Companion
from companion_web.runtime.game_service import StaleCommand
from companion_web.runtime.live_camera import PHONE
from companion_web.web.commands import COMMANDS
from companion_web.web.commands.base import Command
from companion_web.web.limits import LONG_POLL_SECONDS, MAX_COMMAND_BYTES, ScreenLimit
from rules.errors import BadInput


def create_game_routes(companion: Companion, *, for_guests: bool) -> Blueprint:
    routes, screens = Blueprint("game", __name__, url_prefix="/api"), ScreenLimit()

    @routes.get("/state")
    def get_state() -> Json:
        screens.admit(request.headers.get("Screen", ""))
        companion.wait_until_ready()
        return companion.snapshots.read(request.args.get("after", type=int), LONG_POLL_SECONDS)

    @routes.post("/do/<name>")
    def run_command(name: str) -> Json:
        command_class, body, shown_game_id = (
            COMMANDS.get(name) or abort(404),
            _parse_json_body(),
            request.headers.get("Shown-Game"),
        )
        if for_guests:
            _check_guest(command_class, body)
        command = command_class.parse_body(body)
        command.prepare(companion)

        def job() -> Json | None:
            if command_class.needs_shown_game and shown_game_id not in (None, companion.games.game_id):
                raise StaleCommand("Another screen changed the game before that tap, so nothing was done. Look again.")
            return command.run(companion)

        return companion.run_job(job) or {}

    return routes


def _parse_json_body() -> Json:
    request.max_content_length = MAX_COMMAND_BYTES
    try:
        body = request.get_json(silent=True)
        # Python reads NaN and half a surrogate pair, which SQLite and OpenCV cannot take.
        json.dumps(body, allow_nan=False, ensure_ascii=False).encode()
    except ValueError, RecursionError:
        body = None
    if not isinstance(body, dict):
        raise BadInput("A command's body must be a JSON object. Reload the page.")
    return body


def _check_guest(command_class: type[Command], body: Json) -> None:
    """Abort with 403 unless a guest may send this command. A guest may never name a file, a URL or a webcam."""
    camera = body.get("camera")
    if camera not in (None, "") and not (isinstance(camera, str) and PHONE.fullmatch(camera)):
        abort(403, "A shared screen can choose only its own camera. Choose any other on the computer.")
    if not command_class.for_guests:
        abort(403, "A shared screen cannot change what is kept. Do that on the computer.")
