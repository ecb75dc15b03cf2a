"""Routes for past games: the list, replays, images, and importing a record."""

import json
from collections.abc import Iterator
from uuid import uuid4

from flask import Blueprint, Response, abort, request

from companion_web.json_types import Json
from companion_web.storage.store import Store
from companion_web.views.history import describe_past_games, describe_person
from companion_web.views.replay import VIDEO_TIMES_KEY, Replay
from rules.errors import BadInput
from rules.records import IllegalRecord, Record, read_with_notes
from rules.seating.renaming import in_colours


def create_history_routes(store: Store) -> Blueprint:
    """Return the blueprint. Its routes use only `store`, so a long replay never blocks the worker."""
    routes = Blueprint("history", __name__, url_prefix="/api")

    def load_replay(game_id: str) -> Replay:
        film_times = store.extras.get(game_id, VIDEO_TIMES_KEY) or {}
        return Replay(store.games.load_record(game_id), store.pictures.get_move_numbers(game_id), film_times)

    @routes.get("/games")
    def list_games() -> Json:
        page = slice(request.args.get("from", type=int), request.args.get("to", type=int))
        return describe_past_games(*store.games.list_rows(), page)

    @routes.get("/standings")
    def get_standings() -> Json:
        if not (name := request.args.get("name")):
            raise BadInput("Say whose standings, as in /api/standings?name=Ann.")
        return describe_person(store.games.list_games(), name)

    @routes.post("/games")
    def import_record() -> Json:
        try:
            position, notes = read_with_notes(request.get_data().decode())
        except UnicodeError:
            raise BadInput("This is not UTF-8 text. Save it as UTF-8 and try again.") from None
        except IllegalRecord as error:
            raise BadInput(f"{error} Mend that line and try again.") from None
        record = Record(in_colours(position), notes)
        if store.games.contains_record(record):
            raise BadInput('This game is already in the list. If it is another one, give it a "date" or a "title".')
        store.games.add(game_id := uuid4().hex, *record)
        return {"id": game_id}

    @routes.get("/games/<game_id>")
    def get_replay(game_id: str) -> Response:
        return Response(_stream_replay(load_replay(game_id)), mimetype="application/json")

    @routes.get("/games/<game_id>/outline")
    def get_outline(game_id: str) -> Json:
        return load_replay(game_id).describe_outline()

    @routes.get("/games/<game_id>/steps/<int(max=999999):number>")
    def get_step(game_id: str, number: int) -> Json:
        return load_replay(game_id).describe_step(number)

    @routes.get("/games/<game_id>/pictures/<int(max=999999):number>")
    def get_move_image(game_id: str, number: int) -> Response:
        return Response(store.pictures.load(game_id, number) or abort(404), mimetype="image/jpeg")

    return routes


def _stream_replay(replay: Replay) -> Iterator[str]:
    """Yield the JSON of the outline and every step of `replay`, holding one step in memory at a time."""
    yield json.dumps(replay.describe_outline()).removesuffix("}") + ', "steps": ['
    for number in range(replay.length + 1):
        yield "," * bool(number) + json.dumps(replay.describe_step(number), separators=(",", ":"))
    yield "]}"
