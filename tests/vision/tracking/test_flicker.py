import numpy as np
import pytest

from tests.vision.tracking.test_untidy import _film, move
from vision.synthetic.film import FPS
from vision.tracking.config import TrackerConfig
from vision.tracking.scene.flicker import FlickerFilter


def filter_frames(frames):
    flicker = FlickerFilter(TrackerConfig())
    return [flicker.remove_bands(frame, index / FPS) for index, frame in enumerate(frames)]


@pytest.mark.parametrize(("band_count", "hertz"), [(2, 0.5), (6, -1.4)])
def test_drifting_bands_are_removed(band_count, hertz):
    image = _film().picture
    phases = np.linspace(0, band_count, len(image))[:, None, None]
    gains = (0.8 + 0.2 * np.sin(2 * np.pi * (phases + hertz * index / FPS)) for index in range(5 * FPS))
    frames = [(image * gain).astype(np.uint8) for gain in gains]
    banded_error, error = (np.abs(each[-1] - 0.8 * image).mean() for each in (frames, filter_frames(frames)))
    assert error < banded_error / 4


def test_a_hand_a_shaking_camera_and_a_dimming_lamp_are_left_alone():
    frames, last = move()
    shaken = [np.roll(last, 3 * (index % 3), axis=0) for index in range(2 * FPS)]
    dimmed = [(last * gain).astype(np.uint8) for gain in np.linspace(1, 0.4, 2 * FPS)]
    for sequence in (frames, shaken, dimmed):
        assert all(result is frame for result, frame in zip(filter_frames(sequence), sequence, strict=True))
