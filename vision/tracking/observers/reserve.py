"""The pieces beside the board. One that appears there has left the board, and one that goes has come onto it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rules.pieces import Colour
from vision.board.pose import BoardPose
from vision.detection.boxes import enclosing
from vision.detection.eye import Eye
from vision.pictures import Array, Picture
from vision.tracking.config import TrackerConfig
from vision.tracking.observers.cells import CellObserver
from vision.tracking.observers.cells.conservation import count_pieces
from vision.tracking.observers.dice.track import DieTrack
from vision.tracking.scene import Scene
from vision.tracking.scene.frame import COARSE_PIXELS_PER_MM, RectifiedFrame, make_kernel
from vision.tracking.scheduler import InferenceScheduler

_MIN_SIZE_MM, _MAX_SIZE_MM, _CROP_MARGIN_MM = 10, 150, 30
_MAX_REGION_COUNT = 3
"""With more changed regions than this, it was the light, or somebody tidying up."""


@dataclass(frozen=True)
class _Snapshot:
    image: Picture
    pose: BoardPose
    frame: RectifiedFrame
    epoch: int
    board_counts: Counter[Colour]
    dice: Sequence[DieTrack]


class ReserveObserver:
    """Tells the cell observer of a piece that came or went beside the board while the board's count stayed the same."""

    def __init__(
        self,
        config: TrackerConfig,
        recognizer: Eye,
        scheduler: InferenceScheduler,
        cells: CellObserver,
        get_dice: Callable[[], Sequence[DieTrack]],
    ) -> None:
        self._config, self._recognizer, self._cells, self._get_dice = config, recognizer, cells, get_dice
        self._board = scheduler.board
        self._schedule = scheduler.add_region(lambda it: np.ones(it.coarse_shape, bool), config.reserve_settle_seconds)
        self._snapshot: _Snapshot | None = None

    def update(self, scene: Scene) -> None:
        if scene.time < self._schedule.due_time:
            return
        if self._board.is_busy or self._cells.is_retrying or self._cells.result or scene.locator.is_lost:
            self._schedule.postpone(scene.time)
            return
        self._schedule.finish()
        counts = Counter(piece.colour for piece in count_pieces(self._cells.reported.table.values()).elements())
        old, new = (
            self._snapshot,
            _Snapshot(scene.image, scene.pose, scene.frame, scene.epoch, counts, self._get_dice()),
        )
        self._snapshot = new
        if old is None or old.epoch != new.epoch or old.board_counts != new.board_counts:
            return
        if len(regions := self._find_changed_regions(scene, old, new)) > _MAX_REGION_COUNT:
            return
        gains = self._count_colours(old, regions)
        gains.subtract(self._count_colours(new, regions))
        changed = [(colour, gain) for colour, gain in gains.items() if gain]
        if len(changed) == 1 and abs(changed[0][1]) == 1:
            self._cells.expect_gain(*changed[0])

    def _find_changed_regions(self, scene: Scene, old: _Snapshot, new: _Snapshot) -> list[Array]:
        """Return the corners, in millimetres, of each piece-sized change beside the board and clear of the dice."""
        changed = new.frame.find_changed_edges(old.frame.detail, old.frame.detail_range, self._config.motion_detail_log)
        changed[scene.rectifier.draw_mask(np.array(scene.cell_map.board.corners)) | ~scene.visible] = 0
        for die in (*old.dice, *new.dice):
            changed[die.get_window(scene.rectifier, 1)] = 0
        _, _, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(changed, cv2.MORPH_CLOSE, make_kernel(5)))
        sizes = stats[1:, 2:4] / COARSE_PIXELS_PER_MM
        boxes = stats[1:][(sizes.min(axis=1) > _MIN_SIZE_MM) & (sizes.max(axis=1) < _MAX_SIZE_MM)]
        return [
            scene.rectifier.to_board(box[:2] + box[2:4] * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])) for box in boxes
        ]

    def _count_colours(self, snapshot: _Snapshot, regions: Iterable[Array]) -> Counter[Colour]:
        pose = snapshot.pose
        margin = np.array([-1, -1, 1, 1]) * _CROP_MARGIN_MM * pose.pixels_per_mm(pose.middle)
        return Counter(
            piece.colour
            for box in (enclosing(pose.to_pixels(region)) for region in regions)
            for detection in self._recognizer.look(snapshot.image, pose, box + margin, touching=box[None])
            if detection.real > 0.5 and not detection.is_die and pose.cell_at(detection.foot) is None
            for piece in detection.stacks(1)[0][0].pieces
        )
