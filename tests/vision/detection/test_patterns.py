"""A cloth's motifs are told from pyramids by their twins."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from vision.detection.calibration import Calibration
from vision.detection.detection import Detection
from vision.detection.eye import Eye
from vision.detection.networks import SHIPPED_MODEL
from vision.detection.patterns import refused_twins
from vision.synthetic.cloths import triangle_cloth

REFUSED, BELIEVED = (1, 0, 0, 0), (0, 1, 0, 0)


def at(left, kind):
    box, nowhere = np.array([left, 10.0, left + 20, 30]), np.zeros(2)
    return Detection(box, nowhere, nowhere, 20, 0.5, np.array(kind), *[nowhere] * 4)


@pytest.fixture
def picture():
    """A motif at every 40 pixels, but for another thing at 130."""
    motif, other = np.random.default_rng(0).integers(256, size=(2, 40, 40, 3), dtype=np.uint8)
    return np.hstack([motif, motif, motif, other])


def test_only_twins_that_were_refused_count_against_a_thing(picture):
    twins = refused_twins(picture, [at(10, BELIEVED), at(50, REFUSED), at(90, REFUSED), at(130, BELIEVED)])
    assert twins == pytest.approx(np.log([3, 2, 2, 1]), abs=0.01)
    assert refused_twins(picture, [at(left, BELIEVED) for left in (10, 50, 90)]) == pytest.approx([0, 0, 0])


def test_a_second_box_round_one_thing_is_no_twin(picture):
    assert refused_twins(picture, [at(10, BELIEVED), at(10, REFUSED)]) == pytest.approx([0, 0])
    assert not len(refused_twins(picture, []))


def test_bare_cloths_show_far_fewer_ghosts_for_it(eye, tmp_path):
    shutil.copytree(SHIPPED_MODEL, tmp_path, dirs_exist_ok=True)
    replace(Calibration.of_model(tmp_path), stacks_in_patterns=(0, 0), dice_in_patterns=(0, 0)).save(tmp_path)
    rng = np.random.default_rng(0)
    cloths = [triangle_cloth(rng)[:256, :256] for _ in range(26)][18:]  # The earlier ones fool neither.
    now, without = (
        sum(seen.real > 0.7 for cloth in cloths for seen in each.look(cloth)) for each in (eye, Eye(tmp_path))
    )
    assert now < without / 2
