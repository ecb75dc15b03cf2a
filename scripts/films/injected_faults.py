"""Faults that are injected into a rendered game, beyond its usual fouls and fidgeting."""

from collections.abc import Iterable
from enum import StrEnum

import numpy as np

from scripts.films.disturbances import SceneGeometry, composite, render_fur
from vision.synthetic.film import Film, Shot


class InjectedFault(StrEnum):
    SLEEVE = "sleeve"
    SLOW_SLIDE = "slow-slide"
    CAT = "cat"
    DROPOUT = "dropout"
    FOUL_STANDS = "foul-stands"
    CLEARING_UP = "clearing-up"


def overlay_cat(film: Film, geometry: SceneGeometry) -> Shot:
    """Yield frames in which a cat walks onto the board, sits for four seconds and leaves, moving no piece."""
    scale, rest_position = geometry.pixels_per_mm, geometry.rng.dirichlet(np.ones(4) * 2) @ geometry.corners
    colour = geometry.rng.uniform(30, 190) * np.array([geometry.rng.uniform(0.4, 1), 0.85, 1])
    body, tail = (
        render_fur(geometry, (150 * scale, 75 * scale), colour),
        render_fur(geometry, (80 * scale, 14 * scale), colour),
    )
    stops = [-250 * scale, rest_position[0], rest_position[0], geometry.size[0] + 350 * scale]
    for frame, image in enumerate(film.wait(8)):
        time = frame / film.fps
        middle = np.array([np.interp(time, (0, 2, 6, 8), stops), rest_position[1]])
        yield composite(composite(image, tail, middle + np.array([-190, 30 * np.sin(4 * time)]) * scale), body, middle)


def black_out(shots: Iterable[Shot]) -> Shot:
    """Perform `shots`, and yield half as many frames, all black."""
    for shot in shots:
        yield from (np.zeros_like(image) for image in list(shot)[::2])


def clear_table(film: Film) -> Shot:
    """Yield the frames in which all pieces are removed, in two visits."""
    cells = sorted(film.table)
    for side, handful in enumerate((cells[: len(cells) // 2], cells[len(cells) // 2 :])):
        if handful:
            yield from film.sweep(handful, side)
            yield from film.wait(0.7)
