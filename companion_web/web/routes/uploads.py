"""Routes for chunked uploads of videos and photos, and for an imported video's questions."""

from flask import Blueprint, request

from companion_web.json_types import Json
from companion_web.storage.store import Store
from companion_web.storage.uploads import MAX_VIDEO_GIGABYTES, Uploads
from companion_web.views.film_questions import describe_questions
from companion_web.web.limits import MAX_BODY_BYTES
from vision.pictures import is_picture


def create_upload_routes(uploads: Uploads, store: Store) -> Blueprint:
    routes = Blueprint("films", __name__, url_prefix="/api")

    @routes.get("/uploads")
    def get_limits() -> Json:
        return {"gigabytes": MAX_VIDEO_GIGABYTES}

    @routes.post("/uploads")
    def begin_upload() -> Json:
        upload = uploads.begin(request.args.get("name", "The file"), request.args.get("size", 0, int))
        return {"id": upload.id, "kind": "photo" if is_picture(upload.path) else "film", "piece": MAX_BODY_BYTES // 2}

    @routes.put("/uploads/<upload_id>")
    def write_chunk(upload_id: str) -> Json:
        uploads.write(upload_id, request.args.get("at", 0, int), request.content_length or 0, request.stream)
        return {}

    @routes.delete("/uploads/<upload_id>")
    def cancel_upload(upload_id: str) -> Json:
        uploads.cancel(upload_id)
        return {}

    @routes.get("/games/<game_id>/questions")
    def get_questions(game_id: str) -> Json:
        return {"questions": describe_questions(store, game_id)}

    return routes
