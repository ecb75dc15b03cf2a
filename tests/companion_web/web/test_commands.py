"""Whatever is sent gets a result or our own error. Set PYRAMIDS_REQUESTS for a longer run."""

import json
import os
import random
import re
from pathlib import Path

import pytest

from companion_web.runtime.game_service import GameService
from companion_web.web import limits
from companion_web.web.app import create_app
from companion_web.web.commands import COMMANDS
from companion_web.web.routes.program import create_program_routes
from companion_web.web.routes.sharing import create_sharing_routes
from companion_web.web.sharing import Sharing
from companion_web.web.sharing.auth import require_secret
from rules.games import GAMES
from tests.companion_web.page_client import Page, jpeg
from tests.companion_web.scripted import seen

REQUESTS = int(os.environ.get("PYRAMIDS_REQUESTS", 200))

# No string here is a URL or a webcam's number, so nothing real is opened.
ODD = [None, True, False, 0, 1, -1, 7, 10**30, 0.5, 1e308, float("nan"), "", " ", "é♞", "\0", "\ud800", "a" * 5000]
ODD += ["<b>", "%s{}", "a\nb", "²", "roll 99999999999999999999", [], {}]


def odd(draw, depth=2):
    kind = draw.random() if depth else 1
    if kind < 0.2:
        return [odd(draw, depth - 1) for _ in range(draw.randrange(5))]
    return {draw.choice(["zap", "map", ""]): odd(draw, depth - 1)} if kind < 0.3 else draw.choice(ODD)


def body_for(draw, companion):
    """One that any command might take, with a few of its fields spoilt."""
    game = companion.snapshots.read()["game"]
    actions = companion.run_job(lambda: companion.games.get_session().position.actions) if game else ()
    cells = list(game["board"]["cells"]) if game else ["a1"]
    kind = draw.choice(list(GAMES.values())).about
    body = {
        "game": kind.id,
        "players": draw.choice(["", "red,blue", "red,blue,green", "red"]),
        "count": draw.randrange(6),
        "options": {each.key: draw.choice([*each.values, odd(draw)]) for each in kind.options if draw.random() < 0.3},
        "camera": draw.choice(["", "", "", "browser", "phone"]),
        "moment": game and game["moment"],
        "notation": draw.choice([*(action.notation for action in actions), "roll 3"]),
        "cell": draw.choice(cells),
        "cells": draw.choices(cells, k=draw.randrange(3)),
        "picks": draw.choice([[], [], ["a"]]),
        "dice": draw.choice(["pips", "lightning"]),
        "faces": draw.choice([[], [3], ["arrow"]]),
        "corners": [[100, 400], [500, 400], [450, 80], [150, 80]],
        "places": [[draw.randrange(200, 400), draw.randrange(100, 300)] for _ in range(draw.randrange(8))],
        "groups": [],
        "pieces": [
            {"cell": draw.choice(cells), "size": draw.choice([1, 2, 3, odd(draw)]), "side": draw.randrange(-1, 3)}
            for _ in range(draw.randrange(4))
        ],
        "board": "senet",
        **dict.fromkeys(["index", "number", "turn"], draw.randrange(-1, 3)),
        **dict.fromkeys(["width", "height"], 400),
        **dict.fromkeys(["consent", "paused", "sure", "seen"], draw.random() < 0.2),
    }
    for key in draw.sample([*body, "words"], draw.randrange(7)):
        body.pop(key, None)
        if draw.random() < 0.7:
            body[key] = odd(draw)
    return body


def spoilt(draw, data):
    data = bytearray(data)
    for _ in range(draw.randrange(4)):
        at = draw.randrange(min(len(data), 700) + 1)
        data[at : at + draw.randrange(4)] = draw.randbytes(draw.randrange(4))
    return bytes(data)


