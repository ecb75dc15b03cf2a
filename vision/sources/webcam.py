"""Cameras plugged into this computer."""

import platform
import time
from contextlib import suppress
from dataclasses import dataclass

import cv2

from vision.pictures import Picture, halved
from vision.sources.feed import Buffering, CameraFeed
from vision.sources.frames import Source
from vision.sources.limits import is_oversized
from vision.sources.live import ThreadedSource

MOTION_JPEG = cv2.VideoWriter.fourcc(*"MJPG")

# On Windows, DirectShow opens in a moment where Media Foundation can take half a minute.
BACKEND = {"Windows": cv2.CAP_DSHOW, "Darwin": cv2.CAP_AVFOUNDATION}.get(platform.system(), cv2.CAP_V4L2)
_PERMISSION_ADVICE = {
    "Windows": "let desktop apps use the camera in Settings, Privacy & security",
    # The first opening only raises the question, and fails without waiting for the answer.
    "Darwin": "allow the camera if macOS asks, or else for your terminal in System Settings, Privacy & Security",
}.get(platform.system(), "check that you are in the 'video' group")

_REFRESH_SECONDS = 2.0

FROZEN_TIMEOUT_SECONDS = 10.0

BLOCKING_TIMEOUT_SECONDS = 1.0
"""The longest that opening or closing waits for a read. Video4Linux blocks for ten seconds on a silent camera."""


@dataclass(frozen=True)
class Camera:
    number: int
    name: str


def list_cameras() -> list[Camera]:
    """Return the connected cameras without opening any, so that no permission is requested."""
    try:
        from cv2_enumerate_cameras import enumerate_cameras
    except ImportError:  # as on ARM Windows, where the browser's camera still works
        return []
    cameras = [Camera(found.index, found.name or f"Camera {found.index}") for found in enumerate_cameras(BACKEND)]
    return sorted(cameras, key=lambda camera: camera.number)


class CameraListRefresher:
    """macOS detects a new camera only while the main thread's run loop runs, which listing cameras triggers."""

    def __init__(self) -> None:
        self._next_refresh_time = 0.0

    def refresh(self) -> None:
        """List the cameras if that is due. Call it often, on the main thread."""
        if BACKEND == cv2.CAP_AVFOUNDATION and time.monotonic() >= self._next_refresh_time:
            self._next_refresh_time = time.monotonic() + _REFRESH_SECONDS
            list_cameras()


def find_cameras(query: str, cameras: list[Camera]) -> list[Camera]:
    """Return the cameras that match `query` by number, by whole name, or else by part of a name, in any case."""
    if query.isdecimal():
        return [camera for camera in cameras if camera.number == int(query)]
    normalized_query = _normalize_name(query)
    exact_matches = [camera for camera in cameras if normalized_query == _normalize_name(camera.name)]
    return exact_matches or [camera for camera in cameras if normalized_query in _normalize_name(camera.name)]


def open_webcam(camera: Camera) -> Source:
    """Open `camera` at up to 1080p. Raises BadInput if it is busy or not permitted."""
    capture = cv2.VideoCapture(camera.number, BACKEND)
    # Most webcams give 1080p at speed only as MJPG. Linux picks a size within the format; DirectShow forgets the
    # format when the size changes. So it is asked for both before and after.
    capture.set(cv2.CAP_PROP_FOURCC, MOTION_JPEG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
    capture.set(cv2.CAP_PROP_FOURCC, MOTION_JPEG)
    feed = CameraFeed(
        camera.name,
        _WebcamCapture(capture),
        {cv2.CAP_V4L2: Buffering.QUEUE, cv2.CAP_DSHOW: Buffering.OLDEST}.get(BACKEND, Buffering.NEWEST),
        remedy="Uncover it or plug it in again, and play goes on.",
        frozen_timeout=FROZEN_TIMEOUT_SECONDS,
        no_frames_message=f"{camera.name} gives no picture: it is busy, or not allowed. "
        f"Close any other program that is using it, {_PERMISSION_ADVICE}, and try again.",
    )
    source = ThreadedSource(feed, close_timeout=BLOCKING_TIMEOUT_SECONDS)
    # A busy camera often opens, and fails only when it is read.
    source.wait_for_first_frame(BLOCKING_TIMEOUT_SECONDS)
    return source


class _WebcamCapture:
    """A `Capture` on OpenCV's."""

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture

    def grab(self) -> bool:
        return self._capture.grab()

    def retrieve(self) -> Picture | None:
        with suppress(cv2.error):  # Some drivers raise on a corrupt frame.
            has_image, image = self._capture.retrieve()
            if has_image and image is not None:
                image = halved(image) if is_oversized(image.shape[1], image.shape[0]) else image
                # DirectShow gives a monochrome camera's image one channel.
                return image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
        return None

    def release(self) -> None:
        self._capture.release()


def _normalize_name(name: str) -> str:
    return " ".join(name.casefold().split())
