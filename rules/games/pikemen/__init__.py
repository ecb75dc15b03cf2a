"""Pikemen, by Jacob Davenport. A piece charges the way that it points."""

from rules.games.pikemen.game import Pikemen

__all__ = ["Pikemen"]
