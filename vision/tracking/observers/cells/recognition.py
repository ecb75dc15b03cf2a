"""Runs the networks over cells, and keeps each cell's detections until its pixels change."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from rules.pieces import Cell, Colour, Table
from vision.board.pose import BoardPose
from vision.cutouts import COLOURS
from vision.detection.detection import Detection
from vision.detection.eye import Eye
from vision.detection.pointing import way_chances
from vision.detection.stretch import correct_stretch
from vision.pictures import Array, Picture
from vision.tracking.config import TrackerConfig
from vision.tracking.observers.cells.conservation import PieceSupply
from vision.tracking.observers.cells.detections import CellDetections, assign_detections, match_stacks
from vision.tracking.observers.cells.heaps import select_tree_examples
from vision.tracking.observers.cells.history import PassHistory
from vision.tracking.observers.cells.regions import compute_floor_box, compute_region, group_cells
from vision.tracking.observers.cells.set_calibration import SetCalibration
from vision.tracking.observers.cells.white_balance import balance_white, has_strong_tint

_PROPOSAL_COUNT, _SETUP_PROPOSAL_COUNT = 6, 30
_MAX_ZOOMED_CELL_COUNT = 6
_STACK_HEIGHT_MM, _PIECE_HEIGHT_MM = 90, 60
_FIRST_CROP, _SECOND_CROP, _SEARCH_CROPS = (22, 1), (27, 1.4), ((25, 1.7), (31, 0.85))
"""Margins in millimetres, and zooms. The detector can miss a piece in one crop, and be confident of it in another."""


class CellRecognition:
    def __init__(self, config: TrackerConfig, recognizer: Eye, supply: PieceSupply) -> None:
        self.passes: dict[Cell, list[CellDetections]] = {}
        """The last two passes over each cell."""
        self.feet: dict[Cell, list[Array]] = {}
        """Where each cell's stacks stood in its newest pass, in millimetres."""
        self.history = PassHistory(config)
        self.colour_aliases: Mapping[Colour, Colour] = {}
        """Colours that are read as another."""
        self.is_setup = True
        self.is_tinted = self.is_balanced = False
        self._config, self._recognizer, self._supply = config, recognizer, supply
        self._calibration = SetCalibration()
        self._raw_detections: dict[Detection, Detection] = {}
        self._examples: dict[Cell, list[Detection]] = {}
        self._pose: BoardPose | None = None

    def discard_cells(self, cells: Collection[Cell]) -> None:
        self.passes = {cell: passes for cell, passes in self.passes.items() if cell not in cells}
        self.history.discard_cells(cells)

    def has_confident_detection(self, detections: CellDetections) -> bool:
        return any(probability > self._config.confident_probability for _, probability in detections.detections)

    def run_pass(self, image: Picture, pose: BoardPose, cells: Collection[Cell], suspects: set[Cell]) -> None:
        """Detect the stacks in `cells`. Those among `suspects` that seem empty are searched in other crops too."""
        self.is_tinted = self.is_setup and has_strong_tint(image, pose)
        image = balance_white(image, pose) if self.is_balanced else image
        # The same crop of the same image would only repeat its result.
        repeated = {cell for cell in cells if len(self.passes.get(cell, ())) == 1}
        if self.is_setup:
            repeated = set(cells) if min(cells) in repeated else set()
        elif len(cells) > _MAX_ZOOMED_CELL_COUNT:
            repeated = set()
        self._pose = pose
        self._detect_in_cells(image, pose, set(cells) - repeated, *_FIRST_CROP)
        self._detect_in_cells(image, pose, repeated, *_SECOND_CROP)
        for cell, crop in product(suspects.intersection(cells), _SEARCH_CROPS):
            if not self.feet[cell]:
                del self.passes[cell]
                self._detect_in_cells(image, pose, [cell], *crop)
        for cell in cells:
            self.history.add_pass(cell, self.passes[cell][-1], _measure_sharpness(image, compute_floor_box(pose, cell)))
        in_use = {it for passes in self.passes.values() for each in passes for it, _ in each.detections}
        self._raw_detections = {detection: self._raw_detections[detection] for detection in in_use}

    def estimate_pixel_aspect(self, pose: BoardPose) -> float:
        """Return the pixel aspect that best explains the board and the detections that were made with `pose`."""
        return correct_stretch(pose, list(self._raw_detections.values())).pixel_aspect

    def learn_table(self, table: Table, excluded: Collection[Cell]) -> None:
        """Label the newest detections with `table`. With no pass since the last table, relabel that one's."""
        if self.passes:
            threshold = self._config.confident_probability
            self._examples = {
                cell: [self._raw_detections[it] for it, probability in newest.detections if probability > threshold]
                for cell, (*_, newest) in self.passes.items()
            }
        cells = self._examples.keys() - excluded
        examples = [pair for cell in sorted(cells) for pair in match_stacks(self._examples[cell], table.get(cell, ()))]
        if self._pose and not self._supply.is_colour_blind:
            self._calibration.add_examples(
                select_tree_examples(examples) if self._supply.heaps else examples, self._pose
            )

    def reset(self) -> None:
        self.passes, self._raw_detections, self.history, self.is_setup = {}, {}, PassHistory(self._config), False

    def _detect_in_cells(
        self, image: Picture, pose: BoardPose, cells: Collection[Cell], margin_mm: float, zoom: float
    ) -> None:
        height_mm = _STACK_HEIGHT_MM if self._supply.has_reserve or self._supply.heaps else _PIECE_HEIGHT_MM
        if not self.is_setup:
            for group, region in group_cells(pose, cells, margin_mm, height_mm):
                self._detect_in_region(image, pose, group, region, zoom)
        elif cells:  # The scale is fitted to all the pieces together.
            self._detect_in_region(image, pose, cells, compute_region(pose, cells, margin_mm, height_mm), zoom)

    def _detect_in_region(
        self, image: Picture, pose: BoardPose, cells: Collection[Cell], region: Array, zoom: float
    ) -> None:
        floors = np.array([compute_floor_box(pose, cell) for cell in cells])
        raw = [it for it in self._recognizer.look(image, pose, region, touching=floors, closer=zoom) if not it.is_die]
        raw = [_merge_colours(it, self.colour_aliases) for it in raw] if self.colour_aliases else raw
        colourless = [replace(it, colours=np.full_like(it.colours, 1 / it.colours.shape[1])) for it in raw]
        detections = self._calibration.calibrate_detections(colourless if self._supply.is_colour_blind else raw, pose)
        if self._supply.pointing:
            detections = [replace(each, ways=way_chances(each, pose)) for each in detections]
        if self._supply.heaps and not self.is_setup:
            detections = [replace(each, heaped=True) for each in detections]
        self._raw_detections |= zip(detections, raw, strict=True)
        proposal_count = _SETUP_PROPOSAL_COUNT if self.is_setup else _PROPOSAL_COUNT
        for cell, assigned in assign_detections(cells, detections, pose, proposal_count).items():
            self.passes[cell] = [*self.passes.get(cell, [])[-1:], assigned]
            present = (detection for detection, probability in assigned.detections if probability > 0.5)
            # In the order of a cell's stacks, so that each gets its own foot.
            ordered = sorted(present, key=lambda detection: [stack for stack, _ in detection.stacks(1)])
            self.feet[cell] = [pose.to_board(detection.foot) for detection in ordered]


def _merge_colours(detection: Detection, aliases: Mapping[Colour, Colour]) -> Detection:
    targets = [COLOURS.index(aliases.get(colour, colour)) for colour in COLOURS]
    return replace(detection, colours=np.maximum(detection.colours @ np.eye(len(COLOURS))[targets], 1e-6))


def _measure_sharpness(image: Picture, box: Array) -> float:
    left, top, right, bottom = np.maximum(box, 0).astype(int)
    crop = image[top:bottom, left:right]
    return float(cv2.Laplacian(cv2.pyrDown(crop), cv2.CV_32F).std()) if crop.size else 0
