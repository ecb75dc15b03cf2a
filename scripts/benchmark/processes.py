"""Runs measured code in a new process, which has loaded neither the renderer nor PyTorch."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory
from threading import Thread
from time import sleep

import psutil

from companion_web.storage.settings import Setting
from companion_web.storage.store import Store
from rules.position import Position

PYRAMIDS = (sys.executable, "-m", "companion_web")
_SAMPLE_SECONDS = 0.01


def call_in_subprocess[Result](function: Callable[..., Result], *arguments: object) -> Result:
    """Return `function(*arguments)`, evaluated in a spawned process."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


class ChildProcess:
    def __init__(self, child: Popen[str]) -> None:
        assert child.stdout
        self.lines = child.stdout
        self.peak_mb = 0.0
        self._pid = child.pid

    @property
    def process(self) -> psutil.Process:
        """The Python process itself. On Windows a virtual environment's executable only launches it."""
        first = psutil.Process(self._pid)
        return (first.children() or [first])[0]

    def read_port(self) -> int:
        """Wait for the server to print its address, and return the port."""
        if not (address := re.search(r"127\.0\.0\.1:(\d+)", self.lines.readline())):
            raise RuntimeError("The server did not start.")
        return int(address[1])

    def start_memory_sampling(self) -> None:
        Thread(target=self._sample_memory, daemon=True).start()

    def _sample_memory(self) -> None:
        sleep(0.2)  # for the launcher
        with suppress(psutil.Error):
            process = self.process
            while True:
                self.peak_mb = max(self.peak_mb, process.memory_info().rss / 1e6)
                sleep(_SAMPLE_SECONDS)


@contextmanager
def start_process(*command: str) -> Iterator[ChildProcess]:
    with Popen(command, stdout=PIPE, text=True) as child:
        try:
            yield ChildProcess(child)
        finally:
            child.terminate()


@contextmanager
def start_server(*flags: str, data: Path, program: Sequence[str] = PYRAMIDS) -> Iterator[ChildProcess]:
    with start_process(*program, "--no-browser", "--port", "0", "--data", str(data), *flags) as started:
        yield started


@contextmanager
def create_data_directory(unfinished: Position | None = None, camera: str = "") -> Iterator[Path]:
    """Yield a temporary data directory, which holds the game `unfinished` if one is given."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        if unfinished:
            store = Store(Path(directory))
            store.games.save("unfinished", unfinished)
            store.settings.set(Setting.CAMERA, camera)
        yield Path(directory)
