"""Reads the cells that changed, whenever the board is due."""

from dataclasses import replace
from math import inf

from rules.pieces import Cell, Colour, Table
from rules.reading import Reading
from vision.board.advice import get_view_advice
from vision.board.glare import Glare
from vision.tracking.config import TrackerConfig
from vision.tracking.observers.cells.changes import CellChanges, compare_cells
from vision.tracking.observers.cells.evidence import TableEvidence
from vision.tracking.observers.cells.retries import RetryPolicy
from vision.tracking.observers.cells.verification import DeferredVerification
from vision.tracking.scene import Scene
from vision.tracking.scene.frame import dilate_mask
from vision.tracking.scene.monochrome import MONOCHROME_ADVICE, is_monochrome
from vision.tracking.scheduler import InferenceScheduler

_FINGERTIP_MM = 15
"""How far beyond any visible motion a piece may have been touched."""


class CellObserver:
    def __init__(
        self, config: TrackerConfig, scene: Scene, scheduler: InferenceScheduler, evidence: TableEvidence
    ) -> None:
        self.evidence = evidence
        self.result: Reading | None = None
        """The cells as read in the newest frame, if they were."""
        self.reported = Reading({}, hidden=frozenset(scene.cell_map.cells))
        """The last reading that the tracker accepted, with the cells of any table confirmed since."""
        self.advice: tuple[str, ...] = ()
        self.hidden_since: dict[Cell, float] = {}
        self._config, self._scheduler, self._schedule = config, scheduler, scheduler.board
        self._retries = RetryPolicy(config, scene.cell_map.cells, evidence, self._schedule.request)
        self._verification = DeferredVerification(config)
        self._glare: Glare | None = None
        self._comparison_time = -inf

    @property
    def is_retrying(self) -> bool:
        return self._retries.is_retrying

    def update(self, scene: Scene) -> None:
        if scene.time >= self._verification.due_time and not (self._schedule.is_busy or scene.locator.is_lost):
            self._schedule.request(scene.time)
        changes = self._compare_cells(scene) if self._schedule.poll() else None
        self.result = self._read_cells(scene, changes) if changes else None
        if self.is_retrying:
            self._scheduler.request_frame(inf, urgent=True)
        elif self._verification.due_time > scene.time:
            self._scheduler.request_frame(self._verification.due_time)

    def confirm(self, table: Table, scene: Scene) -> None:
        if self.evidence.confirmed is not None:
            self._verification.confirm(table, self.evidence.confirmed, self.reported, scene.time)
            self._scheduler.request_frame(self._verification.due_time)
        if cells := self.evidence.confirm(table, scene, self._retries.unread):
            self._retries.unread |= cells
            self._schedule.request(0)
        self._retries.suspects.clear()
        self.reported = replace(self.reported, cells=Reading.of(table).cells, revised=frozenset())

    def restart(self) -> None:
        """Read every cell again as soon as the board can be read."""
        self._retries.restart()
        self._schedule.request(0)

    def expect_gain(self, colour: Colour, gain: int) -> None:
        """Read again the cells in which the board may have gained `gain` pieces of `colour` unnoticed."""
        self._retries.unread |= self.evidence.expect_gain(colour, gain)
        self._schedule.request(0)

    def _compare_cells(self, scene: Scene) -> CellChanges | None:
        """Compare the board with the background, and update that. Return None if too much of it is moving."""
        config, cell_map, hidden_mask = self._config, scene.cell_map, scene.find_hidden_mask()
        moved = dilate_mask(scene.crop_to_board(scene.motion.find_moved_since(self._comparison_time)), _FINGERTIP_MM)
        visited = cell_map.find_cells(moved, config.occluded_cell_fraction).union(self.hidden_since)
        changes = compare_cells(
            config,
            cell_map,
            scene.board_frame,
            scene.board_background,
            hidden_mask,
            scene.crop_to_board(scene.visible),
            visited,
        )
        is_moving = scene.crop_to_board(scene.motion.times).max() > scene.time - config.resting_hand_seconds
        if len(changes.hidden) > len(changes.sigmas) and is_moving:
            # A change of light cannot then be told from a change of pieces.
            self._schedule.postpone(config.absorb_seconds)
            return None
        self._schedule.finish(cell_map.draw_mask(changes.strong), has_hidden_cells=bool(changes.hidden))
        scene.update_background(hidden_mask | cell_map.draw_mask(changes.hidden))
        self._comparison_time = scene.time
        self.hidden_since = {cell: self.hidden_since.get(cell, scene.time) for cell in changes.hidden}
        return changes

    def _read_cells(self, scene: Scene, changes: CellChanges) -> Reading | None:
        """Return the reading, or None if another pass is due first."""
        evidence = self.evidence
        # Black, white and clear pieces on a grey table may fill a colour image with greys.
        evidence.supply.is_colour_blind = evidence.supply.has_hues and is_monochrome(scene.board_frame.coarse)
        if not self.is_retrying:
            self._assess_view(scene)
        changed = evidence.add_changes(changes, scene)
        unverified = self._verification.take_due_cells(changes, scene.time, changed)
        # A piece can come or go in glare, and leave the pixels much as they were.
        glaring = self._glare.cells & changes.visited if self._glare else set()
        evidence.raise_prior(unverified | glaring)
        evidence.recognition.discard_cells(glaring)
        cells = self._retries.select_cells(changes, changed | unverified | glaring, scene.time)
        if evidence.confirmed is None and self._schedule.is_resting:
            # A crowd of new pieces can hide as much of the board as a hand.
            scene.reset_background()
            self._schedule.request(scene.time)
        if not cells:
            return Reading(self.reported.cells, changes.hidden, revised=self.reported.revised)
        image = self._glare.taken_off(scene.image) if self._glare and evidence.network_weight else scene.image
        while cells:
            posteriors = evidence.read_cells(scene, image, cells, self._retries.suspects)
            if self._correct_stretch(scene):
                return None
            verified, revised = self._verification.apply_results(posteriors, evidence.confirmed or {})
            if self._retries.accept_pass(verified, self.reported.table, changes, scene.time):
                is_on_trust = evidence.confirmed is None and evidence.start_tables
                return Reading(verified, frozenset() if is_on_trust else changes.hidden, revised=revised)
            cells = self._retries.immediate
        return None

    def _correct_stretch(self, scene: Scene) -> bool:
        """During set-up with pyramids, restart with another pixel aspect if they show one. Return whether they did."""
        evidence, pose = self.evidence, scene.pose
        if evidence.confirmed is not None or evidence.start_tables or pose.size in scene.locator.pixel_aspects:
            return False
        if (pixel_aspect := evidence.recognition.estimate_pixel_aspect(pose)) == pose.pixel_aspect:
            return False
        scene.fix_pixel_aspect(pixel_aspect)
        evidence.recognition.discard_cells(scene.cell_map.cells)
        self.restart()
        return True

    def _assess_view(self, scene: Scene) -> None:
        """Measure the glare. The advice is for the networks, so stand-ins that they cannot read get none."""
        evidence = self.evidence
        self._glare, self.advice = Glare.on(scene.image, scene.pose), ()
        if evidence.network_weight:
            self.advice = get_view_advice(scene.image, scene.pose, stacks=evidence.supply.has_reserve)
            self.advice += (MONOCHROME_ADVICE,) * evidence.supply.is_colour_blind
