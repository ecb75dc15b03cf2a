from dataclasses import replace

import cv2
import pytest

from rules.boards import CHESSBOARD
from rules.seating.orientation import orientations
from tests.vision.tracking.test_tracker import RIG, START
from vision.synthetic.studio import Studio
from vision.tracking import Tracker


def test_4_by_3_stretched_to_16_by_9_is_detected_from_the_pyramids_and_read_correctly(eye):
    image = cv2.resize(Studio(replace(RIG, size=(840, 630), bearing=0)).photograph(START), None, fx=4 / 3, fy=1)
    tracker = Tracker(CHESSBOARD, eye)
    reading = next(filter(None, (tracker.process_frame(image, index / 12) for index in range(24))))
    assert tracker.scene.pose.pixel_aspect == pytest.approx(4 / 3, rel=0.03)
    assert START in [seating.for_game(reading).table for seating in orientations(CHESSBOARD)]
