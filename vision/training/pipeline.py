"""Trains the detector and the classifiers on photos and on renders that are made during the run."""

import logging
import shutil
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from vision.detection.networks import get_quantized_path
from vision.synthetic.scenes import NEW_CLOTH, NEW_DICE, NEW_PICTURES
from vision.training.buffer import TILE_BYTES, SampleBuffer
from vision.training.calibrate import calibrate
from vision.training.config import TrainingConfig
from vision.training.tasks.classifier import ClassifierTask
from vision.training.tasks.detector import DetectorTask
from vision.training.tasks.stack_classifier import StackClassifierTask
from vision.training.trainer import Trainer
from vision.training.workers import TILES_PER_JOB, WORKER_COUNT, RenderSource, TileStream, create_pool, iterate_tiles

NETWORK_NAMES = ("classifier", "stacks", "detector")
_VALIDATION_SEED, _VALIDATION_INDEX_STEP = 0, 10**7
"""Validation tiles are the same in every run, at indices that training never reaches."""
_GPU_MEMORY_SHARE = 0.7
_CPU_BUFFER_BYTES = 3e9
_MIN_MINING_PROGRESS = 0.02
"""Before this, the boxes of a detector that starts from ImageNet features are arbitrary."""
_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingData:
    photos: Sequence[Path] = ()
    """Tiles, as `vision.training.photos` cuts them."""
    photo_share: float = 0.04
    backgrounds: tuple[Path, ...] = ()
    """Directories that `keep_backgrounds` wrote."""
    validation_photos: Sequence[Path] = ()
    validation_backgrounds: tuple[Path, ...] = ()
    validation_tile_count: int = 0
    """Renders of each family. With none, the calibration is not fitted."""


def train_model(
    config: TrainingConfig, data: TrainingData, names: Sequence[str] = NETWORK_NAMES, start_time: float | None = None
) -> None:
    """Write a model directory. Train the networks in `names`, and copy the others from the initial model.

    `config.minutes` count from `start_time`, a value of `time.monotonic` that defaults to now.
    """
    start_time = start_time or time.monotonic()
    config.output_directory.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(config.seed)
    with TemporaryDirectory() as stream_directory:
        pool = create_pool()
        try:
            validation_jobs = _submit_validation_renders(pool, data, config.output_directory / "held-out")
            stream = TileStream(pool, RenderSource(config.seed, data.backgrounds), Path(stream_directory))
            buffer = _create_buffer(config, data)
            validation: dict[str, SampleBuffer] = {}
            detector = DetectorTask(config, buffer, validation)
            tasks = {
                "classifier": ClassifierTask(config, buffer, validation),
                "stacks": StackClassifierTask(config, buffer, validation),
                "detector": detector,
            }
            trainer = Trainer([tasks.pop(name) for name in names], config, start_time)
            for task in tasks.values():
                _copy_network(config, task.file_name)
            validation_paths = {name: [job.result() for job in jobs] for name, jobs in validation_jobs.items()}
            validation_paths |= {"photos": list(data.validation_photos)} if data.validation_photos else {}
            validation.update(_load_validation_sets(validation_paths, config.device))

            def update_data() -> None:
                new_tiles = [buffer.add(tiles) for tiles in stream.take_finished(WORKER_COUNT * TILES_PER_JOB)]
                if "classifier" in names and (config.initial_model or trainer.progress > _MIN_MINING_PROGRESS):
                    detector.mine_hard_negatives(torch.cat([*new_tiles, buffer.sample_tiles(1)]))

            trainer.train(update_data)
            stream.close()
            _logger.info("Trained for %d steps on %d renders.", trainer.step_count, stream.tile_count)
            if validation_jobs:
                calibrate(config.output_directory, [path for each in validation_paths.values() for path in each], pool)
        finally:
            pool.shutdown(cancel_futures=True)


def _submit_validation_renders(
    pool: ProcessPoolExecutor, data: TrainingData, directory: Path
) -> dict[str, list[Future[Path]]]:
    if not data.validation_tile_count:
        return {}
    families = dict.fromkeys(("usual", NEW_DICE, NEW_CLOTH), data.backgrounds)
    if data.validation_backgrounds:
        families[NEW_PICTURES] = data.validation_backgrounds
    jobs = {}
    for number, (family, backgrounds) in enumerate(families.items(), 1):
        source, first_index = RenderSource(_VALIDATION_SEED, backgrounds, family), number * _VALIDATION_INDEX_STEP
        indices = range(first_index, first_index + data.validation_tile_count)
        jobs[family] = [pool.submit(source.render, directory / family, index) for index in indices]
    return jobs


def _create_buffer(config: TrainingConfig, data: TrainingData) -> SampleBuffer:
    """Return a buffer that holds the photos, and has room for as many renders as fit in memory."""
    size = torch.cuda.mem_get_info()[0] * _GPU_MEMORY_SHARE if config.has_gpu else _CPU_BUFFER_BYTES
    buffer = SampleBuffer(len(data.photos) + int(size / TILE_BYTES), config.device, len(data.photos), data.photo_share)
    for tiles in iterate_tiles(data.photos):
        buffer.add(tiles)
    return buffer


def _load_validation_sets(paths: Mapping[str, Sequence[Path]], device: str) -> dict[str, SampleBuffer]:
    buffers = {name: SampleBuffer(len(each), device) for name, each in paths.items()}
    for name, buffer in buffers.items():
        for tiles in iterate_tiles(paths[name]):
            buffer.add(tiles)
    return buffers


def _copy_network(config: TrainingConfig, file_name: str) -> None:
    """Copy byte for byte, since a new 8-bit copy would read slightly differently."""
    if config.initial_model and config.initial_model.resolve() != config.output_directory.resolve():
        path = config.initial_model / file_name
        for source in filter(Path.exists, (path, get_quantized_path(path))):
            shutil.copy(source, config.output_directory)
