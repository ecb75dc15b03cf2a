"""What the pieces stand on, as the camera sees it: tables, cloths and boards."""

import cv2
import numpy as np
from numpy.random import Generator

from rules.boards import Board
from vision.pictures import Array, Picture
from vision.synthetic.camera import Pinhole
from vision.synthetic.colours import any_shown_colour, clouds
from vision.synthetic.solids import turn

_TEXTURE = (384, 384)
# Light and dark squares of boards that people own, as red, green and blue.
_SQUARES = [
    ((235, 232, 215), (45, 120, 80)),
    ((225, 195, 145), (125, 78, 50)),
    ((200, 160, 110), (70, 42, 30)),
    ((238, 238, 235), (35, 32, 32)),
    ((205, 55, 50), (40, 38, 40)),
    ((165, 165, 175), (70, 70, 76)),
    ((230, 228, 220), (55, 85, 160)),
]


def table_top(rng: Generator, camera: Pinhole) -> Picture:
    return laid(rng, camera, table_texture(rng))


def table_texture(rng: Generator) -> Picture:
    maker = (_wood, _wood, _wood, _plain, _plain, _cloth, _pattern)[rng.integers(7)]
    return np.asarray(np.clip(maker(rng) * 255, 0, 255), np.uint8)


def draw_board(rng: Generator, picture: Picture, camera: Pinhole, board: Board, scale: float) -> None:
    """Draws the board with its first corner at the origin, `scale` times its stated size."""
    if rng.random() < 0.8:
        light, dark = np.array(_SQUARES[rng.integers(len(_SQUARES))])[:, ::-1] * rng.uniform(0.88, 1.08, (2, 3))
    else:
        light, dark = any_shown_colour(rng, 0, (0.7, 0.97)) * 255, any_shown_colour(rng, 0, (0.1, 0.5)) * 255
    light, dark = (dark, light) if rng.random() < 0.5 else (light, dark)
    corners = np.array(board.corners) * scale
    rim = corners + np.sign(corners - corners.mean(axis=0)) * rng.uniform(4, 30)
    drawn, cover = picture.copy(), np.zeros(picture.shape[:2], np.uint8)
    fill(cover, camera, rim, np.array([255]))
    fill(drawn, camera, rim, (light, dark, dark * 0.7)[rng.integers(3)])
    fill(drawn, camera, corners, light)
    for cell in sorted(board.dark):
        fill(drawn, camera, np.array(board.cells[cell]) * scale, dark * rng.uniform(0.97, 1.03))
    grain = clouds(rng, _TEXTURE, 12, 160) * rng.choice([0.3, 3, 9]) + clouds(rng, _TEXTURE, 200, 200) * rng.uniform(
        0, 3
    )
    grained = cv2.multiply(drawn, laid(rng, camera, np.repeat(grain + 128, 3, 2).astype(np.uint8)), scale=1 / 128)
    cv2.copyTo(grained, cover, picture)


def fill(picture: Picture, camera: Pinhole, polygon: Array, colour: Array) -> None:
    points = np.clip(camera.project_flat(polygon), -20000, 20000)
    cv2.fillConvexPoly(picture, (points * 16).astype(np.int32), np.clip(colour, 0, 255).tolist(), cv2.LINE_AA, 4)


def laid(rng: Generator, camera: Pinhole, texture: Picture, zoom: float = 1) -> Picture:
    """The texture all over the table, at any angle."""
    placing = turn("z", rng.uniform(0, 7))[:3, :3] @ np.diag([*[rng.uniform(0.35, 1.3) * zoom] * 2, 1])
    placing[:2, 2] = rng.uniform(-200, 200, 2)
    return cv2.warpPerspective(texture, camera.table_to_pixels @ placing, camera.size, borderMode=cv2.BORDER_REFLECT)


def _wood(rng: Generator) -> Array:
    green = rng.uniform(0.6, 0.92)
    colour = rng.uniform(0.3, 0.92) * np.array([green * rng.uniform(0.5, 0.92), green, 1])
    rings = np.sin(np.arange(_TEXTURE[1])[:, None, None] * rng.uniform(0.1, 0.8) + clouds(rng, _TEXTURE, 4, 6) * 4)
    grain = clouds(rng, _TEXTURE, 3, 20) + clouds(rng, _TEXTURE, 8, 200) * rng.random() + rings * rng.random()
    return np.asarray(colour * (1 + grain * rng.uniform(0.02, 0.1) * np.array([1.4, 1.2, 1])))


def _plain(rng: Generator) -> Array:
    colour = any_shown_colour(rng) if rng.random() < 0.5 else rng.uniform(0.6, 0.95) * rng.uniform(0.96, 1, 3)
    return np.asarray(colour * (1 + clouds(rng, _TEXTURE, 5, 5) * 0.02))


def _cloth(rng: Generator) -> Array:
    weave = clouds(rng, _TEXTURE, 300, int(rng.choice([4, 300]))) + clouds(rng, _TEXTURE, 30, 250) * rng.random()
    return np.asarray(
        any_shown_colour(rng) * (1 + weave * rng.uniform(0.03, 0.15) + clouds(rng, _TEXTURE, 7, 7) * 0.06)
    )


def _pattern(rng: Generator) -> Array:
    across, down = rng.integers(4, 50, 2)
    share = np.clip(clouds(rng, _TEXTURE, across, down) * rng.uniform(0.5, 8), 0, 1)
    return np.asarray(any_shown_colour(rng) * share + any_shown_colour(rng) * (1 - share))
