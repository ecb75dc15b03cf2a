"""Renders and loads tiles in other processes, while the networks train. Imports no PyTorch."""

import itertools
import multiprocessing
import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from vision.synthetic.backgrounds import Backgrounds
from vision.synthetic.scenes import Scenery
from vision.training.examples import render_example
from vision.training.rows import Tiles, load_tiles

WORKER_COUNT = max((os.cpu_count() or 1) - 1, 1)
TILES_PER_JOB = 8
_PENDING_JOBS_PER_WORKER = 64
"""Enough to keep the workers busy while the networks compile."""


@dataclass(frozen=True)
class RenderSource:
    """A reproducible sequence of renders."""

    seed: int
    background_directories: tuple[Path, ...] = ()
    family: str = ""

    def render(self, directory: Path, index: int) -> Path:
        """Write the tile numbered `index` to `directory`, and return its path."""
        scenery = Scenery(_list_backgrounds(self.background_directories), self.family)
        return render_example(directory, self.seed, index, scenery)


def create_pool() -> ProcessPoolExecutor:
    # Each worker has one core, and NumPy would start a thread for every core in each.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    return ProcessPoolExecutor(WORKER_COUNT, multiprocessing.get_context("spawn"), cv2.setNumThreads, (1,))


class TileStream:
    """An endless supply of new renders.

    They arrive through files in `directory`: a pipe delivers 64 kB at a time, each of which waits for the GIL.
    """

    def __init__(self, pool: ProcessPoolExecutor, source: RenderSource, directory: Path) -> None:
        self.tile_count = 0
        self._pool, self._source, self._directory = pool, source, directory
        self._first_indices = itertools.count(0, TILES_PER_JOB)
        self._jobs = deque(self._submit_job() for _ in range(WORKER_COUNT * _PENDING_JOBS_PER_WORKER))

    def take_finished(self, min_tile_count: int) -> Iterator[Tiles]:
        """Yield the tiles that are ready, waiting until the stream has given `min_tile_count` in all."""
        while self._jobs[0].done() or self.tile_count < min_tile_count:
            path = self._jobs.popleft().result()
            self._jobs.append(self._submit_job())
            with path.open("rb") as file:
                tiles = Tiles(np.load(file), np.load(file), np.load(file))
            path.unlink()
            self.tile_count += len(tiles.images)
            yield tiles

    def close(self) -> None:
        for job in self._jobs:
            job.cancel()

    def _submit_job(self) -> Future[Path]:
        return self._pool.submit(_render_job, self._source, self._directory, next(self._first_indices))


def iterate_tiles(paths: Sequence[Path]) -> Iterator[Tiles]:
    return map(load_tiles, itertools.batched(paths, TILES_PER_JOB))  # noqa: B911


@cache
def _list_backgrounds(directories: tuple[Path, ...]) -> Backgrounds:
    return Backgrounds.kept_in(directories)


def _render_job(source: RenderSource, directory: Path, first_index: int) -> Path:
    paths = [source.render(directory, first_index + offset) for offset in range(TILES_PER_JOB)]
    output_path = directory / f"{first_index}.npy"
    with output_path.open("wb") as file:
        for array in load_tiles(paths):
            np.save(file, array)
    for path in paths:
        path.unlink()
        path.with_suffix(".json").unlink()
    return output_path
