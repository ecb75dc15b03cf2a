"""Plays the demo video no faster than real time, and no faster than its frames are judged."""

import threading
from collections.abc import Iterator
from time import monotonic

from vision.sources import Frame, Source

_JUDGEMENT_TIMEOUT_SECONDS = 60.0
"""A frame whose judgement raised an error is never acknowledged."""


class DemoSource(Source):
    """Unlike a camera it drops no frame, so a machine that is busy, or still loading the networks, misses no move."""

    def __init__(self, video: Source) -> None:
        self.name, self.newest = video.name, -1
        self._video = video
        self._judged, self._closed = threading.Event(), threading.Event()

    def frames(self) -> Iterator[Frame]:
        start_time = monotonic()
        for frame in self._video.frames():
            start_time = max(start_time, monotonic() - frame.time)  # A delay is not made up for.
            self._judged.clear()
            if self._closed.wait(start_time + frame.time - monotonic()):
                return
            self.newest = frame.index
            yield frame
            self._judged.wait(_JUDGEMENT_TIMEOUT_SECONDS)

    def rest_until(self, time: float) -> None:
        """The reader calls this once it has judged a frame, which releases the next."""
        self._video.rest_until(time)
        self._judged.set()

    def close(self) -> None:
        self._closed.set()
        self._judged.set()
        self._video.close()
