import numpy as np
from PIL import Image

from vision.pictures import pictures_in
from vision.synthetic.backgrounds import Backgrounds, keep_backgrounds, read_background
from vision.synthetic.scenes import NEW_PICTURES, Scenery, any_tile


def blotches(seed, side):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (6, 6, 3), np.uint8)).resize((side, side))


def test_only_pictures_that_suit_are_kept_and_each_once(tmp_path):
    blotches(0, 900).save(tmp_path / "wall.png")
    blotches(0, 600).save(tmp_path / "wall-smaller.png")
    blotches(1, 600).save(tmp_path / "Two Dice.png")
    blotches(2, 48).save(tmp_path / "icon.png")
    Image.new("RGB", (600, 600), "grey").save(tmp_path / "blank.png")
    blotches(3, 300).convert("RGBA").rotate(45).save(tmp_path / "card.png")

    keep_backgrounds(pictures_in(tmp_path), tmp_path / "kept")

    kept = Backgrounds.kept_in([tmp_path / "kept"])
    assert [read_background(path).shape for path in kept.textures] == [(448, 448, 3)]
    assert [read_background(path).shape for path in kept.cut_outs] == [(160, 160, 4)]
    with_them, without = (
        any_tile(np.random.default_rng(1), Scenery(b, NEW_PICTURES))[0] for b in (kept, Backgrounds())
    )
    assert np.abs(with_them.astype(int) - without).mean() > 5
