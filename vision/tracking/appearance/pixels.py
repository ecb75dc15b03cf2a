"""Classifies each pixel of the rectified board by its colour and texture, with histograms learned at this table."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from rules.pieces import Colour
from vision.pictures import Array, Picture, halved
from vision.tracking.scene.cell_map import CellMap
from vision.tracking.scene.frame import PIXELS_PER_MM, compute_log_image, enlarge_mask, make_kernel

type Surface = Colour | int
"""A piece's colour, or one of the board's zones."""
_LIGHT, _DARK, _BOUNDARY = _ZONES = (0, 1, 2)

_BOUNDARY_WIDTH_MM = 8
_OPPONENT_AXES = np.array([(1 / 3, 1 / 3, 1 / 3), (0, -1, 1), (1, -0.5, -0.5)], np.float32)
"""From blue, green and red to luminance and two chroma axes."""
_BIN_COUNT = 32
_BIN_WIDTHS, _ZERO_BINS = np.array([0.1, 0.05, 0.05]), np.array([20, 16, 16])
_MIN_TEXTURE_LOG, _TEXTURE_BINS_PER_LOG = 0.004, 6
_ILLUMINATION_STEPS = ((90, 0.5), (35, 0.2))
"""For each iteration: the smoothing radius in millimetres, and the log residual at which a pixel is an outlier."""
_BROAD_KERNEL_WEIGHT, _UNIFORM_WEIGHT = 0.15, 0.01
_SHADOW_WEIGHT, _SHADOW_DEPTH_BINS = 0.3, 4
_DARKENING = -np.subtract.outer(np.arange(_BIN_COUNT), np.arange(_BIN_COUNT))
_SHADOW_TAIL = (_DARKENING > 0) * np.exp(-np.abs(_DARKENING) / _SHADOW_DEPTH_BINS) / _SHADOW_DEPTH_BINS
_SHADOW_MATRIX = ((1 - _SHADOW_WEIGHT) * np.eye(_BIN_COUNT) + _SHADOW_WEIGHT * _SHADOW_TAIL).astype(np.float32)
"""Spreads the board's luminance downward. Pieces shade the board just where it is not sampled."""


@dataclass(frozen=True)
class PixelFeatures:
    colours: Array
    """Luminance and chroma, as logs relative to the board's mean colour under the local illumination."""
    textures: Array
    """Mean gradient, leaving out the cells' boundaries."""

    def compute_bins(self) -> tuple[Array, Array]:
        bins = np.clip(self.colours / _BIN_WIDTHS.astype(np.float32) + (_ZERO_BINS + 0.5), 0, _BIN_COUNT - 1)
        first, second, third = cv2.split(bins.astype(np.int32))
        textures = np.log(np.maximum(self.textures / _MIN_TEXTURE_LOG, 1)) * _TEXTURE_BINS_PER_LOG
        return (first * _BIN_COUNT + second) * _BIN_COUNT + third, np.minimum(textures, _BIN_COUNT - 1).astype(np.int32)


type Histograms = dict[Surface, tuple[Array, Array]]
"""Weighted counts of the colour bins and of the texture bins."""


