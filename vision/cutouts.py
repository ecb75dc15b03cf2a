"""What the classifiers are shown, and the layout of their answers. Training and playing share both."""

from collections.abc import Sequence

import cv2
import numpy as np

from rules.pieces import LIGHTNING_FACES, Colour
from vision.pictures import Array, Picture

SIDE = 80
"""Of a new model. One that is loaded says what side it takes."""
MARGIN = 1.25

KINDS = ("nothing", "upright", "lying", "die")
TOP_FACES = (1, 2, 3, 4, 5, 6, *LIGHTNING_FACES)
COCKED, UNREADABLE = "cocked", "unreadable"
"""The second is a die with numerals, or with more than six sides."""
FACES = (*TOP_FACES, COCKED, UNREADABLE)
COLOURS = tuple(Colour)
LEVELS = 5

ANSWERS = {
    "kind": (len(KINDS),),
    "face": (len(FACES),),
    "bottom": (3,),
    # For each higher level and each size of the piece below it: nothing, small, medium or large. The sizes are nearly
    # one shape, so the network mostly sees how they compare, and the board's scale settles which they are.
    "above": (LEVELS - 1, 3, 4),
    "colours": (LEVELS, len(COLOURS)),
    # The foot's x and y and the tip's, from -1 to 1 across the cut-out, and the log of the base's share of its side.
    "geometry": (5,),
}

STACK_SIZE, STACK_MARGIN = (32, 48), 1.15
"""Of the stack classifier's cut-outs."""


def framing(box: Sequence[float], angle: float = 0) -> Array:
    """The 2 by 3 map from a cut-out's -1 to 1 square to the picture."""
    left, top, right, bottom = box
    half = max(right - left, bottom - top) * MARGIN / 2 + 2
    cos, sin = half * np.cos(angle), half * np.sin(angle)
    return np.array([[cos, -sin, (left + right) / 2], [sin, cos, (top + bottom) / 2]])


def stack_framing(box: Array, foot: Array, tip: Array) -> Array:
    """As `framing`, but turned so that the tip is at the top, and stretched so that the stack fills it."""
    angle = np.arctan2(tip[0] - foot[0], foot[1] - tip[1])
    axes = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    halves = np.linalg.norm(axes.T * (box[2:] - box[:2]) / 2, axis=1) * STACK_MARGIN + 1
    return np.column_stack([axes * halves, (box[:2] + box[2:]) / 2])


def cut_out(
    picture: Picture, frame: Array, wanted: int | tuple[int, int], margin: tuple[float, float] = (1, 1)
) -> Picture:
    """What the frame holds, upright, at the wanted side or size. It is cut finer and then shrunk, against aliasing."""
    size = (wanted, wanted) if isinstance(wanted, int) else wanted
    finer = int(np.clip(np.ceil(2 * margin[1] * np.hypot(*frame[:, 1]) / size[1] - 0.3), 1, 8))
    width, height = size[0] * finer, size[1] * finer
    grid = np.array([[2 / width, 0, 1 / width - 1], [0, 2 / height, 1 / height - 1], [0, 0, 1]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    placing = frame * (*margin, 1) @ grid
    large = cv2.warpAffine(picture, placing, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(large, size, interpolation=cv2.INTER_AREA) if finer > 1 else large


def well_exposed(picture: Picture) -> Picture:
    bright = np.percentile(picture[::8, ::8].max(axis=2), 95)
    return cv2.convertScaleAbs(picture, alpha=min(170 / max(bright, 1), 3)) if bright < 170 else picture


def white_of(pixels: Array) -> Array:
    """The tint of the palest pixels, as the logs of their red and blue over their green.

    On paper or white squares it is the lamp's. The classifier is told it, and has learnt how far to trust it.
    """
    pixels = pixels.reshape(-1, 3)
    palest = pixels[np.argsort(pixels.min(axis=1))[len(pixels) * 80 // 100 : len(pixels) * 97 // 100 + 1]]
    blue, green, red = np.log(palest.mean(axis=0) + 4)
    return np.array([red - green, blue - green], np.float32)


def as_input(pictures: Sequence[Picture]) -> Array:
    """A batch as the networks take it: red, green and blue planes from 0 to 1."""
    planes = np.ascontiguousarray(np.stack(pictures)[..., ::-1].transpose(0, 3, 1, 2), np.float32)
    planes /= 255
    return planes
