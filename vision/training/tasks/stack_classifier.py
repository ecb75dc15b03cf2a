"""The stack classifier, which gives a second opinion on the colour of each level.

The classifier goes on from ImageNet features, and sees a coarser grid. This one starts from nothing, and sees the logs
of the colours, in which dye, lamp and table add up. It learns the sizes too, so as to know where each level lies,
but the classifier counts them better.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

import torch
from torch import Tensor, nn

from vision.cutouts import ANSWERS, COLOURS, LEVELS, STACK_SIZE
from vision.detection.networks import STACKS_FILE
from vision.training.buffer import SampleBuffer
from vision.training.checkpoints import has_weights, load_weights, read_weights
from vision.training.config import TrainingConfig
from vision.training.crops import extract_stack_crops
from vision.training.export import export_onnx
from vision.training.quantize import quantize
from vision.training.task import TrainingTask
from vision.training.tasks.heads import Head, compute_accuracies, pair_level_heads, sum_losses

_CONTEXT_SIZE, _FINE, _WIDE, _DEEP, _SUMMARY = 6, 64, 96, 128, 256
_ROWS, _COLUMNS = STACK_SIZE[1] // 4, STACK_SIZE[0] // 4
_INITIAL_ROWS = (8.5, 5, 3.5, 2.5, 1.5)
"""The row on which each level's attention starts."""


def _make_convolution(inputs: int, outputs: int, kernel: tuple[int, int] = (3, 3), stride: int = 1) -> nn.Sequential:
    padding = (kernel[0] - 1) // 2, (kernel[1] - 1) // 2
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True)
    )


def _make_dense(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU())


class _Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)  # type: ignore[no-any-return,no-untyped-call]


