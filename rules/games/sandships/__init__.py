"""Sandships, by Andrew Looney: sail between five cities, and raise the tallest spire in three of them."""

from rules.games.sandships.game import Sandships
from rules.games.sandships.maps import read_map, tapped_map, write_map

__all__ = ["Sandships", "read_map", "tapped_map", "write_map"]
