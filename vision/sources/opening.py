"""Opens the source that a user's text names."""

import os
from pathlib import Path

from rules.errors import BadInput
from vision.sources.frames import Source
from vision.sources.live import ThreadedSource
from vision.sources.stream import is_stream, open_stream
from vision.sources.video import VideoFile
from vision.sources.webcam import Camera, find_cameras, list_cameras, open_webcam


def open_source(spec: str, *, live: bool = False) -> Source:
    """Open a webcam by number or name, a video file or an IP camera's URL. Raises BadInput.

    With `live`, a file plays at its own speed and drops frames, as a camera does.
    """
    spec = spec.strip().strip('"')  # Windows copies a path with quotes round it
    if not spec:
        raise BadInput("No camera was named. Give a camera's number or name, a video file or an IP camera's URL.")
    if is_stream(spec):
        return open_stream(spec)
    # Unlike Path's, these calls take any text: too long, or with characters that no file can have.
    path = os.path.expanduser(spec)  # noqa: PTH111
    if not spec.isdecimal() and os.path.isfile(path):  # noqa: PTH113
        video = VideoFile(Path(path))
        return ThreadedSource(video) if live else video

    cameras = list_cameras()
    matches = find_cameras(spec, cameras)
    if len(matches) > 1:
        raise BadInput(f"Several cameras are called {spec}. Choose one by its number: {_format_cameras(matches)}.")
    if not matches:
        raise BadInput(_explain_missing_source(spec, cameras))
    return open_webcam(matches[0])


def _explain_missing_source(spec: str, cameras: list[Camera]) -> str:
    if "@" in spec or "=" in spec:  # perhaps a mistyped URL, so it is not repeated
        return "There is no such file or camera. Check the name; an IP camera's URL starts with http:// or rtsp://."
    if os.path.isdir(spec):  # noqa: PTH112
        return f"{spec} is a folder. Name a video file in it."
    if Path(spec).suffix or Path(spec).name != spec:
        return f"There is no file {spec}. Check the name and the folder."
    if cameras:
        return f"There is no camera {spec}. Choose one of these by number or name: {_format_cameras(cameras)}."
    if spec.isdecimal():
        return "No camera was found. Plug in a webcam, or give a video file or an IP camera's URL."
    return f"There is no file {spec}, and no camera was found. Check the name, or plug in a webcam."


def _format_cameras(cameras: list[Camera]) -> str:
    return ", ".join(f"{camera.number} ({camera.name})" for camera in cameras)
