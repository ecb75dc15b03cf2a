"""Creates the Flask app, with the page, the request guards and the routes."""

import mimetypes
from pathlib import Path

from flask import Flask, Response

from companion_web.runtime.companion import Companion
from companion_web.web.guards import install_guards
from companion_web.web.routes.advice import create_advice_routes
from companion_web.web.routes.camera import create_camera_routes
from companion_web.web.routes.downloads import create_download_routes
from companion_web.web.routes.game import create_game_routes
from companion_web.web.routes.history import create_history_routes
from companion_web.web.routes.labels import create_label_routes
from companion_web.web.routes.lobby import create_lobby_routes
from companion_web.web.routes.set_check import create_set_check_routes
from companion_web.web.routes.uploads import create_upload_routes

_LOCAL_HOSTS = ["localhost", "127.0.0.1"]


def create_app(companion: Companion, shared_on: str | None = None) -> Flask:
    """Return the app for this computer's browser or, if `shared_on` is an address, for guests on it."""
    app, for_guests = _create_guarded_app([shared_on] if shared_on else _LOCAL_HOSTS), bool(shared_on)
    app.register_blueprint(create_lobby_routes(companion.store, for_guests=for_guests))
    app.register_blueprint(create_game_routes(companion, for_guests=for_guests))
    app.register_blueprint(create_camera_routes(companion.cameras, for_guests=for_guests))
    app.register_blueprint(create_history_routes(companion.store))
    app.register_blueprint(create_advice_routes(companion))
    app.register_blueprint(create_upload_routes(companion.uploads, companion.store))
    app.register_blueprint(create_download_routes(companion))

    if not for_guests:
        app.register_blueprint(create_set_check_routes(companion))
        app.register_blueprint(create_label_routes(companion.autosave.training_images.directory))

    @app.get("/")
    def serve_page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/screen")
    def serve_big_screen() -> Response:
        return app.send_static_file("screen.html")

    return app


def create_editor_app(set_path: Path) -> Flask:
    """Return an app that serves only the label editor, for the sets at `set_path`."""
    app = _create_guarded_app(_LOCAL_HOSTS)
    app.register_blueprint(create_label_routes(set_path, is_standalone=True))
    return app


def _create_guarded_app(hosts: list[str]) -> Flask:
    # Windows's registry may call these plain text, and browsers then refuse them.
    for media_type, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(media_type, suffix)
    app = Flask("companion_web")
    install_guards(app, hosts)
    return app
