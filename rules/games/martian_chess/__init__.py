"""Martian Chess, by Andrew Looney. A piece belongs to whoever's zone it stands in."""

from rules.games.martian_chess.game import MartianChess

__all__ = ["MartianChess"]
