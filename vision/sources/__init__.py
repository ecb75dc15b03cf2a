"""Where pictures come from: a webcam, a video file, an IP camera or the browser's own camera."""

import os

import cv2

from vision.sources.frames import Frame, Source
from vision.sources.opening import open_source
from vision.sources.pushed import PushedSource
from vision.sources.stream import is_stream
from vision.sources.webcam import Camera, CameraListRefresher, list_cameras

__all__ = [
    "Camera",
    "CameraListRefresher",
    "Frame",
    "PushedSource",
    "Source",
    "is_stream",
    "list_cameras",
    "open_source",
]

# OpenCV, and the FFmpeg with which it writes videos, print straight to the terminal.
os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
# On images of our sizes OpenCV's threads save no time, and spend a fifth of all CPU time spinning.
cv2.setNumThreads(1)
