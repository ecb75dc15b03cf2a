"""Check my set: its page, and the steps of one check. Photos are read on the request's thread."""

import itertools
import secrets
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import msgspec
from flask import Blueprint, Response, current_app

from companion_web.json_types import Json
from companion_web.runtime.companion import Companion
from companion_web.web.routes.labels import decode_body
from rules.boards import BOARDS
from rules.errors import BadInput
from rules.pieces import Colour, Stack
from vision.cutouts import TOP_FACES
from vision.pictures import Picture

if TYPE_CHECKING:
    from vision.set_check.check import SetCheck

THROW_COUNT = 3
_MAX_DICE = 8
_BOARD_IDS = ("chessboard", "five-by-five")
"""Square grids that are found without help, on which a layout is easy to copy."""


class _StartRequest(msgspec.Struct):
    board: str
    colours: frozenset[Colour]


class _ThrowRequest(msgspec.Struct):
    faces: Annotated[list[int | str], msgspec.Meta(max_length=_MAX_DICE)]


def create_set_check_routes(companion: Companion) -> Blueprint:
    routes, cameras, lock = Blueprint("set_check", __name__), companion.cameras, threading.Lock()
    seeds = itertools.count()
    checks: dict[str, SetCheck] = {}
    """At most one, by its id."""

    def get_check(check_id: str) -> SetCheck:
        if check_id not in checks:
            raise BadInput("This check has ended, or another was started. Reload the page.")
        return checks[check_id]

    def capture_frame() -> Picture:
        if companion.games.current:
            raise BadInput("A game is using the camera. Choose New game in its menu first.")
        if not (live := cameras.live) or not live.is_watching or not live.newest:
            raise BadInput(
                (live and live.error_message) or "The camera has sent no picture yet. Wait for it, or choose another."
            )
        return live.newest.picture

    @routes.get("/check")
    def get_page() -> Response:
        return current_app.send_static_file("check.html")

    @routes.get("/api/set-check")
    def get_options() -> Json:
        inventory = companion.store.settings.get_inventory()
        return {
            "boards": _BOARD_IDS,
            "colours": list(Colour),
            "owned": list(+inventory.count_trios()) if inventory else [],
            "faces": TOP_FACES,
            "throwCount": THROW_COUNT,
            "maxDice": _MAX_DICE,
            "hasProfile": companion.run_job(cameras.load_profile_store).path.exists(),
        }

    @routes.post("/api/set-check")
    def start_check() -> Json:
        options, eye = decode_body(_StartRequest), companion.run_job(cameras.load_unprofiled_eye)
        from vision.set_check.check import SetCheck  # It imports ONNX Runtime, which that call has loaded.

        if options.board not in _BOARD_IDS:
            raise BadInput("Choose one of the boards.")
        if len(options.colours) < 2:
            raise BadInput("Choose at least two colours.")
        board = BOARDS[options.board]
        check, check_id = SetCheck(eye, board, sorted(options.colours), next(seeds)), secrets.token_hex(8)
        with lock:
            checks.clear()
            checks[check_id] = check
        cells = {cell: {"outline": outline, "centre": board.centre(cell)} for cell, outline in board.cells.items()}
        return {
            "id": check_id,
            "board": {"width": board.width, "height": board.height, "chequered": bool(board.chequer), "cells": cells},
            "layouts": msgspec.to_builtins(check.layouts),
        }

    @routes.post("/api/set-check/<check_id>/layouts/<int:index>")
    def photograph_layout(check_id: str, index: int) -> Json:
        with lock:
            check = get_check(check_id)
            if index >= len(check.layouts):
                raise BadInput(f"There are {len(check.layouts)} layouts. Reload the page.")
            photo = check.add_layout_photo(index, capture_frame())
        misreads = [
            {"cell": each.cell, "expected": _describe_stacks(each.expected), "read": _describe_stacks(each.read)}
            for each in photo.misreads
        ]
        return {"misreads": misreads, "advice": photo.advice}

    @routes.post("/api/set-check/<check_id>/throws/<int:index>")
    def photograph_throw(check_id: str, index: int) -> Json:
        faces = decode_body(_ThrowRequest).faces
        if not faces or not set(faces) <= set(TOP_FACES) or index >= THROW_COUNT:
            raise BadInput("Tap the face that each die shows first.")
        with lock:
            throw = get_check(check_id).add_throw_photo(index, capture_frame(), faces)
        return {"read": throw.read_faces, "correct": throw.correct_count}

    @routes.post("/api/set-check/<check_id>/result")
    def finish_check(check_id: str) -> Json:
        from vision.set_check.advice import count_correct, describe_result, list_advice

        with lock:
            check, store = get_check(check_id), companion.run_job(cameras.load_profile_store)
            result = check.compute_result()
            photos_name = store.save_photos(check.list_labelled_images())
            if result.profile:
                store.save_profile(result.profile, photos_name)
            else:
                store.delete_profile()  # An older one was fitted to another table, and this one is read best with none.
            companion.run_job(cameras.reload_profile)
            checks.clear()
        throws = check.throws.values()
        return {
            "verdict": describe_result(result),
            "stacks": result.stack_count,
            "before": count_correct(result, result.misreads_before),
            "after": count_correct(result, result.misreads_after),
            "dice": sum(len(throw.faces) for throw in throws),
            "diceCorrect": sum(throw.correct_count for throw in throws),
            "advice": list_advice(check, result),
            "hasProfile": result.profile is not None,
        }

    @routes.delete("/api/set-check/profile")
    def delete_profile() -> Json:
        companion.run_job(cameras.load_profile_store).delete_profile()
        companion.run_job(cameras.reload_profile)
        return {}

    return routes


def _describe_stacks(stacks: Sequence[Stack]) -> str:
    descriptions = (
        " under ".join(f"{piece.size.word} {piece.colour}" for piece in stack.pieces)
        + ", lying" * (stack.pose == "lying")
        for stack in stacks
    )
    return " and ".join(descriptions) or "nothing"
