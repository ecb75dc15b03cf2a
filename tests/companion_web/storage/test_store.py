import sqlite3
from contextlib import closing

import pytest

from companion_web.storage.store import MOVE_IMAGES_FILE_NAME, VERSION, Store
from rules.errors import BadInput
from rules.position import Position
from tests.companion_web.scripted import EXTINCTION

OPENED = Position.start(EXTINCTION(("red+yellow", "blue"))).play("d4-e3")


def test_the_game_saved_last_is_resumed_unless_it_is_over(tmp_path):
    store = Store(tmp_path)
    store.games.save("one", OPENED)
    store.games.save("two", OPENED.play("resign"))
    assert store.games.find_unfinished() is None
    store.games.save("one", OPENED.play("e5-d6"))
    game_id, position = Store(tmp_path).games.find_unfinished()
    assert (game_id, position.length, position.game.players) == ("one", 2, ("red+yellow", "blue"))


def test_a_damaged_store_is_set_aside_and_never_overwritten(tmp_path):
    for number in (1, 2):
        (tmp_path / "games.sqlite").write_text(f"not database {number}, " * 20)
        store = Store(tmp_path)
        store.games.save("one", OPENED)
        assert (store.quarantined_path.name, Store(tmp_path).games.load("one").length) == (
            f"games.damaged-{number}.sqlite",
            1,
        )
    assert (tmp_path / "games.damaged-1.sqlite").read_text() == "not database 1, " * 20


def test_damaged_pictures_cost_no_game_and_new_ones_are_kept(tmp_path):
    store = Store(tmp_path)
    store.games.save("one", OPENED)
    store.pictures.save("one", 1, bytes(100_000))
    (tmp_path / MOVE_IMAGES_FILE_NAME).write_bytes(b"\xff" * 50_000)
    store = Store(tmp_path)
    assert (store.pictures.get_move_numbers("one"), store.games.find_unfinished()[0]) == (set(), "one")
    store.pictures.save("one", 2, b"jpeg")
    assert (store.pictures.load("one", 2), store.error_message) == (b"jpeg", "")


def test_a_store_that_was_deleted_is_made_again(tmp_path):
    store = Store(tmp_path)
    store.path.unlink()
    store.games.save("one", OPENED)
    assert Store(tmp_path).games.find_unfinished()[0] == "one"


def test_a_newer_store_is_refused(tmp_path):
    with closing(sqlite3.connect(Store(tmp_path).path)) as connection:
        connection.execute(f"PRAGMA user_version = {VERSION + 1}")
    with pytest.raises(BadInput, match="newer"):
        Store(tmp_path)
