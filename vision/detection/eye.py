"""Finds the stacks and dice in one picture, and reads each of them."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from itertools import compress
from math import dist
from pathlib import Path

import numpy as np

from vision.board.pose import BoardPose
from vision.cutouts import cut_out, framing, well_exposed, white_of
from vision.detection.boxes import areas, enclosing, merged, shared_areas
from vision.detection.calibration import Calibration
from vision.detection.cocked import doubted_if_cocked
from vision.detection.detection import Detection
from vision.detection.networks import SHIPPED_MODEL, Classifier, Detector, StackClassifier, softmax
from vision.detection.patterns import refused_twins
from vision.detection.second_opinion import blended, opinions_of
from vision.pictures import Array, Picture, undo_stretch

_DETECTOR_PIXELS_PER_MM = 1.0
_LONG_SIDES = (144, 288, 576, 1152)
"""With no board to give a scale, the detector looks at each of these sizes for things that suit it."""
_SUITED_SIDES = (14, 110)
_MOST_BOXES = 200
_ODDS_AT_A_BOARD = 3
"""How much likelier a thing is to be ours there, where the scale is known and there are fewer decoys."""
_WORTH_KEEPING = 0.05
_VIEWS = ((1, 0, 1), (-1, 0, 1), (1, 0.12, 0.93), (-1, -0.12, 0.93))
"""A side, a tilt and a zoom for each cut-out of a box. Only a doubt gets more than the first."""


class Eye:
    _correct: Callable[[Detection], Detection] | None = None

    def __init__(self, model_folder: Path | None = None) -> None:
        folder = model_folder or SHIPPED_MODEL
        self._detector, self._classifier = Detector(folder), Classifier(folder)
        self._calibration = Calibration.of_model(folder)
        self._stacks = StackClassifier(folder) if self._calibration.second_opinion else None

    def with_correction(self, correct: Callable[[Detection], Detection]) -> Eye:
        """Return a recognizer that shares these networks, and passes each detection through `correct`."""
        corrected = copy(self)
        corrected._correct = correct
        return corrected

    def look(
        self,
        picture: Picture,
        placement: BoardPose | None = None,
        within: Array | None = None,
        *,
        touching: Array | None = None,
        only_dice: bool = False,
        closer: float = 1,
    ) -> list[Detection]:
        """Everything that may be ours, likeliest first.

        To save time, `within` is a box to which to keep, and `touching` are boxes that a thing must touch.
        `closer` enlarges a board for the detector.
        """
        corner, white = np.zeros(2, int), white_in(picture, placement)
        if within is not None:
            corner, far = np.clip(within.reshape(2, 2), 0, picture.shape[1::-1]).astype(int)
            picture = picture[corner[1] : far[1], corner[0] : far[0]]
        if not picture.size:
            return []
        turns, pixel_scale = (placement.quarter_turns, (placement.pixel_aspect, 1)) if placement else (0, (1, 1))
        picture = undo_stretch(picture, pixel_scale[0])
        upright = well_exposed(np.ascontiguousarray(np.rot90(picture, turns)))
        if placement:
            zoom = min(closer * _DETECTOR_PIXELS_PER_MM / placement.pixels_per_mm(placement.middle), 2.5)
            boxes, scores = self._detector.find(
                upright, min(zoom, _LONG_SIDES[-1] / max(upright.shape)), only_dice=only_dice
            )
        else:
            boxes, scores = self._find_at_any_size(upright)
        boxes, scores = merged(boxes, scores, _MOST_BOXES)

        def turned_back(points: Array) -> Array:
            return _turned(points, turns, upright.shape[1::-1]) * pixel_scale + corner

        if touching is not None:
            wanted = [shared_areas(enclosing(turned_back(box.reshape(2, 2))), touching).any() for box in boxes]
            boxes, scores = boxes[wanted], scores[wanted]
        prior_odds = _ODDS_AT_A_BOARD if placement else 1
        detections = _distinct(self._read(upright, white, prior_odds, boxes, scores))
        if not placement:  # A board's own pieces are twins, and it hides the cloth.
            detections = self._calibration.in_patterns(detections, refused_twins(upright, detections))
        detections = detections if only_dice else self._with_second_opinions(upright, white, detections)
        places = (turned_back(np.vstack([each.box.reshape(2, 2), each.foot, each.tip])) for each in detections)
        detections = [
            replace(each, box=enclosing(points[:2]), foot=points[2], tip=points[3])
            for each, points in zip(detections, places, strict=True)
        ]
        detections = self._calibration.in_company(detections, in_part=within is not None or touching is not None)
        detections = list(map(self._correct, detections)) if self._correct else detections
        detections.sort(key=lambda each: -each.real)
        return [doubted_if_cocked(each, placement) for each in detections] if placement else detections

    def together(self, detections: Sequence[Detection]) -> list[Detection]:
        """Things that were seen one by one, each believed the more for the others."""
        return self._calibration.in_company(detections, in_part=True)

    def _find_at_any_size(self, picture: Picture) -> tuple[Array, Array]:
        longest, found = max(picture.shape), []
        for zoom in sorted({min(side / longest, 1.4) for side in _LONG_SIDES}):
            boxes, scores = self._detector.find(picture, zoom)
            sides = (boxes[:, 2:] - boxes[:, :2]).max(axis=1) * zoom
            suited = (sides > _SUITED_SIDES[0]) & (sides < _SUITED_SIDES[1])
            found.append((boxes[suited], scores[suited]))
        return np.concatenate([boxes for boxes, _ in found]), np.concatenate([scores for _, scores in found])

    def _read(self, picture: Picture, white: Array, prior_odds: float, boxes: Array, scores: Array) -> list[Detection]:
        if not len(boxes):
            return []
        answers = self._answers(picture, white, boxes, _VIEWS[:1])
        first = self._averaged(answers, boxes, scores, prior_odds)
        doubtful = np.array([each.real > _WORTH_KEEPING and each.is_doubtful for each in first])
        if not doubtful.any():
            return first
        more = self._answers(picture, white, boxes[doubtful], _VIEWS[1:])
        answers = {name: np.concatenate([answers[name][doubtful], more[name]], axis=1) for name in answers}
        return [*compress(first, ~doubtful), *self._averaged(answers, boxes[doubtful], scores[doubtful], prior_odds)]

    def _answers(
        self, picture: Picture, white: Array, boxes: Array, views: Sequence[Sequence[float]]
    ) -> dict[str, Array]:
        """The classifier's raw answers, and the frames that it was shown, by box and view."""
        frames = np.array([framing(box, tilt) * (side * zoom, zoom, 1) for box in boxes for side, tilt, zoom in views])
        raw = self._classifier.read([cut_out(picture, frame, self._classifier.side) for frame in frames], white)
        raw["frames"] = frames
        return {name: answer.reshape(len(boxes), -1, *answer.shape[1:]) for name, answer in raw.items()}

    def _averaged(self, answers: dict[str, Array], boxes: Array, scores: Array, prior_odds: float) -> list[Detection]:
        raw = answers | {"colours": answers["colours"] + np.log(self._calibration.colours)}
        frames, geometry = raw.pop("frames"), raw.pop("geometry")
        axes = frames[..., :2].swapaxes(2, 3)
        points = geometry[..., :4].reshape(len(boxes), -1, 2, 2) @ axes + frames[:, :, None, :, 2]
        widths = (np.exp(geometry[..., 4]) * 2 * np.linalg.norm(axes[:, :, 0], axis=2)).mean(axis=1)
        chances = {name: softmax(answer.mean(axis=1)) for name, answer in raw.items()}
        real = self._calibration.chances(scores, chances["kind"], prior_odds)
        return [
            Detection(boxes[i], foot, tip, widths[i], real[i], **{k: v[i] for k, v in chances.items()}, score=scores[i])
            for i, (foot, tip) in enumerate(points.mean(axis=1))
        ]

    def _with_second_opinions(self, picture: Picture, white: Array, detections: list[Detection]) -> list[Detection]:
        if not self._stacks:
            return detections
        asked = [each for each in detections if not each.is_die and each.is_doubtful]
        opinions = dict(zip(asked, opinions_of(self._stacks, picture, white, asked), strict=True))
        share = self._calibration.second_opinion
        return [blended(each, opinions[each], share) if each in opinions else each for each in detections]


