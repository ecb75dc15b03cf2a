import cv2
import numpy as np
import pytest

from vision.cutouts import COCKED, UNREADABLE
from vision.synthetic.camera import Pinhole
from vision.synthetic.dice import HELD_OUT_STUFF, STUFFS, die, pip_die
from vision.synthetic.raytrace import Lighting
from vision.synthetic.render import draw_over
from vision.training.examples import target_of

FROM_ABOVE = Pinhole.aimed_at((0, 0), distance=2000, elevation=90, bearing=0, pixels_per_mm=5, size=(160, 160))
EVEN_LIGHT = Lighting(np.array([[0.8, 0, 0.6]]), np.zeros(1), np.full(1, 0.1), 1.0, 0.0, np.zeros((2, 3)))


def drawn(thing):
    return draw_over(np.zeros((160, 160, 3), np.float32), [thing], FROM_ABOVE, EVEN_LIGHT).light


@pytest.mark.parametrize("seed", range(4))
def test_a_die_shows_as_many_pips_as_its_label_says(seed):
    make = pip_die(np.random.default_rng(seed), "black")
    for face in range(1, 7):
        bright = drawn(make.showing(face).set_down(0, 0)).max(axis=2) > 0.25
        _, _, blobs, _ = cv2.connectedComponentsWithStats(bright.astype(np.uint8))
        assert (blobs[1:, cv2.CC_STAT_AREA] > 12).sum() == face


@pytest.mark.parametrize("seed", range(6))
def test_a_die_rests_on_the_table_inside_its_box(seed):
    thing = die(np.random.default_rng(seed), UNREADABLE if seed % 2 else 3).set_down(0, 0, 0.4)
    rows, columns = np.nonzero(drawn(thing).any(axis=2))
    left, top, right, bottom = target_of(thing, FROM_ABOVE, 1).box
    assert left - 2 <= columns.min() and columns.max() <= right + 2
    assert top - 2 <= rows.min() and rows.max() <= bottom + 2
    assert thing.axis[0, 2] == pytest.approx(0, abs=0.1)


def test_a_die_is_labelled_by_how_far_it_is_tilted():
    make = pip_die(np.random.default_rng(0))
    assert [target_of(make.showing(4, tilt), FROM_ABOVE, 1).face for tilt in (0, 0.3, 0.7)] == [4, None, COCKED]


def test_one_kind_of_die_is_kept_out_of_training():
    assert HELD_OUT_STUFF not in STUFFS
