"""Receives videos and photos in chunks, straight to disk, and deletes them once they are read."""

import math
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from uuid import uuid4

from werkzeug.utils import secure_filename

from rules.errors import BadInput
from vision.pictures import is_picture

MAX_VIDEO_GIGABYTES = 5
"""Ten minutes of 4K video at 60 frames a second from a phone take about 4 GB."""

MAX_PHOTO_MEGABYTES = 100

_RESERVED_BYTES = 200 * 10**6
"""Disk space that an upload must leave free, so that the current game can still be saved."""

_UPLOAD_TIMEOUT_SECONDS = 3600
_DISK_FULL_ADVICE = "Free some disk space, or choose a folder with --data."


@dataclass(frozen=True)
class Upload:
    id: str
    name: str
    """The file's name on the sender's device."""

    size: int
    path: Path

    @contextmanager
    def consume_file(self) -> Iterator[Path]:
        """Yield `path`, and delete the file afterwards. A BadInput from the block has `name` in place of the path."""
        try:
            yield self.path
        except BadInput as error:
            raise BadInput(str(error).replace(str(self.path), self.name).replace(self.path.name, self.name)) from None
        finally:
            self.delete()

    def delete(self) -> None:
        with suppress(OSError):  # `_delete_stale_files` tries again.
            self.path.unlink()


class Uploads:
    """The uploads in progress. Thread-safe."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._pending: dict[str, Upload] = {}
        self._delete_stale_files(max_age_seconds=-math.inf)  # No earlier process's upload can be finished.

    def begin(self, name: str, size: int) -> Upload:
        _check_size(name, size)
        self._delete_stale_files()
        upload_id = uuid4().hex
        upload = Upload(
            upload_id, name, size, self._directory / f"{upload_id}.{secure_filename(Path(name).suffix)[:8]}"
        )
        with self._translate_write_errors():
            self._directory.mkdir(exist_ok=True)
            if shutil.disk_usage(self._directory).free < size + _RESERVED_BYTES:
                raise BadInput(f"There is no room for {name} in {self._directory}. {_DISK_FULL_ADVICE}")
            upload.path.touch()
        self._pending[upload_id] = upload
        return upload

    def write(self, upload_id: str, offset: int, length: int, chunk: IO[bytes]) -> None:
        """Write `chunk`, of `length` bytes, at `offset`.

        A chunk may be repeated. Raises BadInput if it leaves a gap.
        """
        upload = self._get_upload(upload_id)
        with self._translate_write_errors(), upload.path.open("r+b") as file:
            if not 0 <= offset <= min(upload.path.stat().st_size, upload.size - length):
                raise BadInput(f"A piece of {upload.name} came out of order. Send the file again.")
            file.seek(offset)
            shutil.copyfileobj(chunk, file)

    def take(self, upload_id: str) -> Upload:
        """Return a complete upload, which the caller must delete. Raises BadInput if it is incomplete."""
        upload = self._get_upload(upload_id)
        if upload.path.stat().st_size < upload.size:
            raise BadInput(f"Only part of {upload.name} has arrived. Send it again.")
        del self._pending[upload_id]
        return upload

    def cancel(self, upload_id: str) -> None:
        if upload := self._pending.pop(upload_id, None):
            upload.delete()

    def _get_upload(self, upload_id: str) -> Upload:
        upload = self._pending.get(upload_id)
        if upload is None or not upload.path.exists():
            raise BadInput("That file is no longer here. Send it again.")
        return upload

    def _delete_stale_files(self, max_age_seconds: float = _UPLOAD_TIMEOUT_SECONDS) -> None:
        """Delete the files that have not been modified for `max_age_seconds`."""
        for path in self._directory.glob("*"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > max_age_seconds:
                    path.unlink()

    @contextmanager
    def _translate_write_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise BadInput(
                f"The file cannot be kept in {self._directory}: {error.strerror or error}. {_DISK_FULL_ADVICE}"
            ) from None


def _check_size(name: str, size: int) -> None:
    if size <= 0:
        raise BadInput(f"{name} is empty, or is a folder. Choose a film or a photo.")
    if is_picture(Path(name)) and size > MAX_PHOTO_MEGABYTES * 10**6:
        raise BadInput(f"{name} is larger than the {MAX_PHOTO_MEGABYTES} MB that a photo may be. Save a smaller copy.")
    if size > MAX_VIDEO_GIGABYTES * 10**9:
        raise BadInput(
            f"{name} is larger than the {MAX_VIDEO_GIGABYTES} GB that a film may be. "
            "Trim it, save it at 1080p, or run pyramids watch on it."
        )
