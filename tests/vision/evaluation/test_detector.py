"""mAP, and the decoding of Ultralytics' two output layouts. scripts/check_ultralytics.py uses a real model."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from companion_web.cli import main
from rules.errors import BadInput
from vision.evaluation.average_precision import compute_mean_average_precision, match_boxes
from vision.evaluation.yolo_detector import YoloDetector
from vision.labelled.json_file import write_labels
from vision.labelled.labels import DieLabel, Labels, PieceLabel
from vision.labelled.sets import open_set
from vision.labelled.yolo_rows import Row

TABLES = Path(__file__).parents[3] / "datasets" / "tables"
TRUTH = Labels("", dice=(DieLabel(5, 5, 4, (0, 0, 10, 10)), DieLabel(25, 5, 4, (20, 0, 30, 10))))


def compute_map(truth, *predictions):
    rows = [Row(replace(label_class, confidence=confidence), box) for label_class, confidence, box in predictions]
    metrics = compute_mean_average_precision([match_boxes(truth, rows, (100, 100))])
    return [value for value, _ in metrics.values()]


def test_average_precision_follows_the_coco_definition():
    die = DieLabel(0, 0, 4)
    exact, ghost, loose = (die, 0.9, (0, 0, 10, 10)), (die, 0.8, (50, 50, 60, 60)), (die, 0.7, (20, 0, 30, 7.2))
    both, first_only = (51 + 50 * 2 / 3) / 101, 51 / 101
    assert compute_map(TRUTH, exact, ghost, loose) == pytest.approx([both, (both + first_only) / 2])
    assert compute_map(TRUTH, exact, exact) == pytest.approx([first_only] * 2)
    assert compute_map(TRUTH, (DieLabel(0, 0, 3), 0.9, (0, 0, 10, 10))) == [0, 0]
    for lenient in (replace(TRUTH, complete=False), replace(TRUTH, ignored=((40, 40, 70, 70),))):
        assert compute_map(lenient, exact, ghost, loose)[0] == 1


def test_only_labelled_attributes_and_boxed_labels_count():
    truth = Labels("", pieces=(PieceLabel(5, 5, "large", box=(0, 0, 10, 10)),))
    assert compute_map(truth, (PieceLabel(0, 0, "large", "red", "upright"), 0.9, (0, 0, 10, 10))) == [1, 1]
    assert match_boxes(Labels("", pieces=(PieceLabel(5, 5),)), [], (100, 100)) is None


def write_constant_model(path, output, names, end2end):
    value = numpy_helper.from_array(np.array([output], np.float32))
    graph = helper.make_graph(
        [helper.make_node("Constant", [], ["output0"], value=value)],
        "constant",
        [helper.make_tensor_value_info("images", onnx.TensorProto.FLOAT, [1, 3, 640, 640])],
        [helper.make_tensor_value_info("output0", onnx.TensorProto.FLOAT, None)],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    helper.set_model_props(
        model, {"task": "detect", "names": str(names), "imgsz": "[640, 640]", "end2end": str(end2end)}
    )
    onnx.save(model, path)
    return path


@pytest.mark.parametrize("end2end", [False, True])
def test_see_and_evaluate_use_an_ultralytics_export(tmp_path, capsys, end2end):
    path, labels = open_set(TABLES)[1]
    piece = labels.pieces[0]
    write_labels(tmp_path, [replace(labels, file=str(path), pieces=(piece,), dice=())], "a test")
    box = np.array(piece.box) / 2 + (0, 140) * 2  # 1280 by 720, letterboxed in 640 by 640
    centred = [*(box[:2] + box[2:]) / 2, *(box[2:] - box[:2])]
    raw = np.array([[*centred, 0.9, 0.3], [*centred, 0.8, 0], [9, 200, 9, 9, 0, 0.1]]).T
    output = [[*box, 0.9, 0], [*box, 0.3, 1], [0, 0, 0, 0, 0, 0]] if end2end else raw
    model = write_constant_model(tmp_path / "best.onnx", output, {0: "queen", 1: "small"}, end2end)
    with pytest.raises(BadInput, match=r'"queen" is unknown.*--classes'):
        YoloDetector(model)
    (tmp_path / "names.yaml").write_text(f"queen: {piece.size} {piece.colour} {piece.pose}")
    flags = ["--detector", str(model), "--classes", str(tmp_path / "names.yaml"), "--json"]

    assert main(["see", str(path), "--board", "chessboard", *flags]) == 0
    [read] = json.loads(capsys.readouterr().out)["pieces"]
    assert (read["colour"], read["box"]) == (piece.colour, pytest.approx(piece.box, abs=0.1))

    assert main(["evaluate", str(tmp_path), "--compare", "shipped", "--report", str(tmp_path / "r.html"), *flags]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [result[name] for name in ("precision", "cell", "map50", "map50_95")] == [1, 1, 1, 1]
    # The image shows more pieces than this set lists, and the shipped model finds them.
    assert (result["compared"]["precision"] < 0.5, result["compared"]["worse"]) == (True, 1)


def test_another_file_is_refused_with_the_export_command(tmp_path):
    (tmp_path / "best.pt").write_bytes(b"PK")
    with pytest.raises(BadInput, match="yolo export"):
        YoloDetector(tmp_path / "best.pt")
