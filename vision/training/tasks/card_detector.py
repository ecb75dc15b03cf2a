"""The card detector: for each cell of eight pixels, whether an object's centre is there, and that object's frame."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from vision.cards.answers import DOMINO, INDEX, KINDS, SPOTTER_FILE, STRIDE, SUITED_SIZES
from vision.cards.frames import as_answer, size_of
from vision.cutouts import as_input
from vision.pictures import Array, Picture
from vision.synthetic.cards.scenes import SIDE
from vision.training.cards.scenes import Scene
from vision.training.checkpoints import load_weights, read_weights
from vision.training.config import TrainingConfig
from vision.training.export import export_onnx
from vision.training.task import TrainingTask
from vision.training.tasks.layers import make_convolution, make_stage

_CELLS = np.mgrid[: SIDE // STRIDE, : SIDE // STRIDE][::-1].reshape(2, -1).T
_SHAPE = 7
_SHAPE_WEIGHTS = torch.tensor([0.5, 0.5, 2, 1, 1, 1.5, 1.5])
_BATCH_SIZE = 12


def is_findable(labels: Array) -> Array:
    """Return which rows of `labels` are visible enough to be found."""
    return np.asarray(labels[:, 9] >= np.select([labels[:, 0] == INDEX, labels[:, 0] == DOMINO], [0.92, 0.8], 0.65))


class CardDetectorNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(make_convolution(3, 32, 4, 7), make_convolution(32, 32), make_stage(32, 64))
        self.middle, self.coarse = make_stage(64, 96), make_stage(96, 128)
        self.from_coarse, self.from_middle = nn.Conv2d(128, 96, 1), make_convolution(96, 64)
        self.neck, self.head = make_convolution(64, 64), nn.Conv2d(64, len(KINDS) * (1 + _SHAPE), 1)
        self.head.get_parameter("bias").data[:: 1 + _SHAPE] = -5

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures - 0.5)
        middle = self.middle(fine)
        middle = middle + functional.interpolate(self.from_coarse(self.coarse(middle)), scale_factor=2.0)
        features = self.neck(fine + functional.interpolate(self.from_middle(middle), scale_factor=2.0))
        with torch.autocast(pictures.device.type, enabled=False):
            answers: Tensor = self.head(features.float())
        return answers


class CardDetectorTask(TrainingTask):
    file_name, uses_muon = SPOTTER_FILE, False

    def __init__(self, config: TrainingConfig, scenes: Sequence[Scene], rng: Generator) -> None:
        self.network = CardDetectorNetwork()
        self._config, self._scenes, self._rng = config, scenes, rng
        if config.initial_model:
            load_weights(self.network, read_weights(config.initial_model, self.file_name))

    def iterate_losses(self, step_count: int) -> Iterator[Tensor]:
        for indices in self._rng.integers(len(self._scenes), size=(step_count, _BATCH_SIZE)):
            images, labels = zip(*(_rotate_randomly(self._rng, self._scenes[i]) for i in indices), strict=True)
            arrays = as_input(images), *map(np.stack, zip(*map(_make_targets, labels), strict=True))
            batch, heat, counted, shapes = (torch.from_numpy(each).to(self._config.device) for each in arrays)
            with self._config.autocast():
                outputs = self.network(batch.contiguous(memory_format=torch.channels_last))
            yield _compute_loss(outputs, heat, counted, shapes)

    def export(self, directory: Path) -> None:
        inputs, axes = {"pictures": torch.zeros(1, 3, SIDE, SIDE)}, {0: "count", 2: "height", 3: "width"}
        export_onnx(self.network, directory / self.file_name, inputs, ["spots"], axes)


def _compute_loss(outputs: Tensor, heat: Tensor, counted: Tensor, shapes: Tensor) -> Tensor:
    """Return a focal loss on the scores, plus an L1 loss on the frames near each object's centre."""
    outputs = outputs.reshape(len(outputs), len(KINDS), 1 + _SHAPE, -1).transpose(2, 3)
    scores, object_count = outputs[..., 0], (heat == 1).sum().clamp(min=8)
    entropies = functional.binary_cross_entropy_with_logits(scores, heat, reduction="none")
    score_loss = (entropies * (scores.sigmoid() - heat) ** 2 * counted).sum() / object_count
    is_near = heat > 0.15
    errors = ((outputs[is_near][:, 1:] - shapes[is_near]).abs() * _SHAPE_WEIGHTS.to(outputs.device)).sum(1)
    loss: Tensor = score_loss + 0.7 * (errors * heat[is_near]).sum() / heat[is_near].sum().clamp(min=8)
    return loss


def _rotate_randomly(rng: Generator, scene: Scene) -> tuple[Picture, Array]:
    image, labels = scene.picture, scene.labels.copy()
    for _ in range(rng.integers(4)):
        image = np.rot90(image)
        labels[:, 1:7] = np.column_stack([labels[:, 4:7], np.array([0, 0, SIDE - 1]) - labels[:, 1:4]])
    return image, labels


def _make_targets(labels: Array) -> tuple[Array, Array, Array]:
    """For each kind and cell: the score to give, whether it counts, and the frame."""
    heat = np.zeros((len(KINDS), len(_CELLS)), np.float32)
    counted, shapes = np.ones_like(heat), np.zeros((*heat.shape, _SHAPE), np.float32)
    for row, is_visible in zip(labels, is_findable(labels), strict=True):
        kind, frame = int(row[0]), row[1:7].reshape(2, 3)
        size, (min_size, max_size) = float(size_of(frame)), SUITED_SIZES[kind]
        gaps = ((_CELLS + 0.5) * STRIDE - frame[:, 2]) / max(size * 0.28, 4.5)
        near = np.exp(-(gaps**2).sum(axis=1) / 2)
        if is_visible and 0.85 * min_size < size < 1.2 * max_size and near.max() > 0.3:
            near = (near / near.max()).astype(np.float32)
            own = (near > heat[kind]) & (near > 0.02)
            heat[kind, own], shapes[kind, own] = near[own], as_answer(kind, frame, _CELLS[own])
        elif row[9] > 0.45:
            counted[kind, near > 0.05] = 0
    return heat, np.maximum(counted, heat > 0), shapes
