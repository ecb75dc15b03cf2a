"""Saves weights as safetensors, and loads them strictly from those, from ONNX files or from ImageNet features."""

from collections.abc import Mapping
from pathlib import Path

import onnx
import timm
import torch
from google.protobuf.message import DecodeError
from onnx import numpy_helper
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from rules.errors import BadInput
from rules.files import replace_atomically

CHECKPOINTS_DIRECTORY = "checkpoints"
PRETRAINED_MODEL = "resnet18.a1_in1k"
HALF_SUFFIX = ":half"
"""Marks an ONNX initializer that is stored in 16 bits."""
_RESNET_STAGES = {"conv1": 0, "bn1": 1, "layer1": 4, "layer2": 5, "layer3": 6}
_IMAGENET_MEAN, _IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def get_weights(network: nn.Module) -> dict[str, Tensor]:
    """Return the parameters and running statistics, which share their memory with `network`."""
    return {name: tensor for name, tensor in network.state_dict().items() if tensor.is_floating_point()}


def save_checkpoint(network: nn.Module, directory: Path, file_name: str) -> None:
    """Write the checkpoint of the network whose ONNX file is `file_name`. Matrices take 16 bits, as they do there."""
    directory.mkdir(parents=True, exist_ok=True)
    weights = {name: each.half() if each.ndim > 1 else each for name, each in get_weights(network).items()}
    with replace_atomically((directory / file_name).with_suffix(".safetensors")) as path:
        save_file({name: tensor.cpu().contiguous() for name, tensor in weights.items()}, path)


def has_weights(directory: Path, file_name: str) -> bool:
    return any((directory / file_name).with_suffix(suffix).exists() for suffix in (".onnx", ".safetensors"))


def read_weights(directory: Path, file_name: str) -> dict[str, Tensor]:
    """Return the weights in the ONNX file `file_name`, or else in its checkpoint. Raises BadInput."""
    path = directory / file_name
    checkpoint_path = path.with_suffix(".safetensors")
    if not path.exists() and checkpoint_path.exists():
        return _read_safetensors(checkpoint_path)
    try:
        graph = onnx.load(path).graph
    except (OSError, DecodeError) as error:
        raise BadInput(f"{path} is missing or is not a model. Give --model a directory that training wrote.") from error
    weights = {
        each.name.removesuffix(HALF_SUFFIX): torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer
    }
    # The exporter stores equal tensors once, and gives the others' names to Identity nodes.
    aliases = (node for node in graph.node if node.op_type == "Identity" and node.input[0] in weights)
    return weights | {node.output[0]: weights[node.input[0]] for node in aliases}


def load_weights(network: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """Copy `weights` into `network`. Raises BadInput unless all names and shapes match."""
    expected = get_weights(network)
    constants = {name for name, _ in network.named_buffers()}
    mismatches = {
        "missing": expected.keys() - weights.keys(),
        "unexpected": weights.keys() - expected.keys() - constants,
        "of another shape": {
            name for name in expected.keys() & weights.keys() if expected[name].shape != weights[name].shape
        },
    }
    if details := [f"{len(names)} {kind}, such as {min(names)}" for kind, names in mismatches.items() if names]:
        raise BadInput(f"The stored weights do not fit {type(network).__name__}: {'; '.join(details)}.")
    for name, tensor in expected.items():
        tensor.copy_(weights[name])


def load_pretrained(backbone: nn.Module, path: Path | None) -> None:
    """Load ResNet-18 up to `layer3` from `path` or the model hub, adapted to inputs from 0 to 1."""
    source = _read_safetensors(path) if path else timm.create_model(PRETRAINED_MODEL, pretrained=True).state_dict()
    weights = {}
    for name, tensor in source.items():
        stage, _, suffix = name.partition(".")
        if stage in _RESNET_STAGES and not name.endswith("num_batches_tracked"):
            weights[f"{_RESNET_STAGES[stage]}.{suffix}"] = tensor.float()
    load_weights(backbone, weights)
    loaded = get_weights(backbone)
    loaded["0.weight"] /= torch.tensor(_IMAGENET_STD).view(1, 3, 1, 1)
    loaded["1.running_mean"] += (loaded["0.weight"] * torch.tensor(_IMAGENET_MEAN).view(1, 3, 1, 1)).sum((1, 2, 3))


def _read_safetensors(path: Path) -> dict[str, Tensor]:
    try:
        return load_file(path)
    except (OSError, SafetensorError) as error:
        raise BadInput(f"{path} is missing or is not a safetensors file.") from error
