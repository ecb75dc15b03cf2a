"""`pyramids doctor`: lists cameras, and checks the install and the view."""

import json
import platform
from argparse import Namespace
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from companion_web.api import BadInput, PictureReader
from rules.boards import BOARDS
from rules.games import GAMES
from vision.board.advice import TOO_STEEP, get_missing_board_advice, get_view_advice
from vision.board.finding import find_board, is_findable
from vision.board.pose import BoardPose
from vision.pictures import Picture, is_picture, read_picture
from vision.sources import list_cameras, open_source

SETTLE_SECONDS = 2
"""The time that a webcam's exposure and focus need to stabilise."""


def run(arguments: Namespace) -> int:
    for check, ok, detail in _run_checks(arguments):
        line = {"check": check, "ok": ok, "detail": detail}
        print(json.dumps(line) if arguments.json else f"{'ok' if ok else 'FIX':<4} {check:<8} {detail}")
    return 0


def _run_checks(arguments: Namespace) -> Iterator[tuple[str, bool, str]]:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("opencv-python", "onnxruntime", "flask"))
    yield "install", True, f"Python {platform.python_version()} on {platform.system()}, {libraries}"
    PictureReader(model=arguments.model)
    yield "model", True, f"The model {f'in {arguments.model}' if arguments.model else 'that is shipped'} loads."
    for skipped in GAMES.load_plugins():
        yield "games", False, skipped
    cameras = list_cameras()
    for camera in cameras:
        yield "camera", True, f"{camera.number}: {camera.name}"
    if arguments.source:
        yield from _check_view(arguments.source, arguments.model)
    elif cameras:
        try:
            yield from _check_view(str(cameras[0].number), arguments.model)
        except BadInput as error:
            yield "picture", False, str(error)
    else:
        yield "camera", False, "No camera was found. Plug in a webcam, or try `pyramids demo`."


def _capture_image(spec: str) -> tuple[Picture, str]:
    """Return an image from the camera, video or photo `spec` after `SETTLE_SECONDS`, and the source's name."""
    if is_picture(Path(spec)):
        return read_picture(Path(spec)), Path(spec).name
    with open_source(spec) as source:
        for frame in source.frames():
            image = frame.picture
            if frame.time >= SETTLE_SECONDS:
                break
    return image, source.name


def _check_view(spec: str, model: Path | None) -> Iterator[tuple[str, bool, str]]:
    image, name = _capture_image(spec)
    yield "picture", True, f"{image.shape[1]} x {image.shape[0]} pixels from {name}"
    if placement := _find_any_board(image):
        reading = PictureReader(placement.board.id, model, cards=False).read(image)
        found = f'The board "{placement.board.id}" is in view, and {len(reading.pieces)} pyramids.'
        yield "board", True, f"{found} The camera looks down at {placement.elevation:.0f} degrees."
    advice = get_view_advice(image, placement, stacks=True) if placement else get_missing_board_advice(image)
    for message in advice:
        yield "view", False, f"{message} This matters only where pyramids stack." if message == TOO_STEEP else message
    if not advice:
        yield "view", True, "The light, the focus, the angle and the distance are fine."


def _find_any_board(image: Picture) -> BoardPose | None:
    for board in filter(is_findable, BOARDS.values()):
        if (corners := find_board(image, board)) is not None:
            return BoardPose(board, corners, image.shape[1::-1])
    return None
