import json

import numpy as np
import pytest

from rules.errors import BadInput
from vision.cutouts import COLOURS
from vision.detection.calibration import CALIBRATION_FILE, Calibration
from vision.detection.detection import Detection

A_STACK, A_DIE = (0.1, 0.9, 0, 0), (0.1, 0, 0, 0.9)


def test_a_folder_of_format_1_keeps_the_chances_that_it_had(tmp_path):
    [chance] = Calibration.of_model(tmp_path).chances(np.array([0.8]), np.array([A_DIE]), 1)
    odds = 4**0.88 * 9**0.53 * 0.33
    assert chance == pytest.approx(odds / (1 + odds), abs=0.005)


def test_a_saved_calibration_judges_stacks_and_dice_apart(tmp_path):
    Calibration((1, 0, 0), (0, 1, 0), (1,) * len(COLOURS)).save(tmp_path)
    chances = Calibration.of_model(tmp_path).chances(np.array([0.3, 0.3]), np.array([A_STACK, A_DIE]), 1)
    assert chances == pytest.approx([0.3, 0.9])


def test_a_calibration_is_read_as_it_was_saved_and_may_lack_what_only_adds_to_it(tmp_path):
    whole = Calibration(stacks_in_patterns=(0.5, -6), dice_in_company=(-2, 5), second_opinion=0.4)
    whole.save(tmp_path)
    assert Calibration.of_model(tmp_path) == whole
    stored = json.loads((tmp_path / CALIBRATION_FILE).read_text(encoding="utf-8"))
    needed = {name: stored[name] for name in ("format", "stacks", "dice", "colours")}
    (tmp_path / CALIBRATION_FILE).write_text(json.dumps(needed), encoding="utf-8")
    assert Calibration.of_model(tmp_path) == Calibration()


def thing(kind, width, real):
    nowhere = np.zeros(2)
    return Detection(np.zeros(4), nowhere, nowhere, width, real, np.array(kind), *[nowhere] * 4, score=real)


@pytest.mark.parametrize(
    ("other", "believed"),
    [((A_DIE, 42, 0.95), True), ((A_DIE, 90, 0.95), False), ((A_DIE, 42, 0.1), False), ((A_STACK, 42, 0.95), False)],
)
def test_a_faint_die_is_believed_only_beside_a_plain_one_of_its_size(tmp_path, other, believed):
    Calibration(dice_in_company=(-2, 5)).save(tmp_path)
    weighed = Calibration.of_model(tmp_path).in_company([thing(A_DIE, 40, 0.5), thing(*other)])
    [faint] = [each for each in weighed if each.width == 40]
    assert faint.real > 0.8 if believed else faint.real < 0.2


def test_in_a_part_of_a_picture_company_can_only_help():
    calibration = Calibration(dice_in_company=(-2, 5))
    [alone] = calibration.in_company([thing(A_DIE, 40, 0.5)], in_part=True)
    faint, _ = calibration.in_company([thing(A_DIE, 40, 0.5), thing(A_DIE, 40, 0.95)], in_part=True)
    assert alone.real == pytest.approx(0.5)
    assert faint.real > 0.8


def test_company_changes_nothing_in_a_folder_of_format_1_or_an_empty_picture(tmp_path):
    calibration = Calibration.of_model(tmp_path)
    weighed = calibration.in_company([thing(A_DIE, 40, 0.9), thing(A_DIE, 40, 0.5)])
    assert [each.real for each in weighed] == pytest.approx([0.9, 0.5])
    assert calibration.in_company([]) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{", "damaged"), ("[]", "damaged"), ('{"format": 2, "stacks": [1]}', "damaged"), ('{"format": 3}', "format 3")],
)
def test_a_calibration_that_cannot_be_used_is_named(tmp_path, text, cause):
    (tmp_path / CALIBRATION_FILE).write_text(text, encoding="utf-8")
    with pytest.raises(BadInput, match=cause):
        Calibration.of_model(tmp_path)
