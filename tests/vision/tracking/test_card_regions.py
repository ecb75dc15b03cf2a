"""When a region where cards lie is read, and what has changed in it."""

import cv2
import numpy as np

from rules.boards import CHESSBOARD
from vision.tracking import TrackerConfig
from vision.tracking.observers.cards.region_monitor import RegionMonitor
from vision.tracking.observers.cards.regions import get_board_region
from vision.tracking.scene import Scene
from vision.tracking.scheduler import InferenceScheduler

CORNERS = np.array([(100, 500), (500, 500), (500, 100), (100, 100)])
MAT = np.full((600, 600, 3), 200, np.uint8)
MAT[::50], MAT[1::50], MAT[:, ::50], MAT[:, 1::50] = (60,) * 4
WITH_CARD = cv2.rectangle(MAT.copy(), (250, 240), (300, 310), (40, 140, 30), -1)
CARD = np.array([[25, 0, 175], [0, 35, 225]], float)


class MonitoredMat:
    def __init__(self):
        config, self.frame_count = TrackerConfig(), 0
        self.scene = Scene(config, CHESSBOARD, whole_view=True)
        self.scheduler = InferenceScheduler(config, self.scene)
        self.monitor = RegionMonitor(config, self.scheduler, get_board_region(CHESSBOARD))
        self.set_corners(MAT, CORNERS)

    def set_corners(self, image, corners):
        self.scene.update(image, self.frame_count / 12)
        self.scene.set_corners(corners)

    def collect_changes(self, images):
        changes = []
        for image in images:
            self.frame_count += 1
            self.scene.update(image, self.frame_count / 12)
            self.scheduler.update()
            if self.scene.time >= self.monitor.schedule.due_time:
                changes.append(self.monitor.take_change(self.scene))
        return list(filter(None, changes))


def add_shadow(image, frame_index):
    distance = np.arange(600) - 150 - 40 * frame_index / 12
    return (image * (1 - 0.45 * np.exp(-((distance / 90) ** 2)))[None, :, None]).astype(np.uint8)


def test_a_card_is_noticed_under_a_drifting_shadow_and_the_shadow_alone_is_not():
    mat = MonitoredMat()
    assert len(mat.collect_changes(add_shadow(MAT, index) for index in range(18))) == 1
    [change] = mat.collect_changes(add_shadow(WITH_CARD, index) for index in range(18, 36))
    assert change.measure_fraction(CARD) > 0.9
    assert change.measure_area_outside([CARD * (1.4, 1.4, 1)]) < 500


def test_only_a_change_beside_a_card_may_be_another_card():
    for left, is_adjoining in ((305, True), (420, False)):
        mat, image = MonitoredMat(), WITH_CARD.copy()
        image[255:295, left : left + 30] = (40, 140, 30)
        _, change = mat.collect_changes([MAT] * 8 + [image] * 8)
        assert (change.measure_area_outside([CARD * (1.2, 1.2, 1)]) > 500) == is_adjoining


def test_the_images_edge_is_no_change_when_the_camera_has_moved():
    mat = MonitoredMat()
    for cut, change_count in ((60, 1), (90, 0)):
        image = np.ascontiguousarray(MAT[:, cut:])
        mat.set_corners(image, CORNERS - (cut, 0))
        assert len(mat.collect_changes([image] * 8)) == change_count


def test_an_arm_is_found_beside_the_board_and_its_shadow_is_not():
    mat = MonitoredMat()
    mat.collect_changes([MAT, add_shadow(MAT, 0)])
    assert not mat.scene.find_arms().any()
    mat.collect_changes([cv2.rectangle(MAT.copy(), (380, 520), (460, 600), (90, 120, 190), -1)])
    assert mat.scene.find_arms()[mat.scene.rectifier.get_window(np.array([320, -60]), 10)].all()
