"""Damage, locks and full disks: as little as possible is lost, and what is said of it is true."""

import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from companion_web.cli import main
from companion_web.runtime.companion import Companion
from companion_web.storage.backup import get_backup_path
from companion_web.storage.settings import Setting
from companion_web.storage.store import Store
from rules.errors import BadInput
from rules.records import Notes, read_record, write_record
from tests.companion_web.page_client import Page
from tests.rules.playing import play_actions, start_game

OPENED = start_game("extinction").play("d4-e3")
LONG_NOTES = Notes().with_comment(1, "words " * 100)
RELEASED = Path(__file__).parent / "released" / "data"


def filled(folder, games=18):
    store = Store(folder)
    for number in range(games):
        store.games.add(f"game-{number}", OPENED, LONG_NOTES)
    return store


def sql(store, statement):
    with closing(sqlite3.connect(store.path)) as connection, connection:
        return connection.execute(statement).fetchall()


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-4096])


@contextmanager
def full_disk(monkeypatch):
    """A stand-in: nothing can be added, and there is no room for the journal that a deletion needs."""

    class Full(sqlite3.Connection):
        def execute(self, statement, *values):
            journalled = super().execute("PRAGMA journal_mode").fetchone() != ("memory",)
            if re.match("REPLACE|INSERT|UPDATE", statement) or (statement.startswith("DELETE") and journalled):
                error = sqlite3.OperationalError("database or disk is full")
                error.sqlite_errorcode = sqlite3.SQLITE_FULL
                raise error
            return super().execute(statement, *values)

    connect = sqlite3.connect
    with monkeypatch.context() as disk:
        disk.setattr(sqlite3, "connect", lambda path, **options: connect(path, factory=Full, **options))
        yield


def test_a_move_adds_its_line_and_the_end_of_the_game_joins_them_up(tmp_path):
    store, position = Store(tmp_path), OPENED
    store.games.save("one", position)
    for move in ("e6-c8", "b4-d6"):
        store.games.save("one", position := position.play(move))
    assert sql(store, "SELECT record FROM games") == [(write_record(OPENED),)]
    assert Store(tmp_path).games.load("one").history == position.history
    for line in (position.before, position.play("resign")):
        store.games.save("one", line)
        assert (Store(tmp_path).games.load_text("one"), sql(store, "SELECT * FROM additions")) == (
            write_record(line),
            [],
        )


def test_a_store_that_is_cut_short_keeps_most_games_and_counts_them_truly(tmp_path):
    cut_short(filled(tmp_path).path)
    store = Store(tmp_path)
    kept = [store.games.load(game.id).length for game in store.games.list_games()]
    assert 12 <= len(kept) < 18 and set(kept) == {1}
    assert f"{len(kept)} games could be read from it. {18 - len(kept)} game" in store.pop_notices()


def test_the_backup_makes_up_the_rest_but_brings_back_no_deleted_game(tmp_path):
    store = filled(tmp_path)
    store.delete_game("game-0")
    store.games.save("game-1", play_actions(OPENED, "e6-c8"))
    cut_short(store.path)
    store = Store(tmp_path)
    assert {game.id for game in store.games.list_games()} == {f"game-{number}" for number in range(1, 18)}
    assert "came from the backup of" in (news := store.pop_notices()) and "could not be" not in news


@pytest.mark.parametrize("content", [b"", b"rubbish " * 500])
def test_a_store_that_is_wiped_comes_back_from_the_backup_and_never_overwrites_it(tmp_path, content):
    (store := filled(tmp_path, 3)).close()
    store.path.write_bytes(content)
    (store := Store(tmp_path)).close()
    assert "3 games came from the backup" in store.pop_notices()
    shutil.copy(get_backup_path(store.path), store.path)
    assert len(Store(tmp_path).games.list_games()) == 3


def test_nothing_is_said_to_be_recovered_when_nothing_was(tmp_path):
    (tmp_path / "games.sqlite").write_bytes(b"rubbish " * 500)
    assert Store(tmp_path).pop_notices().endswith("No game could be read from it. Any others are lost.")


def test_a_released_store_is_salvaged_too(tmp_path):
    shutil.copy(RELEASED / "games.sqlite", tmp_path)
    cut_short(tmp_path / "games.sqlite")
    store = Store(tmp_path)
    assert (
        store.quarantined_path
        and len({store.games.load(game.id).game.about.id for game in store.games.list_games()}) == 11
    )


