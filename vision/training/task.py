"""What the trainer needs to know about one network."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

from torch import Tensor, nn


class TrainingTask(ABC):
    network: nn.Module
    file_name: str
    """Of the network's ONNX file in a model directory."""
    stem: nn.Module | None = None
    """Pretrained first stages, which train at a reduced rate on a GPU and are frozen on a CPU."""
    uses_muon = True

    @abstractmethod
    def iterate_losses(self, step_count: int) -> Iterator[Tensor]:
        """Yield the loss on each of `step_count` random batches. The weights are updated between yields."""

    @abstractmethod
    def export(self, directory: Path) -> None:
        """Write the network's files for a model directory."""

    def validate(self) -> dict[str, dict[str, float]]:
        """Return the metrics on each validation set that the task has."""
        return {}
