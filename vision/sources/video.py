"""A video file, frame by frame."""

import threading
from collections.abc import Iterator
from pathlib import Path

from rules.errors import BadInput
from vision.pictures import is_picture
from vision.sources.frames import Frame, Source
from vision.sources.pacing import Pacer
from vision.sources.pyav import load_pyav

_MIN_FRACTION_READ = 0.9
"""Of the length that a file declares, which in some formats is an estimate."""

_TEXT_CODECS = ("ansi", "bintext", "xbin", "idf")
"""FFmpeg renders text files as video."""


class VideoFile(Source):
    """Yields the same frames on every run, as fast as they are requested, with the file's own indices and times."""

    def __init__(self, path: Path) -> None:
        if is_picture(path):  # FFmpeg would play it as a video of one frame.
            raise BadInput(
                f"{path.name} is a photo, not a video or a camera. To read the position in it, drop it on the page "
                "or run pyramids see."
            )
        load_pyav()
        from vision.sources.decoder import Decoder, FFmpegError

        self.name = path.name
        self.newest = -1
        self.pacer = Pacer()
        self._lock = threading.Lock()
        self._is_closed = False
        self._first_timestamp: float | None = None
        self._time = 0.0
        unreadable = BadInput(f"{path} cannot be read as a video. Copy it again, or save it as an MP4.")
        try:
            # An absolute path cannot be mistaken for one of FFmpeg's protocols.
            self._decoder = Decoder(str(path.absolute()), self.name)
        except FFmpegError:
            raise unreadable from None
        stream = self._decoder.stream
        self.seconds = (stream.duration or 0) * float(stream.time_base) or self._get_container_seconds()
        """The length that the file declares, or 0 if it declares none."""
        self._first_frame = None if stream.cctx.name in _TEXT_CODECS else self._read()
        if self._first_frame is None:
            self.close()
            raise unreadable

    def frames(self) -> Iterator[Frame]:
        while (frame := self._take_frame()) is not None:
            yield frame

    def rest_until(self, time: float) -> None:
        self.pacer.resting_until = time

    @property
    def is_seekable(self) -> bool:
        return True

    def seek(self, time: float) -> None:
        with self._lock:
            if time <= self._time or self._is_closed:
                return
            decoder, origin = self._decoder, self._first_timestamp or 0.0
            self._first_frame, self.pacer.next_frame_time = None, time
            # A format without an index may land past the keyframe, and is then decoded from its start.
            for target in (origin + time, 0.0):
                if decoder.seek(target) and decoder.grab() and (decoder.timestamp or 0.0) <= origin + time:
                    self._time = max((decoder.timestamp or 0.0) - origin, 0.0)
                    decoder.index = round(self._time / decoder.frame_interval)
                    decoder.packet_count += decoder.index
                    self._first_frame = self._retrieve_if_due()
                    return

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._decoder.release()

    def _take_frame(self) -> Frame | None:
        with self._lock:
            if self._is_closed:
                return None
            frame, self._first_frame = self._first_frame or self._read(), None
            if frame is None:
                self._check_complete()
            else:
                self.newest = frame.index
            return frame

    def _read(self) -> Frame | None:
        """Return the next frame that the pacer accepts, or None at the end of the file."""
        while self._decoder.grab():
            self._advance_time(self._decoder.timestamp or 0.0)
            if frame := self._retrieve_if_due():
                return frame
        return None

    def _retrieve_if_due(self) -> Frame | None:
        image = self._decoder.retrieve() if self.pacer.accept_frame(self._time) else None
        return None if image is None else Frame(image, self._decoder.index, self._time)

    def _advance_time(self, timestamp: float) -> None:
        """Follow `timestamp`, or advance by one frame interval where it is missing or not increasing."""
        if self._first_timestamp is None:
            self._first_timestamp = timestamp
        elif (time := timestamp - self._first_timestamp) > self._time:
            self._time = time
        else:
            self._time += self._decoder.frame_interval

    def _get_container_seconds(self) -> float:
        container = self._decoder.container
        return 0.0 if container.duration_estimation_method == "bitrate" else (container.duration or 0) / 1e6

    def _check_complete(self) -> None:
        """Raise BadInput if the file ended early.

        The container's duration is that of its longest stream, which may be the audio. A trimmed video stores frames
        that it never shows, so a file that holds every declared packet is not truncated.
        """
        decoder, declared_count = self._decoder, self._decoder.stream.frames
        declared_seconds = max(self._get_container_seconds(), declared_count * decoder.frame_interval)
        read_seconds = max(decoder.demuxed_until, self._time + decoder.frame_interval)
        has_all_packets = 0 < _MIN_FRACTION_READ * declared_count <= decoder.packet_count
        is_truncated = read_seconds < _MIN_FRACTION_READ * declared_seconds and not has_all_packets
        if is_truncated or decoder.failure_count > (1 - _MIN_FRACTION_READ) * decoder.packet_count:
            raise BadInput(
                f"{self.name} is damaged or cut short: it breaks off after {self._time:.1f} of "
                f"{declared_seconds:.1f} seconds. Copy it again."
            )
