"""The live image for pages. Each frame is encoded at most once, and only on request."""

import threading

import cv2

from vision.sources import Frame
from vision.trace import draw_trace
from vision.veil import veiled
from vision.view import View

MAX_PREVIEW_WIDTH = 960
STILL_INTERVAL_SECONDS = 1.0
"""The interval at which the preview is updated while nothing moves."""


class Preview:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._frame: Frame | None = None
        self._encoded = (-1, b"")

    def submit_frame(self, frame: Frame) -> None:
        with self._changed:
            if not (frame.still and self._frame and frame.time - self._frame.time < STILL_INTERVAL_SECONDS):
                self._frame = frame
                self._changed.notify_all()

    def wait_for_frame(self, index: int | None) -> Frame | None:
        """Return a frame whose index is not `index`, or None if none arrives within a short timeout."""
        with self._changed:
            has_arrived = self._changed.wait_for(
                lambda: not self._frame or self._frame.index != index, 2 * STILL_INTERVAL_SECONDS
            )
            return self._frame if has_arrived else None

    def encode_jpeg(self, frame: Frame, view: View) -> bytes:
        index, jpeg = self._encoded
        if index != frame.index:
            jpeg = encode_preview_jpeg(frame, view)
            self._encoded = frame.index, jpeg
        return jpeg


def encode_preview_jpeg(frame: Frame, view: View) -> bytes:
    height, width = frame.picture.shape[:2]
    scale = min(1, MAX_PREVIEW_WIDTH / width)
    resized = cv2.resize(frame.picture, (round(width * scale), max(1, round(height * scale))))
    return cv2.imencode(".jpg", veiled(resized, view), [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def encode_trace_jpeg(frame: Frame, view: View) -> bytes:
    return cv2.imencode(".jpg", draw_trace(frame.picture, view, frame.time))[1].tobytes()
