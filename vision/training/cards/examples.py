"""A card classifier's examples: the labelled objects, and the detector's false positives."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from vision.cards.answers import DOMINO, FACE, INDEX, SUITED_SIZES, ReaderShape
from vision.cards.frames import adjusted, contains, size_of
from vision.cards.networks import Spots, Spotter
from vision.pictures import Array
from vision.synthetic.cards.scenes import SIDE
from vision.training.cards.scenes import Scene
from vision.training.tasks.card_detector import is_findable

NOTHING = -2
"""Both answers of a false example."""
_NEGATIVE_SHARE, _SYNTHETIC_NEGATIVE_SCORE = 0.28, 0.24
_WRONG_FRAMINGS: dict[int, list[list[list[float]]]] = {
    INDEX: [[[-2, 0, 0], [0, -2, 0]], [[-1, 1, 0], [-1, -1, 0]], [[-1, -1, 0], [1, -1, 0]]],
    DOMINO: [[[0, 0, 0], [0, 0, 1]], [[-1, 2, 1], [-0.5, -1, 0.5]]],
}
"""An index on its head or on its side, and a frame across the seam where two tiles meet."""


class Examples:
    """Rows of a scene's index, a frame's six numbers, and the two answers."""

    def __init__(self, shape: ReaderShape, scenes: Sequence[Scene], spots: Sequence[Sequence[Spots]]) -> None:
        self.scenes, real, false, scores = scenes, [], [], []
        for index, scene in enumerate(scenes):
            labels = scene.labels[np.isin(scene.labels[:, 0], shape.kinds)]
            real += [[index, *row] for row in _iterate_positives(labels)]
            found = [spot for each in spots[index] for kind in shape.kinds for spot in zip(*each[kind], strict=True)]
            for frame, score in _list_negatives(labels, found, index):
                false.append([index, *frame.ravel(), NOTHING, NOTHING])
                scores.append(score)
        self.real, self.false = (np.array(rows, np.float32).reshape(-1, 9) for rows in (real, false))
        self._hardness = np.minimum(np.array(scores, float) * 2, 1) ** 4

    def sample(self, rng: Generator, count: int) -> tuple[Array, Array]:
        """Return `count` rows, and the indices of the negatives, which come last and favour hard ones."""
        false = rng.choice(len(self.false), int(count * _NEGATIVE_SHARE), p=self._hardness / self._hardness.sum())
        return np.vstack([rng.choice(self.real, count - len(false)), self.false[false]]), false

    def update_hardness(self, false: Array, real_probabilities: Array) -> None:
        self._hardness[false] = real_probabilities + 0.005


def detect_in_scenes(scenes: Sequence[Scene], spotter: Spotter) -> list[list[Spots]]:
    """Return the detections in every other scene, at two scales."""
    return [
        [spotter.at_one_size(scene.picture, zoom, faintest=0.13) for zoom in (1, 0.4)] if index % 2 else []
        for index, scene in enumerate(scenes)
    ]


def _iterate_positives(labels: Array) -> Iterator[Array]:
    for row in labels[is_findable(labels)]:
        kind = int(row[0])
        if size_of(row[1:7].reshape(2, 3)) > SUITED_SIZES[kind][0] * (1 if kind == INDEX else 0.8):
            yield row[1:9] if kind < FACE else np.array([*row[1:7], kind - FACE, -1])


def _list_negatives(labels: Array, found: Sequence[tuple[Array, float]], index: int) -> list[tuple[Array, float]]:
    """Return frames that show no labelled object, each with the detector's score."""
    frames, is_visible = labels[:, 1:7].reshape(-1, 2, 3), labels[:, 9] > 0.5
    hidden = frames[~is_visible & (np.abs(frames[:, :, 2] - SIDE / 2) < SIDE / 2).all(axis=1)]
    candidates = [*found, *((frame, _SYNTHETIC_NEGATIVE_SCORE) for frame in hidden[:1])]
    if is_visible.any() and index % 2 and (wrong := _WRONG_FRAMINGS.get(int(labels[0, 0]))):
        candidates.append(
            (adjusted(frames[is_visible][0], np.array(wrong[index // 2 % len(wrong)])), _SYNTHETIC_NEGATIVE_SCORE)
        )
    has_top = INDEX in labels[:, 0]
    return [
        spot for spot in candidates if not any(_frames_match(spot[0], true, has_top) for true in frames[is_visible])
    ]


def _frames_match(frame: Array, true: Array, has_top: bool) -> bool:
    stretch = np.diag(np.linalg.solve(true[:, :2], frame[:, :2]))
    stretch = stretch if has_top else np.abs(stretch)
    return contains(true, frame[:, 2], 0.5) and bool(((stretch > 0.45) & (stretch < 1.9)).all())
