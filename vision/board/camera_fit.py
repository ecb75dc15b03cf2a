"""Estimates the camera's intrinsics and pose from the board's homography.

A homography gives two constraints: the board's axes are perpendicular, and equally long. The focal length, the pixel
aspect and the principal point are four unknowns, so each camera model is scored by its posterior probability, summed
over a grid of its parameters.
"""

from dataclasses import dataclass

import numpy as np

from vision.pictures import Array

_RESIDUAL_SIGMA = 0.01
"""Of the axes' cosine and of their log length ratio, from corner noise and lens distortion."""

_TYPICAL_FOCAL_LENGTH = 0.8
"""In long sides of the undistorted image: a field of view of 64 degrees."""
_LOG_ZOOMS = np.linspace(-0.9, 1.4, 47)
_LOG_ZOOM_SIGMAS = np.where(_LOG_ZOOMS < 0, 0.25, 0.6)
"""Few lenses are wider than 90 degrees, but any image may be zoomed in."""

_CENTERED = np.zeros((1, 2))
_CROP_OFFSETS, _CROP_OFFSET_SIGMA = np.mgrid[-0.42:0.42:15j, -0.42:0.42:15j].reshape(2, -1).T, 0.15
"""Of the principal point from the image's center, in image widths and heights."""

_SENSOR_SHAPES = (4 / 3, 16 / 9)
_MIN_LOG_ASPECT = 0.12
_OTHER_ASPECTS = np.exp(np.outer([-1, 1], np.arange(_MIN_LOG_ASPECT, 0.72, 0.02))).ravel()

# Prior odds against an undistorted camera. A rescaled image is a whole sensor's, stretched to another shape.
_CROPPED_ODDS, _RESCALED_ODDS, _OTHER_STRETCH_ODDS = 0.1, 0.05, 0.01


@dataclass(frozen=True)
class CameraFit:
    focal_length: float
    """In pixel heights."""

    pixel_aspect: float
    """The image's horizontal scale over its vertical scale: 0.75 for a 16:9 image squeezed to 4:3."""

    principal_point: Array

    pose: Array
    """Its columns are the board's x axis, y axis and origin in camera coordinates."""

    log_posterior: float
    """Of its camera model, unnormalized."""

    def project(self, point: Array) -> Array:
        """Return the pixel of a 3D `point` in camera coordinates."""
        return np.asarray(point[:2] / point[2] * self.focal_length * (self.pixel_aspect, 1) + self.principal_point)


def fit_cameras(homography: Array, size: tuple[int, int], pixel_aspect: float | None = None) -> list[CameraFit]:
    """Return each camera model's best fit, likeliest first. A given `pixel_aspect` is held fixed.

    `homography` maps board millimeters to the pixels of an image of `size`.
    """
    fixed_aspect = np.array([pixel_aspect or 1.0])
    models = [(fixed_aspect, _CENTERED, 1.0), (fixed_aspect, _CROP_OFFSETS, _CROPPED_ODDS)]
    if pixel_aspect is None:
        width, height = size
        aspects = [width / height / (shape if width >= height else 1 / shape) for shape in _SENSOR_SHAPES]
        models += [(np.array([a]), _CENTERED, _RESCALED_ODDS) for a in aspects if abs(np.log(a)) > _MIN_LOG_ASPECT]
        models.append((_OTHER_ASPECTS, _CENTERED, _OTHER_STRETCH_ODDS))
    return sorted((_fit_model(homography, size, *model) for model in models), key=lambda fit: -fit.log_posterior)


def fit_undistorted_camera(homography: Array, size: tuple[int, int]) -> CameraFit:
    """Return the best fit with square pixels and a centered lens, for a board whose proportions are uncertain."""
    return _fit_model(homography, size, np.ones(1), _CENTERED, 1.0)


def _fit_model(homography: Array, size: tuple[int, int], aspects: Array, offsets: Array, odds: float) -> CameraFit:
    """Return the likeliest combination of one of `aspects`, one of `offsets` and a focal length."""
    aspect_indices, offset_indices, zoom_indices = np.indices((len(aspects), len(offsets), len(_LOG_ZOOMS))).reshape(
        3, -1
    )
    aspects, offsets, log_zooms = aspects[aspect_indices], offsets[offset_indices], _LOG_ZOOMS[zoom_indices]
    focal_lengths = _TYPICAL_FOCAL_LENGTH * np.maximum(size[0] / aspects, size[1]) * np.exp(log_zooms)
    centers = (offsets + 0.5) * size
    scales = focal_lengths * aspects, focal_lengths
    # Indexed by camera axis, board column and grid point.
    depths = np.broadcast_to(homography[2, :, None], (3, len(centers)))
    poses = np.array([*((homography[i, :, None] - centers[:, i] * depths) / scales[i] for i in (0, 1)), depths])
    x_lengths, y_lengths = np.sqrt((poses[:, :2] ** 2).sum(axis=0))
    cosines = (poses[:, 0] * poses[:, 1]).sum(axis=0) / x_lengths / y_lengths
    log_priors = (
        -((log_zooms / _LOG_ZOOM_SIGMAS[zoom_indices]) ** 2 + (offsets**2).sum(axis=1) / _CROP_OFFSET_SIGMA**2) / 2
    )
    scores = log_priors - (cosines**2 + np.log(x_lengths / y_lengths) ** 2) / _RESIDUAL_SIGMA**2 / 2
    best = scores.argmax()
    log_posterior = scores[best] + np.log(odds * np.exp(scores - scores[best]).sum() / np.exp(log_priors).sum())
    pose = poses[..., best] / np.sqrt(x_lengths[best] * y_lengths[best])
    return CameraFit(float(focal_lengths[best]), float(aspects[best]), centers[best], pose, float(log_posterior))
