"""Serves the page on the loopback address, with the routes that control sharing."""

import errno
from collections.abc import Iterator
from contextlib import closing, contextmanager

from companion_web.runtime.companion import Companion
from companion_web.web.app import create_app
from companion_web.web.http_server import HttpServer
from companion_web.web.routes.program import create_program_routes
from companion_web.web.routes.sharing import create_sharing_routes
from companion_web.web.sharing import Sharing
from rules.errors import BadInput


@contextmanager
def serving(companion: Companion, port: int, sharing: Sharing | None = None) -> Iterator[str]:
    """Serve `companion` on `port`, and yield the page's URL. The server and any sharing stop when the block ends."""
    sharing = sharing or Sharing(companion)
    app = create_app(companion)
    app.register_blueprint(create_sharing_routes(sharing))
    app.register_blueprint(create_program_routes(companion))
    try:
        server = HttpServer(app, "127.0.0.1", port)
    except OSError as error:
        cause = "is in use, perhaps by another copy" if error.errno == errno.EADDRINUSE else "may not be used"
        raise BadInput(f"Port {port} {cause}. Choose another with --port, or --port 0 for any free one.") from None
    sharing.port = (server.port + 1) % 2**16
    with closing(server), closing(sharing):
        yield f"{server.origin}/"
