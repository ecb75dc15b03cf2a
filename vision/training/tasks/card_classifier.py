"""A card or domino classifier: whether a crop is a real object, its two classes, and a correction to its frame."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from vision.cards.answers import DOMINO, FACE, INDEX, ReaderShape
from vision.cards.frames import adjusted
from vision.cards.networks import READER_OUTPUTS, stretched
from vision.cutouts import as_input, cut_out
from vision.pictures import Array, Picture
from vision.training.cards.examples import NOTHING, Examples
from vision.training.checkpoints import load_weights, read_weights
from vision.training.config import TrainingConfig
from vision.training.export import export_onnx
from vision.training.task import TrainingTask
from vision.training.tasks.layers import make_convolution, make_stage

_BATCH_SIZE = 64


class CardClassifierNetwork(nn.Module):
    def __init__(self, shape: ReaderShape) -> None:
        super().__init__()
        self.shape = shape
        cells = int(np.prod(np.ceil(np.array(shape.size) / 16)))
        self.layers = nn.Sequential(
            *(
                make_convolution(3, 32, 2, 5),
                make_convolution(32, 32),
                make_stage(32, 64),
                make_stage(64, 96),
                make_convolution(96, 96, 2),
            ),
            *(nn.Flatten(), nn.Linear(96 * cells, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU()),
        )
        self.head = nn.Linear(192, 1 + sum(shape.classes) + 6)

    def forward(self, pictures: Tensor) -> Sequence[Tensor]:
        features = self.layers(pictures - 0.5)
        with torch.autocast(pictures.device.type, enabled=False):
            real, first, second, change = self.head(features.float()).split([1, *self.shape.classes, 6], 1)
        return real, first, second, change * 0.1


class CardClassifierTask(TrainingTask):
    uses_muon = False

    def __init__(self, config: TrainingConfig, shape: ReaderShape, examples: Examples, rng: Generator) -> None:
        self.network, self.file_name = CardClassifierNetwork(shape), shape.file
        self._config, self._shape, self._examples, self._rng = config, shape, examples, rng
        if config.initial_model:
            load_weights(self.network, read_weights(config.initial_model, self.file_name))

    def iterate_losses(self, step_count: int) -> Iterator[Tensor]:
        return (self._compute_loss() for _ in range(step_count))

    def export(self, directory: Path) -> None:
        inputs = {"pictures": torch.zeros(1, 3, *self._shape.size[::-1])}
        export_onnx(self.network, directory / self.file_name, inputs, READER_OUTPUTS, {0: "count"})

    def _compute_loss(self) -> Tensor:
        rows, negative_indices = self._examples.sample(self._rng, _BATCH_SIZE)
        samples = [self._augment_crop(self._examples.scenes[int(row[0])].picture, row) for row in rows]
        crops, classes, corrections = zip(*samples, strict=True)
        arrays = as_input(crops), np.stack(classes).astype(np.int64), np.stack(corrections).astype(np.float32)
        batch, targets, target_corrections = (torch.from_numpy(each).to(self._config.device) for each in arrays)
        with self._config.autocast():
            real_logits, *class_logits, correction = self.network(batch.contiguous(memory_format=torch.channels_last))
        is_real = targets[:, 0] != NOTHING
        self._examples.update_hardness(negative_indices, real_logits[~is_real, 0].detach().sigmoid().cpu().numpy())
        loss = functional.binary_cross_entropy_with_logits(real_logits[:, 0], is_real.float())
        for logits, target in zip(class_logits, targets.clamp(min=-1).T, strict=True):
            entropy = functional.cross_entropy(logits, target, ignore_index=-1, reduction="sum", label_smoothing=0.01)
            loss = loss + entropy / len(rows)
        frame_loss: Tensor = (correction - target_corrections)[is_real].abs().mean()
        return loss + 5 * frame_loss

    def _augment_crop(self, picture: Picture, row: Array) -> tuple[Picture, Array, Array]:
        """Return a crop with a frame as inexact as the detector's may be, its classes, and the frame's correction."""
        rng = self._rng
        true, answers = row[1:7].reshape(2, 3), row[7:]
        if DOMINO in self._shape.kinds:
            true = true * (rng.choice([1, -1]), 1, 1)
            if rng.random() < 0.5:
                true, answers = true * (1, -1, 1), answers[::-1]
        slim = {INDEX: 1, DOMINO: 0.5, FACE: 0.68}[self._shape.kinds[0]]
        turn, zoom = rng.normal(0, 0.15 * slim), rng.normal(0, 0.09 * slim**0.5)
        error = np.array([[zoom, -turn / slim, 0], [turn * slim, zoom, 0]]) + rng.normal(0, 0.085 * slim**0.5, (2, 3))
        frame = adjusted(true, error * rng.uniform(0.2, 1.5))
        change = np.linalg.solve(frame[:, :2], true - frame)
        cut = cut_out(picture, frame, self._shape.size, self._shape.margin)
        if DOMINO in self._shape.kinds:  # Pips and tiles come in every colour.
            cut = cut[..., rng.permutation(3)]
        elif rng.random() < 0.3:
            cut = cv2.LUT(cut, (np.linspace(0, 1, 256) ** rng.uniform(0.6, 1.8) * 255).astype(np.uint8))
        return stretched(np.ascontiguousarray(cut)), answers, change.ravel()
