import sqlite3
from contextlib import closing

import pytest

from tests.companion_web.page_client import Page


def get_totals(page):
    return {
        row["name"]: (row["played"], row["won"], row["drawn"]) for row in page.client.get("/api/games").json["wins"]
    }


def test_a_name_that_is_the_other_seats_colour_counts_once(companion):
    page = Page(companion)
    page.client.post("/api/games", data="game: extinction\nplayers: red, blue\nnames: Blue,\n\nd4-e3\nresign\n")
    assert get_totals(page) == {"Blue": (1, 1, 0), "blue (unnamed)": (1, 0, 0)}


@pytest.mark.parametrize("is_released_summary", [False, True])
def test_a_player_who_withdrew_has_no_share_in_a_later_draw(companion, is_released_summary):
    page = Page(companion)
    record = "game: rose\nplayers: red, blue, green\nnames: Ann, Bo, Cy\n\nwithdraw Cy\ndraw\n"
    page.client.post("/api/games", data=record)
    if is_released_summary:
        with closing(sqlite3.connect(companion.store.path)) as connection, connection:
            connection.execute("UPDATE games SET summary = json_remove(summary, '$.out')")
    assert get_totals(page) == {"Ann": (1, 0, 1), "Bo": (1, 0, 1), "Cy": (1, 0, 0)}
    assert [row["lost"] for row in page.client.get("/api/standings?name=Cy").json["opponents"]] == [1, 1]
