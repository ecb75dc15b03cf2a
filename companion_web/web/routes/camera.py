"""Routes that send the live image to screens, and receive frames from a browser's camera."""

from flask import Blueprint, Response, request

from companion_web.runtime.camera_manager import CameraManager
from companion_web.runtime.game_service import StaleCommand
from companion_web.runtime.live_camera import BROWSER
from companion_web.runtime.preview import encode_trace_jpeg
from companion_web.web.limits import FrameRateLimit
from vision.sources import PushedSource
from vision.sources.pacing import STILL_FPS


def create_camera_routes(cameras: CameraManager, *, for_guests: bool) -> Blueprint:
    routes, rate = Blueprint("camera", __name__, url_prefix="/api/picture"), FrameRateLimit()

    @routes.get("")
    def get_frame() -> Response:
        live = cameras.live
        frame = live.preview.wait_for_frame(request.args.get("after", type=int)) if live else None
        if live is None or frame is None:
            return Response(status=204)
        jpeg = (
            encode_trace_jpeg(frame, cameras.view)
            if "trace" in request.args
            else live.preview.encode_jpeg(frame, cameras.view)
        )
        return Response(jpeg, mimetype="image/jpeg", headers={"Frame-Index": str(frame.index)})

    @routes.post("")
    def upload_frame() -> Response:
        live = cameras.live
        sender = f"phone {request.headers.get('Phone')}" if for_guests else BROWSER
        if live is None or live.sender != sender or not isinstance(live.source, PushedSource):
            raise StaleCommand("This browser's camera is not the one chosen. Choose it under Camera.")
        rate.count()
        live.is_sender_hidden = request.headers.get("Page-Visibility") == "hidden"
        still = live.source.push(request.get_data())
        return Response(status=204, headers={"Pictures-A-Second": str(STILL_FPS)} if still else {})

    return routes
