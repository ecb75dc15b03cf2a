"""Decodes a file or a network stream with PyAV, and converts only the frames that are used."""

from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import av
import cv2
import numpy as np
from av.error import FFmpegError
from av.video.reformatter import VideoReformatter

from rules.errors import BadInput
from vision.pictures import Picture, undo_stretch
from vision.sources.color import convert_to_srgb
from vision.sources.limits import MAX_PIXELS, check_size, is_oversized

__all__ = ["Decoder", "FFmpegError"]

_DEFAULT_FRAME_RATE = 30
_MAX_DEMUX_RETRIES = 100
_ROW_ALIGNMENT_PIXELS = 16
_ROTATIONS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class Decoder:
    """`grab` advances by one frame, and `retrieve` returns that frame's image."""

    def __init__(
        self, address: str, name: str, timeout: float | None = None, options: Mapping[str, str] | None = None
    ) -> None:
        """Open `address`. Raises FFmpegError, whose message contains it, or BadInput, which contains only `name`.

        `timeout` is in seconds, and applies to opening and to each read.
        """
        self._name = name
        self.container = av.open(address, "r", options=options, timeout=timeout)
        try:
            stream = self.container.streams.best("video")
            if not isinstance(stream, av.VideoStream) or stream.cctx is None:
                raise av.error.InvalidDataError(0, "There is no decodable video stream")
            check_size(stream.cctx.width, stream.cctx.height, name)
        except FFmpegError, BadInput:
            self.container.close()
            raise
        self.stream = stream
        stream.cctx.thread_count = 1  # Each further thread buffers frames, which costs memory and latency.
        stream.cctx.options = {"max_pixels": str(MAX_PIXELS)}
        self.frame_interval = 1 / float(stream.average_rate or stream.guessed_rate or _DEFAULT_FRAME_RATE)

        self.index = -1
        """Of the grabbed frame. Damaged frames are counted."""
        self.timestamp: float | None = None
        """Of the grabbed frame, in seconds on the container's clock."""
        self.packet_count = 0
        """Of the video stream, read since the start or the last seek."""
        self.failure_count = 0
        """Consecutive packets that could not be decoded, up to the latest."""
        self.demuxed_until = 0.0
        """The end of the latest packet of any stream, in seconds on the container's clock."""

        self._is_intra_only = stream.cctx.name == "mjpeg"
        self._packets = self.container.demux()
        self._pending: deque[av.VideoFrame | av.Packet[av.VideoStream]] = deque()
        self._grabbed: av.VideoFrame | av.Packet[av.VideoStream] | None = None
        self._reformatter, self._depth_reformatter = VideoReformatter(), VideoReformatter()

    def grab(self) -> bool:
        """Advance to the next frame. Return False at the end of the input, or after a read error or timeout."""
        with suppress(FFmpegError, StopIteration):
            while not self._pending:
                self._read_packet()
        if not self._pending:
            return False
        self._grabbed = grabbed = self._pending.popleft()
        self.index += 1
        self.timestamp = None if grabbed.pts is None else grabbed.pts * float(self.stream.time_base)
        return True

    def retrieve(self) -> Picture | None:
        """Return the grabbed frame upright, in sRGB and with square pixels; None if it is damaged."""
        with suppress(FFmpegError):
            frame = self._grabbed
            if isinstance(frame, av.Packet):
                frame = next(iter(self.stream.decode(frame)), None)
            if frame is not None:
                return self._convert_frame(frame)
        return None

    def seek(self, timestamp: float) -> bool:
        """Move to the last keyframe at or before `timestamp` seconds. Return False if the format cannot seek."""
        try:
            self.container.seek(round(timestamp / float(self.stream.time_base)), stream=self.stream)
        except FFmpegError:
            return False
        self._packets = self.container.demux()
        self._pending.clear()
        self.packet_count = 0
        return True

    def release(self) -> None:
        self.container.close()

    def _demux_packet(self) -> av.Packet[Any]:
        """Return the next packet, skipping corrupt data. Raises StopIteration at the end, or FFmpegError."""
        for _ in range(_MAX_DEMUX_RETRIES):
            try:
                return next(self._packets)
            except av.error.InvalidDataError:
                self._packets = self.container.demux()
        return next(self._packets)

    def _read_packet(self) -> None:
        packet = self._demux_packet()
        if packet.pts is not None:
            end_time = (packet.pts + (packet.duration or 0)) * float(packet.time_base)
            self.demuxed_until = max(self.demuxed_until, end_time)
        if packet.stream is not self.stream:
            return
        self.packet_count += bool(packet.size)
        if self._is_intra_only:  # A frame that is never retrieved need not be decoded.
            self._pending += [packet] if packet.size and not packet.is_discard else []
            return
        try:
            self._pending += self.stream.decode(packet)
        except FFmpegError:
            self.index += self.index >= 0
            self.failure_count += 1
        else:
            if packet.size:  # The empty packet at the end only flushes the decoder.
                self.failure_count = 0

    def _convert_frame(self, frame: av.VideoFrame) -> Picture:
        transfer, primaries, quarter_turns = frame.color_trc, frame.color_primaries, round(frame.rotation / 90) % 4
        divisor = 2 if is_oversized(frame.width, frame.height) else 1
        if divisor > 1 or frame.format.components[0].bits > 8:
            # Only unscaled 8-bit YUV takes swscale's fast path to BGR, so two steps are quicker than one.
            width, height = frame.width // divisor, frame.height // divisor
            frame = self._depth_reformatter.reformat(frame, width, height, "yuv420p", interpolation="AREA", threads=1)
        image: Picture
        if frame.width % _ROW_ALIGNMENT_PIXELS:
            image = self._reformatter.reformat(frame, format="bgr24", threads=1).to_ndarray()
        else:  # FFmpeg's own allocations fragment the heap, and page faults then triple the conversion's cost.
            image = np.empty((frame.height, frame.width, 3), np.uint8)
            self._reformatter.reformat_to(frame, av.VideoFrame.from_numpy_buffer(image, "bgr24"), threads=1)
        image = undo_stretch(
            convert_to_srgb(image, transfer, primaries), 1 / float(self.stream.sample_aspect_ratio or 1)
        )
        return cv2.rotate(image, _ROTATIONS[quarter_turns]) if quarter_turns else np.ascontiguousarray(image)
