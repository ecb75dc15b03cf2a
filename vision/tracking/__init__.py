"""Follows a table through a video: one scene model, an observer for each kind of thing, and one scheduler."""

from vision.tracking.config import TrackerConfig
from vision.tracking.tracker import Tracker

__all__ = ["Tracker", "TrackerConfig"]
