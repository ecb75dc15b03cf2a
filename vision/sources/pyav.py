"""Imports PyAV on first use, so that a game on a webcam does not pay its 14 MB of memory."""

import os
import sys
from functools import cache
from importlib import import_module


@cache
def load_pyav() -> None:
    """Import `av`, without the duplicate-class warning that macOS prints when OpenCV is loaded too.

    Both wheels bundle libavdevice, which defines two Objective-C classes for FFmpeg's camera input. Neither is ever
    instantiated here: webcams use OpenCV's own AVFoundation backend.
    """
    if sys.platform != "darwin":
        import_module("av")
        return
    saved_stderr, null_device = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(null_device, 2)
        import_module("av")
    finally:
        os.dup2(saved_stderr, 2)
        os.close(saved_stderr)
        os.close(null_device)