class PixelClassifier:
    def __init__(self, cell_map: CellMap) -> None:
        labels = cell_map.labels
        kernel = make_kernel(round(_BOUNDARY_WIDTH_MM * PIXELS_PER_MM) | 1)
        is_boundary = cv2.morphologyEx(labels.astype(np.uint16), cv2.MORPH_GRADIENT, kernel) > 0
        shades = np.array([_LIGHT, *(_DARK if cell in cell_map.board.dark else _LIGHT for cell in cell_map.cells)])
        self._zones = np.where(is_boundary, _BOUNDARY, shades[labels])
        self._on_cells = labels > 0
        self._interior = (self._on_cells & ~is_boundary).astype(np.float32)

    def extract_features(self, image: Picture, bare: Array) -> PixelFeatures:
        """Return the features of a rectified `image`, in which the coarse mask `bare` probably shows the board."""
        logs = compute_log_image(cv2.GaussianBlur(image, (0, 0), 0.8))
        illumination = cv2.resize(self._estimate_illumination(logs, bare), logs.shape[1::-1])
        colours = cv2.transform(logs - illumination, _OPPONENT_AXES)
        x, y = (cv2.Sobel(colours, -1, dx, 1 - dx, ksize=1, scale=0.5) for dx in (1, 0))
        gradient = cv2.sqrt(cv2.transform(x * x + y * y, np.ones((1, 3))))
        total, weight = (cv2.blur(each, (7, 7)) for each in (gradient * self._interior, self._interior))
        return PixelFeatures(colours, total / (weight + 1e-3))

    def count_pixels(self, bins: tuple[Array, Array], bare: Array, pieces: Mapping[Colour, Array]) -> Histograms:
        """Return the histograms of each surface. `bare` and `pieces` give the coarse weights of board and pieces."""
        board = enlarge_mask(bare)
        weights: dict[Surface, Array] = {zone: board * (self._zones == zone) for zone in _ZONES}
        weights |= {colour: enlarge_mask(weight) for colour, weight in pieces.items()}
        histograms = {}
        for surface, weight in weights.items():
            used = (weight > 0) & self._on_cells
            colours = np.bincount(bins[0][used], weight[used], _BIN_COUNT**3)
            histograms[surface] = colours, np.bincount(bins[1][used], weight[used], _BIN_COUNT)
        return histograms

    def compute_odds(self, bins: tuple[Array, Array], histograms: Histograms, max_odds: float) -> dict[Colour, Array]:
        """Return for each colour the coarse likelihood ratio of a piece against the board; 1 beside the cells."""
        densities = {surface: _estimate_densities(*counts) for surface, counts in histograms.items()}
        colours, textures = (np.array([densities[zone][i] for zone in _ZONES]) for i in (0, 1))
        colours = (_SHADOW_MATRIX @ colours.reshape(len(_ZONES), _BIN_COUNT, -1)).reshape(len(_ZONES), -1)
        board = colours[self._zones, bins[0]] * textures[self._zones, bins[1]]
        pieces = {
            surface: colour.take(bins[0]) * texture.take(bins[1])
            for surface, (colour, texture) in densities.items()
            if isinstance(surface, Colour)
        }
        total = sum(pieces.values(), board)
        # Mixing in a constant bounds each ratio, and keeps the contrast between one colour and another.
        board = halved(board / total) + 1 / max_odds
        return {
            colour: np.where(self._on_cells[::2, ::2], (halved(piece / total) + 1 / max_odds) / board, np.float32(1))
            for colour, piece in pieces.items()
        }

    def _estimate_illumination(self, logs: Array, bare: Array) -> Array:
        """Return the smooth log colour that the mean of the board's two shades has at each point, at quarter size."""
        small, zones = halved(halved(logs)), self._zones[2::4, 2::4]
        usable = (halved(bare.astype(np.float32)) > 0.5) & (halved(halved(self._interior)) > 0.9)
        shades = {zone: np.median(small[mask], axis=0) for zone in _ZONES if (mask := usable & (zones == zone)).any()}
        if not shades:
            return np.asarray(np.zeros_like(small) + np.median(small, axis=(0, 1)))
        mean = np.mean(list(shades.values()), axis=0)
        residual = small - np.array([shades.get(zone, mean) for zone in _ZONES])[zones]
        field = np.zeros_like(residual)
        for radius_mm, outlier_log in _ILLUMINATION_STEPS:
            weight = (usable * np.exp(-np.square(residual - field).mean(axis=2) / outlier_log**2))[..., None]
            weighted = np.concatenate([(residual - field) * weight, weight], axis=2)
            pooled = cv2.GaussianBlur(weighted, (0, 0), radius_mm * PIXELS_PER_MM / 4)
            field += pooled[..., :3] / (pooled[..., 3:] + 0.01)
        return np.asarray(field + mean)


def merge_histograms(new: Histograms, old: Histograms, old_weight: float) -> Histograms:
    merged = {surface: (colours * old_weight, textures * old_weight) for surface, (colours, textures) in old.items()}
    for surface, (colours, textures) in new.items():
        old_colours, old_textures = merged.get(surface, (0, 0))
        merged[surface] = colours + old_colours, textures + old_textures
    return merged


def _estimate_densities(colour_counts: Array, texture_counts: Array) -> tuple[Array, Array]:
    """Return kernel density estimates with heavy tails, so that an unseen colour is unlikely and not impossible."""
    return _smooth_histogram(colour_counts.reshape((_BIN_COUNT,) * 3)).ravel(), _smooth_histogram(texture_counts)


def _smooth_histogram(counts: Array) -> Array:
    density = np.full(counts.shape, _UNIFORM_WEIGHT / counts.size, np.float32)
    distances = np.subtract.outer(*[np.arange(_BIN_COUNT, dtype=np.float32)] * 2)
    for sigma, weight in ((0.8, 1 - _BROAD_KERNEL_WEIGHT), (2.5, _BROAD_KERNEL_WEIGHT)):
        kernel, smoothed = np.exp(-np.square(distances / sigma) / 2), counts.astype(np.float32)
        for _ in range(counts.ndim):
            smoothed = np.tensordot(smoothed, kernel, (0, 0))
        density += weight * smoothed / max(float(smoothed.sum()), 1e-6)
    return density
