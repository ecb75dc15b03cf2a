"""The pictures to train on: rendered in batches, kept on disk, and held in memory as JPEG."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from vision.pictures import Array, Picture, pictures_in, read_picture
from vision.synthetic.cards.decks import Art
from vision.synthetic.cards.packaged import PackagedDeck
from vision.synthetic.cards.scenes import any_scene
from vision.synthetic.chance import any_of
from vision.synthetic.cloths import any_cloth, held_out_cloth
from vision.synthetic.colours import any_shown_colour, clouds
from vision.synthetic.surfaces import table_texture

HELD_OUT = ("anglo_poker", "orell", "tigullio", "Caladea", "Cabin", "PT", "colobot", "mate-", "palapeli")
"""How the names start of the decks, fonts and folders of backgrounds that are only ever validated on."""
_BATCH_SIZE, _TEXTURES_PER_BATCH = 500, 100


@dataclass(frozen=True)
class Scene:
    jpeg: Array
    labels: Array

    @property
    def picture(self) -> Picture:
        return np.asarray(cv2.imdecode(self.jpeg, cv2.IMREAD_COLOR))


@dataclass(frozen=True)
class Materials:
    art: Art
    backgrounds: Sequence[Path]
    held_out: bool

    @staticmethod
    def found_in(folder: Path | None, *, held_out: bool) -> Materials:
        def list_paths(kind: str) -> list[Path]:
            paths = sorted(folder.glob(f"{kind}/*")) if folder else []
            return [path for path in paths if path.name.startswith(HELD_OUT) == held_out]

        art = Art(list_paths("fonts"), [PackagedDeck.read(path) for path in list_paths("decks")])
        return Materials(art, [path for source in list_paths("backgrounds") for path in pictures_in(source)], held_out)

    def sample_texture(self, rng: Generator) -> Picture:
        if rng.random() < 0.22:
            return _draw_squares(rng)
        draw = rng.random()
        if draw < 0.4 and self.backgrounds:
            return read_picture(any_of(rng, self.backgrounds))
        if draw < 0.65:
            return held_out_cloth(rng) if self.held_out else any_cloth(rng)
        texture = table_texture(rng) * np.float32(min(rng.uniform(0.1, 3), 1))
        if draw < 0.78:  # The streaks of oak and the creases of a cloth look like the bars of dominoes.
            size = texture.shape[1::-1]
            streaks = clouds(rng, size, *rng.integers((3, 8), (30, 160))) + clouds(rng, size, 40, 200) * rng.random()
            texture *= np.exp(np.clip(streaks, -2, rng.uniform(0, 1)) * rng.uniform(0.15, 0.7))
        return np.asarray(np.minimum(texture, 255), np.uint8)


def render_scenes(folder: Path, count: int, seed: int, materials: Materials) -> list[Scene]:
    """Return `count` scenes. Batches are cached in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    scenes = []
    for first in tqdm(range(0, count, _BATCH_SIZE), folder.name, mininterval=20):
        size = min(_BATCH_SIZE, count - first)
        path = folder / f"{seed}-{first}-{size}.npz"
        if not path.exists():
            np.savez(path, *_render_batch(np.random.default_rng([seed, first, materials.held_out]), size, materials))
        with np.load(path) as stored:
            arrays = list(stored.values())
        scenes += list(map(Scene, arrays[::2], arrays[1::2], strict=False))
    return scenes


def _draw_squares(rng: Generator) -> Picture:
    """A chessboard, a printed grid or a checked cloth. Two squares look like a blank tile, and one like a back."""
    pitch, dark, light = (
        rng.uniform(10, 70, 1) * (1, any_of(rng, [1, 1, 1.4])),
        *(any_shown_colour(rng, 0, value) * 255 for value in ((0.1, 0.65), (0.6, 0.98))),
    )
    down, across = np.mgrid[:384, :384] / pitch[:, None, None]
    lines = np.minimum(down % 1 * pitch[0], across % 1 * pitch[1]) < rng.uniform(1, 4)
    bands = [down % 2 < 1, across % 2 < 1]
    share = (bands[0] ^ bands[1], bands[0] ^ bands[1], lines, np.maximum(np.mean(bands, axis=0) * 0.7, lines))
    picture = light + (dark - light) * share[rng.integers(4)][..., None]
    return np.asarray(np.clip(picture + clouds(rng, (384, 384), 12, 160) * rng.uniform(0, 9), 0, 255), np.uint8)


def _render_batch(rng: Generator, size: int, materials: Materials) -> Iterator[Array]:
    textures = [materials.sample_texture(rng) for _ in range(min(size, _TEXTURES_PER_BATCH))]
    for _ in range(size):
        picture, labels = any_scene(rng, materials.art, textures)
        yield cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 97))])[1]
        yield labels
