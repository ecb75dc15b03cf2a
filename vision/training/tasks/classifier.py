"""The classifier, which reads one crop. Ultralytics' classifier gives one class to an image, and this gives several."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import torch
import torchvision
from torch import Tensor, nn
from torch.nn import functional

from vision.cutouts import ANSWERS, SIDE
from vision.detection.networks import CLASSIFIER_FILE
from vision.training.buffer import SampleBuffer
from vision.training.checkpoints import get_weights, load_pretrained, load_weights, read_weights
from vision.training.config import TrainingConfig
from vision.training.crops import Crops, extract_crops
from vision.training.export import export_onnx
from vision.training.quantize import quantize
from vision.training.rows import FACE, KIND, SIZES, UNKNOWN, WIDTH
from vision.training.task import TrainingTask
from vision.training.tasks.heads import Head, compute_accuracies, pair_level_heads, sum_losses

_STEM_DEPTH = 5
_STRIDE, _NECK_CHANNELS = 16, 128
_MEAN_GEOMETRY = (0, 0.3, 0, -0.6, -0.8)


class ClassifierNetwork(nn.Module):
    usual_geometry: Tensor

    def __init__(self, input_size: int = SIDE, pretrained_backbone: nn.Sequential | None = None) -> None:
        super().__init__()
        self.input_size = input_size
        self.backbone = pretrained_backbone or create_backbone()
        block = torchvision.models.resnet.BasicBlock(256, 256)
        self.backbone[-1].add_module("2", block)
        self.white = nn.Linear(2, 128, bias=False)
        self.neck = nn.Sequential(
            nn.Conv2d(256, _NECK_CHANNELS, 1, bias=False),
            nn.BatchNorm2d(_NECK_CHANNELS),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(_NECK_CHANNELS * (input_size // _STRIDE) ** 2, 512, bias=False),
            nn.BatchNorm1d(512),
            nn.ReLU(),
        )
        self.heads = nn.ModuleDict({name: nn.Linear(512, math.prod(shape)) for name, shape in ANSWERS.items()})
        self.register_buffer("usual_geometry", torch.tensor(_MEAN_GEOMETRY), persistent=False)
        # These two start as identities, so that features which were learnt without them still hold.
        nn.init.zeros_(block.bn2.weight)
        nn.init.zeros_(self.white.weight)

    def forward(self, pictures: Tensor, white: Tensor) -> tuple[Tensor, ...]:
        *early_stages, last_stage = self.backbone
        for stage in early_stages:
            pictures = stage(pictures)
        features = self.neck(last_stage(pictures + self.white(white * 8)[:, :, None, None])).float()
        with torch.autocast(features.device.type, enabled=False):
            *logits, geometry = [self.heads[name](features).view(-1, *shape) for name, shape in ANSWERS.items()]
        return *logits, geometry * 0.2 + self.usual_geometry


def create_backbone() -> nn.Sequential:
    """Return ResNet-18 up to `layer3`, with random weights."""
    return nn.Sequential(*list(torchvision.models.resnet18().children())[:7])


def load_classifier(config: TrainingConfig) -> ClassifierNetwork:
    """Return the classifier of `config.initial_model` at its own input size, or a new one on ImageNet features."""
    if not config.initial_model:
        load_pretrained(backbone := create_backbone(), config.pretrained_weights)
        return ClassifierNetwork(SIDE, backbone)
    weights = read_weights(config.initial_model, CLASSIFIER_FILE)
    neck = weights.get("neck.4.weight")
    network = ClassifierNetwork(SIDE if neck is None else math.isqrt(neck.shape[1] // _NECK_CHANNELS) * _STRIDE)
    load_weights(network, weights if "white.weight" in weights else _upgrade_format_1(weights, get_weights(network)))
    return network


def _upgrade_format_1(weights: Mapping[str, Tensor], initial: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Add what format 1 lacks from the `initial` weights: the white point, the last block, and the last face."""
    added = {name: each for name, each in initial.items() if name.startswith(("white.", "backbone.6.2."))}
    faces = {name: each for name, each in weights.items() if name.startswith("heads.face.")}
    return {**added, **weights} | {name: torch.cat([each, initial[name][len(each) :]]) for name, each in faces.items()}


def _pair_heads(logits: Sequence[Tensor], rows: Tensor) -> dict[str, Head]:
    kind, face, bottom, above, colours = logits
    bottom_size = rows[:, SIZES.start].long()
    return {
        "kind": Head(kind, rows[:, KIND].long(), 1.5),
        "face": Head(face, rows[:, FACE].long(), 2.0),
        "bottom": Head(bottom, torch.where(bottom_size > 0, bottom_size - 1, UNKNOWN), 0.4),
    } | pair_level_heads(above, colours, rows)


def compute_loss(outputs: Sequence[Tensor], crops: Crops) -> Tensor:
    """Return the mean loss of the network's `outputs`. A target that is UNKNOWN adds nothing."""
    *logits, geometry = outputs
    errors = functional.smooth_l1_loss(geometry, crops.geometry, beta=0.02, reduction="none")
    geometry_losses = 2 * errors[:, :2].sum(1) + 1.5 * errors[:, 2:4].sum(1) + 8 * errors[:, 4]
    geometry_loss = (geometry_losses * (crops.rows[:, WIDTH] > 0)).sum()
    return (geometry_loss + sum_losses(_pair_heads(logits, crops.rows))) / len(geometry)


class ClassifierTask(TrainingTask):
    network: ClassifierNetwork
    file_name = CLASSIFIER_FILE

    def __init__(self, config: TrainingConfig, buffer: SampleBuffer, validation: Mapping[str, SampleBuffer]) -> None:
        self.network = load_classifier(config).to(config.device)
        self.stem = self.network.backbone[:_STEM_DEPTH]
        self._config, self._buffer, self._validation = config, buffer, validation
        self._batch_size = 2048 if config.has_gpu else 192
        self._extract_crops = torch.compile(extract_crops, dynamic=False, disable=not config.compile)
        self._forward = torch.compile(self.network.forward, dynamic=False, disable=not config.compile)

    def iterate_losses(self, step_count: int) -> Iterator[Tensor]:
        for indices in self._buffer.sample_rows(step_count * self._batch_size).view(step_count, -1, 2):
            crops = self._extract_crops(self._buffer, indices.clone(), self.network.input_size, augment=True)
            with self._config.autocast():
                outputs = self._forward(crops.images, crops.white_points)
            yield compute_loss(outputs, crops)

    def validate(self) -> dict[str, dict[str, float]]:
        return {name: compute_accuracies(self._predict_all(buffer)) for name, buffer in self._validation.items()}

    def export(self, directory: Path) -> None:
        size, path = self.network.input_size, directory / self.file_name
        inputs = {"pictures": torch.zeros(1, 3, size, size), "white": torch.zeros(1, 2)}
        export_onnx(self.network, path, inputs, list(ANSWERS), {0: "count"})
        batches = self._buffer.sample_rows(512 if self._config.has_gpu else 256).view(-1, 16, 2)
        crops = (extract_crops(self._buffer, indices, size, augment=False) for indices in batches)
        quantize(path, ({"pictures": each.images, "white": each.white_points} for each in crops))

    def _predict_all(self, buffer: SampleBuffer) -> Iterator[dict[str, Head]]:
        for indices in torch.split(buffer.get_row_weights().nonzero(), self._batch_size):
            crops = extract_crops(buffer, indices, self.network.input_size, augment=False)
            with self._config.autocast():
                *logits, _ = self.network(crops.images, crops.white_points)
            yield _pair_heads(logits, crops.rows)
