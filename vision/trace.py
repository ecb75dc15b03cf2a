"""Draws what the tracker thinks on a picture, and films that, for finding out why it misread."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import cv2
import numpy as np

from rules.boards import Polygon
from rules.errors import BadInput
from rules.files import check_replaceable, replace_atomically
from vision.pictures import Array, Picture
from vision.veil import veiled
from vision.view import View

_WIDTH, _FPS = 960, 15
_RED, _YELLOW, _CYAN, _GREEN, _WHITE = (60, 60, 255), (0, 220, 255), (255, 220, 0), (90, 220, 90), (255, 255, 255)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_SIGNATURE = b"Pyramid Companion trace"
"""Appended in an MP4 `free` box, which players skip."""


def draw_trace(picture: Picture, view: View, time: float) -> Picture:
    """A small copy of the picture, with a key along its top."""
    picture = veiled(picture, view)
    zoom, trace = _WIDTH / picture.shape[1], view.trace
    drawn = cv2.resize(picture, (_WIDTH, max(2 * round(picture.shape[0] * zoom / 2), 2)))

    def pixels(polygons: Sequence[Polygon]) -> list[Array]:
        return [np.round(np.multiply(polygon, zoom)).astype(np.int32) for polygon in polygons]

    drawn = cv2.addWeighted(drawn, 0.65, cv2.fillPoly(drawn.copy(), pixels(trace.hidden), _RED), 0.35, 0)
    board = [view.corners] if view.corners else []
    for polygons, colour in ((board, _GREEN), (trace.changed, _YELLOW), (trace.covers, _CYAN)):
        cv2.polylines(drawn, pixels(polygons), True, colour, 2, cv2.LINE_AA)
    for seen in view.stacks:
        letters = "".join(piece.size.letter for piece in seen.stack.pieces)
        cv2.putText(drawn, letters, [round(each * zoom) for each in seen.foot], _FONT, 0.45, _WHITE)
    drawn[:28] = cv2.convertScaleAbs(drawn[:28], alpha=0.25)
    status = f"{time:.1f} s   {'waiting: ' + trace.waiting if trace.waiting else 'watching'}"
    for words, left, colour in (
        (status, 8, _WHITE),
        ("hidden", 690, _RED),
        ("changed", 775, _YELLOW),
        ("cover", 880, _CYAN),
    ):
        cv2.putText(drawn, words, (left, 20), _FONT, 0.6, colour, 1, cv2.LINE_AA)
    return drawn


class TraceFile:
    """An MP4 with a frame for each that the tracker was given. It replaces `path` when the `with` block ends."""

    def __init__(self, path: Path, *, force: bool = False) -> None:
        """Raises BadInput if `path` cannot be written or, without `force`, is a file other than a trace."""
        if path.suffix.lower() != ".mp4" or not path.parent.is_dir():
            raise BadInput(f"Cannot write a trace to {path}. Name an .mp4 file in a folder that exists.")
        if not force:
            check_replaceable(path, _SIGNATURE, "a trace")
        self._path, self._size = path, (0, 0)
        self._video: cv2.VideoWriter | None = None
        self._exit_stack = ExitStack()

    def add(self, picture: Picture, time: float, view: View) -> None:
        drawn = draw_trace(picture, view, time)
        if self._video is None:
            self._size = drawn.shape[1], drawn.shape[0]
            self._video = self._exit_stack.enter_context(self._open_writer())
        self._video.write(cv2.resize(drawn, self._size))

    def __enter__(self) -> TraceFile:
        return self

    def __exit__(self, *_: object) -> None:
        """Keep the frames so far, even after an exception."""
        self._video = None
        self._exit_stack.close()

    @contextmanager
    def _open_writer(self) -> Iterator[cv2.VideoWriter]:
        error = BadInput(f"Cannot write a trace to {self._path}. Choose a folder that you may write in, with room.")
        try:
            with replace_atomically(self._path) as temporary_path:
                writer = cv2.VideoWriter(str(temporary_path), cv2.VideoWriter.fourcc(*"mp4v"), _FPS, self._size)
                if not writer.isOpened():
                    raise error
                yield writer
                writer.release()
                with temporary_path.open("ab") as file:
                    file.write((8 + len(_SIGNATURE)).to_bytes(4) + b"free" + _SIGNATURE)
        except OSError:
            raise error from None
