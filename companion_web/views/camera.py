"""The detections that the page draws on the camera frame."""

from collections import Counter
from collections.abc import Sequence

from companion_web.json_types import Json
from companion_web.play.other_games import Variant
from rules.pieces import Piece
from vision.view import View

HIDDEN_TAB_WARNING = "The browser tab that is the camera is hidden, so it may miss moves. Bring that tab to the front."


def describe_view(view: View) -> Json:
    """Return `view` as JSON, with coordinates rounded to whole pixels."""
    return {
        "size": view.size,
        "corners": [[round(float(x)), round(float(y))] for x, y in view.corners] if view.corners else None,
        "stacks": [
            {
                "pieces": [_describe_piece(piece) for piece in detection.stack.pieces],
                "foot": [round(float(n)) for n in detection.foot],
            }
            for detection in view.stacks
        ],
        "dice": [{"face": die.face, "box": [round(float(n)) for n in die.box]} for die in view.dice],
        "cards": [{"name": card.name, "box": [round(float(n)) for n in card.box]} for card in view.cards],
        "discards": [[[round(x), round(y)] for x, y in outline] for outline in view.discards],
        "veiled": view.public is not None,
        "busy": bool(view.busy),
        "advice": view.advice,
    }


def describe_offered_games(variants: Sequence[Variant]) -> list[Json]:
    """Return each game of `variants` once, with its player `count` if the table shows one."""
    kinds = Counter(variant.kind for variant in variants)
    counts = {variant.kind: variant.player_count for variant in variants if kinds[variant.kind] == 1}
    return [{"id": kind.about.id, "title": kind.about.title, "count": counts.get(kind)} for kind in kinds]


def _describe_piece(piece: Piece) -> Json:
    return {"letter": piece.size.letter, "colour": piece.colour}
