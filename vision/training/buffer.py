"""Holds tiles on the training device. Once it is full, new renders replace the oldest."""

import torch
from torch import Tensor

from vision.synthetic.scenes import TILE
from vision.training.rows import EMPTY_ROW, MAX_HARD_NEGATIVES, MAX_TARGETS, PIECE_COLOURS, UNKNOWN, WEIGHT, Tiles

TILE_BYTES = 3 * TILE**2


class SampleBuffer:
    def __init__(self, capacity: int, device: str, photo_count: int = 0, photo_share: float = 0) -> None:
        """The first `photo_count` tiles added are never replaced, and make up `photo_share` of the samples."""
        self.images = torch.empty((capacity, 3, TILE, TILE), dtype=torch.uint8, device=device)
        self.rows = torch.zeros((capacity, MAX_TARGETS + MAX_HARD_NEGATIVES, len(EMPTY_ROW)), device=device)
        self.white_points = torch.zeros((capacity, 2), device=device)
        self.count = self._next_index = 0
        self._photo_count, self._photo_share = photo_count, photo_share

    def add(self, tiles: Tiles) -> Tensor:
        """Store `tiles` and return their indices."""
        indices = []
        for _ in tiles.images:
            indices.append(self._next_index)
            self._next_index = self._next_index + 1 if self._next_index + 1 < len(self.rows) else self._photo_count
        destination = torch.tensor(indices, device=self.rows.device)
        self.images[destination], self.rows[destination], self.white_points[destination] = (
            torch.from_numpy(array).to(destination.device) for array in tiles
        )
        self.count = max(self.count, max(indices) + 1)
        return destination

    def get_images(self, indices: Tensor) -> Tensor:
        """Return whole tiles, from 0 to 255."""
        # Copying eight bytes at a time is far faster than one.
        return self.images.view(torch.int64)[indices].view(torch.uint8).float()

    def interpolate_pixels(self, indices: Tensor, grids: Tensor) -> Tensor:
        """Return each tile's pixels at the points of its grid, from 0 to 255, without copying the whole tile."""
        # The four source pixels spread out with the grid, which limits aliasing.
        stride = ((grids[:, :1, 1:2] - grids[:, :1, :1]).norm(dim=3) * 0.6).round().clamp(1, 8).long()[..., None]
        corners = (grids - (stride - 1) / 2).long().clamp(min=0).minimum(TILE - 1 - stride)
        across, down = ((grids - corners) / stride).clamp(0, 1)[:, None].unbind(-1)
        planes = (indices[:, None] * 3 + torch.arange(3, device=indices.device)) * TILE**2
        offsets = planes[..., None, None] + (corners[..., 1] * TILE + corners[..., 0])[:, None]
        a, b, c, d = (self.images.view(-1)[offsets + step * stride].float() for step in (0, 1, TILE, TILE + 1))
        return torch.lerp(torch.lerp(a, b, across), torch.lerp(c, d, across), down)

    def get_row_weights(self, *, only_stacks: bool = False) -> Tensor:
        rows = self.rows[: self.count]
        return rows[..., WEIGHT] * (rows[..., PIECE_COLOURS.start] != UNKNOWN) if only_stacks else rows[..., WEIGHT]

    def sample_tiles(self, count: int) -> Tensor:
        weights = torch.ones(self.count, device=self.rows.device)
        return torch.multinomial(self._balance_weights(weights), count, replacement=True)

    def sample_rows(self, count: int, *, only_stacks: bool = False) -> Tensor:
        """Return `count` pairs of a tile index and a row index."""
        weights = self.get_row_weights(only_stacks=only_stacks)
        tiles = torch.multinomial(self._balance_weights(weights.sum(1)), count, replacement=True)
        return torch.stack([tiles, torch.multinomial(weights[tiles], 1)[:, 0]], 1)

    def _balance_weights(self, weights: Tensor) -> Tensor:
        """Give photos their share, and favour newer renders, which have less of the run left."""
        photos, renders = weights[: self._photo_count], weights[self._photo_count :]
        recency = torch.linspace(0.2, 1.8, len(renders), device=weights.device)
        renders = renders * recency.roll(self._next_index - self._photo_count)
        photos = photos / photos.sum().clamp(min=1e-9) * self._photo_share
        return torch.cat([photos, renders / renders.sum() * (1 - self._photo_share)])
