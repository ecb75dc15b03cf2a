"""The only thread that changes the game. Other threads queue jobs for it, so the game needs no lock."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any


class Worker:
    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._woken = threading.Event()
        self._stopped = False

    def run_job[Result](self, job: Callable[[], Result]) -> Result:
        """Queue `job`, wait for it, and return its result or raise its exception."""
        future: Future[Result] = Future()
        self._jobs.put((job, future))
        self.wake()
        return future.result()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopped = True
        self.wake()

    def run(self, step: Callable[[], None]) -> None:
        """Until `stop` is called, run the queued jobs and then `step`, on each `wake` and at least twice a second."""
        while not self._stopped:
            while not self._jobs.empty():
                job, future = self._jobs.get()
                try:
                    future.set_result(job())
                except Exception as error:  # raised again in the thread that asked
                    future.set_exception(error)
            step()
            self._woken.wait(0.5)  # Windows hears Ctrl-C only between waits.
            self._woken.clear()
