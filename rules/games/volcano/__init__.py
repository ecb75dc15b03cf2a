"""Volcano, by Kristin Looney. Moving a cap makes the stack beneath it erupt, and nobody owns a piece on the board."""

from rules.games.volcano.game import Volcano

__all__ = ["Volcano"]
