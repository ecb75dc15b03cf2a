"""Past games, and what the lobby remembers."""

import pytest

from companion_web.storage.settings import Setting
from companion_web.storage.store import Store
from rules.games import GAMES
from tests.companion_web.page_client import Page, jpeg
from tests.companion_web.scripted import WHOLE_GAME, seen

BY_HAND = "\ufeffClub night\r\nGame: Extinction\r\nPlayers: Zoë, Ann\r\n\r\n1. d4-e3 resign\r\n"


@pytest.fixture
def page(companion):
    return Page(companion)


def play(page, *moves):
    page.do("start", game="extinction", players="red,blue")
    for move in moves:
        page.do("tap", notation=move)
    return past(page)["games"][0]["id"]


def past(page):
    return page.client.get("/api/games").json


def pictured(page):
    page.do("pause", paused=False)  # Pictures are written after the verdict, and before the next job.
    steps = page.client.get(f"/api/games/{past(page)['games'][0]['id']}").json["steps"]
    return [number for number, step in enumerate(steps) if step["pictured"]]


def test_wins_count_finished_games_only(page):
    for moves in (WHOLE_GAME, ["d4-e3", "draw"], ["d4-e3"]):
        play(page, *moves)
    assert [(game["length"], game["resumable"]) for game in past(page)["games"]] == [(1, True), (2, False), (11, False)]
    assert past(page)["wins"] == [
        {"name": "red", "played": 2, "won": 1, "drawn": 1},
        {"name": "blue", "played": 2, "won": 0, "drawn": 1},
    ]


@pytest.mark.parametrize("game", GAMES)
def test_a_replay_ends_on_the_table_that_the_page_showed(page, game):
    page.do("start", game=game)
    page.do("tap", notation="resign")
    steps = page.client.get(f"/api/games/{past(page)['games'][0]['id']}").json["steps"]
    assert (len(steps), steps[-1]["table"]) == (2, page.state["game"]["table"])


def test_a_game_is_exported_deleted_and_imported_once(page):
    game = play(page, *WHOLE_GAME)
    record, wins = page.client.get(f"/api/games/{game}/record").data, past(page)["wins"]
    page.do("delete", game=game)
    assert (page.state["game"], past(page)["games"]) == (None, [])
    assert "deleted" in page.client.get(f"/api/games/{game}").json["error"]
    page.client.post("/api/games", data=record)
    assert "already" in page.client.post("/api/games", data=record).json["error"]
    assert past(page)["wins"] == wins


def test_a_record_with_peoples_names_is_replayed_and_does_not_take_over(page, tmp_path):
    game = play(page, "a4-a5")
    page.client.post("/api/games", data=BY_HAND.encode())
    steps = page.client.get(f"/api/games/{past(page)['games'][0]['id']}").json["steps"]
    assert (steps[1]["words"], steps[1]["table"]["e3"][0]["pieces"][0]["colour"]) == ("Zoë: Pawn d4 to e3.", "red")
    assert Store(tmp_path).games.find_unfinished()[0] == game


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "not a game record"), (BY_HAND.encode("utf-16"), "UTF-8"), (BY_HAND.replace("e3", "d5").encode(), "Line 5")],
)
def test_a_bad_record_is_refused_with_its_cause(page, data, cause):
    assert cause in page.client.post("/api/games", data=data).json["error"]
    assert past(page)["games"] == []


def test_an_import_keeps_its_notes_and_is_resumed_under_its_peoples_names(page):
    typed = "Club night\ndate: 3 May\ngame: extinction\nplayers: McKay, zoë\nd4-e3 # Bold\n"
    game = page.client.post("/api/games", data=typed.encode()).json["id"]
    assert page.client.post("/api/games", data=typed.replace("3 May", "4 May").encode()).status_code == 200
    assert page.client.get(f"/api/games/{game}/steps/1").json["comments"] == ["Bold"]
    page.do("resume", game=game)
    page.do("tap", notation="e5-d6")
    assert page.state["game"]["headline"]["next"] == "McKay to move"
    export = page.client.get(f"/api/games/{game}/record")
    assert export.text.endswith("names: McKay, zoë\ntitle: Club night\ndate: 3 May\n\nd4-e3\n# Bold\ne5-d6\n")
    assert "extinction-3-May-McKay-zo" in export.headers["Content-Disposition"]
    page.do("take-back", number=1)
    assert "Bold" not in page.client.get(f"/api/games/{game}/record").text


