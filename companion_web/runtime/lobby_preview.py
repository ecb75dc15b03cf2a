"""Keeps a camera open in the lobby, and scans its frames for a board and a starting position."""

from time import monotonic

from companion_web.play.table_scan import TableScan, scan_table
from companion_web.runtime.camera_manager import CameraManager
from vision.sources import Frame

SCAN_INTERVAL_SECONDS = 1.0
"""From the end of one scan to the start of the next."""

IDLE_TIMEOUT_SECONDS = 45.0
"""The camera is closed once no page has polled for this long. An open page polls at least every 20 seconds."""


class LobbyPreview:
    """Any thread may call `keep_alive`. The other methods are the worker's, and only while there is no game."""

    def __init__(self, cameras: CameraManager) -> None:
        self.scan = TableScan()
        self._cameras = cameras
        self._scanned_frame: Frame | None = None
        self._next_scan_time = 0.0
        self._poll_time = monotonic()

    def open(self, camera: str | None) -> None:
        """Preview `camera`, named as for `CameraManager.connect`. Raise BadInput if it cannot be opened."""
        self.keep_alive()
        self.scan, self._scanned_frame = TableScan(), None
        self._cameras.open_for_preview(camera)

    def keep_alive(self) -> None:
        self._poll_time = monotonic()

    def update(self) -> bool:
        """Scan the newest frame if a scan is due, and return whether the snapshot may have changed."""
        if self._cameras.live and monotonic() - self._poll_time > IDLE_TIMEOUT_SECONDS:
            self.open("")
            return True
        frame, previous = self._cameras.newest, self._scanned_frame
        if frame is None or frame is previous or monotonic() < self._next_scan_time:
            return False
        if frame.still and previous and previous.still:
            return False
        self._scanned_frame = frame
        try:
            self.scan = scan_table(frame.picture, self._cameras.load_eye)
        finally:
            self._next_scan_time = monotonic() + SCAN_INTERVAL_SECONDS
        return True
