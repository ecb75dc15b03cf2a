"""`pyramids playtest` and `--plugin`. Plug-ins are loaded in subprocesses, to leave this registry unchanged."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from companion_web import api
from companion_web.cli import main
from rules.playtest.summary import compute_wilson_interval

ROOT = Path(__file__).parents[3]
TREASURE = ROOT / "tests" / "plugins" / "treasure.py"


def run_command(*arguments):
    command = [sys.executable, "-m", "companion_web", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_the_first_seat_has_its_exact_advantage_whatever_the_number_of_workers():
    arguments = ["playtest", "treasure", "--plugin", TREASURE, "--games", 300, "--bots", "random,random", "--json"]
    serial, parallel = (run_command(*arguments, "--compare", "goal", "--workers", count) for count in (1, 2))
    assert (parallel.stdout, parallel.stderr) == (serial.stdout, "")
    long_game, short_game = map(json.loads, serial.stdout.splitlines())
    assert [long_game["options"], short_game["options"]] == [{"goal": "3"}, {"goal": "1"}]
    assert (sum(short_game["wins"]), short_game["draws"], short_game["min_actions"]) == (300, 0, 1)
    # The first player wins a race to one coin with probability (1/6) / (1 - 25/36).
    low, high = short_game["intervals"][0]
    assert low < 6 / 11 < high
    assert long_game["median_actions"] > short_game["median_actions"]
    assert short_game["endings"] == {"The winner has N coins.": 300}


def test_saved_records_replay_to_the_reported_wins_and_are_never_overwritten(tmp_path, capsys):
    arguments = [
        "playtest",
        "ur",
        "--games",
        "3",
        "--bots",
        "Easy Bot, 0",
        "--workers",
        "1",
        "--records",
        str(tmp_path),
    ]
    assert main([*arguments, "--json"]) == 0
    winners = [api.load_record(path).outcome.winners for path in tmp_path.iterdir()]
    assert json.loads(capsys.readouterr().out)["wins"] == [winners.count((0,)), winners.count((1,))]
    records = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert (main([*arguments, "--seed", "1"]), len(records)) == (2, 3)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == records


def test_a_game_that_is_cut_short_is_reported_as_unfinished(capsys):
    assert main(["playtest", "extinction", "--games", "2", "--max-actions", "2", "--workers", "1"]) == 0
    assert "100%  (2 unfinished)" in capsys.readouterr().out


def test_the_interval_matches_the_textbook_value():
    assert compute_wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--bots", "easy"], "needs 2 bots, not 1"),
        (["--bots", "easy,clever"], 'no bot called "clever"'),
        (["--compare", "size"], 'no option "size"'),
        (["--option", "size"], "KEY=VALUE"),
        (["--plugin", "missing.py"], "is not a Python file"),
    ],
)
def test_bad_input_names_its_cause(flags, expected, capsys):
    assert main(["playtest", "extinction", *flags]) == 2
    assert expected in capsys.readouterr().err


@pytest.mark.parametrize(
    ("original", "broken", "expected"),
    [
        ("return Roll(1)", "return Roll(1", "SyntaxError"),
        ("board = CHESSBOARD", "board = CHESSBORD", "NameError"),
        ("return State()", "return State(1, 2, 3)", "TypeError"),
        ("winner = state.coins.index(goal)", "winner = state.coins[goal]", "IndexError"),
    ],
    ids=["syntax", "import", "start", "in a worker"],
)
def test_an_error_in_a_plugin_gives_its_file_and_line(tmp_path, original, broken, expected):
    source, path = TREASURE.read_text(encoding="utf-8"), tmp_path / "my game.py"
    path.write_text(source.replace(original, broken), encoding="utf-8-sig")
    result = run_command("--plugin", path, "playtest", "treasure", "--bots", "random,random", "--workers", 2)
    line_number = source.count("\n", 0, source.index(original)) + 1
    assert result.returncode == 2
    assert result.stderr.startswith(f"{path.resolve()}, line {line_number}: {expected}")
    assert "Traceback" not in result.stderr
