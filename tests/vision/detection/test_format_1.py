"""A model directory of format 1: its classifier takes no white point, and has no class for an unreadable die."""

import shutil
from pathlib import Path

import numpy as np
import onnx

from companion_web import api

ROOT = Path(__file__).parents[3]
OUTPUT_SHAPES = {"kind": [4], "face": [13], "bottom": [3], "above": [4, 3, 4], "colours": [5, 11], "geometry": [5]}


def write_constant_classifier(path, **class_indexes):
    """Write a graph with the input and outputs of format 1, which gives every crop the classes in `class_indexes`."""
    nodes = [
        onnx.helper.make_node("Shape", ["pictures"], ["batch_size"], end=1),
        onnx.helper.make_node("ConstantOfShape", ["batch_size"], ["zeros"]),
        onnx.helper.make_node("Cast", ["zeros"], ["row_indexes"], to=onnx.TensorProto.INT64),
    ]
    rows, outputs = [], []
    for name, shape in OUTPUT_SHAPES.items():
        row = np.zeros([1, *shape], np.float32)
        if name == "geometry":
            row[0] = 0, 0.4, 0, -0.7, -0.7
        else:
            row[..., class_indexes.get(name, 0)] = 20
        rows.append(onnx.numpy_helper.from_array(row, f"{name}_row"))
        nodes.append(onnx.helper.make_node("Gather", [f"{name}_row", "row_indexes"], [name]))
        outputs.append(onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["count", *shape]))
    crops = onnx.helper.make_tensor_value_info("pictures", onnx.TensorProto.FLOAT, ["count", 3, 64, 64])
    graph = onnx.helper.make_graph(nodes, "classifier", [crops], outputs, rows)
    onnx.save(onnx.helper.make_model(graph, ir_version=8, opset_imports=[onnx.helper.make_opsetid("", 17)]), path)


def read_image(model_directory, **class_indexes):
    shutil.copy(ROOT / "vision" / "model" / "finder.int8.onnx", model_directory)
    write_constant_classifier(model_directory / "reader.int8.onnx", **class_indexes)
    return api.PictureReader(model=model_directory, cards=False).read(ROOT / "datasets" / "tables" / "000.jpg")


def test_its_die_faces_are_read(tmp_path):
    reading = read_image(tmp_path, kind=3, face=4)
    assert ({die.face for die in reading.dice}, len(reading.pieces)) == ({5}, 0)


def test_its_colours_are_read_with_no_stack_classifier(tmp_path):
    reading = read_image(tmp_path, kind=1, colours=0)
    assert ({str(piece.colour) for piece in reading.pieces}, len(reading.dice)) == ({"red"}, 0)
