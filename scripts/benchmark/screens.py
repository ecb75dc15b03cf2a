"""Clients that ask a server on this machine for what the page asks for."""

import json
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from threading import Event
from time import monotonic
from typing import Any

Json = dict[str, Any]

_REQUEST_TIMEOUT_SECONDS = 60


class PageClient:
    """One connection, kept open between requests as a browser's is."""

    def __init__(self, port: int, name: str = "screen") -> None:
        self.state: Json = {}
        self._connection = HTTPConnection("127.0.0.1", port, timeout=_REQUEST_TIMEOUT_SECONDS)
        self._headers = {"Screen": name, "Content-Type": "application/json"}
        self._frame_index = ""

    def get(self, path: str) -> bytes:
        self._connection.request("GET", path, headers=self._headers)
        return self._read_response()[0]

    def post_command(self, command: str, **body: object) -> None:
        self._connection.request("POST", f"/api/do/{command}", json.dumps(body), self._headers)
        self._read_response()

    def request_state(self) -> None:
        self._connection.request("GET", f"/api/state?after={self.state.get('version', '')}", headers=self._headers)

    def receive_state(self) -> Json:
        self.state = dict(json.loads(self._read_response()[0]))
        return self.state

    def poll_state(self) -> Json:
        """Wait for a state that is newer than `state`, and return it."""
        self.request_state()
        return self.receive_state()

    def poll_frame(self) -> bool:
        """Request the next frame, and return whether there was a new one."""
        self._connection.request("GET", f"/api/picture?after={self._frame_index}", headers=self._headers)
        jpeg, index = self._read_response()
        self._frame_index = index or self._frame_index
        return bool(jpeg)

    def close(self) -> None:
        self._connection.close()

    def _read_response(self) -> tuple[bytes, str | None]:
        response = self._connection.getresponse()
        body = response.read()
        if response.status >= 400:
            raise RuntimeError(f"The server answered {response.status}: {body.decode()}")
        return body, response.getheader("Frame-Index")


@contextmanager
def open_page(port: int) -> Iterator[Counter[str]]:
    """Poll the state and up to ten frames a second, as an open page does. Yield the running count of each."""
    counts, closed = Counter[str](), Event()

    def follow_state() -> None:
        with closing(PageClient(port)) as screen:
            while not closed.is_set():
                counts.update(states=bool(screen.poll_state()))

    def follow_pictures() -> None:
        with closing(PageClient(port)) as screen:
            next_time = monotonic()
            while not closed.wait(next_time - monotonic()):
                next_time = monotonic() + 0.1
                counts.update(pictures=screen.poll_frame())

    with ThreadPoolExecutor() as pool, closing(PageClient(port)) as tapper:
        followers = [pool.submit(follow_state), pool.submit(follow_pictures)]
        try:
            yield counts
        finally:
            closed.set()
            tapper.post_command("leave")  # which ends the long poll
        for follower in followers:
            follower.result()
