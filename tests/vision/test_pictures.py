import json
import random
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image

from companion_web.cli import main
from rules.errors import BadInput
from vision.pictures import pictures_in, read_picture, write_picture

pillow_heif.register_heif_opener()

TABLE = Path(__file__).parents[2] / "datasets" / "tables" / "000.jpg"
COLOURS = np.array([[(200, 40, 40), (40, 160, 60), (50, 60, 200)], [(230, 210, 60), (20, 20, 20), (240, 240, 240)]])
CLEAN = Image.fromarray(COLOURS.astype(np.uint8).repeat(32, axis=0).repeat(32, axis=1))
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def assert_shows(path, image=CLEAN):
    picture, wanted = read_picture(path), np.asarray(image.convert("RGB"))[..., ::-1]
    assert (picture.shape, picture.dtype) == (wanted.shape, np.uint8)
    assert np.abs(picture.astype(int) - wanted)[16::32, 16::32].max() <= 5


def save_turned(image, path, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    image.transpose(STORED_AS[orientation]).save(path, exif=exif.tobytes(), quality=95)


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("progressive.jpg", "RGB", {"progressive": True}),
        ("cmyk.jpg", "CMYK", {}),
        ("broken profile.jpg", "CMYK", {"icc_profile": b"not a profile"}),
        ("broken exif.jpg", "RGB", {"exif": b"Exif\0\0nonsense"}),
        ("with depth map.jpg", "RGB", {"format": "MPO", "save_all": True, "append_images": [CLEAN.rotate(180)]}),
        ("grey.jpg", "L", {}),
        ("alpha.png", "RGBA", {}),
        ("grey alpha.png", "LA", {}),
        ("palette.png", "P", {}),
        ("a.webp", "RGB", {}),
        ("IMG_0001.HEIC", "RGB", {}),
        ("a.avif", "RGB", {}),
        ("a.bmp", "RGB", {}),
        ("really a png.jpg", "RGB", {"format": "PNG"}),
        ("really a heic.jpg", "RGB", {"format": "HEIF"}),
        ("no extension", "RGB", {"format": "JPEG"}),
        ("Zoë's 桌子 (1).JPEG", "RGB", {}),
    ],
)
def test_a_picture_as_people_save_it_reads_as_the_clean_one(tmp_path, name, mode, options):
    CLEAN.convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / name, quality=95, **options)
    assert_shows(tmp_path / name, CLEAN.convert("L") if mode.startswith("L") else CLEAN)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic", "tif"])
def test_a_turned_picture_reads_upright(tmp_path, suffix):
    for orientation in STORED_AS:
        save_turned(CLEAN, tmp_path / f"a.{suffix}", orientation)
        assert_shows(tmp_path / f"a.{suffix}")


@pytest.mark.parametrize("image", [CLEAN, CLEAN.convert("L").convert("RGB")], ids=["colour", "grey"])
def test_sixteen_bits_are_scaled(tmp_path, image):
    deep = np.asarray(image)[..., ::-1].astype(np.uint16) * 257
    (tmp_path / "a.png").write_bytes(cv2.imencode(".png", deep if image is CLEAN else deep[..., 0])[1])
    assert_shows(tmp_path / "a.png", image)


def test_what_was_rubbed_out_is_white(tmp_path):
    rubbed, shown = CLEAN.convert("RGBA"), CLEAN.copy()
    rubbed.paste((200, 40, 40, 0), (0, 0, 32, 32))
    shown.paste("white", (0, 0, 32, 32))
    rubbed.save(tmp_path / "a.png")
    assert_shows(tmp_path / "a.png", shown)


def test_48_megapixels_are_read_whole(tmp_path):
    Image.new("L", (8064, 6048), 90).save(tmp_path / "a.jpg")
    assert read_picture(tmp_path / "a.jpg").shape == (6048, 8064, 3)


@pytest.mark.parametrize("side", [9_000, 60_000])
def test_too_large_a_picture_is_refused_by_its_header_alone(tmp_path, side):
    CLEAN.save(tmp_path / "a.png")
    png = (tmp_path / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    (tmp_path / "a.png").write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    with pytest.raises(BadInput, match="more than 80 megapixels"):
        read_picture(tmp_path / "a.png")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic"])
def test_a_damaged_picture_is_read_or_refused_by_name(tmp_path, suffix):
    path, rng, refused = tmp_path / f"a.{suffix}", random.Random(1), 0
    save_turned(CLEAN, path, 6)
    whole = path.read_bytes()
    for _ in range(60):
        damaged = bytearray(whole if rng.random() < 0.8 else whole[: rng.randrange(1, len(whole))])
        damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        path.write_bytes(damaged)
        try:
            assert read_picture(path).shape[2] == 3
        except BadInput as error:
            assert str(error).startswith(str(path))
            refused += 1
    assert refused


def test_a_folder_gives_its_pictures_in_order_and_nothing_hidden(tmp_path):
    wanted = [tmp_path / name for name in ("a.JPG", "b é.HEIC", "c.webp", "more/d.png")]
    for path in [*wanted, *(tmp_path / name for name in ("._a.JPG", ".thumbnails/a.jpg", "Thumbs.db", "a.MOV"))]:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    assert pictures_in(tmp_path) == wanted


def test_a_picture_is_written_under_any_name(tmp_path):
    write_picture(tmp_path / "Zoë 桌子.png", np.asarray(CLEAN)[..., ::-1])
    assert_shows(tmp_path / "Zoë 桌子.png")


def test_see_gives_places_in_the_upright_picture_and_expands_a_pattern_as_windows_does_not(tmp_path, capsys):
    with Image.open(TABLE) as table:
        table.save(tmp_path / "clean.tif")
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = 6
        table.transpose(STORED_AS[6]).save(tmp_path / "turned.png", exif=exif, compress_level=0)
    assert main(["see", str(tmp_path / "*.*"), "--board", "chessboard", "--json"]) == 0
    clean, turned = (json.loads(line) | {"file": None} for line in capsys.readouterr().out.splitlines())
    assert clean["pieces"]
    assert turned == clean
