"""A die that has been read, and is followed from then on by its template, without the networks."""

from dataclasses import replace

import cv2
import numpy as np

from rules.pieces import Face
from vision.detection.boxes import enclosing
from vision.detection.detection import Detection
from vision.pictures import Array, halved
from vision.tracking.config import TrackerConfig
from vision.tracking.observers.dice.corners import DIE_MM, compute_corner_strength
from vision.tracking.scene import Scene
from vision.tracking.scene.rectifier import Rectifier

_TEMPLATE_PIXELS, _TEMPLATE_WIDTHS, _SEARCH_PIXELS = 22, 1.4, 1
_MIN_DISTANCE_WIDTHS = 0.75
_EDGE_WIDTHS, _TOP_FACE_WIDTHS = 0.06, 0.7


class DieTrack:
    """Positions are in the board's millimetres, so they hold when the camera moves."""

    def __init__(self, config: TrackerConfig, detection: Detection, scene: Scene) -> None:
        pose, (left, top, right, bottom), (x, y) = scene.pose, detection.box, detection.middle
        self.detection, self.visible_time = detection, scene.time
        self.foot, self.centre, self._top = map(pose.to_board, (detection.foot, detection.middle, detection.tip))
        self.cell = pose.cell_at(detection.foot)
        self.width_mm = detection.width / pose.pixels_per_mm(self.foot)
        self.outline = np.array([pose.to_board(np.array(it)) for it in ((left, y), (x, top), (right, y), (x, bottom))])
        self.rest_time = float(np.median(scene.motion.times[self.get_window(scene.rectifier)]))
        self.corner_strength = float(compute_corner_strength(scene.frame)[self.get_window(scene.rectifier)].max())
        self.is_cropped = _is_cropped(detection, pose.size)
        self.has_tumbled = False
        """It was seen to roll to its position with no hand on it."""
        self.is_nudged = False
        """It may be a die that lay about here, with the same face."""
        self.is_lifted = False
        """Its position has been seen empty."""
        self._config = config
        self._template, self._contrast = self._sample_template(scene), self._measure_contrast(scene)
        self._best_contrast = self._contrast

    @property
    def face(self) -> Face:
        return self.detection.top_face()[0]

    @property
    def is_uncertain(self) -> bool:
        return self.detection.die_chance < self._config.confident_die_probability

    def get_window(self, rectifier: Rectifier, margin_widths: float = 0) -> tuple[slice, slice]:
        """Return the rows and columns that it covers in a coarse mask."""
        return rectifier.get_window(self.centre, np.ptp(self.outline, axis=0) / 2 + margin_widths * DIE_MM)

    def compute_box(self, scene: Scene) -> Array:
        """Return its box in the scene's newest image."""
        return enclosing(scene.pose.to_pixels(self.outline))

    def measure_distance(self, point_mm: Array) -> float:
        """Return the distance from its foot to `point_mm`, in its own widths."""
        return float(np.linalg.norm(point_mm - self.foot) / self.width_mm)

    def overlaps(self, other: DieTrack) -> bool:
        return self.measure_distance(other.foot) <= _MIN_DISTANCE_WIDTHS

    def may_match_face(self, other: DieTrack) -> bool:
        return self.face == other.face or self.is_uncertain or other.is_uncertain

    def match_template(self, scene: Scene) -> float:
        """Return the correlation of its template with what is now in its position, give or take a pixel."""
        detail = _extract_detail(self._crop_image(scene))
        return float(cv2.matchTemplate(detail, self._template, cv2.TM_CCOEFF_NORMED).max())

    def has_sharpened(self, scene: Scene) -> bool:
        """Return True once for each gain in contrast, as when a shadow has left it or the lens has focused."""
        contrast = self._measure_contrast(scene)
        if has_sharpened := contrast > self._config.sharper_ratio * self._best_contrast:
            self._best_contrast = contrast
        return has_sharpened

    def add_detection(self, detection: Detection, scene: Scene) -> None:
        """Only a sharper or a different image is new evidence. Another pass over the same one can only add doubt."""
        old, is_same_face, contrast = (
            self.detection,
            detection.top_face()[0] == self.face,
            self._measure_contrast(scene),
        )
        is_same_image = self.match_template(scene) > self._config.reappeared_correlation
        if self.is_uncertain and contrast > self._config.sharper_ratio * self._contrast:
            self.detection, self._contrast = replace(old, face=detection.face, real=detection.real), contrast
        elif self.is_uncertain and is_same_face and not is_same_image:
            self.detection = replace(old, face=(old.face + detection.face) / 2, real=(old.real + detection.real) / 2)
        elif is_same_image and not is_same_face:
            self.detection = replace(old, face=np.minimum(old.face, (old.face + detection.face) / 2))
        self._template, self.visible_time, self.is_lifted = self._sample_template(scene), scene.time, False

    def _crop_image(self, scene: Scene) -> Array:
        """Return its top face and surroundings, rectified. It is sampled at twice the size, against aliasing."""
        size, step = (
            2 * (_TEMPLATE_PIXELS + 2 * _SEARCH_PIXELS),
            self.width_mm * _TEMPLATE_WIDTHS / _TEMPLATE_PIXELS / 2,
        )
        x, y = self._top - step * size / 2
        homography = scene.pose.homography @ np.array([[step, 0, x], [0, step, y], [0, 0, 1]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        crop = cv2.warpPerspective(scene.image, homography, (size, size), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return cv2.GaussianBlur(halved(crop), (5, 5), 0.8).astype(np.float32)

    def _sample_template(self, scene: Scene) -> Array:
        inner = slice(_SEARCH_PIXELS, -_SEARCH_PIXELS)
        return _extract_detail(self._crop_image(scene))[inner, inner].copy()

    def _measure_contrast(self, scene: Scene) -> float:
        return float(cv2.Laplacian(cv2.cvtColor(self._crop_image(scene), cv2.COLOR_BGR2GRAY), cv2.CV_32F).std())


def _extract_detail(crop: Array) -> Array:
    logs = np.log(crop + np.float32(0.25 * crop.mean() + 8))
    return np.asarray(logs - cv2.blur(logs, (7, 7)))


def _is_cropped(detection: Detection, image_size: tuple[int, int]) -> bool:
    """Return whether part of the die's top face is outside the image."""
    points = np.vstack([detection.box.reshape(2, 2), detection.tip])
    margins = np.minimum(points, np.array(image_size) - points) / detection.width
    return bool(((margins[:2].min(axis=0) < _EDGE_WIDTHS) & (margins[2] < _TOP_FACE_WIDTHS)).any())
