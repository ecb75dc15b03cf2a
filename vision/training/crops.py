"""Batches of crops with their targets, for the classifiers."""

from typing import NamedTuple

import torch
from torch import Tensor

from vision.cutouts import KINDS, MARGIN, STACK_MARGIN, STACK_SIZE
from vision.training.augment import apply_photometric_noise, make_grid, sample_mask, sample_normal
from vision.training.buffer import SampleBuffer
from vision.training.rows import BOX, KIND, POINTS, WIDTH


class Crops(NamedTuple):
    images: Tensor
    white_points: Tensor
    rows: Tensor
    geometry: Tensor
    """As in `vision.cutouts.ANSWERS`. Undefined where the row has no width."""


class StackCrops(NamedTuple):
    images: Tensor
    white_points: Tensor
    rows: Tensor
    frames: Tensor


def extract_crops(buffer: SampleBuffer, indices: Tensor, size: int, *, augment: bool) -> Crops:
    """Return the crops for pairs of a tile index and a row index, framed as `vision.cutouts.framing` does in play."""
    tiles, row_indices = indices[:, 0], indices[:, 1]
    rows, white_points = buffer.rows[tiles, row_indices], buffer.white_points[tiles]
    boxes, is_die = _jitter_boxes(rows[:, BOX], 0.045 * augment), rows[:, KIND] == KINDS.index("die")
    half, centre = (boxes[:, 2:] - boxes[:, :2]).amax(1) * MARGIN / 2 + 2, (boxes[:, :2] + boxes[:, 2:]) / 2
    angle = sample_normal(boxes, 0.12 * augment) * (1 + 1.2 * is_die)
    mirror = 1 - 2 * sample_mask(boxes, 0.5 * augment)
    stretch = (sample_normal(boxes, 0.025 * augment) * (1 + is_die)).exp()
    across = torch.stack([angle.cos(), angle.sin()], 1) * (half * mirror * stretch)[:, None]
    down = torch.stack([-angle.sin(), angle.cos()], 1) * (half / stretch)[:, None]
    images = buffer.interpolate_pixels(tiles, make_grid(torch.stack([across, down, centre], 2), size, size)) / 255
    if augment:
        images, white_points = _change_lighting(
            images, white_points, is_die | (rows[:, KIND] == KINDS.index("nothing"))
        )
    points = rows[:, POINTS].reshape(-1, 2, 2) - centre[:, None]
    along = [(points * axis[:, None]).sum(2) / axis.square().sum(1, keepdim=True) for axis in (across, down)]
    width = (rows[:, WIDTH].clamp(1e-3) / (2 * half * stretch)).log()
    return Crops(images, white_points, rows, torch.cat([torch.stack(along, 2).flatten(1), width[:, None]], 1))


def extract_stack_crops(buffer: SampleBuffer, indices: Tensor, *, augment: bool) -> StackCrops:
    """Return crops framed as `vision.cutouts.stack_framing` does in play, where a tip is sometimes far off."""
    tiles, row_indices = indices[:, 0], indices[:, 1]
    rows, white_points = buffer.rows[tiles, row_indices], buffer.white_points[tiles]
    boxes, (foot, tip) = _jitter_boxes(rows[:, BOX], 0.035 * augment), torch.split(rows[:, POINTS], 2, 1)
    halves, centre = (boxes[:, 2:] - boxes[:, :2]) / 2, (boxes[:, :2] + boxes[:, 2:]) / 2
    # A photo's labels have no tips, so its stacks are not rotated.
    direction = tip - foot + sample_normal(boxes, 0.07 * augment, 2) * halves * (rows[:, WIDTH, None] > 0)
    angle = torch.atan2(direction[:, 0], 1e-3 - direction[:, 1])
    angle = angle + sample_normal(boxes, augment) * (0.05 + 2 * sample_mask(boxes, 0.015))
    across, down = torch.stack([angle.cos(), angle.sin()], 1), torch.stack([-angle.sin(), angle.cos()], 1)
    across, down = (axis * ((axis * halves).norm(dim=1, keepdim=True) * STACK_MARGIN + 1) for axis in (across, down))
    frames = torch.stack([across * (1 - 2 * sample_mask(boxes, 0.5 * augment))[:, None], down, centre], 2)
    images = buffer.interpolate_pixels(tiles, make_grid(frames, *STACK_SIZE)) / 255
    if augment:
        images, white_points = _change_lighting(images, white_points, sample_mask(images, 0))
    return StackCrops(images, white_points, rows, frames)


def _jitter_boxes(boxes: Tensor, std: float) -> Tensor:
    return boxes + sample_normal(boxes, std, 4) * (boxes[:, 2:] - boxes[:, :2]).repeat(1, 2)


def _change_lighting(images: Tensor, white_points: Tensor, is_hue_free: Tensor) -> tuple[Tensor, Tensor]:
    """Return noisy `images` and their matching white points, a tenth of which are withheld as zeros."""
    images, gains = apply_photometric_noise(images, is_hue_free)
    white_points = white_points + gains[:, ::2] - gains[:, 1:2] + sample_normal(gains, 0.025, 2)
    return images, white_points * sample_mask(gains, 0.9)[:, None]
