"""Identifies a remembered webcam by name, because its number changes when another is plugged in."""

import re

from rules.errors import BadInput
from vision.sources import Camera, list_cameras
from vision.sources.webcam import find_cameras

_SPEC_PATTERN = re.compile(r"webcam #(\d{1,9}) (.+)")
"""The number only distinguishes webcams that share a name."""


def normalize_camera_spec(spec: str) -> str:
    """Return `spec` with both the number and the name if it selects one webcam, and otherwise unchanged."""
    if not spec.strip() or parse_webcam_spec(spec):
        return spec
    matches = find_cameras(spec.strip(), list_cameras())
    return f"webcam #{matches[0].number} {matches[0].name}" if len(matches) == 1 else spec


def parse_webcam_spec(spec: str) -> Camera | None:
    match = _SPEC_PATTERN.fullmatch(spec)
    return Camera(int(match[1]), match[2]) if match else None


def find_webcam_number(spec: str) -> str | None:
    webcam = parse_webcam_spec(spec)
    numbers = [camera.number for camera in list_cameras() if webcam and camera.name == webcam.name]
    if not (webcam and numbers):
        return None
    return str(webcam.number if webcam.number in numbers else numbers[0])


def resolve_camera_spec(spec: str) -> str:
    """Return the current number of the webcam `spec`, or any other `spec` unchanged.

    Raises BadInput if it is unplugged.
    """
    if (webcam := parse_webcam_spec(spec)) is None:
        return spec
    if (number := find_webcam_number(spec)) is None:
        raise BadInput(f"{webcam.name} is not plugged in. Plug it in, or choose another camera.")
    return number
