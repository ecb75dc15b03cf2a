"""The card networks, run by ONNX Runtime: a spotter of frames, and readers of indices, dominoes and whole cards."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.cards.answers import KINDS, SPOTTER_FILE, STRIDE, SUITED_SIZES, ReaderShape
from vision.cards.frames import adjusted, from_answers, size_of
from vision.cutouts import as_input, cut_out
from vision.detection.networks import load_network, softmax
from vision.pictures import Array, Picture

SHIPPED_CARD_MODEL = Path(__file__).parent / "model"
READER_OUTPUTS = ("real", "first", "second", "change")
_COARSEST_STRIDE = 32
_CLEARLY_SPOTTED = 0.4
_VIEWS = np.array([[[zoom, turn, 0], [-turn, zoom, 0]] for zoom, turn in ((0, 0), (0.06, 0.03), (-0.05, -0.03))])

Spots = dict[int, tuple[Array, Array]]
"""For each kind, frames and their scores."""


class Spotter:
    def __init__(self, folder: Path) -> None:
        self._session = load_network(folder / SPOTTER_FILE, ["spots"])

    def at_one_size(self, picture: Picture, zoom: float, faintest: float) -> Spots:
        height, width = picture.shape[:2]
        size = max(round(width * zoom), 1), max(round(height * zoom), 1)
        small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
        below, beside = -size[1] % _COARSEST_STRIDE, -size[0] % _COARSEST_STRIDE
        padded = cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        answers = self._session.run(["spots"], {"pictures": as_input([padded])})[0][0]
        spots = {}
        for kind, planes in zip(KINDS, np.split(answers, len(KINDS)), strict=True):
            scores = _sigmoid(planes[0])
            y, x = np.nonzero(scores > faintest)
            frames = from_answers(kind, planes[1:, y, x].T, np.column_stack([x, y]))
            (least, most), sizes = SUITED_SIZES[kind], size_of(frames)
            suited = (sizes > 0.8 * least) & (sizes < 1.2 * most)
            frames, scores = distinct(frames[suited], scores[y, x][suited], max(least, STRIDE) * 0.6)
            frames[..., 2] += 0.5 - zoom / 2
            spots[kind] = frames / zoom, scores
        return spots


@dataclass(frozen=True)
class Read:
    frame: Array
    real: float
    first: Array
    second: Array
    """The chances of each rank and each suit, or of each number at the two ends."""


class Reader:
    def __init__(self, folder: Path, shape: ReaderShape) -> None:
        self._session, self._shape = load_network(folder / shape.file, READER_OUTPUTS), shape

    def read(self, picture: Picture, frames: Array, scores: Array) -> list[Read]:
        """A first look frames each thing better, and drops what is plainly nothing. Then three looks are averaged."""
        if len(frames):
            real, _, _, changes = self._run(picture, frames)
            possible = _sigmoid(real[:, 0]) > 0.02
            frames, scores = adjusted(frames, changes.reshape(-1, 2, 3))[possible], scores[possible]
        if not len(frames):
            return []
        views = adjusted(frames[:, None], _VIEWS).reshape(-1, 2, 3)
        answers = [each.reshape(len(frames), len(_VIEWS), -1) for each in self._run(picture, views)]
        real, first, second = (each.mean(axis=1) for each in answers[:3])
        frames = adjusted(frames, answers[3][:, 0].reshape(-1, 2, 3))
        real = _sigmoid(real[:, 0]) * np.minimum(scores / _CLEARLY_SPOTTED, 1)
        return list(map(Read, frames, real.tolist(), softmax(first), softmax(second), strict=False))

    def _run(self, picture: Picture, frames: Array) -> list[Array]:
        cut_outs = [stretched(cut_out(picture, frame, self._shape.size, self._shape.margin)) for frame in frames]
        return list(self._session.run(READER_OUTPUTS, {"pictures": as_input(cut_outs)}))


def stretched(cut: Picture) -> Picture:
    """To its full range of brightness, so that a dim card looks like a well-lit one."""
    darkest, brightest = cv2.minMaxLoc(cut.reshape(len(cut), -1))[:2]
    gain = 255 / max(brightest - darkest, 40)
    return cv2.convertScaleAbs(cut, alpha=gain, beta=-darkest * gain)


def distinct(frames: Array, scores: Array, least_gap: float = 0) -> tuple[Array, Array]:
    """The best of each cluster of frames whose middles are close."""
    order, kept = np.argsort(-scores), []
    gaps = np.maximum(size_of(frames) * 0.4, least_gap)
    while len(order):
        kept.append(best := order[0])
        apart = np.linalg.norm(frames[order, :, 2] - frames[best, :, 2], axis=1)
        order = order[apart > np.minimum(gaps[best], gaps[order])]
    return frames[kept], scores[kept]


def _sigmoid(scores: Array) -> Array:
    return np.asarray(0.5 + np.tanh(scores / 2) / 2)
