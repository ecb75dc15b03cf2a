"""Disturbances of the scene, applied to rendered frames. Each `create_` function returns a filter for one video."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from vision.pictures import Array, Picture
from vision.synthetic.colours import clouds

FrameFilter = Callable[[Picture, float], Picture]
"""Takes a frame and its time in seconds, and returns the altered frame."""

_ARRIVAL_SECONDS = 5
_GRID_STEP_PIXELS = 8


@dataclass(frozen=True)
class SceneGeometry:
    size: tuple[int, int]
    corners: Array
    """The board's, in pixels."""
    pixels_per_mm: float
    rng: Generator

    @cached_property
    def near_corner(self) -> tuple[Array, Array]:
        """One of the two corners nearest to the camera, and the outward direction there."""
        corner = self.corners[np.argsort(self.corners[:, 1])[2 + self.rng.integers(2)]]
        return corner, np.array([np.sign(corner[0] - self.corners[:, 0].mean()) * 0.8, 0.6])

    def get_offset_grid(self, center: Array) -> Array:
        """Return the x and y offsets in millimeters from the pixel `center`, on a coarse grid over the image."""
        points = np.mgrid[: self.size[1] : _GRID_STEP_PIXELS, : self.size[0] : _GRID_STEP_PIXELS].astype(np.float32)[
            ::-1
        ]
        return np.asarray((points - center[:, None, None]) / self.pixels_per_mm, np.float32)

    def upsample_layer(self, values: Array, tint: tuple[float, float, float] = (1, 1, 1)) -> Picture:
        """Return `values`, from 0 to 1 on the coarse grid, as a full-size image with `tint` as each channel's gamma."""
        return cv2.resize(cv2.convertScaleAbs(values[..., None] ** np.array(tint, np.float32), alpha=255), self.size)


def create_shadow(geometry: SceneGeometry) -> FrameFilter:
    """A person's shadow moves to and fro over the table."""
    rng, (x, y) = geometry.rng, geometry.get_offset_grid(geometry.corners.mean(axis=0))
    angle, depth, softness, period = rng.uniform((0, 0.35, 8, 6), (7, 0.6, 40, 16))
    along = x * np.cos(angle) + y * np.sin(angle) + 25 * np.sin(y / 90)

    def apply_filter(image: Picture, time: float) -> Picture:
        inside = 130 - np.abs(along - 230 * np.sin(2 * np.pi * time / period))
        light = 1 - depth * (np.tanh(inside / softness) + 1) / 2
        return cv2.multiply(image, geometry.upsample_layer(light, (0.92, 1, 1.06)), scale=1 / 255)

    return apply_filter


def create_glare(geometry: SceneGeometry) -> FrameFilter:
    """A lamp is reflected in the board."""
    rng = geometry.rng
    center = rng.dirichlet(np.ones(4) * 3) @ geometry.corners
    opacity = rng.uniform(0.55, 0.8) * np.exp(
        -np.square(geometry.get_offset_grid(center) / rng.uniform(55, 80)).sum(axis=0)
    )
    transmission, white = geometry.upsample_layer(1 - opacity), geometry.upsample_layer(opacity)
    return lambda image, _: cv2.add(cv2.multiply(image, transmission, scale=1 / 255), white)


def create_head(geometry: SceneGeometry) -> FrameFilter:
    """A player's head occludes a corner, sways there, and periodically withdraws."""
    (corner, outwards), radius = geometry.near_corner, 90 * geometry.pixels_per_mm
    hair = render_fur(geometry, (radius, radius), geometry.rng.uniform(20, 110) * np.array([0.5, 0.7, 1]))

    def apply_filter(image: Picture, time: float) -> Picture:
        retreat = np.clip(3 * np.cos(2 * np.pi * time / (4 * _ARRIVAL_SECONDS)) - 1.5, 0, 1.5)
        sway = 6 * geometry.pixels_per_mm * np.array([np.sin(time * 1.9), np.sin(time * 1.3)])
        return composite(image, hair, corner + outwards * radius * (1 + 2 * retreat) + sway)

    return apply_filter


def create_mug(geometry: SceneGeometry) -> FrameFilter:
    """A mug is placed at a near corner, where it occludes the board's edge."""
    (corner, outwards), (width, height) = geometry.near_corner, np.array([82, 120]) * geometry.pixels_per_mm
    across = np.sin(np.linspace(0.5, 2.7, int(width)))[None, :, None]
    body = np.repeat(across * geometry.rng.uniform(130, 240, 3), int(height), axis=0).astype(np.uint8)
    rim = (width / 2, width / 4), (width * 0.9, width * 0.45), 0
    sprite = cv2.ellipse(body, rim, (20, 40, 70), -1), np.ones(body.shape[:2], np.float32)
    position = corner + outwards * (width / 2, height / 2)
    return lambda image, time: composite(image, sprite, position) if time > _ARRIVAL_SECONDS else image


