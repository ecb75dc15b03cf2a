"""The training loop of every network."""

import logging
import math
from collections.abc import Callable, Sequence
from time import monotonic

import torch
from torch import nn

from vision.training.checkpoints import CHECKPOINTS_DIRECTORY, save_checkpoint
from vision.training.config import TrainingConfig
from vision.training.optimizer import Optimizer
from vision.training.task import TrainingTask

_STEM_RATE_SCALE = 0.1
"""The first stages were trained on real photographs, and should stay close to that."""
_CHECKPOINT_COUNT = 10
_logger = logging.getLogger(__name__)


class Trainer:
    """Trains several tasks in step with each other, until `config.minutes` after `start_time` or `config.max_steps`."""

    def __init__(self, tasks: Sequence[TrainingTask], config: TrainingConfig, start_time: float | None = None) -> None:
        """`start_time` is a value of `time.monotonic`, and defaults to now."""
        self.step_count, self.progress = 0, 0.0
        self._tasks, self._config = tasks, config
        self._deadline = (start_time or monotonic()) + config.minutes * 60
        self._first_step_time: float | None = None
        self._optimizers = [self._create_optimizer(task) for task in tasks]
        # The detector's loss waits for the GPU several times a step. On its own stream, another task works meanwhile.
        self._streams = [torch.cuda.Stream() if config.has_gpu else None for _ in tasks]  # type: ignore[no-untyped-call]
        torch.backends.cudnn.benchmark = True

    def train(self, update_data: Callable[[], None] | None = None) -> None:
        """Train, calling `update_data` before each round. Saves checkpoints on the way, and exports at the end."""
        checkpoint_count = 0
        while self.progress < 1:
            if update_data:
                update_data()
            losses = self._train_round()
            if (due_count := int(self.progress * _CHECKPOINT_COUNT)) > checkpoint_count:
                checkpoint_count = due_count
                self._save_and_validate(losses)
        for task in self._tasks:
            task.export(self._config.output_directory)

    def _create_optimizer(self, task: TrainingTask) -> Optimizer:
        task.network.to(self._config.device).to(memory_format=torch.channels_last)
        # On a CPU, freezing the stem saves a third of the time.
        stem = set(task.stem.requires_grad_(self._config.has_gpu).parameters()) if task.stem else set()
        trainable = (each for each in task.network.parameters() if each.requires_grad)
        rate_scales: dict[torch.Tensor, float] = {each: _STEM_RATE_SCALE if each in stem else 1 for each in trainable}
        return Optimizer(rate_scales, self._config.compute_dtype, use_muon=task.uses_muon)

    def _train_round(self) -> list[float]:
        """Return each task's mean loss. Leaves the networks in evaluation mode."""
        for task in self._tasks:
            self._set_training_mode(task)
        iterators = [task.iterate_losses(self._config.steps_per_round) for task in self._tasks]
        histories: list[list[torch.Tensor]] = [[] for _ in self._tasks]
        self._synchronize_device()
        for _ in range(self._config.steps_per_round):
            for losses, optimizer, stream, history in zip(
                iterators, self._optimizers, self._streams, histories, strict=True
            ):
                with torch.cuda.stream(stream):
                    optimizer.minimize(loss := next(losses), self._config.get_learning_rate(self.progress))
                    history.append(loss.detach())
            self._advance_step()
            if self.progress >= 1:
                break
        self._synchronize_device()
        for task in self._tasks:
            task.network.eval()
        mean_losses = [torch.stack(history).mean().item() for history in histories]
        if not all(map(math.isfinite, mean_losses)):
            raise FloatingPointError(f"The loss diverged by step {self.step_count}. Lower the learning rate.")
        return mean_losses

    def _set_training_mode(self, task: TrainingTask) -> None:
        task.network.train()
        frozen = task.network if self._config.freeze_batch_norm else task.stem if self._config.initial_model else None
        for module in frozen.modules() if frozen else ():
            if isinstance(module, nn.BatchNorm1d | nn.BatchNorm2d):
                module.eval()

    def _advance_step(self) -> None:
        """Count a step. The schedule starts after the first one, which includes any compilation."""
        now = monotonic()
        self._first_step_time = self._first_step_time or now
        self.step_count += 1
        duration = self._deadline - self._first_step_time
        time_share = (now - self._first_step_time) / duration if duration > 0 else 1
        self.progress = min(max(time_share, self.step_count / (self._config.max_steps or math.inf)), 1)

    def _synchronize_device(self) -> None:
        if self._config.has_gpu:
            torch.cuda.synchronize()

    @torch.no_grad()
    def _save_and_validate(self, losses: Sequence[float]) -> None:
        minutes_left = max(self._deadline - monotonic(), 0) / 60
        _logger.info("%.0f%% done: %d steps, %.1f minutes left", self.progress * 100, self.step_count, minutes_left)
        for task, loss in zip(self._tasks, losses, strict=True):
            save_checkpoint(task.network, self._config.output_directory / CHECKPOINTS_DIRECTORY, task.file_name)
            _logger.info("  %s: training loss %.3f", task.file_name, loss)
            for name, metrics in task.validate().items():
                _logger.info("    %s: %s", name, ", ".join(f"{key} {value:.3f}" for key, value in metrics.items()))
