"""Faults of real cameras, imitated on rendered frames. Each function returns a filter for one video."""

from collections.abc import Callable
from fractions import Fraction

import av
import cv2
import numpy as np

from scripts.films.disturbances import DISTURBANCES, FrameFilter, SceneGeometry
from vision.pictures import Picture

_LOW_BIT_RATE = 150_000


def create_color_cast(geometry: SceneGeometry) -> FrameFilter:
    """White balance is wrong throughout: usually the orange of a tungsten lamp, sometimes blue or green."""
    rng = geometry.rng
    log_gains = rng.choice([(-0.7, -0.25, 0), (0, -0.15, -0.5), (-0.3, 0, -0.3)], p=[0.6, 0.2, 0.2])
    matrix = np.diag(np.exp(log_gains * rng.uniform(0.7, 1.2)))
    return lambda image, _: cv2.transform(image, matrix)


def create_squash(geometry: SceneGeometry) -> FrameFilter:
    """A 16:9 sensor's image is squeezed into 4:3."""
    return _create_horizontal_scaling(geometry, 3 / 4)


def create_stretch(geometry: SceneGeometry) -> FrameFilter:
    """The image is a third too wide, as when 4:3 is stretched to 16:9."""
    return _create_horizontal_scaling(geometry, 4 / 3)


def create_orientation_change(geometry: SceneGeometry) -> FrameFilter:
    """A phone that points down changes its mind about which way is up, so the frame's width and height swap."""
    start_time = geometry.rng.uniform(5, 12)
    rotation = int(geometry.rng.choice([cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_90_COUNTERCLOCKWISE]))
    return lambda image, time: cv2.rotate(image, rotation) if time >= start_time else image


def create_night_mode(geometry: SceneGeometry) -> FrameFilter:
    """A security camera switches to monochrome for several seconds, with other contrast, and then back."""
    start_time, duration, gain, offset = geometry.rng.uniform((5, 4, 0.7, 10), (10, 9, 1.0, 45))
    matrix = np.tile([*(gain * geometry.rng.dirichlet((4, 8, 12))), offset], (3, 1))
    return lambda image, time: cv2.transform(image, matrix) if 0 <= time - start_time < duration else image


def create_led_bands(geometry: SceneGeometry) -> FrameFilter:
    """A dimmed LED lamp beats against the rolling shutter, and dark bands drift through the image."""
    band_count, depth, hertz = geometry.rng.uniform((2, 0.12, -1.5), (7, 0.35, 1.5))
    phases = np.linspace(0, band_count, geometry.size[1])

    def apply(image: Picture, time: float) -> Picture:
        gains = 1 - depth * (1 + np.tanh(2 * np.sin(2 * np.pi * (phases + hertz * time)))) / 2
        layer = cv2.resize((255 * gains).astype(np.uint8)[:, None, None].repeat(3, axis=2), geometry.size)
        return cv2.multiply(image, layer, scale=1 / 255)

    return apply


def create_background_blur(geometry: SceneGeometry) -> FrameFilter:
    """A video-call effect blurs all but an oval that it takes for a person, and the oval's edge wavers."""
    rng, sigma = geometry.rng, geometry.rng.uniform(1.5, 3.5) * geometry.pixels_per_mm
    center, axes = geometry.corners.mean(axis=0), np.ptp(geometry.corners, axis=0) * rng.uniform(0.8, 1.05)

    def apply(image: Picture, _: float) -> Picture:
        oval = tuple((center + rng.normal(0, 2, 2)) / 8), tuple(axes / 8), 0
        mask = cv2.ellipse(np.zeros((geometry.size[1] // 8, geometry.size[0] // 8), np.float32), oval, (1,), -1)
        weights = cv2.resize(cv2.blur(mask, (5, 5)), geometry.size)
        return cv2.blendLinear(image, cv2.GaussianBlur(image, (0, 0), sigma), weights, 1 - weights)

    return apply


def create_smear(geometry: SceneGeometry) -> FrameFilter:
    """Packets are lost every few seconds: until the next keyframe, one row is repeated down the rest of the image."""
    rng = geometry.rng
    start_time, duration, row = rng.uniform(3, 6), 0.0, 0

    def apply(image: Picture, time: float) -> Picture:
        nonlocal start_time, duration, row
        if time >= start_time + duration:
            start_time, duration = time + rng.uniform(1, 5), rng.uniform(0.2, 1)
            row = int(rng.uniform(0.2, 0.8) * len(image))
        if time < start_time:
            return image
        return cv2.copyMakeBorder(image[:row], 0, len(image) - row, 0, 0, cv2.BORDER_REPLICATE)

    return apply


def create_low_bit_rate(geometry: SceneGeometry) -> FrameFilter:
    """Each frame passes through H.264 at 150 kbit/s, with a keyframe every 30 frames."""
    encoder, decoder = av.CodecContext.create("libx264", "w"), av.CodecContext.create("h264", "r")
    assert isinstance(encoder, av.VideoCodecContext) and isinstance(decoder, av.VideoCodecContext)
    encoder.width, encoder.height, encoder.pix_fmt = *geometry.size, "yuv420p"
    encoder.bit_rate, encoder.gop_size, encoder.framerate = _LOW_BIT_RATE, 30, Fraction(15)
    encoder.time_base = Fraction(1, 15)
    encoder.options = {"tune": "zerolatency", "preset": "veryfast"}
    encoder.thread_count = decoder.thread_count = 1

    def apply(image: Picture, _: float) -> Picture:
        (packet,) = encoder.encode(av.VideoFrame.from_ndarray(image, "bgr24"))
        return np.ascontiguousarray(decoder.decode(packet)[0].to_ndarray(format="bgr24"))

    return apply


def create_warm_up(geometry: SceneGeometry) -> FrameFilter:
    """The video opens black. Exposure then rises, overshoots and settles, and white balance follows it."""
    black_seconds, time_constant = geometry.rng.uniform((0.2, 0.2), (0.6, 0.45))
    initial_cast = geometry.rng.normal(0, 0.25, 3)

    def apply(image: Picture, time: float) -> Picture:
        progress = max(time - black_seconds, 0) / time_constant
        exposure = 1 - np.exp(-progress) * np.cos(1.5 * progress)
        return cv2.transform(image, np.diag(exposure * np.exp(initial_cast * np.exp(-progress / 2))))

    return apply


def _create_horizontal_scaling(geometry: SceneGeometry, factor: float) -> FrameFilter:
    size = round(geometry.size[0] * factor / 2) * 2, geometry.size[1]
    return lambda image, _: cv2.resize(image, size, interpolation=cv2.INTER_AREA)


CAMERA_FAULTS: dict[str, Callable[[SceneGeometry], FrameFilter]] = {
    "color-cast": create_color_cast,
    "squashed": create_squash,
    "stretched": create_stretch,
    "orientation-change": create_orientation_change,
    "night-mode": create_night_mode,
    "led-bands": create_led_bands,
    "background-blur": create_background_blur,
    "smear": create_smear,
    "low-bit-rate": create_low_bit_rate,
    "warm-up": create_warm_up,
}
FILTERS = DISTURBANCES | CAMERA_FAULTS
"""Everything that can be applied to a rendered video."""
