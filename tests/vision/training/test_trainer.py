import itertools
from dataclasses import replace

import pytest
import torch
from torch import nn

from vision.training import trainer as trainer_module
from vision.training.buffer import SampleBuffer
from vision.training.checkpoints import read_weights
from vision.training.optimizer import orthogonalize
from vision.training.rows import Tiles
from vision.training.task import TrainingTask
from vision.training.trainer import Trainer


class RegressionTask(TrainingTask):
    file_name = "regression.onnx"

    def __init__(self):
        self.network = nn.Sequential(nn.Linear(64, 64), nn.Linear(64, 64), nn.Linear(64, 1))
        self.stem, self.inputs, self.losses = self.network[0], torch.randn(32, 64), []

    def iterate_losses(self, step_count):
        for _ in range(step_count):
            self.losses.append((self.network(self.inputs) - self.inputs[:, :1]).square().mean())
            yield self.losses[-1]

    def export(self, directory):
        (directory / "exported").touch()


@pytest.fixture
def short_config(config, tmp_path):
    return replace(config, output_directory=tmp_path, max_steps=55, learning_rate=0.02)


def test_training_lowers_each_loss_and_saves_the_last_weights(short_config, tmp_path):
    first, second = RegressionTask(), RegressionTask()
    stem_weights = second.stem.weight.clone()
    Trainer([first, second], short_config).train()
    for task in (first, second):
        assert len(task.losses) == 55
        assert task.losses[-1] < task.losses[0] / 10
    assert torch.equal(second.stem.weight, stem_weights)
    assert torch.equal(read_weights(tmp_path / "checkpoints", second.file_name)["2.bias"], second.network[2].bias)
    assert (tmp_path / "exported").exists()


def test_the_clock_ends_a_run_that_has_no_step_limit(short_config, monkeypatch):
    task = RegressionTask()
    monkeypatch.setattr(trainer_module, "monotonic", lambda: 100 + 2 * len(task.losses))
    Trainer([task], replace(short_config, minutes=0.5, max_steps=None)).train()
    assert len(task.losses) == 15


def test_a_diverged_run_stops_and_exports_nothing(short_config, tmp_path):
    task = RegressionTask()
    task.inputs[0] = torch.nan
    with pytest.raises(FloatingPointError, match="diverged"):
        Trainer([task], short_config).train()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("shape", [(2, 8, 30), (2, 30, 8)])
def test_orthogonalize_brings_singular_values_near_1(shape):
    assert torch.linalg.svdvals(orthogonalize(torch.randn(shape) * 50)).flatten().tolist() == pytest.approx(
        [1] * 16, abs=0.35
    )


def test_a_full_buffer_replaces_renders_and_keeps_photos_at_their_share(buffer):
    tile = Tiles(*(each[:1].numpy() for each in (buffer.images, buffer.rows, buffer.white_points)))
    ring = SampleBuffer(3, "cpu", photo_count=1, photo_share=0.2)
    assert [ring.add(each).item() for each in itertools.repeat(tile, 6)] == [0, 1, 2, 1, 2, 1]
    assert (ring.sample_rows(4000)[:, 0] == 0).float().mean() == pytest.approx(0.2, abs=0.03)
