"""Model folders of each format, on the labelled image set."""

import shutil
from pathlib import Path

import pytest

from rules.errors import BadInput
from vision.detection.eye import Eye
from vision.detection.networks import SHIPPED_MODEL, SOURCE_DIGEST_KEY, load_network
from vision.evaluation.scoring import compute_metrics, evaluate_set
from vision.labelled.sets import open_set

IMAGES = open_set(Path(__file__).parents[3] / "datasets" / "tables")[:4]


def scores(eye):
    return {name: share for name, (share, _) in compute_metrics(list(evaluate_set(eye, IMAGES))).items()}


def test_the_8_bit_copies_read_as_well_as_the_networks_that_training_goes_on_from(eye, tmp_path):
    for name in ("finder.onnx", "reader.onnx", "stacks.onnx", "calibration.json"):
        shutil.copy(SHIPPED_MODEL / name, tmp_path)
    quick, whole = scores(eye), scores(Eye(tmp_path))
    for name in ("precision", "recall", "size", "colour"):
        assert quick[name] == pytest.approx(whole[name], abs=0.05)


def test_a_folder_that_has_lost_its_stack_classifier_names_the_file(tmp_path):
    shutil.copytree(SHIPPED_MODEL, tmp_path, ignore=shutil.ignore_patterns("stacks.*"), dirs_exist_ok=True)
    with pytest.raises(BadInput, match=r"stacks\.onnx is missing"):
        Eye(tmp_path)


def is_8_bit(path):
    return SOURCE_DIGEST_KEY in load_network(path, []).get_modelmeta().custom_metadata_map


def test_the_shipped_model_plays_its_8_bit_copies():
    paths = [path for path in SHIPPED_MODEL.glob("*.onnx") if ".int8" not in path.name]
    assert paths
    assert all(map(is_8_bit, paths))


def test_a_replaced_network_is_played_in_place_of_the_old_8_bit_copy(tmp_path):
    shutil.copy(SHIPPED_MODEL / "finder.int8.onnx", tmp_path)
    assert is_8_bit(tmp_path / "finder.onnx")
    doc_string_field = b"\x32\x03new"  # Appending it to the protobuf makes another valid model.
    (tmp_path / "finder.onnx").write_bytes((SHIPPED_MODEL / "finder.onnx").read_bytes() + doc_string_field)
    assert load_network(tmp_path / "finder.onnx", ["boxes"]).get_modelmeta().description == "new"
