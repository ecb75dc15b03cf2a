"""Reads a live camera, and detects when it is lost or frozen."""

import time
from collections.abc import Iterator
from enum import Enum, auto
from typing import Protocol

import numpy as np

from rules.errors import BadInput
from vision.pictures import Picture
from vision.sources.frames import Frame, Source
from vision.sources.pacing import Pacer

_MAX_READ_ATTEMPTS = 3
"""A camera may deliver a corrupt frame or two and recover."""

_READ_TIMEOUT_SECONDS = 0.9
"""A failure this slow is a timeout, and is not retried. DirectShow and AVFoundation time out after one second."""

_MAX_FRAME_AGE_SECONDS = 0.1


class Capture(Protocol):
    def grab(self) -> bool:
        """Advance to the next frame, and return whether there is one."""

    def retrieve(self) -> Picture | None:
        """Return the grabbed frame's image, or None if it is corrupt."""

    def release(self) -> None: ...


class Buffering(Enum):
    """What a capture does with frames that are not read."""

    QUEUE = auto()
    """It keeps them, so each must be grabbed: Video4Linux and network streams."""

    NEWEST = auto()
    """It keeps the newest: AVFoundation, where a grab would convert every frame, and snapshot URLs."""

    OLDEST = auto()
    """It keeps the first since the last read: DirectShow, where a grab never blocks."""


class CameraFeed(Source):
    """An open webcam or stream, for a `ThreadedSource` to read."""

    def __init__(
        self,
        name: str,
        capture: Capture,
        buffering: Buffering,
        *,
        remedy: str,
        frozen_timeout: float,
        no_frames_message: str = "",
    ) -> None:
        """`remedy` ends each error message. `no_frames_message` replaces the message if no frame ever arrives."""
        self.name = name
        self.newest = -1
        self.pacer = Pacer()
        self._capture, self._buffering = capture, buffering
        self._remedy, self._no_frames_message = remedy, no_frames_message
        self._frozen_timeout = frozen_timeout
        self._start_time: float | None = None
        self._last_read_time: float | None = None

    def frames(self) -> Iterator[Frame]:
        last_change_time, sample = 0.0, np.zeros(0)
        while True:
            frame = self._read_frame()
            # A working sensor always has noise, but an unplugged one can repeat its last frame indefinitely.
            if not np.array_equal(frame.picture[::7, ::7], sample):
                last_change_time, sample = frame.time, frame.picture[::7, ::7].copy()
            elif frame.time - last_change_time > self._frozen_timeout:
                raise BadInput(f"The picture from {self.name} is frozen or blank. {self._remedy}")
            yield frame

    def close(self) -> None:
        self._capture.release()

    def _read_frame(self) -> Frame:
        for _ in range(_MAX_READ_ATTEMPTS):
            attempt_time = self._wait_until_due()
            while self._capture.grab():
                self.newest += 1
                frame_time = self._get_elapsed_seconds()
                if not self.pacer.accept_frame(frame_time):
                    attempt_time = self._wait_until_due()
                elif (image := self._capture.retrieve()) is not None:
                    self._last_read_time = time.monotonic()
                    return Frame(image, self.newest, frame_time)
                else:
                    break
            if time.monotonic() - attempt_time >= _READ_TIMEOUT_SECONDS:
                break
        lost_message = f"No more pictures come from {self.name}. {self._remedy}"
        raise BadInput(lost_message if self._last_read_time is not None else self._no_frames_message or lost_message)

    def _wait_until_due(self) -> float:
        """Sleep until a frame is needed, unless frames queue, and discard a stale one. Return the monotonic time."""
        if self._buffering is not Buffering.QUEUE and self._start_time is not None:
            time.sleep(max(max(self.pacer.next_frame_time, self.pacer.resting_until) - self._get_elapsed_seconds(), 0))
        if self._buffering is Buffering.OLDEST and self._last_read_time is not None:
            is_stale = time.monotonic() - self._last_read_time > _MAX_FRAME_AGE_SECONDS
            if is_stale and self._capture.grab():
                self._capture.retrieve()
        return time.monotonic()

    def _get_elapsed_seconds(self) -> float:
        """Return the time since the first call."""
        now = time.monotonic()
        if self._start_time is None:
            self._start_time = now
        return now - self._start_time
