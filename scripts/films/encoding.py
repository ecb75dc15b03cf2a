"""Writes rendered frames as a video file."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import Any

import av

from vision.pictures import Picture

_H264_OPTIONS = {"preset": "superfast", "crf": "20", "bf": "0"}


def write_video(path: Path, images: Iterable[Picture], fps: int, *, mjpeg: bool = False) -> int:
    """Write `images` to `path` as H.264, or as Motion JPEG, and return their count. Their size may change."""
    codec, pixel_format, options = (
        ("mjpeg", "yuvj420p", {"qmax": "4"}) if mjpeg else ("libx264", "yuv420p", _H264_OPTIONS)
    )
    frame_count = 0
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, fps)
        for (height, width), run in groupby(images, key=lambda image: image.shape[:2]):
            # An encoder is fixed to one size. Later ones repeat their headers in the stream, where decoders find them.
            encoder = av.CodecContext.create(codec, "w") if frame_count else stream.cctx
            assert isinstance(encoder, av.VideoCodecContext)
            encoder.width, encoder.height, encoder.pix_fmt = width, height, pixel_format
            encoder.time_base, encoder.thread_count, encoder.options = Fraction(1, fps), 1, dict(options)
            container.start_encoding()
            for image in run:
                frame = av.VideoFrame.from_ndarray(image, "bgr24")
                frame.pts, frame_count = frame_count, frame_count + 1
                _mux_packets(container, encoder.encode(frame))
            _mux_packets(container, encoder.encode(None))
    return frame_count


def _mux_packets(container: av.container.OutputContainer, packets: Iterable[av.Packet[Any]]) -> None:
    for packet in packets:
        packet.stream = container.streams.video[0]
        container.mux(packet)
