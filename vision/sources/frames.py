"""The interface of every frame source."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol, Self

from vision.pictures import Picture


@dataclass(frozen=True)
class Frame:
    picture: Picture

    index: int
    """Counts from 0, dropped frames included."""

    time: float
    """Seconds since the first frame."""

    still: bool = False
    """A live image has been unchanged for some seconds, so the frame rate is reduced."""


class Source(Protocol):
    name: str
    """Safe to show: it never holds a password."""

    newest: int
    """The index of the newest frame received; -1 before the first."""

    def frames(self) -> Iterator[Frame]:
        """Yield at most about 15 frames a second, until the end of the file or `close`.

        A live source yields its newest frame and drops the rest. Raises BadInput when the camera is lost or frozen.
        """

    def rest_until(self, time: float) -> None:
        """Declare that no frame before `time` is needed, so that none is converted."""
        return

    @property
    def is_seekable(self) -> bool:
        """Whether it is a recording, so that `seek` has an effect."""
        return False

    def seek(self, time: float) -> None:
        """Make `frames` start at `time` seconds, if the source `is_seekable`. Call it before `frames`."""
        return

    def close(self) -> None:
        """Release the source. It may be called from any thread, and more than once."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
