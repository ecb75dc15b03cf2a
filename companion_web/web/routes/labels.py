"""The label editor: its page, the images of a collection, their corrections, and the pack to give back."""

from io import BytesIO
from pathlib import Path

import cv2
import msgspec
from flask import Blueprint, Response, current_app, request, send_file

from companion_web.json_types import Json
from rules.errors import BadInput
from rules.pieces import Colour
from vision.cutouts import TOP_FACES
from vision.labelled.collection import ImageCollection
from vision.labelled.contribution import is_packable, pack_contribution
from vision.labelled.editing import EditedObject, list_objects
from vision.pictures import halved_towards, read_picture

_MAX_IMAGE_WIDTH = 2000


class _Correction(msgspec.Struct):
    revision: str
    objects: list[EditedObject]
    complete: bool


class _PackRequest(msgspec.Struct):
    licence: str
    credit: str = ""


def decode_body[Body](body_type: type[Body]) -> Body:
    """Return the request's JSON body as `body_type`. Raises BadInput."""
    try:
        return msgspec.json.decode(request.get_data(), type=body_type)
    except msgspec.DecodeError as error:
        raise BadInput(f"The request is not valid ({error}). Reload the page.") from None


def create_label_routes(root: Path, *, is_standalone: bool = False) -> Blueprint:
    """Return the routes for the sets in `root`. A standalone editor has the user's own files, and deletes none."""
    routes, collection = Blueprint("labels", __name__), ImageCollection(root)

    @routes.get("/labels")
    def get_page() -> Response:
        return current_app.send_static_file("labels.html")

    @routes.get("/api/labels")
    def list_images() -> Json:
        images, errors = collection.list_images()
        images.sort(key=lambda image: (not image.labels.disputed, bool(image.labels.reviewed)))
        summaries = [
            {
                "id": image.id,
                "name": f"{image.file.path.resolve().parent.name} / {image.labels.file}",
                "reviewed": bool(image.labels.reviewed),
                "disputed": image.labels.disputed,
                "packable": is_packable(image.labels),
            }
            for image in images
        ]
        choices = {"colours": list(Colour), "faces": TOP_FACES}
        return {"images": summaries, "errors": errors, "standalone": is_standalone, **choices}

    @routes.get("/api/labels/<image_id>")
    def get_labels(image_id: str) -> Json:
        image = collection.find_image(image_id)
        height, width = read_picture(image.path).shape[:2]
        objects = msgspec.to_builtins(list_objects(image.labels, (width, height)))
        geometry = {"size": (width, height), "corners": image.labels.corners}
        return {"revision": image.revision, "complete": image.labels.complete, "objects": objects, **geometry}

    @routes.get("/api/labels/<image_id>/picture")
    def get_image(image_id: str) -> Response:
        image = halved_towards(read_picture(collection.find_image(image_id).path), _MAX_IMAGE_WIDTH)
        return Response(cv2.imencode(".jpg", image)[1].tobytes(), mimetype="image/jpeg")

    @routes.put("/api/labels/<image_id>")
    def save_labels(image_id: str) -> Json:
        correction = decode_body(_Correction)
        collection.save_objects(image_id, correction.revision, correction.objects, correction.complete)
        return {"packable": is_packable(collection.find_image(image_id).labels)}

    @routes.delete("/api/labels/<image_id>")
    def delete_image(image_id: str) -> Json:
        if is_standalone:
            raise BadInput("These are your own files. Delete the picture and its labels yourself.")
        collection.delete_image(image_id)
        return {}

    @routes.post("/api/labels/pack")
    def download_pack() -> Response:
        options, (images, _) = decode_body(_PackRequest), collection.list_images()
        pack = pack_contribution([(image.path, image.labels) for image in images], options.licence, options.credit)
        return send_file(BytesIO(pack), "application/zip", as_attachment=True, download_name="pyramid-pictures.zip")

    return routes
