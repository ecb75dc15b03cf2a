"""A game's lesson, as plain data for the page."""

from functools import cache

from companion_web.json_types import Json
from companion_web.views.advice import compute_move_arrows
from companion_web.views.replay import Replay
from rules.assistance.teaching import build_glossary, find_examples, get_lesson
from rules.game import AnyGame
from rules.lesson import MoveKind
from rules.position import Position
from rules.records import Record


@cache
def describe_lesson(kind: type[AnyGame]) -> Json:
    """Return the goal, the glossary and the example moves of the game `kind`."""
    game, lesson = kind(kind.usual_players(kind.about.player_counts[0])), get_lesson(kind.about)
    return {
        "goal": lesson.goal,
        "terms": list(build_glossary(kind.about).items()),
        "turn": lesson.turn,
        "outline": _create_replay(Position.start(game)).describe_outline(),
        "moves": [_describe_example(move, after) for move, after in find_examples(game).items()],
    }


def _describe_example(move: MoveKind, after: Position) -> Json:
    """Return the diagram of `move`: the position before it with arrows or, if no piece moves, the position `after`."""
    before, replay = after.before, _create_replay(after)
    assert before and after.last
    cells, arrows = after.last.action.cells, compute_move_arrows(before, after)
    moves_a_piece = any(arrow["source"] for arrow in arrows)
    other_routes = (action.cells for action in before.actions if len(cells) > 1 and not action.picks)
    roll = f"{before.last.action.words}. " if before.last and before.was_roll and not after.was_roll else ""
    return {
        "title": move.title,
        "text": move.text,
        "example": f"{after.game.name(after.last.side)}: {roll}{after.last.action.words}.",
        "diagram": {
            **replay.describe_step(before.length if moves_a_piece else after.length),
            "lastCells": () if moves_a_piece else cells,
            "arrows": arrows,
            "targets": sorted({route[1] for route in other_routes if route[1:] and route[0] == cells[0]}),
        },
    }


def _create_replay(position: Position) -> Replay:
    return Replay(Record(position), pictured=set(), video_times={})
