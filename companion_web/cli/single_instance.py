"""Allows one running copy for each data directory, since two would overwrite each other's game."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from rules.errors import BadInput
from rules.files import write_atomically

_ADDRESS_FILE = "address.txt"
_STARTUP_TIMEOUT_SECONDS = 20


class AlreadyRunning(BadInput):
    """Another process holds the data directory. `address` is its page's, or None if it has published none."""

    def __init__(self, directory: Path, address: str | None) -> None:
        advice = f"Open {address or 'its page'} in a browser, or give this one its own --data and --port."
        super().__init__(f"Another copy is already running with {directory}. {advice}")
        self.address = address


@contextmanager
def lock_data_directory(directory: Path) -> Iterator[None]:
    """Hold the lock of `directory`, which the system releases however the process ends. Raises AlreadyRunning."""
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(directory / "running.lock", timeout=0))
            (directory / _ADDRESS_FILE).unlink(missing_ok=True)
        except Timeout:
            raise AlreadyRunning(directory, _wait_for_address(directory)) from None
        except OSError:
            pass  # The store cannot write there either, and reports it.
        yield


def publish_address(directory: Path, address: str) -> None:
    with suppress(OSError):
        write_atomically(directory / _ADDRESS_FILE, address)


def _wait_for_address(directory: Path) -> str | None:
    """Return the running copy's address. After a double launch, that copy may still be starting."""
    deadline = time.monotonic() + _STARTUP_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError, ValueError):
            return (directory / _ADDRESS_FILE).read_text(encoding="utf-8")
        time.sleep(0.1)
    return None
