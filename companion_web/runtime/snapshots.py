"""Holds the newest snapshot and its version number, on which any number of pages can wait."""

import threading
import time

from companion_web.json_types import Json


class Snapshots:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._snapshot: Json = {}
        self._extra_fields: Json = {}
        # Counting from the clock keeps a page that outlives a restart from mistaking a new snapshot for its own.
        self._version = time.time_ns() // 1_000_000

    def publish(self, snapshot: Json) -> None:
        with self._changed:
            if snapshot != self._snapshot:
                self._snapshot, self._version = snapshot, self._version + 1
                self._changed.notify_all()

    def set_fields(self, **fields: object) -> None:
        """Add `fields`, which do not come from the worker, to every snapshot, and wake the waiting pages."""
        with self._changed:
            self._extra_fields, self._version = self._extra_fields | fields, self._version + 1
            self._changed.notify_all()

    def read(self, after: int | None = None, timeout: float = 0) -> Json:
        """Return the snapshot once its version differs from `after`, or after `timeout` seconds."""
        with self._changed:
            self._changed.wait_for(lambda: self._version != after, timeout)
            return {"version": self._version, **self._snapshot, **self._extra_fields}
