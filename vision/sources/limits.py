"""Limits on the size of a frame."""

from rules.errors import BadInput

MAX_PIXELS = 4096 * 4096

_MAX_FULL_SIZE_LINES = 2000
"""4K is halved, since the networks use at most 1080p and every copy of a frame costs memory."""


def check_size(width: float, height: float, name: str) -> None:
    """Raise BadInput, naming the source `name`, if a frame has more than `MAX_PIXELS`."""
    if width * height > MAX_PIXELS:
        raise BadInput(f"The picture from {name} is too large, at {width:.0f} x {height:.0f}. Use 4K or less.")


def is_oversized(width: int, height: int) -> bool:
    """Return whether a frame of this size is halved before use."""
    return min(width, height) > _MAX_FULL_SIZE_LINES
