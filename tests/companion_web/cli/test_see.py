"""`see` and `evaluate`, with the shipped model on the labelled image set."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from companion_web.cli import main

SET = Path(__file__).parents[3] / "datasets" / "tables"
FLOORS = {
    "board": 0.98, "precision": 0.985, "recall": 0.945, "size": 0.96, "colour": 0.885, "pose": 0.99, "level": 0.985,
    "cell": 0.99, "dice_precision": 0.98, "dice_recall": 0.98, "face": 0.98,
}  # fmt: skip


def run(capsys, *arguments):
    status = main([*map(str, arguments), "--json"])
    out, errors = capsys.readouterr()
    return status, [json.loads(line) for line in out.splitlines()], errors


def facts(line):
    return sorted(
        (each["size"], each["colour"], each["pose"], each["level"], str(each["cell"])) for each in line["pieces"]
    )


@pytest.mark.slow
def test_the_shipped_model_keeps_its_floors(capsys, tmp_path):
    floors = [f"--floor={name}={floor}" for name, floor in FLOORS.items()]
    status, [result], errors = run(capsys, "evaluate", SET, *floors, "--report", tmp_path / "report.html")
    assert status == 0, errors
    assert result["pictures"] >= 150
    assert "data:image/jpeg" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_photo_turned_by_exif_reads_as_the_upright_one(capsys, tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    with Image.open(SET / "001.jpg") as image:
        image.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "Tür 1.PNG", exif=exif)
    status, [clean, turned], _ = run(capsys, "see", SET / "001.jpg", tmp_path / "Tür 1.PNG", "--board", "Chessboard")
    assert status == 0
    assert clean["pieces"]
    assert (facts(turned), turned["corners"]) == (facts(clean), clean["corners"])


def test_labels_that_see_writes_can_be_corrected_and_scored(capsys, tmp_path):
    shutil.copy(SET / "002.jpg", tmp_path / "b&.jpg")
    see = ["see", tmp_path, "--board", "chessboard", "--labels", tmp_path]
    assert run(capsys, *see, "--draw", tmp_path / "drawn")[0] == 0
    assert len(list((tmp_path / "drawn").iterdir())) == 1
    evaluate = ["evaluate", tmp_path, "--floor", "colour=1", "--report", tmp_path / "report.html"]
    assert run(capsys, *evaluate)[0] == 0

    labels = json.loads((tmp_path / "labels.json").read_text())
    piece = labels["images"][0]["pieces"][0]
    piece["colour"] = "red" if piece["colour"] != "red" else "blue"
    (tmp_path / "labels.json").write_text(json.dumps(labels))
    status, [result], errors = run(capsys, *evaluate)
    assert (status, result["short"], len(result["confusions"])) == (1, ["colour"], 1)
    assert "floor is 1" in errors
    assert "<b>b&amp;.jpg</b>" in (tmp_path / "report.html").read_text(encoding="utf-8")

    status, lines, _ = run(capsys, *see)
    assert (status, lines[0]["file"]) == (0, str(tmp_path / "b&.jpg"))
    assert json.loads((tmp_path / "labels.json").read_text()) == labels


def test_with_no_board_see_warns_and_carries_on(capsys, tmp_path):
    Image.new("RGB", (300, 200), "tan").save(tmp_path / "bare.jpg")
    status, [line], errors = run(capsys, "see", tmp_path / "bare.jpg", "--board", "chessboard")
    assert (status, line["corners"], line["pieces"], line["dice"]) == (0, None, [], [])
    assert "No board" in errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["see", "nowhere.jpg"], "There is no file"),
        (["see", __file__], "cannot be read as a picture"),
        (["see", SET / "001.jpg", "--board", "go"], "no board"),
        (["see", SET / "001.jpg", "--model", SET], "is not a model"),
        (["evaluate", "nowhere"], "no set"),
        (["evaluate", SET, "--floor", "speed=1"], "not a floor"),
    ],
)
def test_bad_input_names_its_cause(capsys, arguments, message):
    status, _, errors = run(capsys, *arguments)
    assert status == 2
    assert message in errors
