"""Trains the card detector, and then each card classifier on the labels and on the detector's false positives."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from vision.cards.answers import READERS
from vision.cards.networks import Spotter
from vision.training.cards.examples import Examples, detect_in_scenes
from vision.training.cards.scenes import Materials, render_scenes
from vision.training.config import TrainingConfig
from vision.training.tasks.card_classifier import CardClassifierTask
from vision.training.tasks.card_detector import CardDetectorTask
from vision.training.trainer import Trainer

_TIME_SHARES = (0.55, 0.2, 0.15, 0.1)
"""Of the detector, and then of each of READERS."""
_logger = logging.getLogger(__name__)


def train_card_model(
    config: TrainingConfig, scene_count: int, art_directory: Path | None, max_steps: Sequence[int | None]
) -> None:
    """Write the four card networks. They share `config.minutes`, and `max_steps` has a limit for each."""
    torch.manual_seed(config.seed)
    rng, materials = np.random.default_rng(config.seed), Materials.found_in(art_directory, held_out=False)
    scenes = render_scenes(config.output_directory / "scenes", scene_count, config.seed, materials)
    detector_config, *classifier_configs = (
        replace(config, minutes=config.minutes * share, max_steps=steps)
        for share, steps in zip(_TIME_SHARES, max_steps, strict=True)
    )
    Trainer([CardDetectorTask(detector_config, scenes, rng)], detector_config).train()
    spots = detect_in_scenes(scenes, Spotter(config.output_directory))
    for shape, classifier_config in zip(READERS, classifier_configs, strict=True):
        examples = Examples(shape, scenes, spots)
        _logger.info("%s: %d positive and %d negative examples", shape.file, len(examples.real), len(examples.false))
        Trainer([CardClassifierTask(classifier_config, shape, examples, rng)], classifier_config).train()
