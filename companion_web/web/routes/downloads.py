"""Routes for downloads: records, misread reports, and printable boards and decks."""

from io import BytesIO

from flask import Blueprint, Response, request, send_file

from companion_web.printing import create_printout
from companion_web.runtime.companion import Companion
from companion_web.views.film_questions import export_record
from rules.errors import BadInput
from rules.records import suggest_file_name, write_record, write_transcript


def create_download_routes(companion: Companion) -> Blueprint:
    routes, games = Blueprint("downloads", __name__, url_prefix="/api"), companion.games

    @routes.get("/record")
    def download_record() -> Response:
        position, notes = companion.run_job(lambda: (games.get_session().position, games.get_session().notes))
        return _send_record(write_record(position, notes))

    @routes.get("/games/<game_id>/record")
    def download_past_record(game_id: str) -> Response:
        return _send_record(export_record(companion.store, game_id))

    @routes.get("/games/<game_id>/transcript")
    def get_transcript(game_id: str) -> Response:
        record = companion.store.games.load_record(game_id)
        name = suggest_file_name(write_record(*record)).removesuffix(".txt")
        return _send_attachment(write_transcript(*record).encode(), f"{name}-transcript.txt", "text/plain")

    @routes.get("/misread")
    def download_misread_report() -> Response:
        from companion_web.reports.archive import collect_versions, write_report  # It loads ONNX Runtime.

        cameras = companion.cameras
        position, frames = companion.run_job(
            lambda: (games.get_session().position, cameras.get_logged_frames(games.get_session()))
        )
        if not frames:
            raise BadInput("The camera has sent no picture, so there is nothing to report. Choose a camera first.")
        report = write_report(position, frames, collect_versions(cameras.model))
        return _send_attachment(report, f"misread-{position.game.about.id}-{position.length}.zip", "application/zip")

    @routes.get("/print/<name>")
    def download_printout(name: str) -> Response:
        document = create_printout(name, request.args.get("paper", "a4"))
        return _send_attachment(document.pdf, f"{document.id}.pdf", "application/pdf")

    return routes


def _send_record(text: str) -> Response:
    return _send_attachment(text.encode(), suggest_file_name(text), "text/plain")


def _send_attachment(data: bytes, name: str, media_type: str) -> Response:
    return send_file(BytesIO(data), media_type, as_attachment=True, download_name=name)
