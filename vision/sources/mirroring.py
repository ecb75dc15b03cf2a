"""Undoes a camera's mirroring, which no image of a plain chessboard reveals."""

from dataclasses import replace

import cv2

from vision.sources.frames import Frame


def mirror_frame(frame: Frame) -> Frame:
    """Return `frame` with left and right swapped."""
    return replace(frame, picture=cv2.flip(frame.picture, 1))
