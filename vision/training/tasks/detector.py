"""The detector, which puts a box around each stack and die. Its head and its loss are Ultralytics'."""

import copy
from collections.abc import Iterator, Mapping
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from ultralytics.cfg import get_cfg
from ultralytics.nn.tasks import DetectionModel

from vision.cutouts import KINDS
from vision.detection.networks import DETECTOR_FILE
from vision.synthetic.scenes import TILE
from vision.training.augment import apply_photometric_noise, make_grid, sample_mask, sample_normal
from vision.training.buffer import SampleBuffer
from vision.training.checkpoints import load_pretrained, load_weights, read_weights
from vision.training.config import TrainingConfig
from vision.training.export import export_onnx
from vision.training.hard_negatives import compute_iou, find_false_positives, store_hard_negatives
from vision.training.quantize import quantize
from vision.training.rows import BOX, IS_FINDABLE, IS_OBJECT, KIND, WEIGHT
from vision.training.task import TrainingTask

INPUT_SIZE = 256
_ARCHITECTURE = {
    "nc": 2,
    "backbone": [
        [-1, 1, "TorchVision", [256, "resnet18", None, True, 3, True]],
        [0, 1, "Index", [128, 6]],
        [0, 1, "Index", [256, 7]],
    ],
    "head": [
        [2, 1, "Conv", [96, 1]],
        [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
        [[-1, 1], 1, "Concat", [1]],
        [-1, 1, "Conv", [64, 1]],
        [-1, 1, "Conv", [64, 3]],
        [[7, 3], 1, "Detect", ["nc"]],
    ],
}
_STEM_DEPTH = 5
_VALIDATION_SCORE = 0.25


class DetectorNetwork(DetectionModel):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(copy.deepcopy(_ARCHITECTURE), verbose=False)
        self.args = get_cfg(overrides={"cls": 1.0})
        self.model[-1].xyxy = True


def load_detector(config: TrainingConfig) -> DetectorNetwork:
    """Return the detector of `config.initial_model`, or a new one on ImageNet features."""
    network = DetectorNetwork()
    if config.initial_model:
        load_weights(network, read_weights(config.initial_model, DETECTOR_FILE))
    else:
        load_pretrained(network.model[0].m, config.pretrained_weights)
    return network


class DetectorTask(TrainingTask):
    network: DetectorNetwork
    file_name = DETECTOR_FILE

    def __init__(self, config: TrainingConfig, buffer: SampleBuffer, validation: Mapping[str, SampleBuffer]) -> None:
        self.network = load_detector(config).to(config.device).eval()
        self.stem = self.network.model[0].m[:_STEM_DEPTH]
        self._config, self._buffer, self._validation = config, buffer, validation
        self._batch_size = 96 if config.has_gpu else 8
        self._augment_images = torch.compile(_augment_images, dynamic=False, disable=not config.compile)
        self._predict = torch.compile(self.network.predict, dynamic=False, disable=not config.compile)

    def iterate_losses(self, step_count: int) -> Iterator[Tensor]:
        for tiles in self._buffer.sample_tiles(step_count * self._batch_size).view(step_count, -1):
            zooms = (sample_normal(tiles, 0.17, 1) + 0.03 + sample_normal(tiles, 0.03, 2)).exp()
            zooms = zooms * (1 - 2 * torch.stack([sample_mask(tiles, 0.5), sample_mask(tiles, 0.04)], 1))
            shifts = sample_normal(tiles, 0.06, 2)
            batch = transform_targets(self._buffer.rows[tiles], zooms, shifts)
            images = self._augment_images(self._buffer.get_images(tiles), zooms, shifts)
            with self._config.autocast():
                outputs = self._predict(images)
            losses, _ = self.network.loss(
                batch, outputs | {name: outputs[name].float() for name in ("boxes", "scores")}
            )
            yield losses.sum() / len(tiles)

    @torch.no_grad()
    def mine_hard_negatives(self, tiles: Tensor) -> None:
        """Store the false positives in `tiles`, and in some random others, as the classifier's negative examples."""
        # Whole batches only, since cuDNN benchmarks each new shape.
        others = self._buffer.sample_tiles(self._batch_size + -len(tiles) % self._batch_size)
        for batch in torch.split(torch.cat([tiles, others]), self._batch_size):
            store_hard_negatives(self._buffer, batch, *self._detect_boxes(self._buffer, batch))

    def validate(self) -> dict[str, dict[str, float]]:
        return {name: self._compute_metrics(buffer) for name, buffer in self._validation.items()}

    def export(self, directory: Path) -> None:
        network, path = DetectorNetwork(), directory / self.file_name
        network.load_state_dict(self.network.state_dict())
        head = network.model[-1]
        head.export, head.dynamic, head.format = True, True, "onnx"
        inputs = {"pictures": torch.zeros(1, 3, INPUT_SIZE, INPUT_SIZE)}
        export_onnx(network, path, inputs, ["boxes"], {2: "height", 3: "width"})
        tiles = self._buffer.sample_tiles(40 if self._config.has_gpu else 20)
        quantize(path, ({"pictures": _resize_tiles(self._buffer, tile)} for tile in tiles[:, None]))

    def _detect_boxes(self, buffer: SampleBuffer, tiles: Tensor) -> tuple[Tensor, Tensor]:
        """Return every candidate box in each of `tiles`, in the tile's pixels, and its score."""
        with self._config.autocast():
            outputs = self.network.predict(_resize_tiles(buffer, tiles))[0].float().transpose(1, 2)
        return outputs[..., :4] * TILE / INPUT_SIZE, outputs[..., 4:].amax(2)

    def _compute_metrics(self, buffer: SampleBuffer) -> dict[str, float]:
        found, false_counts = [], []
        for tiles in torch.split(torch.arange(buffer.count, device=self._config.device), self._batch_size):
            (boxes, scores), rows = self._detect_boxes(buffer, tiles), buffer.rows[tiles]
            matches = (compute_iou(rows[..., BOX], boxes) > 0.5) & (scores[:, None] > _VALIDATION_SCORE)
            found.append(matches.any(2)[rows[..., IS_OBJECT] * rows[..., WEIGHT] > 0])
            false_counts.append((find_false_positives(rows, boxes, scores)[1] > _VALIDATION_SCORE).sum(1))
        recall, false_count = (torch.cat(each).float().mean().item() for each in (found, false_counts))
        return {"recall": recall, "false boxes per tile": false_count}


def transform_targets(rows: Tensor, zooms: Tensor, shifts: Tensor) -> dict[str, Tensor]:
    """Return the boxes in `rows` that stay in view after `shifts` and `zooms`, as Ultralytics' loss takes them."""
    corners = rows[..., BOX].reshape(len(rows), -1, 2, 2).clamp(0, TILE) * 2 / TILE - 1 - shifts[:, None, None]
    corners = (corners * zooms[:, None, None] + 1) / 2
    sizes, visible = corners.diff(dim=2)[:, :, 0].abs(), corners.clamp(0, 1)
    visible_sizes = visible.diff(dim=2)[:, :, 0].abs()
    kept = ((rows[..., IS_FINDABLE] > 0) & (visible_sizes.prod(2) > 0.3 * sizes.prod(2))).nonzero(as_tuple=True)
    return {
        "batch_idx": kept[0].float(),
        "cls": (rows[..., KIND] == KINDS.index("die"))[kept].float()[:, None],
        "bboxes": torch.cat([visible.mean(2), visible_sizes], 2)[kept],
    }


def _augment_images(images: Tensor, zooms: Tensor, shifts: Tensor) -> Tensor:
    grid = make_grid(torch.cat([torch.diag_embed(1 / zooms), shifts[..., None]], 2), INPUT_SIZE, INPUT_SIZE)
    images = functional.grid_sample(
        functional.avg_pool2d(images, 2, 1), grid, padding_mode="border", align_corners=False
    )
    return apply_photometric_noise(images / 255, sample_mask(images, 1))[0]


def _resize_tiles(buffer: SampleBuffer, tiles: Tensor) -> Tensor:
    return functional.interpolate(buffer.get_images(tiles), INPUT_SIZE, mode="bilinear", antialias=True) / 255
