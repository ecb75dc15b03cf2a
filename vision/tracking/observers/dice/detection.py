"""Runs the networks where something has come to rest, and selects the dice among their detections."""

from collections.abc import Iterable

import cv2
import numpy as np

from rules.boards import MARKER_SIZE, markers
from vision.detection.boxes import enclosing
from vision.detection.detection import Detection
from vision.detection.eye import Eye
from vision.pictures import Array
from vision.tracking.config import TrackerConfig
from vision.tracking.observers.dice.corners import DIE_MM
from vision.tracking.observers.dice.track import DieTrack
from vision.tracking.scene import Scene
from vision.tracking.scene.frame import dilate_mask

_CROP_MARGIN_WIDTHS = 1.5


def detect_in_mask(recognizer: Eye, scene: Scene, mask: Array, zoom: float) -> list[Detection]:
    """Return the detections whose centres are within a die's width of the coarse `mask`."""
    pose, detections = scene.pose, []
    count, labels, stats, _ = cv2.connectedComponentsWithStats(dilate_mask(mask, DIE_MM).view(np.uint8))
    margin = np.array([-1, -1, 1, 1]) * _CROP_MARGIN_WIDTHS * DIE_MM * pose.pixels_per_mm(pose.middle)
    for label in range(1, count):
        x, y, width, height, _ = stats[label]
        pixels = cv2.findNonZero((labels[y : y + height, x : x + width] == label).view(np.uint8))
        box = enclosing(scene.rectifier.to_camera(cv2.convexHull(pixels).reshape(-1, 2) + np.array([x, y]), pose))
        found = recognizer.look(scene.image, pose, box + margin, touching=box[None], only_dice=True, closer=zoom)
        centres = (scene.rectifier.get_window(pose.to_board(each.middle), 0) for each in found)
        detections += [each for each, centre in zip(found, centres, strict=True) if labels[centre].item() == label]
    return detections


def select_dice(config: TrackerConfig, scene: Scene, detections: Iterable[Detection]) -> list[DieTrack]:
    """Return a track for each die. Parts of dice that touch can pass for one more, and a blurred marker for one."""
    dice: list[DieTrack] = []
    for detection in sorted(detections, key=lambda each: -each.die_chance):
        if detection.is_die and detection.real > config.die_probability:
            die = DieTrack(config, detection, scene)
            if not any(map(die.overlaps, dice)) and not (die.is_uncertain and _is_on_marker(die, scene)):
                dice.append(die)
    return dice


def _is_on_marker(die: DieTrack, scene: Scene) -> bool:
    """Return whether `die` is centred on a printed marker."""
    centres = [marker.centre for marker in markers(scene.pose.board)] if scene.pose.printed else []
    return any(np.abs(die.centre - centre).max() < MARKER_SIZE / 2 for centre in centres)