class StackClassifierNetwork(nn.Module):
    usual_rows: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.first = _make_convolution(6, _FINE, (4, 4), 2)
        self.told = nn.ModuleList([nn.Linear(_CONTEXT_SIZE, _FINE), nn.Linear(_CONTEXT_SIZE, _WIDE)])
        self.backbone = nn.ModuleList(
            [
                nn.Sequential(
                    _Residual(_make_convolution(_FINE, _FINE, (3, 1))), _make_convolution(_FINE, _WIDE, stride=2)
                ),
                _Residual(_make_convolution(_WIDE, _WIDE)),
                nn.Sequential(
                    _make_convolution(_WIDE, _DEEP, stride=2),
                    _Residual(_make_convolution(_DEEP, _DEEP)),
                    _make_convolution(_DEEP, _FINE, (1, 1)),
                ),
            ]
        )
        self.summary = _make_dense(_FINE * _ROWS * _COLUMNS // 4, _SUMMARY)
        self.above = nn.Linear(_SUMMARY, (LEVELS - 1) * 3 * 4)
        self.rows, self.spots = nn.Linear(_SUMMARY, LEVELS * _ROWS), nn.Conv2d(_WIDE, 2, 1)
        self.hints = nn.Linear(_SUMMARY, LEVELS * _WIDE)
        self.colours = nn.Sequential(_make_dense(3 * _WIDE, 2 * _WIDE), nn.Linear(2 * _WIDE, len(COLOURS)))
        usual = -(torch.arange(_ROWS) - torch.tensor(_INITIAL_ROWS)[:, None]).square() / 8
        self.register_buffer("usual_rows", usual, persistent=False)

    def forward(self, pictures: Tensor, white: Tensor, frames: Tensor) -> tuple[Tensor, Tensor]:
        brightness = pictures.mean((1, 2, 3), keepdim=True) + 0.02
        width, height = frames[..., :2].square().sum(1).sqrt().unbind(1)
        shape = torch.stack([(height / width).log() * 2, frames[:, 1, 1] / height, height.log() - 3.3], 1)
        context = torch.cat([white * 5, shape, brightness.flatten(1).log() + 1], 1)
        features = self.first(_to_log_colours(pictures, brightness))
        for projection, stage in zip(self.told, self.backbone, strict=False):
            features = stage(features + projection(context)[:, :, None, None])
        summary = self.summary(self.backbone[-1](features).flatten(1))
        return self.above(summary).view(-1, *ANSWERS["above"]).float(), self._compute_colour_logits(
            features, summary
        ).float()

    def _compute_colour_logits(self, features: Tensor, summary: Tensor) -> Tensor:
        """Return each level's logits from one shared head, which attends to its rows and to the whole stack."""
        level_attention, stack_attention = self.spots(features).split(1, 1)
        rows = self.rows(summary).view(-1, LEVELS, _ROWS) + self.usual_rows
        positions = features.flatten(2).transpose(1, 2)
        levels = (rows[..., None] + level_attention).flatten(2).softmax(2) @ positions
        whole = stack_attention.flatten(2).softmax(2) @ positions
        pooled = torch.cat([levels, whole.repeat(1, LEVELS, 1), self.hints(summary).view(-1, LEVELS, _WIDE)], 2)
        scores: Tensor = self.colours(pooled.flatten(0, 1))
        return scores.view(-1, *ANSWERS["colours"])


class StackClassifierTask(TrainingTask):
    network: StackClassifierNetwork
    file_name = STACKS_FILE

    def __init__(self, config: TrainingConfig, buffer: SampleBuffer, validation: Mapping[str, SampleBuffer]) -> None:
        self.network = StackClassifierNetwork()
        if config.initial_model and has_weights(config.initial_model, self.file_name):
            load_weights(self.network, read_weights(config.initial_model, self.file_name))
        self._config, self._buffer, self._validation = config, buffer, validation
        self._batch_size = 2048 if config.has_gpu else 192

    def iterate_losses(self, step_count: int) -> Iterator[Tensor]:
        for indices in self._buffer.sample_rows(step_count * self._batch_size, only_stacks=True).view(
            step_count, -1, 2
        ):
            yield sum_losses(self._predict_heads(self._buffer, indices, augment=True)) / len(indices)

    def validate(self) -> dict[str, dict[str, float]]:
        return {
            name: compute_accuracies(
                self._predict_heads(buffer, batch) for batch in torch.split(indices, self._batch_size)
            )
            for name, buffer in self._validation.items()
            if len(indices := buffer.get_row_weights(only_stacks=True).nonzero())
        }

    def export(self, directory: Path) -> None:
        inputs = {
            "pictures": torch.zeros(1, 3, *STACK_SIZE[::-1]),
            "white": torch.zeros(1, 2),
            "frames": torch.ones(1, 2, 3),
        }
        export_onnx(self.network, directory / self.file_name, inputs, ["above", "colours"], {0: "count"})
        batches = self._buffer.sample_rows(512, only_stacks=True).view(-1, 16, 2)
        crops = (extract_stack_crops(self._buffer, indices, augment=False) for indices in batches)
        feeds = ({"pictures": each.images, "white": each.white_points, "frames": each.frames} for each in crops)
        quantize(directory / self.file_name, feeds)

    def _predict_heads(self, buffer: SampleBuffer, indices: Tensor, *, augment: bool = False) -> dict[str, Head]:
        crops = extract_stack_crops(buffer, indices, augment=augment)
        with self._config.autocast():
            above, colours = self.network(crops.images, crops.white_points, crops.frames)
        return pair_level_heads(above, colours, crops.rows)


def _to_log_colours(pictures: Tensor, brightness: Tensor) -> Tensor:
    """Return log chroma and log luminance, which ignore exposure, then linear red and the distance from clipping."""
    logs = (pictures / brightness + 0.15).log()
    shade = logs.mean(1, keepdim=True)
    plain = [(pictures[:, :1] / brightness - 1) * 0.7, pictures.amax(1, keepdim=True) - 0.5]
    return torch.cat([(logs - shade) * 3, shade * 1.5, *plain], 1).contiguous(memory_format=torch.channels_last)
