"""Routes that control sharing. They are registered only in the app for this computer."""

import io
from dataclasses import asdict

from flask import Blueprint, Response, abort, request

from companion_web.json_types import Json
from companion_web.web.sharing import WARNING, Sharing
from companion_web.web.sharing.networks import list_networks


def create_sharing_routes(sharing: Sharing) -> Blueprint:
    routes = Blueprint("sharing", __name__, url_prefix="/api/sharing")

    @routes.get("")
    def get_status() -> Json:
        return {"link": sharing.link, "warning": WARNING, "networks": [asdict(each) for each in list_networks()]}

    @routes.post("/start")
    def start_sharing() -> Json:
        sharing.start(request.args.get("address"))
        return get_status()

    @routes.post("/revoke")
    def revoke_secret() -> Json:
        sharing.revoke()
        return get_status()

    @routes.post("/stop")
    def stop_sharing() -> Json:
        sharing.revoke()
        sharing.close()
        return get_status()

    @routes.get("/code")
    def get_qr_code() -> Response:
        import segno

        png = io.BytesIO()
        segno.make_qr(sharing.link or abort(404)).save(png, kind="png", scale=8)
        return Response(png.getvalue(), mimetype="image/png")

    return routes
