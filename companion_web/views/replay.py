"""A past game step by step. Step 0 is the start, and each other follows the action with its number."""

from collections.abc import Mapping, Set
from dataclasses import asdict
from functools import lru_cache

from companion_web.json_types import Json
from companion_web.views.catalogue import describe_game_board
from rules.errors import BadInput
from rules.game import AnyGame
from rules.observation import Observation
from rules.pieces import Stack, Table
from rules.position import Position
from rules.reading import Reading
from rules.records import Record, has_transcript_format
from rules.seating.renaming import in_colours
from rules.text.sides import parse_colours

VIDEO_TIMES_KEY = "film times"
"""The key, among a game's stored extras, of each move's time in its video, in seconds by move number."""

_BATCH_SIZE = 200
"""Steps are coloured in batches, each step from the one before, so that a piece keeps its colour as it moves."""


class Replay:
    def __init__(self, record: Record, pictured: Set[int], video_times: Mapping[str, float]) -> None:
        self._end, self._header, self._comments = record.position, record.notes.header, record.notes.group_comments()
        self._pictured, self._video_times = pictured, video_times
        self._in_colours = in_colours(Position.start(self._end.game)).game
        self.length = self._end.length

    def describe_outline(self) -> Json:
        """Return what is common to all steps: the board, the players and the metadata."""
        game, colours = self._end.game, self._in_colours.players
        return {
            "game": game.about.id,
            "board": {**describe_game_board(game), "dark": sorted(game.board.dark), "cornerOrder": [0, 1, 2, 3]},
            "sides": [
                {
                    "name": game.name(side),
                    "colours": parse_colours(seat) if game.owned_by_colour else (),
                    "mark": sorted(colours).index(seat),
                }
                for side, seat in enumerate(colours)
            ],
            "players": game.players,
            "names": game.names,
            "notes": dict(self._header),
            "length": self.length,
            "over": self._end.outcome is not None,
            "anyPictures": bool(self._pictured),
            **({"hasTranscript": True} if has_transcript_format(self._end) else {}),
            "commented": sorted(self._comments),
        }

    def describe_step(self, number: int) -> Json:
        """Return the position after action `number`. Raise BadInput if `number` is beyond the last."""
        if number > self.length:
            raise BadInput(f"This game has no move {number}. Open Past games again.")
        position, table = _compute_step_batch(self._end, self._in_colours, number // _BATCH_SIZE)[number % _BATCH_SIZE]
        text = (
            f"{position.game.name(position.last.side)}: {position.last.action.words}."
            if position.last
            else "The start."
        )
        return {
            "words": f"{text} {position.outcome.reason}" if position.outcome else text,
            "table": {cell: list(map(_describe_stack, stacks)) for cell, stacks in table.items()},
            "lastCells": position.last.action.cells if position.last else (),
            "captions": dict(position.game.captions(position.state)),
            **({"scene": scene} if (scene := position.game.scene(position.state)) else {}),
            "pictured": number in self._pictured,
            "comments": self._comments.get(number, []),
            "seconds": self._video_times.get(str(number)),
        }


@lru_cache(maxsize=256)
def _describe_stack(stack: Stack) -> Json:
    return asdict(stack)


@lru_cache(maxsize=2)
def _compute_step_batch(final_position: Position, in_colours: AnyGame, index: int) -> list[tuple[Position, Table]]:
    """Return the positions and coloured tables of batch `index`."""
    observation, steps = Observation(Reading({}), in_colours), []
    table: Table = {}
    for position in reversed(
        [position for position in final_position.back() if position.length // _BATCH_SIZE == index]
    ):
        table = observation.paint(position.game.layout(position.state), table)
        steps.append((position, table))
    return steps
