from importlib.util import find_spec
from pathlib import Path

import pytest

from vision.detection.networks import SHIPPED_MODEL

# The main test command installs no PyTorch. CI runs this directory again with the `train` extra.
collect_ignore_glob = [] if find_spec("torch") else ["test_[!f]*.py"]


@pytest.fixture(scope="session")
def buffer(tmp_path_factory):
    """One tile of pyramids and one of dice."""
    from vision.training.buffer import SampleBuffer
    from vision.training.rows import load_tiles
    from vision.training.workers import RenderSource

    directory, buffer = tmp_path_factory.mktemp("tiles"), SampleBuffer(2, "cpu")
    buffer.add(load_tiles([RenderSource(3).render(directory, index) for index in range(2)]))
    return buffer


@pytest.fixture(scope="session")
def config():
    from vision.training.config import TrainingConfig

    return TrainingConfig(Path(), minutes=60, initial_model=SHIPPED_MODEL, device="cpu")


@pytest.fixture(autouse=True)
def seed_torch():
    if find_spec("torch"):
        import torch

        torch.manual_seed(0)
