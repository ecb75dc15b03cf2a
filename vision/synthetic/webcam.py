"""What a cheap camera under a bad lamp makes of a render."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.pictures import Array, Picture
from vision.synthetic.colours import GAMMA, clouds


@dataclass(frozen=True)
class Webcam:
    gain: Array
    """Exposure, white balance and uneven light, for each pixel or for all."""
    glare: Array
    blur: float = 0.6
    sharpen: float = 0
    contrast: float = 0
    saturation: float = 1
    noise: float = 1.5

    @staticmethod
    def random(rng: Generator, size: tuple[int, int], harshness: float = 1) -> Webcam:
        warmth, green = rng.normal(0.06, 0.2) * harshness, rng.normal(0, 0.05) * harshness
        exposure = np.clip(rng.normal(-0.15, 0.45), -1.6, 0.5) - (rng.random() < 0.1)
        uneven = clouds(rng, size, 3, 3) * rng.uniform(0, 0.25)
        if rng.random() < 0.15:
            uneven -= np.clip(clouds(rng, size, 4, 4) * 4, 0, 1) * rng.uniform(0.2, 0.8)
        return Webcam(
            gain=np.exp((uneven + float(exposure)) * harshness)
            * np.exp([-warmth, green, warmth * 0.6], dtype=np.float32),
            glare=np.maximum(clouds(rng, size, 3, 3) + 0.5, 0) * float(rng.exponential(0.012) * harshness),
            blur=0.35 + rng.exponential(0.4) * harshness,
            sharpen=rng.uniform(0, 1.2) * (rng.random() < 0.4),
            contrast=rng.uniform(-0.2, 0.7) * harshness,
            saturation=1 + rng.uniform(-0.25, 0.3) * harshness,
            noise=rng.exponential(2.2) * harshness,
        )

    def take(self, light: Array, rng: Generator) -> Picture:
        light = cv2.GaussianBlur((light * self.gain + self.glare).astype(np.float32), (0, 0), self.blur)
        shown = np.linspace(0, 1, 4096) ** (1 / GAMMA)
        curve = shown + self.contrast * (shown * shown * (3 - 2 * shown) - shown)
        picture = (curve * 255).astype(np.float32)[(np.clip(light, 0, 1) * 4095).astype(np.uint16)]
        picture = cv2.transform(
            picture, np.eye(3) * self.saturation + (1 - self.saturation) * np.array([0.1, 0.6, 0.3])
        )
        height, width = picture.shape[:2]
        picture += (
            cv2.resize(rng.standard_normal((height * 2 // 3, width * 2 // 3, 3), np.float32), (width, height))
            * self.noise
        )
        if self.sharpen:
            picture = cv2.addWeighted(
                picture, 1 + self.sharpen, cv2.GaussianBlur(picture, (0, 0), 1.4), -self.sharpen, 0
            )
        return np.asarray(np.clip(picture, 0, 255), np.uint8)
