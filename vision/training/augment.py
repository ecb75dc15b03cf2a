"""Random changes to whole batches of images, on the training device."""

import torch
from torch import Tensor
from torch.nn import functional


def sample_normal(batch: Tensor, std: float, *shape: int) -> Tensor:
    """Return normal values of `shape` for each item of `batch`."""
    return torch.randn(len(batch), *shape, device=batch.device) * std


def sample_mask(batch: Tensor, probability: float) -> Tensor:
    """Return a boolean for each item of `batch`, which is true with `probability`."""
    return torch.rand(len(batch), device=batch.device) < probability


def make_grid(frames: Tensor, width: int, height: int) -> Tensor:
    """Return where each of `frames`, a 2 by 3 map from the -1 to 1 square, takes each pixel of an image."""
    xs, ys = ((torch.arange(size, device=frames.device) * 2 + 1) / size - 1 for size in (width, height))
    across, down, centre = frames[:, None, None].unbind(-1)
    return across * xs[:, None] + (down * ys[:, None, None] + centre)


def apply_photometric_noise(images: Tensor, is_hue_free: Tensor) -> tuple[Tensor, Tensor]:
    """Return `images` as other cameras might record them, and the log of each channel's gain.

    Images marked in `is_hue_free` may have their colours swapped or removed, since their targets do not depend on them.
    """

    def sample_strength(std: float, probability: float) -> Tensor:
        return (sample_normal(images, std) * sample_mask(images, probability))[:, None, None, None]

    # Real plastic reflects the room and is never evenly lit, so overlay the faint shading of another image.
    shading = (images.mean(1, keepdim=True).roll(1, 0).flip(2) + 0.15).log()
    images = (
        images * ((shading - shading.mean((2, 3), keepdim=True)) * sample_strength(0.2, 0.4).clamp(-0.3, 0.3)).exp()
    )
    blurred = functional.avg_pool2d(images, 3, 1, 1, count_include_pad=False)
    images = torch.lerp(images, blurred, sample_strength(0.9, 0.5).clamp(-1.5, 1))
    images = torch.where((is_hue_free & sample_mask(images, 0.15))[:, None, None, None], images.roll(1, 1), images)
    saturation = (1 + sample_normal(images, 0.1)) * ~(is_hue_free & sample_mask(images, 0.08))
    images = torch.lerp(images.mean(1, keepdim=True), images, saturation[:, None, None, None])
    colour_cast = sample_normal(images, 0.02, 3) * (1 + sample_mask(images, 0.2)[:, None])
    gains = sample_normal(images, 0.13, 1) + colour_cast
    images = images.clamp(1e-4) ** sample_normal(images, 0.13, 1, 1, 1).exp() * gains.exp()[..., None, None]
    noise = torch.randn_like(images[:, :1]) * sample_strength(0.015, 0.4)
    return (images + noise).clamp(0, 1).contiguous(memory_format=torch.channels_last), gains
