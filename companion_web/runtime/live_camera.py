"""Reads the chosen camera on a thread, and keeps its newest frame for the tracker and the preview."""

import logging
import re
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from time import monotonic

import numpy as np

from companion_web.runtime.demo_source import DemoSource
from companion_web.runtime.preview import Preview
from companion_web.runtime.remembered_webcam import normalize_camera_spec, parse_webcam_spec, resolve_camera_spec
from rules.errors import BadInput
from vision.sources import Frame, PushedSource, Source, is_stream, open_source
from vision.sources.mirroring import mirror_frame

BROWSER = "browser"
"""The source spec for the camera of this computer's own browser."""

PHONE = re.compile(r"phone( [0-9a-f-]{1,36})?")
"""Matches the spec of a shared screen's camera. Without an id, no phone has offered one yet."""

DEMO_VIDEO = Path(__file__).parents[1] / "demo" / "extinction.mp4"
DEMO_GAME = "extinction"

RETRY_SECONDS = 2.0

_NO_PHONE_MESSAGE = (
    "No phone sends pictures yet. Choose Share on the computer, scan the code, and keep the phone unlocked."
)
_CONNECTING_MESSAGE = "Connecting to the IP camera."
_INTERNAL_ERROR_MESSAGE = (
    "The camera failed in a way that was not foreseen; the terminal has the details. Choose it again."
)


def is_joined_phone(spec: str) -> bool:
    return spec != "phone" and bool(PHONE.fullmatch(spec))


def is_pushed(spec: str) -> bool:
    """Return whether `spec` names a browser that uploads its frames, so that there is nothing to open."""
    return spec == BROWSER or bool(PHONE.fullmatch(spec))


def open_camera(spec: str) -> Source:
    if spec == str(DEMO_VIDEO):
        return DemoSource(open_source(spec, live=False))
    return open_source(resolve_camera_spec(spec), live=True)


class LiveCamera:
    """A camera that reconnects whenever its source is lost or is not yet available."""

    def __init__(
        self, spec: str, on_change: Callable[[], None], source: Source | None = None, *, is_mirrored: bool = False
    ) -> None:
        """Start reading `source`. If it is None, retry opening `spec` until that succeeds; this never raises."""
        self.spec = spec
        """The source's spec, which may contain a password."""
        self.kind = "phone" if PHONE.fullmatch(spec) else {BROWSER: BROWSER, str(DEMO_VIDEO): "demo"}.get(spec, "other")
        self.sender = spec if is_pushed(spec) else None
        """The spec of the browser whose frames are accepted, or None if the source is not a browser."""
        self.source = PushedSource(f"the {self.kind}'s camera") if self.sender else source
        self.is_mirrored = is_mirrored
        """The source gives a mirror image, which is undone as each frame arrives."""
        self.is_sender_hidden = False
        """The sender's tab is in the background, where a browser runs its timers once a second."""
        self.newest: Frame | None = None
        self.preview = Preview()
        self.error_message = _NO_PHONE_MESSAGE if self.kind == "phone" else ""
        """The reason why no frames arrive, or an empty string."""
        self._newest_at = self._opened_at = 0.0
        self._on_change = on_change
        self._closed = threading.Event()
        if self.source is None and is_stream(spec):
            self.error_message = _CONNECTING_MESSAGE  # A stalled one takes seconds to fail, so the thread tries it.
        elif self.source is None:
            self._try_to_open()  # macOS asks for permission only on the main thread.
        self._thread = threading.Thread(target=self._read_frames, name="camera", daemon=True)
        self._thread.start()

    @property
    def name(self) -> str:
        """The source's name, without any password."""
        source = self.source or parse_webcam_spec(self.spec)
        return source.name if source else "the camera"

    @property
    def is_watching(self) -> bool:
        return self.newest is not None and not self.error_message

    @property
    def can_reconnect(self) -> bool:
        """Whether the camera reconnects after a loss. A video file does not."""
        return self._thread.is_alive() and bool(is_stream(self.spec) or parse_webcam_spec(self.spec))

    def rest_until(self, time: float) -> None:
        if source := self.source:
            source.rest_until(time - self._opened_at)

    def close(self) -> None:
        self._closed.set()
        if self.source:
            self.source.close()

    def _read_frames(self) -> None:
        try:
            source = self.source or self._wait_for_source(at_once=is_stream(self.spec))
            while source and self._read_until_lost(source):
                if not self.sender:
                    source.close()
                    source = self._wait_for_source() if self.can_reconnect else None
        except Exception:  # or the page would show the last picture for ever, and say nothing
            logging.getLogger(__name__).exception("The camera failed")
            self.error_message = _INTERNAL_ERROR_MESSAGE
        self._on_change()
        self.close()

    def _read_until_lost(self, source: Source) -> bool:
        """Read frames from `source`. Return True if it is lost, and False if it ends."""
        # A source that was opened again counts from 0, but the tracker's time must go on, and show the gap.
        last = None if self.sender else self.newest
        index, time = (last.index + 1, last.time + monotonic() - self._newest_at) if last else (0, 0.0)
        self._opened_at = time
        try:
            for received in source.frames():
                frame = mirror_frame(received) if self.is_mirrored else received
                if self.error_message and last and np.array_equal(frame.picture, last.picture):
                    continue  # still frozen
                self.newest, self.error_message = replace(frame, index=index + frame.index, time=time + frame.time), ""
                self._newest_at = monotonic()
                self.preview.submit_frame(self.newest)
                self._on_change()
        except BadInput as error:
            self.error_message = str(error)
            self._on_change()
            return True
        self.error_message = "The video has ended."
        return False

    def _wait_for_source(self, *, at_once: bool = False) -> Source | None:
        """Retry until the source opens and return it, or return None once the camera is closed."""
        while not self._closed.wait(0 if at_once else RETRY_SECONDS):
            if self._try_to_open() and not self._closed.is_set():
                return self.source
            at_once = False
        return None

    def _try_to_open(self) -> bool:
        try:
            self.source = open_camera(self.spec)
        except BadInput as error:
            self.error_message = str(error)
            self._on_change()
            return False
        self.spec = normalize_camera_spec(self.spec)  # An earlier version remembered only a number.
        return True
