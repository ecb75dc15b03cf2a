"""The route behind the Quit button. Only the computer's own page has it."""

from flask import Blueprint, Response, jsonify

from companion_web.runtime.companion import Companion


def create_program_routes(companion: Companion) -> Blueprint:
    routes = Blueprint("program", __name__, url_prefix="/api")

    @routes.post("/quit")
    def quit_program() -> Response:
        """End the program as Ctrl-C does: the game is saved, and the camera released."""
        response = jsonify({})
        response.call_on_close(companion.stop)  # The process could otherwise exit before the response is sent.
        return response

    return routes