@pytest.mark.parametrize("summary", ["'{}'", "'[1]'", "NULL", "x'ff00'", "replace(summary, '[\"red\",\"blue\"]', '7')"])
def test_a_damaged_row_is_skipped_named_and_still_exported(companion, summary):
    page, store = Page(companion), companion.store
    for game in ("good", "bad"):
        store.games.add(game, OPENED)
    sql(store, f"UPDATE games SET summary = {summary} WHERE id = 'bad'")
    listed = page.client.get("/api/games").json
    assert ([game["id"] for game in listed["games"]], [row["id"] for row in listed["damaged"]]) == (["good"], ["bad"])
    assert read_record(page.client.get("/api/games/bad/record").text).length == 1


@pytest.mark.parametrize("value", ["'{'", "'[1]'", "'{\"ur\": 3}'", "x'ff00'"])
def test_damaged_settings_and_boards_are_skipped_and_named(tmp_path, value):
    sql(Store(tmp_path), f"INSERT INTO settings VALUES ('tables', {value})")
    sql(Store(tmp_path), f"INSERT INTO boards VALUES ('senet', 'senet', {value}, x'00')")
    store = Store(tmp_path)
    store.settings.set_lobby_choice(OPENED.game, named=True)
    assert (list(store.settings.get_lobby_choices()), store.boards.list_boards()) == (["extinction"], [])
    assert re.search('The setting "tables".*The board "senet"', store.pop_notices())


def test_a_removed_data_folder_is_made_again(tmp_path):
    store = Store(tmp_path / "data")
    store.games.save("one", OPENED)
    shutil.rmtree(tmp_path / "data")
    store.games.save("one", OPENED.play("e6-c8"))
    assert (store.error_message, Store(tmp_path / "data").games.find_unfinished()[1].length) == ("", 2)


def test_a_lock_is_named_and_the_game_is_saved_once_it_has_gone(tmp_path):
    store = Store(tmp_path)
    with closing(sqlite3.connect(store.path)) as viewer:
        viewer.execute("BEGIN EXCLUSIVE")
        store.games.save("one", OPENED)
        store.backup.refresh()
        assert "another program has locked it" in store.error_message and "space" not in store.error_message
    store.flush()
    assert (store.error_message, Store(tmp_path).games.find_unfinished()[0]) == ("", "one")


def test_broken_text_is_refused_by_itself(tmp_path):
    store = Store(tmp_path)
    for keep in (lambda text: store.settings.set(Setting.CAMERA, text), store.delete_game):
        with pytest.raises(BadInput, match="broken character"):
            keep("\ud800")
    store.games.save("one", OPENED)
    assert not store.error_message


def test_on_a_full_disk_games_can_be_deleted_and_pictures_wait(tmp_path, monkeypatch):
    store = filled(tmp_path, 2)
    store.pictures.save("game-0", 1, b"old")
    with full_disk(monkeypatch):
        store.delete_game("game-0")
        store.games.save("new", OPENED)
        store.pictures.save("new", 1, b"jpeg")
        assert "the disk is full" in store.error_message
    store.flush()
    assert (store.error_message, store.pictures.load("new", 1), store.pictures.get_move_numbers("game-0")) == (
        "",
        b"jpeg",
        set(),
    )
    assert [game.id for game in store.games.list_games()] == ["new", "game-1"]


def test_ctrl_c_on_a_full_disk_prints_the_record(tmp_path, monkeypatch, capsys):
    def play_and_interrupt(companion):
        with full_disk(monkeypatch):
            companion.store.games.save("one", OPENED)
        raise KeyboardInterrupt

    monkeypatch.setattr(Companion, "run_worker", play_and_interrupt)
    assert main(["--no-browser", "--port", "0", "--data", str(tmp_path)]) == 2
    printed = capsys.readouterr()
    assert printed.out.endswith(write_record(OPENED)) and "the disk is full" in printed.err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="This system has no /dev/full.")
def test_output_to_a_full_disk_is_not_taken_for_an_illegal_record(tmp_path):
    (tmp_path / "game.txt").write_text(write_record(OPENED))
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "companion_web", "check", tmp_path / "game.txt"]
        ran = subprocess.run(command, cwd=Path(__file__).parents[3], stdout=full, stderr=subprocess.PIPE, check=False)
    assert (ran.returncode, ran.stderr.count(b"\n"), b"No space left" in ran.stderr) == (2, 1, True)
