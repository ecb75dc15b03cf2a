"""Lets a search yield the interpreter to the camera, and be cancelled."""

import threading
import time
from concurrent.futures import CancelledError
from itertools import count

_CALLS_PER_YIELD = 8


class SearchCheckpoint:
    """The checkpoint of one search. It raises CancelledError once `stopped` is set.

    It also yields the interpreter, or the worker would wait 5 ms after every call into OpenCV.
    """

    def __init__(self) -> None:
        self.stopped = threading.Event()
        self._call_counter = count()

    def __call__(self) -> None:
        if self.stopped.is_set():
            raise CancelledError
        if next(self._call_counter) % _CALLS_PER_YIELD == 0:
            time.sleep(0)
