"""A browser's camera, whose page posts each frame."""

import io
import time
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from rules.errors import BadInput
from vision.sources.frames import Frame
from vision.sources.limits import check_size
from vision.sources.live import LiveSource
from vision.sources.pacing import Pacer


class PushedSource(LiveSource):
    """After a timeout `frames` raises BadInput, and may be called again to resume when frames do."""

    def __init__(self, name: str = "the browser's camera") -> None:
        timeout_message = (
            f"No more pictures come from {name}. Keep its page open and in front, with the screen unlocked."
        )
        super().__init__(name, timeout_message)
        self._start_time = 0.0
        self._pacer = Pacer()

    def push(self, jpeg: bytes) -> bool:
        """Publish `jpeg`, and return whether the table is still. Raises BadInput if it is invalid or too large."""
        try:
            with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
                check_size(image.width, image.height, self.name)
            decoded = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)  # in under half Pillow's time
        except OSError, ValueError, Image.DecompressionBombError, cv2.error:
            decoded = None
        if decoded is None:
            raise BadInput(f"The picture from {self.name} is not a whole JPEG. Reload its page.")
        with self._condition:
            now = time.monotonic()
            if self.newest < 0:
                self._start_time = now
            frame = Frame(decoded, self.newest + 1, now - self._start_time)
            self._publish_frame(replace(frame, still=(still := self._pacer.slow_if_still(frame))))
        return still
