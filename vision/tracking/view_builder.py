"""Converts the tracker's state to a `View`, for drawing on the live image."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from rules.boards import Polygon
from rules.pieces import Cell
from vision.pictures import Array
from vision.tracking.config import TrackerConfig
from vision.tracking.observers.cells import CellObserver
from vision.tracking.observers.dice.track import DieTrack
from vision.tracking.scene import Scene
from vision.tracking.stack_outlines import project_stacks
from vision.view import DieInView, Trace, View


def build_view(
    config: TrackerConfig,
    scene: Scene,
    cells: CellObserver,
    dice: Sequence[DieTrack],
    wait_reason: str,
    *,
    is_busy: bool,
) -> View:
    if not scene.has_pose or scene.locator.is_lost:
        return View(scene.image_size, advice=scene.locator.advice, trace=Trace(wait_reason))
    pose = scene.pose

    def project_cells(names: Iterable[Cell]) -> tuple[Polygon, ...]:
        return tuple(_to_polygon(pose.to_pixels(pose.board.cells[cell])) for cell in sorted(names))

    contours, _ = cv2.findContours(scene.occlusion.mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    occluders = tuple(_to_polygon(scene.cell_map.rectifier.to_camera(contour, pose)) for contour in contours)
    threshold_time = scene.time - config.long_occlusion_seconds
    return View(
        scene.image_size,
        _to_polygon(pose.corners),
        project_stacks(cells.reported.table, cells.evidence.recognition.feet, pose),
        tuple(DieInView(die.face, tuple(die.compute_box(scene).tolist())) for die in dice),
        is_busy,
        cells.advice,
        frozenset(cell for cell, time in cells.hidden_since.items() if time <= threshold_time),
        Trace(
            wait_reason, project_cells(cells.hidden_since), project_cells(cells.evidence.strongly_changed), occluders
        ),
    )


def _to_polygon(pixels: Array) -> Polygon:
    return tuple((x, y) for x, y in pixels.tolist())
