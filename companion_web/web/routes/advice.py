"""Routes for hints and reviews. They search on the request's thread, and never block the worker."""

from functools import lru_cache

from flask import Blueprint, request

from companion_web.json_types import Json
from companion_web.runtime.companion import Companion
from companion_web.runtime.search_checkpoint import SearchCheckpoint
from companion_web.views.advice import describe_hint, describe_review
from rules.opponent import compute_hint, compute_review
from rules.position import Position


def create_advice_routes(companion: Companion) -> Blueprint:
    routes = Blueprint("advice", __name__, url_prefix="/api")

    @routes.get("/hint")
    def get_hint() -> Json:
        moment = request.args.get("moment")
        position = companion.run_job(lambda: companion.games.get_session(at=moment).position)
        return describe_hint(position, compute_hint(position, checkpoint=SearchCheckpoint()))

    @routes.get("/games/<game_id>/review")
    def get_review(game_id: str) -> Json:
        return _compute_review(companion.store.games.load_record(game_id).position)

    return routes


@lru_cache(maxsize=2)
def _compute_review(end: Position) -> Json:
    return describe_review(end, compute_review(end, SearchCheckpoint()))
