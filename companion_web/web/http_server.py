"""Serves an app with Cheroot on background threads: HTTP for this computer, and HTTPS for phones."""

import json
import socket
import threading
from pathlib import Path
from typing import Any

from cheroot.server import HTTPConnection, HTTPRequest
from cheroot.ssl.builtin import BuiltinSSLAdapter
from cheroot.wsgi import Server
from flask import Flask

from companion_web.web.limits import MAX_BODY_BYTES, THREAD_COUNT, format_size_error


class HttpServer:
    def __init__(self, app: Flask, address: str, port: int, certificate: Path | None = None) -> None:
        """Start listening on `address` and `port`, or on any free port if `port` is 0. Raises OSError."""
        listener = socket.create_server((address, port), backlog=THREAD_COUNT)
        self.port: int = listener.getsockname()[1]
        self.origin = f"{'https' if certificate else 'http'}://{address}:{self.port}"
        self._server = _Server(listener, app, certificate)
        threading.Thread(target=self._server.start, name="server", daemon=True).start()  # so its workers are daemons

    def close(self) -> None:
        """Stop listening, and return without waiting for open connections to finish."""
        self._server.listening.wait()
        threading.Thread(target=self._server.stop, daemon=True).start()
        self._server.closed.wait()


class _DeferredHandshakeAdapter(BuiltinSSLAdapter):
    """Defers the TLS handshake to a worker thread, so that a silent client cannot block the accepting thread."""

    def wrap(self, sock: socket.socket) -> tuple[socket.socket, dict[str, Any]]:
        wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, {"wsgi.url_scheme": "https"}


class _Request(HTTPRequest):
    def simple_response(self, status: str, msg: str = "") -> None:
        """Send Cheroot's own error response. For status 413, send JSON with a reason, as the page expects."""
        if not str(status).startswith("413"):
            super().simple_response(status, msg)
            return
        body = json.dumps({"error": format_size_error(self.server.max_request_body_size)})
        headers = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nConnection: close"
        self.close_connection = True
        self.conn.wfile.write(f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}".encode())


class _Connection(HTTPConnection):
    RequestHandlerClass = _Request


class _TlsConnection(_Connection):
    def communicate(self) -> bool:
        try:
            self.socket.do_handshake()  # On a worker's thread. Once done, it does nothing.
        except OSError:  # as when a browser hangs up to show its warning
            return False
        return bool(super().communicate())  # type: ignore[no-untyped-call]


class _Server(Server):
    keep_alive_conn_limit = 2 * THREAD_COUNT
    max_request_body_size = MAX_BODY_BYTES
    max_request_header_size = 64 * 2**10
    expiration_interval = 0.1  # which is also how long it takes to notice `stop`

    def __init__(self, listener: socket.socket, app: Flask, certificate: Path | None) -> None:
        super().__init__(listener.getsockname(), app, numthreads=THREAD_COUNT, request_queue_size=THREAD_COUNT)
        self.listening, self.closed = threading.Event(), threading.Event()
        self._listener = listener
        if certificate:
            self.ssl_adapter = _DeferredHandshakeAdapter(str(certificate), str(certificate))
            self.ConnectionClass = _TlsConnection
        else:
            self.ConnectionClass = _Connection
            self.timeout = 120  # A program on this computer may keep its connection open between slow moves.

    def bind(self, family: int, type: int, proto: int = 0) -> None:
        """Use the socket that was passed in, because Cheroot's own bind error omits the cause."""
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.socket = self._listener

    def serve(self) -> None:
        self.listening.set()
        super().serve()
        self._listener.close()
        self.closed.set()

    def error_log(self, msg: str = "", level: int = 20, traceback: bool = False) -> None:
        """Discard Cheroot's log: dropped connections are routine, and Flask logs the app's errors."""
