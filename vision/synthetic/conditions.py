"""Samples the viewpoint, the lighting and the camera faults of a training tile."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.pictures import Array, Picture
from vision.synthetic.bad_light import in_bad_light
from vision.synthetic.camera import Pinhole
from vision.synthetic.raytrace import Lighting
from vision.synthetic.render import any_lighting
from vision.synthetic.webcam import Webcam

_OVERHEAD_ELEVATION = 72


def sample_camera(
    rng: Generator, target: tuple[float, float], scale: float, size: int, view_shares: tuple[float, float]
) -> Pinhole:
    """Return a camera with `scale` pixels per mm. `view_shares` are the probabilities of an overhead and a low view."""
    view, is_distant = rng.random(), rng.random() < 0.3
    roll = rng.normal(0, 10) if rng.random() < 0.92 else rng.uniform(0, 360)
    if view < view_shares[0]:
        elevation, roll = rng.triangular(_OVERHEAD_ELEVATION, 90, 90), rng.uniform(0, 360)
    elif view < sum(view_shares):
        elevation, is_distant = rng.uniform(17, 36), True  # A wide lens would see the horizon.
    else:
        elevation = rng.triangular(24, 48, 85)
    return Pinhole.aimed_at(
        target,
        distance=(rng.uniform(3, 9) if is_distant else rng.uniform(1.3, 3)) * size / scale + 60,
        elevation=elevation,
        bearing=rng.uniform(0, 360),
        pixels_per_mm=scale,
        size=(size, size),
        roll=roll,
    )


def sample_lighting(rng: Generator, camera: Pinhole) -> tuple[Lighting, float]:
    """Return lamps, diffuse light, a flash or a low sun, and the strength of its shadows from 0 to 1."""
    lighting, draw = any_lighting(rng), rng.random()
    is_overhead = -camera.axes[2, 2] > np.sin(np.radians(_OVERHEAD_ELEVATION))
    if draw < (0.4 if is_overhead else 0.15):
        ambient = rng.uniform(0.85, 0.99)
        strengths = lighting.strengths * (1 - ambient) / (1 - lighting.ambient)
        diffuse = lighting._replace(strengths=strengths, ambient=ambient, room=rng.uniform(0.15, 1.1))
        return diffuse, rng.uniform(0.03, 0.55)
    if draw > 0.86:
        elevation, bearing = np.radians(rng.uniform(18, 35)), rng.uniform(0, 2 * np.pi)
        sun = np.array([np.cos(bearing), np.sin(bearing), np.tan(elevation)])
        direction = sun if draw > 0.93 else rng.normal(-camera.axes[2], 0.04)
        direction = direction / np.linalg.norm(direction)
        strength = (1 - lighting.ambient) / max(direction[2], 0.2)
        lighting = lighting._replace(
            directions=direction[None], strengths=np.array([strength]), spreads=rng.uniform(0.03, 0.15, 1)
        )
    return lighting, min(rng.uniform(0.6, 1.6), 1)


def capture_image(rng: Generator, light: Array, scale: float) -> Picture:
    """Return what a good or a cheap camera records of the linear `light`, which has `scale` pixels per mm."""
    height, width = light.shape[:2]
    if rng.random() < 0.2:
        webcam = Webcam.random(rng, (width, height), rng.uniform(0.1, 0.5))
        return replace(webcam, blur=rng.uniform(0.2, 0.5)).take(light, rng)
    light = in_bad_light(rng, light)
    if rng.random() < 0.14:
        light = light * _sample_colour_cast(rng)
    if rng.random() < 0.4:  # Sensors and lamps differ in their spectra, which shifts hues and leaves greys alone.
        crosstalk = rng.normal(0, 0.035, (3, 3))
        light = cv2.transform(light, np.eye(3) + crosstalk - crosstalk.mean(axis=1, keepdims=True))
    if rng.random() < 0.1:
        light = _defocus_image(light, rng.uniform(0.6, 1.3) * min(scale, 4))
    image = Webcam.random(rng, (width, height), rng.uniform(0.25, 1.1)).take(light, rng)
    if rng.random() < 0.08:  # A phone's noise reduction.
        image = cv2.bilateralFilter(image, 5, rng.uniform(15, 60), 3)
    if scale > 1.6 and rng.random() < 0.1:
        image = _reduce_resolution(image, rng.uniform(1, 1.5) / scale, int(rng.integers(55, 95)))
    return image


def _sample_colour_cast(rng: Generator) -> Array:
    """Return blue, green and red gains for a failed white balance: tungsten, shade, or a tinted lamp."""
    warmth = rng.uniform(0.3, 0.9) if rng.random() < 0.65 else rng.uniform(-0.55, 0)
    return np.exp([-warmth, rng.normal(0, 0.1), warmth * 0.5], dtype=np.float32)


def _defocus_image(light: Array, radius: float) -> Array:
    kernel = np.clip(radius + 0.5 - np.hypot(*np.mgrid[-6:7, -6:7]), 0, 1).astype(np.float32)
    return np.asarray(cv2.filter2D(light, -1, kernel / kernel.sum()))


def _reduce_resolution(image: Picture, zoom: float, quality: int) -> Picture:
    """Return `image` at its own size, after storage as a JPEG at `zoom` times that size."""
    small = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    _, encoded = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return cv2.resize(np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR)), image.shape[1::-1])