def create_mirror(_: SceneGeometry) -> FrameFilter:
    return lambda image, _: cv2.flip(image, 1)


def create_noise(geometry: SceneGeometry) -> FrameFilter:
    """The room is dim, and the camera raises its gain."""
    rng, (width, height) = geometry.rng, geometry.size
    level, strength = rng.uniform(0.4, 0.55), rng.uniform(5, 8)
    samples = rng.standard_normal((height * 2 // 3 + 64, width * 2 // 3 + 64, 3), np.float32)
    noise = cv2.resize(samples * 1.3 * strength, (width + 96, height + 96)).astype(np.int16)

    def apply_filter(image: Picture, _: float) -> Picture:
        x, y = rng.integers(96, size=2)
        return cv2.addWeighted(image, level, noise[y : y + height, x : x + width], 1, 0, dtype=cv2.CV_8U)

    return apply_filter


def create_hand_held(geometry: SceneGeometry) -> FrameFilter:
    """A hand-held phone drifts by about a centimeter, and trembles."""
    rates, phases = (
        np.array([0.5, 1.7, 5, 23]) * geometry.rng.uniform(0.8, 1.2, (3, 4)),
        geometry.rng.uniform(0, 7, (3, 4)),
    )

    def apply_filter(image: Picture, time: float) -> Picture:
        x, y, roll = np.sin(rates * time + phases) @ (9, 3.5, 1, 0.25)
        return _transform_image(image, np.array([x, y]) * geometry.pixels_per_mm, roll / 10)

    return apply_filter


def create_drift(geometry: SceneGeometry) -> FrameFilter:
    """The camera's stand sags, or the cloth is dragged: every few moves, the whole image slides slowly."""
    displacement = geometry.rng.choice([-1, 1], 2) * geometry.rng.uniform(8, 16, 2) * geometry.pixels_per_mm
    return lambda image, time: _transform_image(image, displacement * np.clip(-2 * np.cos(time / 4), -1, 1), 0)


DISTURBANCES: dict[str, Callable[[SceneGeometry], FrameFilter]] = {
    "shadow": create_shadow,
    "glare": create_glare,
    "head": create_head,
    "mug": create_mug,
    "mirror": create_mirror,
    "grain": create_noise,
    "hand-held": create_hand_held,
    "creep": create_drift,
}
CORNER_OCCLUDERS = {"head", "mug"}


def render_fur(geometry: SceneGeometry, radii: tuple[float, float], colour: Array) -> tuple[Picture, Array]:
    """Return a textured, slightly blurred oval and its alpha channel."""
    size = round(2.2 * radii[0]), round(2.2 * radii[1])
    strands = np.exp(0.25 * clouds(geometry.rng, size, 60, 8) + 0.25 * clouds(geometry.rng, size, 4, 4))
    oval = (size[0] / 2, size[1] / 2), (2 * radii[0], 2 * radii[1]), 0
    outline = cv2.ellipse(np.zeros(size[::-1], np.float32), oval, (1,), -1)
    return cv2.convertScaleAbs(strands * colour), cv2.blur(outline, (7, 7))


def composite(image: Picture, sprite: tuple[Picture, Array], center: Array) -> Picture:
    """Return `image` with `sprite`, a color image and its alpha channel, blended in around `center`."""
    colours, alpha = sprite
    corner = np.round(center - np.array(alpha.shape[::-1]) / 2).astype(int)
    (left, top), (right, bottom) = np.clip([corner, corner + alpha.shape[::-1]], 0, image.shape[1::-1])
    if left == right or top == bottom:
        return image
    target_area = np.s_[top:bottom, left:right]
    source_area = np.s_[top - corner[1] : bottom - corner[1], left - corner[0] : right - corner[0]]
    image = image.copy()
    image[target_area] = cv2.blendLinear(
        colours[source_area], image[target_area], alpha[source_area], 1 - alpha[source_area]
    )
    return image


def _transform_image(image: Picture, pixels: Array, degrees: float) -> Picture:
    height, width = image.shape[:2]
    motion = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    motion[:, 2] += pixels
    return cv2.warpAffine(image, motion, (width, height), borderMode=cv2.BORDER_REFLECT)