def test_no_request_is_a_server_error(companion, monkeypatch, caplog):
    monkeypatch.setattr(GameService, "play_demo", lambda _: None)  # It takes no body, and would decode a video.
    draw, page, picture, done = random.Random(1), Page(companion), jpeg(), 0
    record = b"game: extinction\nplayers: red, blue\n\nd4-e3\ne5-d6\n"
    names = [*COMMANDS, *["start", "tap", "choose", "roll"] * 3]
    for _ in range(REQUESTS):
        path, data = f"/api/do/{draw.choice(names)}", json.dumps(body_for(draw, companion)).encode()
        if draw.random() < 0.15:
            path, data = draw.choice([(path, data), ("/api/games", record), ("/api/picture", picture)])
            data = spoilt(draw, data)
        response = page.client.post(path, data=data, content_type="application/json")
        assert response.status_code < 300 or (response.status_code < 500 and response.json["error"]), (path, data)
        done += response.status_code < 300
    assert done > REQUESTS / 10
    assert not caplog.records


@pytest.mark.parametrize("data", [b"", b"[]", b"\xff", b"[" * 50_000, b'{"count": ' + b"9" * 5000 + b"}"], ids=len)
def test_what_is_no_json_object_is_refused(companion, data):
    response = Page(companion).client.post("/api/do/start", data=data, content_type="application/json")
    assert "must be a JSON object" in response.json["error"]


def test_what_is_too_large_is_refused_with_the_limit(companion):
    page = Page(companion)
    assert "64 kB" in page.do("tap", notation="a" * limits.MAX_COMMAND_BYTES).json["error"]
    assert page.client.post("/api/games", data=bytes(limits.MAX_BODY_BYTES + 1)).status_code == 413


def test_pictures_that_come_too_fast_are_refused_before_they_are_decoded(companion, tracker, monkeypatch):
    page = Page(companion)
    page.do("start", game="extinction", camera="browser")
    monkeypatch.setattr(limits, "monotonic", lambda: 0)
    answers = [page.client.post("/api/picture", data=b"torn").status_code for _ in range(61)]
    assert answers == [400] * 60 + [429]
    monkeypatch.setattr(limits, "monotonic", lambda: 2)
    assert page.show(tracker, seen())["headline"]["title"] == "Ready"


def test_a_screen_that_has_gone_gives_up_its_place(companion, monkeypatch):
    client = Page(companion).client
    monkeypatch.setattr(limits, "monotonic", lambda: 0)
    answers = [client.get("/api/state", headers={"Screen": str(n)}).status_code for n in (*range(17), 0)]
    assert answers == [200] * 16 + [503, 200]
    monkeypatch.setattr(limits, "monotonic", lambda: 30)
    assert client.get("/api/state", headers={"Screen": "16"}).status_code == 200


def test_two_screens_rematch_starts_one_game(companion):
    page = Page(companion)
    page.do("start", game="extinction", players="red,blue")
    shown = {"Shown-Game": page.state["gameId"]}
    assert [page.client.post("/api/do/rematch", json={}, headers=shown).status_code for _ in range(2)] == [200, 409]


def test_the_docs_list_every_route_and_each_command_with_its_fields(companion):
    docs = (Path(__file__).parents[3] / "docs" / "http.md").read_text(encoding="utf-8")
    app = create_app(companion)
    app.register_blueprint(create_sharing_routes(Sharing(companion)))
    app.register_blueprint(create_program_routes(companion))
    require_secret(app, str)
    served = {
        f"{method} {re.sub('<[^>]*>', '*', rule.rule)}"
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if not rule.rule.startswith(("/api/labels", "/api/set-check"))  # The docs call these internal.
    }
    listed = re.findall(r"^\| `(GET|POST|PUT|DELETE) (/[^`?]*)", docs, re.MULTILINE)
    assert {f"{method} {re.sub('[A-Z]+', '*', path)}" for method, path in listed} == served
    rows = dict(re.findall(r"^\| `([a-z-]+)` \|([^|]*)\|", docs.partition("## Commands")[2], re.MULTILINE))
    fields = {name: set(re.findall(r"`(\w+)", row)) for name, row in rows.items()}
    assert fields == {name: set(kind.__struct_encode_fields__) for name, kind in COMMANDS.items()}
