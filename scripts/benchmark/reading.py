"""How long the eye takes over a whole table, and over the cells that one move changed."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter
from timeit import repeat

from companion_web.play.camera_link import create_tracker
from companion_web.play.session import Session
from companion_web.play.taps import make_due_taps, read_taps
from rules.games import find_game
from scripts.benchmark.bench import Bench, Clip
from scripts.benchmark.processes import call_in_subprocess
from scripts.benchmark.report import Row
from scripts.benchmark.stopwatch import time_stages
from vision.detection.eye import Eye
from vision.detection.single_image import read_single_image
from vision.sources import open_source

_LOOKING = {"looking": ["vision.tracking.observers.cells.evidence.TableEvidence.read_cells"]}


def measure(bench: Bench) -> Iterator[Row]:
    for clip in (bench.get_full_table_clip(), bench.get_game_clips()[1]):
        film = f"{clip.game.title()}, {clip.height}p"
        whole, pieces = call_in_subprocess(_time_whole_table, clip, bench.model)
        yield Row(f"a whole table: {film}", 120, 1000 * whole, "ms", f"{pieces} pieces; finding the board included")
        moves = call_in_subprocess(_time_moves, clip, bench.model)
        note = f"every look at it; median of {len(moves)}, worst {1000 * max(moves):.0f} ms"
        yield Row(f"a move's changed cells: {film}", 60, 1000 * median(moves), "ms", note)


def _time_whole_table(clip: Clip, model: Path | None) -> tuple[float, int]:
    """Return the median seconds to read the last frame of `clip`, and the number of pieces found."""
    eye, board = Eye(model), find_game(clip.game)(clip.players.split(",")).board
    with open_source(str(clip.video)) as source:
        picture = deque(source.frames(), maxlen=1)[0].picture
    labels, _ = read_single_image(eye, picture, clip.name, board)
    seconds = repeat(lambda: read_single_image(eye, picture, clip.name, board), number=1, repeat=7)
    return median(seconds), len(labels.pieces or ())


def _time_moves(clip: Clip, model: Path | None) -> list[float]:
    """Return the seconds spent reading cells for each legal move in `clip`."""
    session, taps = Session.start(find_game(clip.game), clip.players.split(",")), read_taps(clip.taps)
    game, ends, moves = session.position.game, deque(act["until"] for act in clip.truth["acts"]), []
    session.use_camera(create_tracker(game, Eye(model)))
    before = session.position.bags
    with open_source(str(clip.video)) as source, time_stages(_LOOKING, perf_counter) as spent:
        for frame in source.frames():
            session.on_frame(frame.picture, frame.time)
            make_due_taps(taps, session, frame.index)
            if ends and frame.index >= ends[0]:
                # The first stretch has the set-up in it.
                if ends.popleft() != clip.truth["acts"][0]["until"] and session.position.bags != before:
                    moves.append(spent["looking"])
                before, spent["looking"] = session.position.bags, 0
    return moves
