import os
import subprocess
import sys
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from rules.about import Option
from rules.boards import BOARDS
from rules.errors import BadInput
from rules.games.registry import ENTRY_POINT_GROUP, Registry
from rules.games.senet import Senet
from rules.position import Position
from rules.records import read_record, write_record

ROOT = Path(__file__).parents[3]
EXAMPLE = ROOT / "examples" / "staircase"
EXAMPLE_PROJECT = tomllib.loads((EXAMPLE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXAMPLE_GAMES = EXAMPLE_PROJECT["entry-points"][ENTRY_POINT_GROUP]


def write_distribution(directory, package, games):
    """Write the metadata that an installer would for `package`, with `games` as its entry points."""
    info = directory / f"{package}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    lines = [f"[{ENTRY_POINT_GROUP}]", *(f"{name} = {target}" for name, target in games.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))


def run_python(directories, *arguments):
    path = os.pathsep.join(map(str, [ROOT, *directories]))
    return subprocess.run(
        [sys.executable, *arguments], env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True, check=False
    )


def create_variant(board=Senet.board, **about):
    about = replace(Senet.about, **{"id": "variant", "title": "Variant", **about})
    return type("Variant", (Senet,), {"about": about, "board": board})


def test_a_second_thread_waits_for_the_plugins_that_the_first_is_loading(monkeypatch):
    registry, begun, may_end = Registry([], {}), threading.Event(), threading.Event()

    def load():
        assert not list(registry)  # A plug-in may itself look at the games.
        begun.set()
        may_end.wait()
        return create_variant()

    monkeypatch.setattr("rules.games.registry.entry_points", lambda group: [SimpleNamespace(name="slow", load=load)])
    with ThreadPoolExecutor() as threads:
        first = threads.submit(list, registry)
        begun.wait(10)
        second = threads.submit(list, registry)
        wait([second], timeout=0.1)
        may_end.set()
    assert first.result() == second.result() == ["variant"]


def test_the_example_is_found_with_its_boards_and_a_broken_neighbour_is_named(tmp_path):
    write_distribution(tmp_path, "example", EXAMPLE_GAMES)
    write_distribution(tmp_path, "cracked", {"broken": "no_such_module:Game"})
    program = (
        "from rules.boards import BOARDS; from rules.records import read_record;"
        r"at = read_record('game: Staircase\nplayers: a, b, c, d, e\nboard-size: 5\nM e5');"
        "print(at.game.board is BOARDS['staircase-5'], at.turn)"
    )
    result = run_python([tmp_path, EXAMPLE], "-c", program)
    assert result.stdout == "True 1\n", result.stderr
    assert result.stderr == (
        "The game \"broken\" was skipped. ModuleNotFoundError: No module named 'no_such_module'. "
        "Update or uninstall cracked.\n"
    )


def test_the_example_passes_its_own_tests():
    result = run_python(
        [EXAMPLE], "-m", "pytest", "-p", "no:cacheprovider", str(EXAMPLE / "tests" / "test_staircase.py")
    )
    assert result.returncode == 0, result.stdout


def test_the_walk_through_prints_what_it_says(tmp_path):
    write_distribution(tmp_path, "example", EXAMPLE_GAMES)
    result = run_python([tmp_path, EXAMPLE], "-m", "doctest", "-v", str(ROOT / "docs" / "adding-a-game.md"))
    assert (result.returncode, "2 passed" in result.stdout) == (0, True), result.stdout


def test_a_plugin_that_builds_on_our_games_may_be_imported_first(tmp_path):
    write_distribution(tmp_path, "twin", {"twin": "twin:Twin"})
    (tmp_path / "twin.py").write_text(
        "from dataclasses import replace\nfrom rules.games.senet import Senet\n"
        "class Twin(Senet):\n    about = replace(Senet.about, id='twin', title='Twin')\n"
    )
    result = run_python(
        [tmp_path], "-c", "import twin; from rules.games import GAMES; print(GAMES['twin'] is twin.Twin)"
    )
    assert (result.stdout, result.stderr) == ("True\n", "")


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        (dict, "not a subclass"),
        (create_variant(id="senet"), "already has that id"),
        (create_variant(id="My Game"), "cannot stand in a record"),
        (create_variant(options=(Option("players", "", ("2",)),)), "every record uses"),
        (create_variant(player_counts=(12,)), "too few for 12 players"),
        (create_variant(replace(Senet.board)), 'Another board is called "senet"'),
        (create_variant(replace(Senet.board, id="new", number=99)), "marker number 99. Choose from 1 to"),
    ],
)
def test_a_game_that_would_harm_the_others_is_refused_whole(kind, expected):
    boards = {"senet": Senet.board}
    registry = Registry([Senet], boards)
    with pytest.raises(BadInput, match=expected):
        registry.add(kind)
    assert ("variant" in registry, "new" in boards) == (False, False)


def test_plugins_may_share_a_marker_number():
    registry = Registry([], {})
    for name in ("first", "second"):
        registry.add(create_variant(replace(Senet.board, id=name, number=6), id=name, title=name))
    assert [kind.board.number for kind in registry.values()] == [6, 6]


@pytest.mark.parametrize("key", ["board-size", "rule_34", "place"])
def test_any_option_comes_back_from_a_record(scratch_registry, key):
    kind = create_variant(options=(Option(key, "", ("Small", "Extra Large")),))
    scratch_registry.add(kind)
    record = write_record(Position.start(kind(("red", "blue"), {key: "Extra Large"})).play("roll 3"))
    assert read_record(record).game.options == {key: "Extra Large"}
    assert kind.board is BOARDS["senet"]
