"""Authenticates phones: the secret in the QR code becomes a cookie, which every request must carry."""

import hmac
from collections.abc import Callable

from flask import Flask, Response, abort, jsonify, redirect, request
from flask.typing import ResponseReturnValue

_COOKIE = "__Host-pyramids"
_COOKIE_SECONDS = 30 * 24 * 3600
_UNAUTHORIZED_MESSAGE = (
    "This screen has no code, or its code was revoked. Choose Share on the computer, and scan the code there."
)


def require_secret(app: Flask, current_secret: Callable[[], str]) -> None:
    def is_authorized() -> bool:
        given: str = (request.view_args or {}).get("secret") or request.cookies.get(_COOKIE, "")
        return hmac.compare_digest(given.encode(), current_secret().encode())

    @app.before_request
    def reject_unauthorized() -> None:
        if not is_authorized():
            abort(401, _UNAUTHORIZED_MESSAGE)

    @app.after_request
    def reject_if_revoked(response: Response) -> Response:
        """Replace `response` with a 401 if the secret was revoked during the request, as in a long poll."""
        if response.status_code == 200 and not is_authorized():
            response.close()
            response = jsonify(error=_UNAUTHORIZED_MESSAGE)
            response.status_code = 401
        return response

    @app.get("/join/<secret>")
    def join(secret: str) -> ResponseReturnValue:
        # The secret moves to a cookie, out of the address bar and out of scripts' reach.
        response = redirect("/#joined", 303)
        response.set_cookie(_COOKIE, secret, max_age=_COOKIE_SECONDS, secure=True, httponly=True, samesite="Lax")
        return response
