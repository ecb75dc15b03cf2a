"""Loads the game from its file, so that the tests run without installing the package."""

from importlib.util import find_spec
from pathlib import Path

from companion_web.api import load_plugin

if not find_spec("staircase"):
    load_plugin(Path(__file__).parents[1] / "staircase" / "game.py")
