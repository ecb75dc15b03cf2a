"""Packs to give back, and those in datasets/contributed."""

import json
import zipfile
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from rules.errors import BadInput
from vision.labelled.contribution import find_contribution_errors, pack_contribution
from vision.labelled.labels import DieLabel, Labels, PieceLabel
from vision.labelled.sets import open_set
from vision.pictures import read_picture

CONTRIBUTED = Path(__file__).parents[3] / "datasets" / "contributed"
LABELS = Labels(
    "Zoe at home.jpg",
    ((200, 400), (600, 400), (520, 200), (280, 200)),
    (PieceLabel(400, 300, "large", "red", "upright", 0, "e5", (390, 280, 410, 310)),),
    (DieLabel(700, 50, 4),),
    "chessboard",
    game="Zoe's birthday",
    reviewed=True,
)


@pytest.fixture
def photo(tmp_path):
    """A white board with a red piece. The green patches, one inside the board's bounding box, are private."""
    pixels, exif = np.full((480, 800, 3), 255, np.uint8), Image.Exif()
    pixels[290:310, 390:410] = (255, 0, 0)
    pixels[:100] = pixels[170:200, 180:215] = (0, 255, 0)
    exif[315] = "Zoe"
    Image.fromarray(pixels).save(tmp_path / LABELS.file, exif=exif, comment="Zoe")
    return tmp_path / LABELS.file


@pytest.fixture
def unpacked(photo, tmp_path):
    left_out = [replace(LABELS, reviewed=False), replace(LABELS, reviewed=None), replace(LABELS, corners=None)]
    pack = pack_contribution([(photo, labels) for labels in (*left_out, LABELS)], "CC-BY-4.0", ' A. "N" Other\n')
    assert b"Zoe" not in pack
    zipfile.ZipFile(BytesIO(pack)).extractall(tmp_path / "pack")
    return tmp_path / "pack"


def test_a_pack_shows_only_the_board_of_reviewed_images(unpacked):
    [(path, labels)] = open_set(unpacked)
    image, [piece] = read_picture(path).astype(int), labels.pieces
    assert image[round(piece.y), round(piece.x)] == pytest.approx((0, 0, 255), abs=10)
    assert np.subtract(piece.box[:2], labels.corners[0]).tolist() == [190, -120]
    assert (image[..., 1] - image[..., 2]).max() < 100
    assert (labels.dice, labels.game) == ((), "1")
    assert json.loads((unpacked / "labels.json").read_text())["source"]["credit"] == 'A. "N" Other'


def test_the_contributed_sets_and_a_new_pack_can_be_published(unpacked):
    for directory in (unpacked, *CONTRIBUTED.glob("*/")):
        assert find_contribution_errors(directory) == [], directory


def test_a_faulty_contribution_is_rejected(unpacked, photo):
    (unpacked / "LICENSE.txt").rename(unpacked / "notes.txt")
    photo.replace(unpacked / "0001.jpg")
    labels_file = unpacked / "labels.json"
    labels_file.write_text(labels_file.read_text().replace('"reviewed": true', '"reviewed": false'))
    errors = find_contribution_errors(unpacked)
    for error, expected in zip(errors, ("needs a LICENSE", "not reviewed", "comment, exif", "notes.txt"), strict=True):
        assert expected in error


@pytest.mark.parametrize(
    ("licence", "reviewed", "message"),
    [("", True, "Choose one"), ("CC-BY-4.0", True, "Give a name"), ("CC0-1.0", False, "No reviewed picture")],
)
def test_a_pack_needs_a_licence_its_credit_and_an_image(photo, licence, reviewed, message):
    with pytest.raises(BadInput, match=message):
        pack_contribution([(photo, replace(LABELS, reviewed=reviewed))], licence, " ")
