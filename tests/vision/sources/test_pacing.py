import sys

import cv2
import numpy as np
import pytest

from vision.sources import Frame, list_cameras, open_source
from vision.sources.decoder import Decoder
from vision.sources.pacing import Pacer


def times_taken(hand_from):
    """Of twelve seconds at 30 frames a second, with a sensor's noise."""
    pace, rng, taken = Pacer(), np.random.default_rng(1), []
    for index in range(360):
        if pace.accept_frame(time := index / 30):
            picture = rng.integers(120, 126, (180, 320, 3), np.uint8)
            if time >= hand_from:
                picture[80:100, : 10 + index % 300] = 60
            pace.slow_if_still(Frame(picture, index, time))
            taken.append(time)
    return np.array(taken)


def test_a_still_table_gets_four_frames_a_second_until_a_hand_comes():
    taken = times_taken(hand_from=8.05)
    per_second = np.histogram(taken, range(13))[0]
    assert per_second[[0, 1, 2, 9, 10, 11]] == pytest.approx([15] * 6, abs=1)
    assert per_second[4:8] == pytest.approx([4] * 4, abs=1)
    assert np.diff(taken).max() < 0.3


@pytest.mark.parametrize(("rest", "step"), [(0, 2), (0.13, 4), (0.2, 6)])
def test_only_the_motion_jpeg_frames_that_are_wanted_are_retrieved(tmp_path, monkeypatch, rest, step):
    writer = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"MJPG"), 30, (64, 48))
    for shade in range(30):
        writer.write(np.full((48, 64, 3), shade * 8, np.uint8))
    writer.release()
    decoded, retrieve, shades = [], Decoder.retrieve, []
    monkeypatch.setattr(Decoder, "retrieve", lambda decoder: decoded.append(1) or retrieve(decoder))
    with open_source(str(tmp_path / "a.avi")) as source:
        for frame in source.frames():
            shades.append(round(frame.picture.mean() / 8))
            source.rest_until(frame.time + rest)
    assert shades == list(range(0, 30, step))
    assert len(decoded) == len(shades)


def test_where_webcams_cannot_be_listed_there_are_none(monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", None)
    assert list_cameras() == []