def test_standings_follow_people_through_colours_rematches_and_later_naming(page):
    old = play(page, "resign")
    page.do("start", game="extinction", players="green,pink", names=["ANN", "Bob"])
    for _ in range(3):
        page.do("tap", notation="resign")
        page.do("rematch")
    assert [(it["name"], it["colours"]) for it in page.state["game"]["players"]] == [
        ("Bob", ["pink"]),
        ("ANN", ["green"]),
    ]
    page.do("name-players", game=old, names=["Cy", "Ann"])
    assert past(page)["games"][-1]["id"] == old
    assert "Say whose" in page.client.get("/api/standings").json["error"]
    assert page.client.get("/api/standings?name=ann").json == {
        "name": "ANN",
        "games": [{"game": "extinction", "played": 4, "won": 2, "drawn": 0}],
        "opponents": [
            {"name": "Bob", "played": 3, "won": 1, "lost": 2},
            {"name": "Cy", "played": 1, "won": 1, "lost": 0},
        ],
    }


def test_the_first_name_is_whoever_moves_first_in_the_colours_that_the_camera_reads(page, tracker):
    page.do("start", game="extinction", camera="browser", names=["Ann", "Bob"])
    assert page.show(tracker, seen())["headline"]["text"] == "Ann moves first, with any colour."
    game = page.show(tracker, seen("d4-e3"))
    assert (game["headline"]["text"], game["headline"]["next"]) == ("Ann: Pawn d4 to e3.", "Bob to move")
    page.do("name-players", game=game["savedAs"], names=["Bob", "Ann"])
    assert page.show(tracker, seen("d4-e3", "e5-d6"))["headline"]["next"] == "Bob to move"
    assert past(page)["games"][0]["names"] == ["Bob", "Ann"]


def test_single_steps_are_those_of_the_whole_replay(page):
    record = "game: extinction\nplayers: red, blue\n" + "allow red S d4-d5\nallow red S d5-d4\n" * 101
    path = f"/api/games/{page.client.post('/api/games', data=record).json['id']}"
    whole = page.client.get(path).json
    steps = whole.pop("steps")
    assert (whole, len(steps)) == (page.client.get(f"{path}/outline").json, 203)
    assert [page.client.get(f"{path}/steps/{number}").json for number in (0, 199, 202)] == [
        steps[n] for n in (0, 199, 202)
    ]
    assert "no move 203" in page.client.get(f"{path}/steps/203").json["error"]


def test_any_unfinished_game_can_be_resumed(page, tmp_path):
    older = play(page, "a4-a5")
    play(page, "d4-e3")
    page.do("resume", game=older)
    assert [move["notation"] for move in page.state["game"]["moves"]] == ["a4-a5"]
    assert Store(tmp_path).games.find_unfinished()[0] == older


def test_each_move_seen_has_a_picture_unless_that_is_switched_off(page, tracker):
    page.do("start", game="extinction", camera="browser")
    for count in range(3):
        page.show(tracker, seen(*WHOLE_GAME[:count]))
    assert pictured(page) == [1, 2]
    assert page.client.get(f"/api/games/{past(page)['games'][0]['id']}/pictures/2").data.startswith(jpeg()[:2])
    page.do("take-back", number=2)
    page.do("move-pictures", consent=False)
    page.show(tracker, seen(*WHOLE_GAME[:1]))
    page.show(tracker, seen(*WHOLE_GAME[:2]))
    assert pictured(page) == [1]


def test_the_oldest_pictures_make_way_and_deleting_frees_the_disk(tmp_path):
    store = Store(tmp_path, pictures_mb=0.25)
    for number in range(1, 6):
        store.pictures.save("game", number, bytes(100_000))
    assert store.pictures.get_move_numbers("game") == {4, 5}
    store.delete_game("game")
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 150_000


def test_players_and_options_are_remembered_but_no_address_is_shown(page, companion):
    kind = next(kind for kind in GAMES.values() if any(option.values[1:] for option in kind.about.options))
    option = next(option for option in kind.about.options if option.values[1:])
    page.do("start", game=kind.about.id, players="green,pink", options={option.key: option.values[1]})
    page.do("start", game="extinction", camera="browser")
    habits = page.client.get("/api/habits").json
    table = habits["tables"][kind.about.id]
    assert (table["players"], table["options"][option.key]) == (["green", "pink"], option.values[1])
    assert (habits["game"], habits["camera"], habits["tables"]["extinction"]["players"]) == (
        "extinction",
        "browser",
        [],
    )
    companion.store.settings.set(Setting.CAMERA, "my-secret-table.mp4")
    assert page.client.get("/api/habits").json["camera"] == "last"


def test_redo_brings_back_the_pictures_of_the_moves(page, tracker):
    page.do("start", game="extinction", camera="browser")
    for count in range(4):
        page.show(tracker, seen(*WHOLE_GAME[:count]))
    page.do("move-pictures", consent=False)
    for number in (3, 1):
        page.do("take-back", number=number)
    for _ in range(2):
        page.do("redo")
    assert pictured(page) == [1, 2, 3]
