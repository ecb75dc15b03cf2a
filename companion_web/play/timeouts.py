"""Detects lasting problems: a table that does not match the position, or a board that is out of view."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rules.referee import Kind, RefereeView, Standing, Verdict
from vision.board.advice import NO_BOARD
from vision.view import View

if TYPE_CHECKING:
    from vision.tracking import Tracker

MISMATCH_TIMEOUT_SECONDS = 4.0
_VIEW_INTERVAL_SECONDS = 0.5
DROPOUT_SECONDS = 4.0
"""A gap between frames of at least this length may hide moves."""
_RECOVERY_SECONDS = 2.5
"""The time that the tracker needs to read the table after a dropout."""
_THINKING_TIMEOUT_SECONDS = 12.0
"""The timeout while a player may be thinking, with a piece in hand or a hand over the board."""


class Timeouts:
    """Tracks the timeouts of one camera, by the frames' timestamps."""

    def __init__(self) -> None:
        self.board_lost_message = ""
        """The reason why the board has been out of view for some time, or an empty string."""
        self.is_recovering = False
        """Whether frames or the board returned less than `_RECOVERY_SECONDS` ago."""
        self._frame_at: float | None = None
        self._away_at = float("-inf")
        self._board_seen_at: float | None = None
        self._viewed_at = float("-inf")
        self._mismatch: object = None
        self._mismatch_time = 0.0

    def record_frame(self, time: float) -> None:
        if self.board_lost_message or (self._frame_at is not None and time - self._frame_at >= DROPOUT_SECONDS):
            self._away_at = time
        self._frame_at, self.is_recovering = time, time - self._away_at < _RECOVERY_SECONDS

    def check_view(self, tracker: Tracker, time: float) -> Verdict | None:
        """Return a verdict if the board has just been lost or found again, and otherwise None."""
        was_blind = bool(self.board_lost_message)
        if abs(time - self._viewed_at) >= _VIEW_INTERVAL_SECONDS:
            self._viewed_at = time
            self._update_view(tracker.view, time)
        if bool(self.board_lost_message) == was_blind:
            return None
        return (
            Verdict(Kind.LOST, self.board_lost_message)
            if self.board_lost_message
            else Verdict(Kind.READY, "The board is in view again.")
        )

    def _update_view(self, view: View, time: float) -> None:
        if view.corners:
            self._board_seen_at, self.board_lost_message = time, ""
        elif self._board_seen_at is not None and time - self._board_seen_at >= MISMATCH_TIMEOUT_SECONDS:
            self.board_lost_message = (
                self.board_lost_message or f"No move can be seen. {' '.join(view.advice) or NO_BOARD}"
            )

    def has_timed_out(self, standing: Standing, time: float) -> bool:
        """Return whether the same cells have mismatched for too long, with no verdict that says how to go on."""
        mismatch = None if RefereeView(standing).has_timed_out else standing.notice
        if mismatch is not self._mismatch:
            if not (mismatch and self._mismatch and mismatch == self._mismatch):
                self._mismatch_time = time
            self._mismatch = mismatch
        waited = time - self._mismatch_time
        return mismatch is not None and waited >= MISMATCH_TIMEOUT_SECONDS and waited >= _get_timeout_seconds(standing)


def _get_timeout_seconds(standing: Standing) -> float:
    notice, view, position = standing.notice, RefereeView(standing), standing.position
    if not (notice and notice.cells and (observed := view.observation)) or position.outcome or view.is_table_behind:
        return float("inf")
    wrong = observed.against(position.bags)
    if notice.kind is Kind.ILLEGAL and wrong and view.has_changed_since_objection:
        return MISMATCH_TIMEOUT_SECONDS
    if notice.kind is not Kind.UNFINISHED or not wrong or notice.awaits_tap:
        return float("inf")
    return _THINKING_TIMEOUT_SECONDS if len(wrong) == 1 or observed.hidden else MISMATCH_TIMEOUT_SECONDS
