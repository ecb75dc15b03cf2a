"""Sources that run at their own speed. Captures queue frames, so a slow consumer would otherwise fall behind."""

import threading
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

from rules.errors import BadInput
from vision.sources.frames import Frame, Source
from vision.sources.pacing import Pacer

FRAME_TIMEOUT_SECONDS = 10.0
"""Seconds without a frame after which a source is lost."""


class LiveSource(Source):
    """Keeps only the newest frame, for one consumer."""

    def __init__(self, name: str, timeout_message: str) -> None:
        self.name = name
        self.newest = -1
        self._timeout_message = timeout_message
        self._condition = threading.Condition()
        self._unread_frame: Frame | None = None
        self._has_ended = False
        self._error: Exception | None = None

    def frames(self) -> Iterator[Frame]:
        while (frame := self._take_frame()) is not None:
            yield frame

    def close(self) -> None:
        with self._condition:
            self._unread_frame = self._error = None
            self._end_stream()

    def _take_frame(self) -> Frame | None:
        """Wait for an unread frame. Return None at the end, and raise the source's error or BadInput on a timeout."""
        with self._condition:
            while self._unread_frame is None and not self._has_ended:
                # The first frame may take any time: a browser is still asking for permission.
                if not self._condition.wait(FRAME_TIMEOUT_SECONDS) and self._unread_frame is None and self.newest >= 0:
                    raise BadInput(self._timeout_message)
            frame, self._unread_frame = self._unread_frame, None
            if frame is None and self._error is not None:
                raise self._error
            return frame

    def _publish_frame(self, frame: Frame) -> None:
        with self._condition:
            if not self._has_ended:
                self._unread_frame, self.newest = frame, frame.index
                self._condition.notify_all()

    def _end_stream(self, error: Exception | None = None) -> None:
        with self._condition:
            if not self._has_ended:
                self._has_ended, self._error = True, error
                self._condition.notify_all()


class PacedSource(Source, Protocol):
    pacer: Pacer


class ThreadedSource(LiveSource):
    """Reads another source on a thread, from the first call of `frames`, and no faster than its frames' times."""

    def __init__(self, source: PacedSource, close_timeout: float = FRAME_TIMEOUT_SECONDS) -> None:
        super().__init__(
            source.name, timeout_message=f"No more pictures come from {source.name}. Check it, and choose it again."
        )
        self._source, self._close_timeout = source, close_timeout
        self._start_seconds = 0.0
        self._thread = threading.Thread(target=self._read_frames, name="capture", daemon=True)

    def frames(self) -> Iterator[Frame]:
        self._start_thread()
        return super().frames()

    def wait_for_first_frame(self, timeout: float) -> None:
        """Start reading, and raise the source's error if it fails within `timeout` seconds without any frame."""
        self._start_thread()
        with self._condition:
            self._condition.wait_for(lambda: self._has_ended or self.newest >= 0, timeout)
            if self._error is not None and self.newest < 0:
                raise self._error

    def rest_until(self, time: float) -> None:
        self._source.pacer.resting_until = time

    @property
    def is_seekable(self) -> bool:
        return self._source.is_seekable

    def seek(self, time: float) -> None:
        if self.is_seekable:
            self._source.seek(time)
            self._start_seconds = time

    def close(self) -> None:
        super().close()
        if self._thread.ident is None:
            self._source.close()
        else:
            self._thread.join(self._close_timeout)

    def _start_thread(self) -> None:
        with self._condition:
            if self._thread.ident is None and not self._has_ended:
                self._thread.start()

    def _read_frames(self) -> None:
        start_time = time.monotonic() - self._start_seconds
        try:
            with self._source:
                for frame in self._source.frames():
                    with self._condition:
                        if self._condition.wait_for(
                            lambda: self._has_ended, start_time + frame.time - time.monotonic()
                        ):
                            break
                    if not self._source.pacer.is_resting(frame.time):  # A file is read one frame ahead.
                        self._publish_frame(replace(frame, still=self._source.pacer.slow_if_still(frame)))
        except Exception as error:  # raised again on the reader's thread
            self._end_stream(error)
        self._end_stream()
