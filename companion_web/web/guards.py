"""Request guards: blocks cross-site requests, adds security headers, and formats errors for players."""

from flask import Flask, Response, abort, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from companion_web.runtime.game_service import StaleCommand
from companion_web.web.limits import MAX_BODY_BYTES, format_size_error
from rules.errors import BadInput

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "camera=(self), microphone=()",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_CROSS_SITE_ENDPOINTS = ("serve_page", "join")
"""The only endpoints that a link on another site may open."""


def install_guards(app: Flask, hosts: list[str]) -> None:
    app.config.update(TRUSTED_HOSTS=hosts, MAX_CONTENT_LENGTH=MAX_BODY_BYTES)

    @app.before_request
    def refuse_other_sites() -> None:
        own_origin = f"{request.scheme}://{request.host}"
        is_cross_site = request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
        if request.headers.get("Origin", own_origin) != own_origin or (
            is_cross_site and request.endpoint not in _CROSS_SITE_ENDPOINTS
        ):
            abort(403, "Only the companion's own page may do that.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(BadInput)
    def handle_bad_input(error: BadInput) -> ResponseReturnValue:
        return {"error": str(error)}, 409 if isinstance(error, StaleCommand) else 400

    @app.errorhandler(HTTPException)
    def handle_http_error(error: HTTPException) -> ResponseReturnValue:
        message, status = error.description or "", error.code or 500
        if status == 413:
            message = format_size_error(request.max_content_length or 0)
        elif status == 500:
            message = "The companion made a mistake; its terminal has the details. The game is safe."
        if request.path.startswith("/api/"):
            return {"error": message}, status
        return Response(message, status, mimetype="text/plain")
