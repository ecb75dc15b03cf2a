"""Writes a network as an ONNX file that serves both for play and for further training."""

import copy
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from rules.files import replace_atomically
from vision.training.checkpoints import HALF_SUFFIX


def export_onnx(
    network: nn.Module, path: Path, inputs: Mapping[str, Tensor], outputs: Sequence[str], axes: Mapping[int, str]
) -> None:
    """Store the weights unfused, by name and in 16 bits. ONNX Runtime widens and fuses them as it loads.

    `inputs` are example values, and `axes` names their dynamic dimensions. `network` is left as it is.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with replace_atomically(path) as temporary_path:
        torch.onnx.export(
            copy.deepcopy(network).eval().cpu(),
            tuple(inputs.values()),
            temporary_path,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: dict(axes) for name in inputs},
            do_constant_folding=False,
            opset_version=17,
            dynamo=False,
        )
        model = onnx.load(temporary_path)
        _store_in_half_precision(model.graph)
        for node in model.graph.node:
            node.doc_string = ""
        onnx.save(model, temporary_path)


def _store_in_half_precision(graph: onnx.GraphProto) -> None:
    for tensor in graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.dims) > 1:
            name, values = tensor.name, numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(numpy_helper.from_array(values, name + HALF_SUFFIX))
            graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
