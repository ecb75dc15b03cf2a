"""The settings of one training run."""

from dataclasses import dataclass
from pathlib import Path

import torch


@dataclass(frozen=True)
class TrainingConfig:
    output_directory: Path
    minutes: float
    """Wall-clock time until the last step. The learning rate follows the clock, so any budget ends annealed."""
    max_steps: int | None = None
    """Ends the run sooner, if it is reached first."""
    initial_model: Path | None = None
    """A model directory or a `checkpoints` directory to start from."""
    pretrained_weights: Path | None = None
    """A local copy of the ImageNet weights. Without it or `initial_model`, they are downloaded."""
    learning_rate: float = 8e-4
    seed: int = 0
    bfloat16: bool = False
    """Halves the time on a CPU that has bfloat16, and is far slower on others. A GPU always uses it."""
    compile: bool = False
    """Use `torch.compile`, which needs a C++ compiler."""
    freeze_batch_norm: bool = False
    """Keep all running statistics, which small batches of one table would corrupt."""
    device: str = "cuda" if torch.cuda.is_available() else "cpu"

    @property
    def has_gpu(self) -> bool:
        return self.device == "cuda"

    @property
    def steps_per_round(self) -> int:
        """Steps between updates of the training data."""
        return 40 if self.has_gpu else 10

    @property
    def compute_dtype(self) -> torch.dtype:
        return torch.bfloat16 if self.bfloat16 or self.has_gpu else torch.float32

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device, torch.bfloat16, enabled=self.compute_dtype == torch.bfloat16)

    def get_learning_rate(self, progress: float) -> float:
        """Return the rate at `progress` from 0 to 1: a short warm-up, a plateau, and a long linear decay."""
        return self.learning_rate * min(0.02 + progress * 40, 1, 0.005 + (1 - progress) * 1.5)