def white_in(picture: Picture, placement: BoardPose | None = None) -> Array:
    """From the board if there is one, whose paper or light squares are the best guide."""
    size, shares = np.array(picture.shape[1::-1]), np.mgrid[0.02:1:0.043, 0.02:1:0.043].reshape(2, -1).T
    spots = placement.to_pixels(shares * placement.middle * 2) if placement else shares * size
    x, y = np.clip(spots, 0, size - 1).astype(int).T
    return white_of(picture[y, x])


def _distinct(detections: Sequence[Detection]) -> list[Detection]:
    kept: list[Detection] = []
    for detection in sorted(detections, key=lambda each: -each.real):
        if detection.real > _WORTH_KEEPING and not any(_same_thing(detection, other) for other in kept):
            kept.append(detection)
    return kept


def _same_thing(weaker: Detection, stronger: Detection) -> bool:
    """Two things cannot stand in one place; and a doubtful box that is mostly inside another is a part of it."""
    apart = min(dist(weaker.foot, stronger.foot), 2 * dist(weaker.tip, stronger.tip))
    if apart < 0.4 * min(weaker.width, stronger.width):
        return True
    boxes = weaker.box, stronger.box
    return bool(weaker.real < 0.8 and shared_areas(*boxes) / min(map(areas, boxes)) > 0.75)


def _turned(points: Array, turns: int, size: Sequence[int]) -> Array:
    width, height = size
    for _ in range(turns):
        points = np.column_stack([height - 1 - points[:, 1], points[:, 0]])
        width, height = height, width
    return points
