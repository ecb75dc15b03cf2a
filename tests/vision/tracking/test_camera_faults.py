"""No occlusion outlives its cause, and a camera's faults change no reading."""

import cv2
import numpy as np
import pytest

from tests.vision.tracking.test_untidy import AFTER, Table, _film, move
from vision.synthetic.film import FPS


def darken_one_side(image):
    """As a lamp that is switched on later leaves it: too dark to show the squares."""
    return cv2.convertScaleAbs(image * np.where(np.arange(image.shape[1]) < 330, 0.04, 1)[:, None])


def convert_to_grey(image):
    return cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


@pytest.mark.parametrize(
    "apply_fault",
    [
        lambda image, time: darken_one_side(image) if 0.5 < time < 2 else image,
        lambda image, time: convert_to_grey(image) if time > 0.5 else image,
        lambda image, time: cv2.convertScaleAbs(image * (0.5, 0.8, 1.15)),
    ],
    ids=["light returns", "night mode", "orange cast"],
)
def test_a_move_is_read_after_a_change_of_light_or_colour(eye, apply_fault):
    table = Table(eye, apply_fault)
    table.see([_film().picture] * 3 * FPS)
    last = table.play()[-1]
    assert (last.table, last.hidden) == (AFTER, frozenset())


def test_the_networks_wait_for_a_blur_to_pass_but_not_for_ever(eye):
    frames, last = move()
    for blurred_seconds, is_read_while_blurred in ((1, False), (4, True)):
        table = Table(eye)
        readings = table.see([*frames[:-4], *[cv2.GaussianBlur(last, (0, 0), 3)] * blurred_seconds * FPS])
        assert bool(readings) == is_read_while_blurred
        assert [*readings, *table.see([last] * FPS)][-1].table == AFTER
