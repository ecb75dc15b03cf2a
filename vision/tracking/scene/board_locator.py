"""Finds the board, and finds it again in the same orientation after it has moved."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.board.advice import get_missing_board_advice
from vision.board.finding import BoardLocation, is_partial_board, locate_board
from vision.board.pose import BoardPose
from vision.board.template import BoardTemplate
from vision.pictures import Array, Picture
from vision.tracking.config import TrackerConfig
from vision.tracking.scene.cell_map import CellMap
from vision.tracking.scene.frame import RectifiedFrame, compute_difference, compute_log_image
from vision.tracking.scene.illumination import match_exposure

_NEAREST_ORIENTATION_BIAS = 0.85


class BoardLocator:
    def __init__(self, config: TrackerConfig, cell_map: CellMap) -> None:
        self.template: BoardTemplate | None = None
        self.is_manual = False
        """The players marked the corners, so the board is assumed to be there even if it cannot be found."""
        self.is_provisional = is_partial_board(cell_map.board)
        """Until a table is confirmed, the pieces may yet show that another part of a larger board is meant."""
        self.pixel_aspects: dict[tuple[int, int], float] = {}
        """By image size, once the pieces have shown it. Until then it is estimated from the board alone."""
        self.is_lost = True
        self.advice: tuple[str, ...] = ()
        """Why the board may be lost, for the players."""
        self.next_search_time = self._search_time = -np.inf
        self._config, self._cell_map, self._board = config, cell_map, cell_map.board

    def is_stale(self, time: float) -> bool:
        is_old = time > self._search_time + self._config.relocate_interval_seconds
        return self.is_lost or is_old or (self.is_provisional and not self.is_manual)

    def find_pose(
        self, image: Picture, old: BoardPose | None, background: RectifiedFrame | None, time: float, tolerance_mm: float
    ) -> BoardPose | None:
        """Return the board's pose, which is `old` itself if no corner has moved by `tolerance_mm`."""
        poses = self._find_orientations(image, old if old and old.size == image.shape[1::-1] else None)
        self.is_lost, self._search_time = not poses, time
        if not poses:
            config, self.advice = self._config, get_missing_board_advice(image, self._board)
            interval = config.template_search_interval_seconds if self.template else config.search_interval_seconds
            self.next_search_time = time + interval
            return None
        if old and old.size == poses[0].size and min(pose.shift_mm(old) for pose in poses) < tolerance_mm:
            return old
        return self._choose_orientation(image, poses, old, background) if old and background else poses[0]

    def _find_orientations(self, image: Picture, old: BoardPose | None) -> list[BoardPose]:
        """Return a pose for each rotation that the board's look allows."""
        found = self._find_corners(image, old.corners if old else None)
        if found is None:
            return [old] if old and self.is_manual else []
        size, (corners, printed) = (image.shape[1], image.shape[0]), found
        turns = [0] if printed else [0, 2] if is_partial_board(self._board) else range(4)
        aspect = self.pixel_aspects.get(size)
        return [
            BoardPose(self._board, np.roll(corners, -turn, axis=0), size, printed=printed, pixel_aspect=aspect)
            for turn in turns
        ]

    def _find_corners(self, image: Picture, guess: Array | None) -> BoardLocation | None:
        """The part of a chessboard that players have marked takes precedence over the part that its squares suggest."""
        if not is_partial_board(self._board):
            return locate_board(image, self._board, guess) or self._match_template(image, guess)
        if (marked := self._match_template(image, guess)) or self.is_manual:
            return marked
        return locate_board(image, self._board, None if self.is_provisional else guess)

    def _match_template(self, image: Picture, guess: Array | None) -> BoardLocation | None:
        corners = self.template.find(image, guess) if self.template else None
        return None if corners is None else BoardLocation(corners, printed=False)

    def _choose_orientation(
        self, image: Picture, poses: Sequence[BoardPose], old: BoardPose, background: RectifiedFrame
    ) -> BoardPose:
        """Return the pose whose pieces best match `background`; on an empty board, the one nearest to `old`."""
        reference, rectifier = compute_log_image(background.coarse), self._cell_map.rectifier
        views = (compute_log_image(cv2.pyrDown(rectifier.rectify(image, pose))) for pose in poses)
        differences = [compute_difference(match_exposure(view, reference), reference) for view in views]
        errors = np.array([difference[self._cell_map.cell_mask].mean() for difference in differences])
        errors[np.argmin([pose.shift_mm(old) for pose in poses])] *= _NEAREST_ORIENTATION_BIAS
        return poses[int(errors.argmin())]
