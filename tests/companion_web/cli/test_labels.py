"""`see --labels`, `labels` and `evaluate`, as one grows a set."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pytest

from companion_web.cli import main, see
from vision.labelled.labels import Labels
from vision.labelled.sets import open_set
from vision.pictures import read_picture

TABLES = Path(__file__).parents[3] / "datasets" / "tables"


@pytest.fixture
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("photos").mkdir()
    for name in ("001.jpg", "002.jpg"):
        shutil.copy(TABLES / name, "photos")
    return Path("photos")


@pytest.fixture
def pyramids(capsys):
    def run(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()

    return run


def test_a_stopped_run_keeps_what_it_read_and_the_next_goes_on(photos, pyramids, monkeypatch):
    def until_the_second(path):
        if path.name == "002.jpg":
            raise KeyboardInterrupt
        return read_picture(path)

    with monkeypatch.context() as patch:
        patch.setattr(see, "read_picture", until_the_second)
        assert "unreviewed: 1" in pyramids("see photos --board chessboard --labels photos --draw photos", 130).err
    assert [labels.file for _, labels in open_set(photos)] == ["001.jpg"]
    assert "001.jpg: in the set already" in pyramids("see photos --board chessboard --labels photos").out
    assert [labels.file for _, labels in open_set(photos)] == ["001.jpg", "002.jpg"]


def test_evaluate_says_what_is_unreviewed_until_it_is_reviewed(photos, pyramids):
    pyramids("see photos --board chessboard --labels set")
    assert "a model labelled 2 of the 2 pictures" in pyramids("evaluate set").out
    assert "A model labelled 2 of the 2 pictures" in Path("evaluation.html").read_text("utf-8")
    assert "labels review" in pyramids("evaluate set --skip-unreviewed", 2).err

    assert json.loads(pyramids("labels review set 002.jpg --json").out) == {"marked": 1}
    printed = pyramids("evaluate set --json")
    assert (json.loads(printed.out)["unreviewed"], "1 of the 2" in printed.err) == (1, True)
    result = json.loads(pyramids("evaluate set --json --skip-unreviewed").out)
    assert (result["pictures"], result["unreviewed"]) == (1, 0)

    pyramids("labels review set")
    assert "reviewed" not in "".join(pyramids("evaluate set")) + Path("evaluation.html").read_text("utf-8")


def test_a_set_goes_out_as_a_zip_and_comes_back(photos, pyramids):
    (photos / "labels.json").write_text('{"images": [{"file": "001.jpg", "dice": [], "reviewed": false}]}')
    assert json.loads(pyramids("labels export photos out.zip --json").out) == {"exported": 1}
    assert "Unzip it" in pyramids("evaluate out.zip", 2).err
    shutil.unpack_archive("out.zip", "back")
    next(Path("back/train/labels").iterdir()).write_text("201 .5 .5 .1 .1")
    assert json.loads(pyramids("labels import back photos --json").out) == {
        "changed": 1,
        "unchanged": 0,
        "added": 0,
        "kept": 0,
    }
    [(_, labels)] = open_set(photos)
    assert (labels.dice[0].face, labels.reviewed) == (4, False)

    for line, message in [
        ("export photos out.zip", "may hold corrections"),
        ("export photos back", "may hold corrections"),
        ("export photos photos/yolo", "outside it"),
        ("export photos out.zip/yolo", "Nothing can be written"),
        ("import photos back", "no YOLO folder"),
        ("import out.zip photos", "unzipped"),
        ("import back out.zip", "Nothing can be written"),
        ("review back", "no labels.json"),
    ]:
        assert message in pyramids(f"labels {line}", 2).err


def test_see_warns_before_its_labels_hide_a_yolo_set(photos, pyramids):
    (photos / "data.yaml").write_text("names: [die]")
    assert "will hide the YOLO set" in pyramids("see photos/001.jpg --board chessboard --labels photos").err


def test_a_die_that_cannot_be_read_is_listed_told_and_drawn(photos, pyramids, monkeypatch):
    seen = Labels("", None, (), ())
    monkeypatch.setattr("companion_web.api.pictures.read_single_image", lambda *_: (seen, ()))
    lines = pyramids("see photos/001.jpg nowhere.jpg --json --draw without", 2).out.splitlines()
    assert [json.loads(line)["other_dice"] for line in lines] == [[], []]

    seen = replace(seen, ignored=([100, 200, 140, 240],))
    printed = pyramids("see photos/001.jpg --json --draw with --labels photos").out
    assert json.loads(printed)["other_dice"] == [{"box": [100, 200, 140, 240]}]
    assert open_set(photos)[0][1].ignored == seen.ignored
    assert "a die that cannot be read, at 120, 220" in pyramids("see photos/001.jpg").out
    assert not np.array_equal(*(read_picture(Path(folder, "001-001-seen.jpg")) for folder in ("with", "without")))


def test_the_editor_is_served_for_any_set(photos, pyramids):
    assert "no labels.json" in pyramids("labels edit photos", 2).err
    (photos / "labels.json").write_text('{"images": [{"file": "001.jpg"}, {"file": "gone.jpg"}]}')
    command = [sys.executable, "-m", "companion_web", "labels", "edit", photos.resolve(), "--no-browser"]
    with subprocess.Popen(command, cwd=TABLES.parents[1], stdout=subprocess.PIPE, text=True) as process:
        try:
            origin = re.search(r"http://[\d.:]+", process.stdout.readline())[0]
            with urlopen(f"{origin}/api/labels") as response:
                listing = json.load(response)
        finally:
            process.kill()
    assert [image["name"] for image in listing["images"]] == ["photos / 001.jpg"]
    assert "gone.jpg is missing" in listing["errors"][0]
