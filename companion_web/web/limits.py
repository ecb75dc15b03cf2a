"""Limits on request size, screen count and frame rate. A request beyond one is refused with the reason."""

import threading
from collections import deque
from time import monotonic

from werkzeug.exceptions import ServiceUnavailable, TooManyRequests

MAX_BODY_BYTES = 8 * 2**20
MAX_COMMAND_BYTES = 64 * 2**10
MAX_FRAMES_PER_SECOND = 30
MAX_SCREENS = 16
LONG_POLL_SECONDS = 20

THREAD_COUNT = 3 * MAX_SCREENS
"""Each screen holds one thread in a long poll, and uses others for images and commands."""

_SCREEN_TIMEOUT_SECONDS = LONG_POLL_SECONDS + 10
_RATE_WINDOW_SECONDS = 2


def format_size_error(max_bytes: int) -> str:
    return f"That is too large. The most is {max_bytes // 2**10:,} kB."


class ScreenLimit:
    """Limits the screens that poll to `MAX_SCREENS`. A screen that stops polling frees its slot."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last_seen: dict[str, float] = {}

    def admit(self, screen: str) -> None:
        with self._lock:
            now = monotonic()
            self._last_seen = {
                name: seen for name, seen in self._last_seen.items() if now - seen < _SCREEN_TIMEOUT_SECONDS
            }
            if screen not in self._last_seen and len(self._last_seen) >= MAX_SCREENS:
                raise ServiceUnavailable(
                    f"{MAX_SCREENS} screens are open, which is the most. Close one, and this joins in half a minute."
                )
            self._last_seen[screen] = now


class FrameRateLimit:
    """Limits the frames that a browser uploads to `MAX_FRAMES_PER_SECOND`."""

    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=MAX_FRAMES_PER_SECOND * _RATE_WINDOW_SECONDS)

    def count(self) -> None:
        now = monotonic()
        if len(self._times) == self._times.maxlen and now - self._times[0] < _RATE_WINDOW_SECONDS:
            raise TooManyRequests(f"Send at most {MAX_FRAMES_PER_SECOND} pictures a second.")
        self._times.append(now)
