"""Makes the 8-bit copy of a model, which plays about three times as fast."""

import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static
from torch import Tensor

from vision.detection.networks import SOURCE_DIGEST_KEY, compute_digest, get_quantized_path
from vision.pictures import Array

_QUANTIZED_NODES = re.compile(r"/backbone|/neck/neck\.[02]|MatMulBnFusion|/model\.[0-7]|/model\.8/cv.\../cv.\..\.[01]")
"""All but the last layers, which are cheap, and whose outputs need more than eight bits."""


class _BatchReader(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, batches: Iterable[dict[str, Tensor]]) -> None:
        self._feeds = ({name: values.cpu().numpy() for name, values in batch.items()} for batch in batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def quantize(path: Path, batches: Iterable[dict[str, Tensor]]) -> None:
    """Write the 8-bit copy of the network at `path`. `batches` of typical inputs set the activations' ranges."""
    with TemporaryDirectory() as directory:
        fused_path, options = Path(directory, "fused.onnx"), onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(fused_path)
        onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        model = onnx.load(fused_path)
        _fold_first_layer(model.graph)
        helper.set_model_props(model, {SOURCE_DIGEST_KEY: compute_digest(path)})
        onnx.save(model, fused_path)
        quantize_static(
            fused_path,
            get_quantized_path(path),
            _BatchReader(batches),
            nodes_to_quantize=[node.name for node in model.graph.node if _QUANTIZED_NODES.match(node.name)],
            per_channel=True,
            # Without it, sums overflow on processors that lack the VNNI instructions.
            reduce_range=True,
            activation_type=QuantType.QUInt8,
        )


def _fold_first_layer(graph: onnx.GraphProto) -> None:
    """Replace the 7 by 7 convolution of stride 2 with an equivalent 4 by 4 one on blocks of four pixels.

    ONNX Runtime has no quick 8-bit kernel for three channels, and would spend most of its memory on that one layer.
    """
    first = next(node for node in graph.node if node.op_type == "Conv")
    stored = next(each for each in graph.initializer if each.name == first.input[1])
    if stored.dims[1:] != [3, 7, 7]:
        return
    even = np.pad(numpy_helper.to_array(stored), ((0, 0), (0, 0), (1, 0), (1, 0)))
    folded = even.reshape(-1, 3, 4, 2, 4, 2).transpose(0, 3, 5, 1, 2, 4).reshape(-1, 12, 4, 4)
    stored.CopyFrom(numpy_helper.from_array(folded, stored.name))
    fold = helper.make_node("SpaceToDepth", [first.input[0]], ["blocks"], "fold", blocksize=2)
    first.CopyFrom(helper.make_node("Conv", ["blocks", *first.input[1:]], first.output, first.name, pads=[2, 2, 1, 1]))
    graph.node.insert(list(graph.node).index(first), fold)
