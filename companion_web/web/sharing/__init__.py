"""Lets phones on the same network join over HTTPS with a secret. Nothing listens until it is started."""

import secrets
import threading
from contextlib import suppress
from pathlib import Path

from flask import Flask

from companion_web.runtime.companion import Companion
from companion_web.storage.settings import Setting
from companion_web.web.app import create_app
from companion_web.web.http_server import HttpServer
from companion_web.web.sharing.auth import require_secret
from companion_web.web.sharing.networks import choose_address
from rules.errors import BadInput

WARNING = (
    "The phone's browser will warn that the connection is not private. That is because this computer made its own "
    "certificate, which no browser knows. Choose Advanced or Show Details, then go on to the site."
)


class Sharing:
    """Controls the HTTPS server for guests. Thread-safe. The secret is stored, so phones reconnect after a restart."""

    def __init__(self, companion: Companion) -> None:
        self.port = 0
        """The port to try first."""
        self._companion = companion
        self._lock = threading.RLock()
        self._server: HttpServer | None = None
        self._secret = ""

    @property
    def link(self) -> str | None:
        """The URL in the QR code, or None while not sharing."""
        server = self._server
        return f"{server.origin}/join/{self._secret}" if server else None

    def start(self, address: str | None = None) -> None:
        from companion_web.web.sharing.certificate import ensure_certificate  # Slow to import, and seldom needed.

        address, store = choose_address(address), self._companion.store
        with self._lock:
            certificate = ensure_certificate(address, store.path.parent / "certificates")
            self.close()
            self._use_secret(store.settings.get(Setting.SHARE_SECRET))
            app = create_app(self._companion, shared_on=address)
            require_secret(app, lambda: self._secret)
            self._server = _start_server(app, address, self.port, certificate)
            self._companion.snapshots.set_fields(sharing=True)

    def revoke(self) -> None:
        """Replace the secret, which disconnects every screen that has joined."""
        with self._lock:
            self._use_secret()
            self._companion.snapshots.set_fields(sharing=self._server is not None)  # ends their long polls

    def close(self) -> None:
        with self._lock:
            server, self._server = self._server, None
            if server:
                self._companion.snapshots.set_fields(sharing=False)
                server.close()

    def _use_secret(self, secret: str = "") -> None:
        self._secret = secret or secrets.token_urlsafe(16)
        self._companion.store.settings.set(Setting.SHARE_SECRET, self._secret)


def _start_server(app: Flask, address: str, port: int, certificate: Path) -> HttpServer:
    """Return a server on `port`, or on any free port if that one is taken. Raises BadInput."""
    with suppress(OSError):
        return HttpServer(app, address, port, certificate)
    try:
        return HttpServer(app, address, 0, certificate)
    except OSError as error:
        raise BadInput(f"Sharing cannot start on {address}: {error}. Choose another network.") from None
