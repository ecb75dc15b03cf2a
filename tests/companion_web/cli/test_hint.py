import json

import pytest

from companion_web.cli import main


@pytest.fixture
def record(tmp_path):
    def write(*lines):
        (tmp_path / "game.txt").write_text("\n".join(["game: extinction", "players: red, blue", *lines]))
        return str(tmp_path / "game.txt")

    return write


def answer(capsys, *arguments, status=0):
    assert main([*arguments, "--json"]) == status
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("level", "123")
def test_a_hint_is_one_of_the_moves_and_the_same_each_time(record, capsys, level):
    path = record("d4-e3")
    advice = answer(capsys, "hint", path, "--level", level, "--seed", "4")
    assert advice["move"] in answer(capsys, "moves", path)["moves"]
    assert advice["reason"].endswith(".")
    assert answer(capsys, "hint", path, "--level", level, "--seed", "4") == advice


def test_a_finished_game_has_no_hint_and_an_illegal_one_is_refused(record, capsys):
    assert answer(capsys, "hint", record("resign"))["move"] is None
    assert answer(capsys, "hint", record("a1-a2"), status=1)["line"] == 3
