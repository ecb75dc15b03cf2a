"""The commands that look through the shipped model."""

import json
import re

import cv2
import numpy as np
import pytest

from companion_web.api import TimedVerdict
from companion_web.cli import main
from companion_web.cli.watch import serialize_verdict
from companion_web.runtime.live_camera import DEMO_VIDEO
from companion_web.storage.store import Store
from rules.boards import LUDO
from rules.games import GAMES
from rules.position import Position
from rules.referee import Kind, Verdict
from scripts.films.printouts import assemble_board
from tests.companion_web.scripted import EXTINCTION
from tests.printed import error, photographed
from vision.board.advice import NO_BOARD

DEMO = str(DEMO_VIDEO)


def test_watch_referees_the_demo(capsys, tmp_path):
    record = tmp_path / "game.txt"
    assert (
        main(["watch", DEMO, "--game", "Extinction", "--players", "red, blue", "--json", "--record", str(record)]) == 0
    )
    *lines, end = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    verdicts = [line["verdict"] for line in lines if line["verdict"] != "unfinished"]
    assert [verdict for verdict in verdicts if verdict != "legal"] == ["ready", "illegal", "restored"]
    assert all(line["move"] for line in lines if line["verdict"] in ("legal", "illegal"))
    assert (end["verdict"], end["over"], len(end["winners"])) == ("end", True, 1)
    assert [line["player"] for line in lines if line["verdict"] == "legal"][:2] == ["red", "blue"]
    assert [line["time"] for line in lines] == sorted(line["time"] for line in lines)
    assert re.search(r"# At 0:\d\d: Foul by Red, put back: c4-c6\.", record.read_text(encoding="utf-8"))
    assert main(["check", str(record)]) == 0
    assert main(["watch", DEMO, "--from", str(record)]) == 2
    assert "is over" in capsys.readouterr().err


def test_a_changed_move_says_how_many_actions_it_withdraws():
    start = Position.start(EXTINCTION(("red", "blue")))
    played = start.play("d4-e3").play("e5-d6").history

    def marks(count, replaces):
        lines = serialize_verdict(
            TimedVerdict(Verdict(Kind.LEGAL, played=played[:count], replaces=replaces), 7, 0.5, start)
        )
        return [(line.get("replaces"), line.get("withdrawn")) for line in lines]

    assert marks(1, replaces=0) == [(None, None)]
    assert marks(1, replaces=2) == [(True, 2)]
    assert marks(2, replaces=1) == [(True, 1), (None, None)]
    assert marks(2, replaces=2) == [(True, 2), (True, 0)]


def test_watch_says_when_there_is_no_board(tmp_path, capsys):
    video = cv2.VideoWriter(str(tmp_path / "bare.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (640, 480))
    for _ in range(40):
        video.write(np.full((480, 640, 3), 140, np.uint8))
    video.release()
    assert main(["watch", str(tmp_path / "bare.avi"), "--game", "extinction", "--json"]) == 0
    output = capsys.readouterr()
    assert json.loads(output.out)["over"] is False
    assert output.err.count(NO_BOARD) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([DEMO, "--game", "chess"], "no game called"),
        ([DEMO, "--players", "red,mauve"], "not a pyramid colour"),
        ([DEMO, "--players", "red"], "for 2 players"),
        ([DEMO, "--option", "zap"], "KEY=VALUE"),
        ([DEMO, "--option", "zap=equal"], "no option"),
        ([DEMO, "--board", "senet"], "--board chessboard"),
        ([DEMO, "--board", "go"], "no board called"),
        ([DEMO, "--board", "own", "--data", "gone"], "No boards are saved in gone"),
        ([DEMO, "--taps", "gone.txt"], "gone.txt"),
        ([DEMO, "--model", "gone"], "gone"),
        ([DEMO, "--from", "gone.txt", "--from-table"], "not from both"),
        ([DEMO, "--record", DEMO], "would overwrite"),
        ([DEMO, "--record", "gone/game.txt"], "a folder that exists"),
        (["gone.mp4"], "There is no file"),
        ([__file__], "cannot be read as a video"),
    ],
)
def test_watch_names_what_it_cannot_use(arguments, cause, capsys):
    assert main(["watch", "--game", "extinction", "--json", *arguments]) == 2
    output = capsys.readouterr()
    assert (output.out, cause in output.err) == ("", True)


def test_watch_asks_for_a_board_of_one_s_own_to_be_marked_first(tmp_path, capsys):
    Store(tmp_path)
    assert main(["watch", DEMO, "--game", "senet", "--board", "Own", "--data", str(tmp_path)]) == 2
    assert "mark your board on the page" in capsys.readouterr().err


def test_see_finds_a_printed_board_by_its_game_s_name(tmp_path, capsys):
    picture, corners = photographed(assemble_board(LUDO), LUDO)
    cv2.imwrite(str(tmp_path / "ludo.jpg"), picture)
    assert main(["see", str(tmp_path / "*.jpg"), "--board", "Tarot Ludo", "--json"]) == 0
    assert error(LUDO, json.loads(capsys.readouterr().out)["corners"], corners) < 3


def test_doctor_finds_the_board_in_the_demo(capsys):
    assert main(["doctor", DEMO, "--json"]) == 0
    fine = {line["check"] for line in map(json.loads, capsys.readouterr().out.splitlines()) if line["ok"]}
    assert fine >= {"install", "model", "picture", "board"}


def test_doctor_names_a_plug_in_that_was_skipped(monkeypatch, capsys):
    monkeypatch.setattr(GAMES, "_skipped", ['The game "crowd" was skipped.'])
    assert main(["doctor", DEMO, "--json"]) == 0
    lines = map(json.loads, capsys.readouterr().out.splitlines())
    assert {"check": "games", "ok": False, "detail": 'The game "crowd" was skipped.'} in lines
