import numpy as np
import onnxruntime
import pytest
import torch

from vision.cutouts import ANSWERS
from vision.detection.networks import CLASSIFIER_FILE, get_quantized_path, load_network
from vision.training.checkpoints import get_weights, read_weights
from vision.training.crops import extract_crops
from vision.training.tasks.classifier import ClassifierTask


@pytest.fixture(scope="module")
def exported(buffer, config, tmp_path_factory):
    torch.manual_seed(0)
    task, directory = ClassifierTask(config, buffer, {}), tmp_path_factory.mktemp("model")
    task.export(directory)
    crops = extract_crops(buffer, buffer.get_row_weights().nonzero(), task.network.input_size, augment=False)
    with torch.no_grad():
        outputs = [each.numpy() for each in task.network.eval()(crops.images, crops.white_points)]
    inputs = {"pictures": crops.images.numpy(), "white": crops.white_points.numpy()}
    return task.network, directory / CLASSIFIER_FILE, inputs, outputs


def test_the_onnx_file_gives_back_the_weights(exported):
    network, path, _, _ = exported
    stored = read_weights(path.parent, path.name)
    assert all(torch.equal(stored[name].float(), tensor) for name, tensor in get_weights(network).items())


def test_the_onnx_file_computes_what_the_network_does(exported):
    _, path, inputs, expected = exported
    for actual, each in zip(onnxruntime.InferenceSession(path).run(list(ANSWERS), inputs), expected, strict=True):
        np.testing.assert_allclose(actual, each, atol=1e-3)


def test_the_8_bit_copy_is_played_and_agrees_with_the_network(exported):
    _, path, inputs, expected = exported
    actual = load_network(path, list(ANSWERS)).run(list(ANSWERS), inputs)
    assert np.array_equal(actual[0], onnxruntime.InferenceSession(get_quantized_path(path)).run(["kind"], inputs)[0])
    assert (actual[0].argmax(1) == expected[0].argmax(1)).mean() > 0.93
    assert np.abs(actual[-1] - expected[-1]).mean() < 0.02
