"""Homeworlds, by John Cooper: the two-player game."""

from rules.games.homeworlds.game import Homeworlds

__all__ = ["Homeworlds"]
