"""Adding to a set, and the mark on labels that nobody has reviewed."""

import json
from pathlib import Path

import numpy as np
import pytest

from rules.errors import BadInput
from vision.labelled.json_file import write_labels
from vision.labelled.labels import DieLabel, Labels
from vision.labelled.reviewing import mark_reviewed
from vision.labelled.set_writer import SetWriter
from vision.labelled.sets import open_set
from vision.pictures import write_picture

SEEN = Labels("", None, (), (DieLabel(5, 5, 4, (1, 1, 9, 9), 0.9),))
TYPED = """{
  "Source": {"labelled_by": "Zoë", "images": [{"of": "dice ]"}]},
  "Images": [
    {"File": "a.jpg", "Dice": [{"x": 1.50, "y": 2, "face": "4", "Color": "ivory"}],
     "note": "}, {"} ,
    {"file": "sub\\\\b.jpg", "coins": ["7d"]}
  ],
  "licence": "CC0"
}
"""


@pytest.fixture
def directory(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("a.jpg", "sub/b.jpg", "c.jpg", "d.jpg"):
        write_picture(tmp_path / name, np.zeros((10, 10, 3), np.uint8))
    (tmp_path / "labels.json").write_text(TYPED, encoding="utf-8")
    return tmp_path


def read_marks(directory):
    return {path.name: labels.reviewed for path, labels in open_set(directory)}


def test_a_picture_is_added_and_all_else_stays_as_it_was_typed(directory):
    SetWriter(directory).add(directory / "c.jpg", SEEN)
    text = (directory / "labels.json").read_text(encoding="utf-8")
    head, tail = TYPED.split("\n  ],")
    assert text.startswith(head + ",\n")
    assert text.endswith("\n  ]," + tail)
    assert read_marks(directory) == {"a.jpg": None, "c.jpg": False}


def test_a_listed_picture_is_known_by_any_path(directory, monkeypatch):
    monkeypatch.chdir(directory / "sub")
    writer = SetWriter(Path(".."))
    assert [Path(name) in writer for name in ("b.jpg", "../a.jpg", "../c.jpg")] == [True, True, False]


def test_a_picture_of_a_set_below_is_known(directory):
    write_labels(directory / "sub", [Labels("../d.jpg", dice=())], "a test")
    assert directory / "d.jpg" in SetWriter(directory)
    (directory / "sub" / "labels.json").write_text('["of another program"]')
    assert directory / "d.jpg" not in SetWriter(directory)


def test_a_correction_that_is_saved_meanwhile_is_kept(directory):
    writer = SetWriter(directory)
    writer.add(directory / "c.jpg", SEEN)
    writer.path.write_text(writer.path.read_text("utf-8").replace('"face": 4', '"face": 6'), "utf-8")
    writer.add(directory / "d.jpg", SEEN)
    assert [labels.dice[0].face for _, labels in open_set(directory)] == [4, 6, 4]


def test_a_set_with_a_faulty_label_grows_but_broken_json_is_left_alone(directory):
    (directory / "a.jpg").unlink()
    SetWriter(directory).add(directory / "c.jpg", SEEN)
    assert len(json.loads((directory / "labels.json").read_text("utf-8"))["Images"]) == 3
    (directory / "labels.json").write_text(TYPED[:-3], encoding="utf-8")
    with pytest.raises(BadInput, match="Mend the JSON"):
        SetWriter(directory)


@pytest.mark.parametrize(
    ("labelled_by", "image", "reviewed"),
    [
        ("model-labelled", {}, False),
        ("model-labelled, and accepted by the referee or the players", {}, False),
        ("Zoë", {"dice": [{"x": 1, "y": 1, "confidence": 0.9}]}, False),
        ("the renderer", {"dice": [{"x": 1, "y": 1, "confidence": None}]}, None),
        ("model-labelled", {"Reviewed": "Yes"}, True),
        ("Zoë", {"reviewed": False}, False),
    ],
)
def test_a_models_labels_are_unreviewed_until_marked(directory, labelled_by, image, reviewed):
    content = {"format": 1, "source": {"labelled_by": labelled_by}, "images": [{"file": "a.jpg", "dice": []} | image]}
    (directory / "labels.json").write_text(json.dumps(content))
    assert read_marks(directory) == {"a.jpg": reviewed}


def test_a_kept_game_that_goes_on_keeps_its_marks(directory):
    write_labels(directory, [Labels("a.jpg", dice=())], "model-labelled, and accepted")
    mark_reviewed(directory)
    write_labels(directory, [open_set(directory)[0][1], Labels("c.jpg", dice=())], "model-labelled, and accepted")
    assert [image["reviewed"] for image in json.loads((directory / "labels.json").read_text())["images"]] == [
        True,
        False,
    ]


def test_pictures_are_marked_by_name_or_path_or_all_at_once(directory):
    writer = SetWriter(directory)
    for name in ("c.jpg", "d.jpg"):
        writer.add(directory / name, SEEN)
    assert mark_reviewed(directory, [Path("C.JPG")]) == 1
    assert read_marks(directory) == {"a.jpg": None, "c.jpg": True, "d.jpg": False}
    assert mark_reviewed(directory) == 4
    assert mark_reviewed(directory, [directory / "d.jpg"], reviewed=False) == 1
    assert read_marks(directory) == {"a.jpg": True, "c.jpg": True, "d.jpg": False}
    assert json.loads(writer.path.read_text("utf-8"))["Images"][0]["note"] == "}, {"


def test_an_unknown_or_ambiguous_name_marks_nothing(directory):
    write_picture(directory / "sub" / "a.jpg", np.zeros((10, 10, 3), np.uint8))
    write_labels(directory / "sub", [Labels("a.jpg", dice=())], "a test")
    with pytest.raises(BadInput, match=r"(?s)No pictures .* z.jpg.*2 pictures .* a.jpg"):
        mark_reviewed(directory, [Path("b.jpg"), Path("z.jpg"), Path("a.jpg")])
    assert (directory / "labels.json").read_text("utf-8") == TYPED
