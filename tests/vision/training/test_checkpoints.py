from dataclasses import replace

import pytest
import torch
from safetensors.torch import save_file
from torchvision.models import resnet18

from rules.errors import BadInput
from vision.cards.answers import READERS
from vision.cards.networks import SHIPPED_CARD_MODEL
from vision.training.checkpoints import get_weights, load_pretrained, load_weights, read_weights, save_checkpoint
from vision.training.tasks.card_classifier import CardClassifierNetwork
from vision.training.tasks.classifier import ClassifierNetwork, create_backbone, load_classifier


def make_network():
    return torch.nn.Sequential(torch.nn.Linear(3, 4), torch.nn.BatchNorm1d(4))


def test_a_checkpoint_restores_every_weight(tmp_path):
    saved, restored = make_network(), make_network()
    saved(torch.randn(8, 3))  # Changes the running statistics.
    save_checkpoint(saved, tmp_path, "network.onnx")
    load_weights(restored, read_weights(tmp_path, "network.onnx"))
    torch.testing.assert_close(get_weights(restored), get_weights(saved), atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"0.bias": None}, "1 missing, such as 0.bias"),
        ({"2.weight": torch.zeros(1)}, "1 unexpected, such as 2.weight"),
        ({"0.bias": torch.zeros(3)}, "1 of another shape, such as 0.bias"),
    ],
)
def test_weights_that_do_not_match_are_rejected_by_name(change, message):
    weights = {name: each for name, each in (get_weights(make_network()) | change).items() if each is not None}
    with pytest.raises(BadInput, match=message):
        load_weights(make_network(), weights)


@pytest.mark.parametrize("name", ["network.onnx", "network.safetensors", "other.txt"])
def test_a_damaged_or_missing_file_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"not a model")
    with pytest.raises(BadInput, match=r"network\.\w+ is missing or is not"):
        read_weights(tmp_path, "network.onnx")


def test_the_shipped_card_classifiers_load_strictly():
    for shape in READERS:
        network, weights = CardClassifierNetwork(shape), read_weights(SHIPPED_CARD_MODEL, shape.file)
        load_weights(network, weights)
        assert torch.equal(network.head.bias, weights["head.bias"])


def test_a_classifier_of_format_1_gains_layers_that_change_nothing(config, tmp_path):
    original = ClassifierNetwork(64).eval()
    weights = {k: v for k, v in get_weights(original).items() if not k.startswith(("white.", "backbone.6.2."))}
    weights |= {name: each[:-1] for name, each in weights.items() if name.startswith("heads.face.")}
    save_file(weights, tmp_path / "reader.safetensors")
    upgraded = load_classifier(replace(config, initial_model=tmp_path)).eval()
    inputs = torch.rand(2, 3, 64, 64), torch.rand(2, 2)
    torch.testing.assert_close(upgraded(*inputs)[1][:, :-1], original(*inputs)[1][:, :-1])


def test_pretrained_weights_are_adapted_to_inputs_from_0_to_1(tmp_path):
    source, backbone, images = resnet18().eval(), create_backbone().eval(), torch.rand(1, 3, 32, 32)
    save_file(source.state_dict(), tmp_path / "resnet.safetensors")
    load_pretrained(backbone, tmp_path / "resnet.safetensors")
    mean, std = torch.tensor([(0.485, 0.456, 0.406), (0.229, 0.224, 0.225)]).view(2, 3, 1, 1)
    expected = source.bn1(source.conv1((images - mean) / std))
    away_from_padding = (..., slice(2, -2), slice(2, -2))
    torch.testing.assert_close(backbone[:2](images)[away_from_padding], expected[away_from_padding], atol=1e-4, rtol=0)
