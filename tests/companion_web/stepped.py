"""A camera whose clock is the test's: each frame is read before the next is taken, however slow the machine."""

from queue import Queue

from vision.sources import Frame, Source

FPS = 12


class QueuedSource(Source):
    name = "the test's camera"

    def __init__(self):
        self.newest = -1
        self.queue = Queue()

    def frames(self):
        while frame := self.queue.get():
            yield frame
            self.queue.task_done()

    def close(self):
        self.queue.put(None)


class SteppedCamera:
    """Stands in for whichever webcam, URL or file is chosen."""

    def __init__(self, companion, monkeypatch):
        self._companion = companion
        monkeypatch.setattr("companion_web.runtime.live_camera.open_source", lambda spec, live: QueuedSource())

    def show(self, pictures):
        source = self._companion.run_job(lambda: self._companion.cameras.live.source)
        for picture in pictures:
            source.newest += 1
            source.queue.put(Frame(picture, source.newest, source.newest / FPS))
            source.queue.join()
            self._companion.run_job(
                lambda: self._companion.cameras.judge_newest_frame(self._companion.games.get_session())
            )
