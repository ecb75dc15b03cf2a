"""Other people's pictures, to lay under the pieces and beside them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from vision.pictures import Picture, open_image
from vision.synthetic.camera import Pinhole
from vision.synthetic.solids import turn

_KINDS = ("texture", "cut-out")
_QUALITY = 60
_LONGEST_SIDE, _LONGEST_CUT_OUT = 448, 160
_SHORTEST_SIDE, _SHORTEST_CUT_OUT = 250, 60
_UNSUITED = re.compile(r"dice|\bdie\b|pyramid|screenshot|[_-](nm|gm|sm|rm|norm|normal|bump|gloss|glow)$", re.IGNORECASE)
"""Pictures of our own things would be taught as nothing, and a game's maps of bumps and gloss are not pictures."""


@dataclass(frozen=True)
class Backgrounds:
    textures: Sequence[Path] = ()
    cut_outs: Sequence[Path] = ()
    """Cards and objects, with a fourth channel for their outline."""

    @staticmethod
    def kept_in(folders: Sequence[Path]) -> Backgrounds:
        return Backgrounds(*(sorted(p for folder in folders for p in folder.glob(f"{kind}-*.webp")) for kind in _KINDS))


def keep_backgrounds(paths: Sequence[Path], folder: Path) -> None:
    """Writes small copies of those that suit. Of pictures that look alike, such as a wallpaper's sizes, one is kept."""
    folder.mkdir(parents=True, exist_ok=True)
    for picture in (each for each in map(_suitable, paths) if each is not None):
        thumbnail = cv2.resize(picture[..., 1], (6, 6), interpolation=cv2.INTER_AREA)
        look = np.packbits(thumbnail > np.median(thumbnail)).tobytes().hex()
        image = Image.fromarray(picture[..., [2, 1, 0, 3][: picture.shape[2]]])
        image.save(folder / f"{_KINDS[picture.shape[2] == 4]}-{look}.webp", quality=_QUALITY)


def read_background(path: Path) -> Picture:
    return np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED))


def _suitable(path: Path) -> Picture | None:
    """The picture at a size to train on, unless it is an icon, nearly blank, or shows things of ours."""
    if _UNSUITED.search(path.stem):
        return None
    with open_image(path) as image:
        shortest = min(image.size)
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        picture = cv2.cvtColor(np.asarray(image.convert("RGBA")), cv2.COLOR_RGBA2BGRA)
    solid = picture[..., 3] > 128
    if solid.mean() < 0.25 or picture[solid, :3].std(axis=0).max() < 8:
        return None
    if solid.all():
        return np.ascontiguousarray(picture[..., :3]) if shortest >= _SHORTEST_SIDE else None
    zoom = min(_LONGEST_CUT_OUT / max(picture.shape), 1)
    small = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return small if shortest >= _SHORTEST_CUT_OUT else None


def lay_cut_out(rng: Generator, picture: Picture, camera: Pinhole, cut_out: Picture) -> None:
    """Anywhere in view, with a little shadow."""
    step = np.exp(rng.uniform(np.log(18), np.log(110))) / max(cut_out.shape)
    placing = turn("z", rng.uniform(0, 7))[:3, :3] @ np.diag([step, -step, 1])
    placing[:2, 2] = camera.on_table(*rng.uniform(0, camera.size)) - placing[:2, :2] @ cut_out.shape[1::-1] / 2
    laid = cv2.warpPerspective(cut_out, camera.table_to_pixels @ placing, camera.size)
    x, y, width, height = cv2.boundingRect(np.ascontiguousarray(laid[..., 3]))
    if width:
        area = np.s_[max(y - 8, 0) : y + height + 8, max(x - 8, 0) : x + width + 8]
        cover = laid[area][..., 3] / np.float32(255)
        shadow = cv2.blur(np.roll(cover, rng.integers(-4, 5, 2), (0, 1)), (7, 7)) * rng.uniform(0, 0.6)
        picture[area] = picture[area] * ((1 - shadow) * (1 - cover))[..., None] + laid[area][..., :3] * cover[..., None]
