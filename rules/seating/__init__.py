"""Finds how the board is turned and who sits where, from any position.

`advance` is the whole of it, as a pure state machine.
"""

from rules.seating.machine import CameraChanged, PutFirst, Seats, StartAnyway, advance
from rules.seating.orientation import Orientation
from rules.seating.setup import SetUp

__all__ = [
    "CameraChanged",
    "Orientation",
    "PutFirst",
    "Seats",
    "SetUp",
    "StartAnyway",
    "advance",
]
