"""Turns the detector's false positives into the classifier's negative examples. Random boxes are far too easy."""

import torch
from torch import Tensor

from vision.training.buffer import SampleBuffer
from vision.training.rows import BOX, IS_OBJECT, MAX_HARD_NEGATIVES, WEIGHT

_CANDIDATE_COUNT = 160


def store_hard_negatives(buffer: SampleBuffer, tiles: Tensor, boxes: Tensor, scores: Tensor) -> None:
    """Replace the hard negatives of `tiles` with the false positives among the detector's `boxes`."""
    boxes, scores = find_false_positives(buffer.rows[tiles], boxes, scores)
    buffer.rows[tiles, -MAX_HARD_NEGATIVES:, BOX] = boxes
    buffer.rows[tiles, -MAX_HARD_NEGATIVES:, WEIGHT] = (scores.sqrt() * 2.5).clamp(max=1.5)


def find_false_positives(rows: Tensor, boxes: Tensor, scores: Tensor) -> tuple[Tensor, Tensor]:
    """Return each tile's highest-scoring distinct boxes that frame no object in its `rows`, and their scores."""
    ious = compute_iou(_make_square(boxes), _make_square(rows[..., BOX])) * rows[:, None, :, IS_OBJECT]
    scores, indices = (scores * (ious.amax(2) < 0.36)).topk(_CANDIDATE_COUNT)
    boxes = boxes.take_along_dim(indices[..., None], 1)
    scores, indices = (scores * (compute_iou(boxes, boxes).triu(1).amax(1) < 0.5)).topk(MAX_HARD_NEGATIVES)
    return boxes.take_along_dim(indices[..., None], 1), scores


def compute_iou(first: Tensor, second: Tensor) -> Tensor:
    """Return the intersection over union of each box of `first` with each of `second`, tile by tile."""
    a, b = first[:, :, None], second[:, None]
    shared = (torch.minimum(a[..., 2:], b[..., 2:]) - torch.maximum(a[..., :2], b[..., :2])).clamp(0).prod(3)
    return shared / ((a[..., 2:] - a[..., :2]).prod(3) + (b[..., 2:] - b[..., :2]).prod(3) - shared + 1e-9)


def _make_square(boxes: Tensor) -> Tensor:
    """Crops are square, so boxes of different shapes can give the same crop."""
    centres, halves = (boxes[..., :2] + boxes[..., 2:]) / 2, (boxes[..., 2:] - boxes[..., :2]).amax(2, True) / 2
    return torch.cat([centres - halves, centres + halves], 2)
