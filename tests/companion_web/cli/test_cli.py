import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from companion_web.cli import main
from companion_web.play.session import Session
from companion_web.play.taps import make_due_taps, read_taps
from rules.errors import BadInput
from tests.companion_web.scripted import EXTINCTION, WHOLE_GAME, doubtful, seen


@pytest.fixture
def record(tmp_path):
    def write(name, *lines):
        (tmp_path / name).write_text("\n".join(["game: extinction", "players: red, blue", "", *lines]))
        return str(tmp_path / name)

    return write


def lines(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_check_gives_a_line_for_each_record(record, capsys):
    assert main(["check", record("won", *WHOLE_GAME), record("bad", "d4-e3", "e3-d4"), "--json"]) == 1
    won, bad = lines(capsys)
    assert (won["ok"], won["over"], won["winners"], max(won["score"]["red"].values())) == (True, True, ["red"], 4)
    assert bad == {"ok": False, "line": 5, "reason": "It is Blue's turn, not Red's."}


def test_check_goes_on_past_a_missing_file(record, tmp_path, capsys):
    assert main(["check", str(tmp_path / "gone.txt"), record("won", *WHOLE_GAME)]) == 2
    output = capsys.readouterr()
    assert "gone.txt" in output.err
    assert "Won by Red" in output.out


def test_moves_lists_the_openings(record, capsys):
    assert main(["moves", record("new"), "--json"]) == 0
    assert len(lines(capsys)[0]["moves"]) == 22


def test_check_and_help_load_nothing_heavy(record):
    for arguments in (["check", record("new")], ["--help"]):
        command = [sys.executable, "-X", "importtime", "-m", "companion_web", *arguments]
        run = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, check=True)
        loaded = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
        assert "argparse" in loaded
        assert not loaded & {"cv2", "flask", "numpy", "onnxruntime"}


def test_a_port_in_use_is_named_with_the_fix(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert main(["--no-browser", "--port", port, "--data", str(tmp_path)]) == 2
    assert f"Port {port} is in use" in capsys.readouterr().err


def test_a_data_folder_that_cannot_be_made_is_named(record, capsys):
    assert main(["--no-browser", "--data", record("a file")]) == 2
    assert "--data" in capsys.readouterr().err


def test_taps_wait_until_they_are_due(tmp_path, tracker):
    (tmp_path / "taps").write_bytes(b"\xef\xbb\xbf# for the test\r\nAnswer 1\r\n\r\n@50 E5-D6\r\nd2-e1\r\nd2-e1\r\n")
    taps, session = read_taps(tmp_path / "taps"), Session.start(EXTINCTION, ("red", "blue"))
    session.use_camera(tracker)
    session.on_reading(seen())
    assert make_due_taps(taps, session, 10) == []
    session.on_reading(doubtful("d4-e3"))
    assert len(make_due_taps(taps, session, 20)) == 1
    assert len(make_due_taps(taps, session, 50)) == 2
    assert [tap.line for tap in taps] == [6]


def test_a_tap_that_is_no_action_is_named_by_its_line(tmp_path):
    (tmp_path / "taps").write_text("\nhello")
    session = Session.start(EXTINCTION)
    with pytest.raises(BadInput, match="Line 2 of the taps"):
        make_due_taps(read_taps(tmp_path / "taps"), session, 0)
