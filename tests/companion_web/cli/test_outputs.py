"""No command replaces a file that is not its own kind of output, nor a record with another game."""

import json

import cv2
import numpy as np
import pytest
from PIL import Image

from companion_web import api
from companion_web.cli import main
from companion_web.cli.record_output import RecordOutput
from rules.records import Record

RECORD = "game: extinction\nplayers: red, blue\nnames: Ann, Bo\ntitle: The final\n\nd4-e3 # Bold\n"
START = api.start("extinction")


@pytest.fixture
def blank_video(tmp_path):
    path = tmp_path / "blank.mp4"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 10, (160, 120))
    for _ in range(3):
        writer.write(np.full((120, 160, 3), 128, np.uint8))
    writer.release()
    return path


@pytest.fixture
def commands(tmp_path, blank_video):
    """Each command's arguments, by the suffix of the file that it writes."""
    image_directory = tmp_path / "set"
    image_directory.mkdir()
    Image.new("RGB", (160, 120), "grey").save(image_directory / "a.jpg")
    (image_directory / "labels.json").write_text(json.dumps({"images": [{"file": "a.jpg", "pieces": []}]}))
    watch = ["watch", str(blank_video), "--game", "extinction"]
    return {
        ".txt": [*watch, "--record"],
        ".mp4": [*watch, "--trace"],
        ".html": ["evaluate", str(image_directory), "--report"],
        ".pdf": ["print", "senet", "--out"],
    }


@pytest.mark.parametrize("suffix", [".txt", ".mp4", ".html", ".pdf"])
def test_only_a_commands_own_output_is_replaced_without_force(commands, tmp_path, capsys, suffix):
    path = tmp_path / f"thesis{suffix}"
    path.write_text("Three years of work")
    arguments = [*commands[suffix], str(path)]
    assert main(arguments) == 2
    assert "--force" in capsys.readouterr().err
    assert path.read_text() == "Three years of work"
    assert main([*arguments, "--force"]) == 0
    assert b"Three years" not in path.read_bytes()
    assert main(arguments) == 0


def test_a_video_with_no_game_leaves_a_record_alone(commands, tmp_path):
    path = tmp_path / "game.txt"
    path.write_text(RECORD)
    main([*commands[".txt"], str(path)])
    assert path.read_text() == RECORD


def test_another_game_is_written_beside_an_existing_record(tmp_path):
    path = tmp_path / "game.txt"
    path.write_text(RECORD)
    output = RecordOutput(path, START, force=False)
    output.write(Record(START.play("a4-a5")))
    with pytest.raises(api.BadInput, match=r"game-2\.txt"):
        output.check_written()
    assert path.read_text() == RECORD
    assert api.load_record(tmp_path / "game-2.txt").last.action.notation == "a4-a5"


def test_the_same_game_extends_its_record_and_keeps_what_people_added(tmp_path):
    path = tmp_path / "game.txt"
    path.write_text(RECORD + "e5-d6\n")
    output, position = RecordOutput(path, START, force=False), START
    for move in ("d4-e3", "e5-d6", "a4-a5"):
        output.write(Record(position := position.play(move)))
    output.check_written()
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text().endswith("names: Ann, Bo\ntitle: The final\n\nd4-e3\n# Bold\ne5-d6\na4-a5\n")


def test_a_failed_write_leaves_the_old_record(tmp_path):
    resource = pytest.importorskip("resource")
    path = tmp_path / "game.txt"
    path.write_text(RECORD)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        with pytest.raises(api.BadInput, match="Cannot write"):
            api.save_record(START, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_text() == RECORD


def test_a_new_start_on_the_table_does_not_replace_the_record_that_was_resumed(tmp_path):
    path = tmp_path / "game.txt"
    path.write_text(RECORD + "e5-d6\n")
    RecordOutput(path, api.load_record(path), force=False).write(Record(START.play("a4-a5")))
    assert path.read_text() == RECORD + "e5-d6\n"
    assert api.load_record(tmp_path / "game-2.txt").length == 1
