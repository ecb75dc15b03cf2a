import cv2
import numpy as np
import pytest

from rules.errors import BadInput
from vision.trace import TraceFile
from vision.view import Trace, View

GREY = np.full((360, 640, 3), 120, np.uint8)


def test_a_trace_has_every_frame_and_tints_what_is_hidden(tmp_path):
    hidden = View(trace=Trace("a hand is at work", hidden=(((100, 100), (200, 100), (200, 200), (100, 200)),)))
    with TraceFile(tmp_path / "trace.MP4") as trace:
        trace.add(GREY, 0, View())
        trace.add(GREY, 0.1, hidden)
        trace.add(GREY[:, :480], 0.2, View())
    video = cv2.VideoCapture(str(tmp_path / "trace.MP4"))
    redness = [int(picture[225, 225, 2]) - int(picture[225, 225, 0]) for picture in (video.read()[1] for _ in range(3))]
    assert [each > 40 for each in redness] == [False, True, False]


@pytest.mark.parametrize("name", ["trace.txt", "missing/trace.mp4"])
def test_a_trace_that_cannot_be_written_is_refused_at_once(tmp_path, name):
    with pytest.raises(BadInput, match=r"Name an \.mp4 file in a folder that exists"):
        TraceFile(tmp_path / name)
