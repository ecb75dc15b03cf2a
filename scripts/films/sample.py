"""Renders one game without dice or cards as a video, and writes the expected verdicts beside it as JSON."""

import json
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from rules.errors import BadInput, Illegal, Unreadable
from rules.games import find_game
from rules.pieces import Table
from rules.position import Position
from rules.reading import Reading
from rules.referee import Kind, begin, judge
from scripts.films.camera_faults import FILTERS
from scripts.films.disturbances import SceneGeometry
from scripts.films.encoding import write_video
from scripts.films.printouts import assemble_board
from vision.pictures import Picture
from vision.synthetic.film import Film, moved
from vision.synthetic.stand_ins import StandInFilm, StandInKind, StandInSet
from vision.synthetic.studio import Rig, Studio

_FPS = 12
_LEAD_IN_SECONDS, _PAUSE_SECONDS = 3, 1.25
_MAX_FOUL_ATTEMPTS = 200


@dataclass(frozen=True)
class SampleConfig:
    game: str
    players: tuple[str, ...] = ("white", "black")
    options: Mapping[str, str] = field(default_factory=dict)
    stand_ins: StandInKind | None = None
    seed: int = 1
    moves: Sequence[str] = ()
    """The first moves. The rest, up to `length`, are random."""
    length: int = 12
    foul_interval: int = 6
    """An illegal move is made, and put back, before every move whose number this divides. 0 gives none."""
    elevation: float = 60
    bearing: float = 90
    height: int = 720
    disturbances: Sequence[str] = ()


@dataclass(frozen=True)
class _Step:
    """One visit of a hand, with the table that it leaves and the expected verdict."""

    table: Table
    side: int
    verdict: Kind
    move: str | None = None


def render_sample(config: SampleConfig, path: Path) -> dict[str, Any]:
    """Write the video to `path` and its ground truth to the same name with `.json`. Return the ground truth."""
    start = Position.start(find_game(config.game)(config.players, config.options))
    board = start.game.board
    if start.game.die_kinds or start.game.card_places:
        raise BadInput(f"{config.game} has dice or cards. Render it with python -m scripts.films.")
    steps, end = _plan_steps(start, config)
    size = config.height * 8 // 9 * 2, config.height
    rig = Rig(5000 + config.seed, size, config.elevation, config.bearing, 1, 0.7, 0.35)
    studio = Studio(rig, board, assemble_board(board, slop=1, seed=config.seed) if board.number else None)
    if config.stand_ins:
        studio.pyramids = StandInSet.sample(studio.rng, config.stand_ins)
    film = (StandInFilm if config.stand_ins else Film)(studio, begin(start).table, fps=_FPS)
    scale = studio.camera.pixels_per_mm(np.array([board.width, board.height, 0]) / 2)
    geometry = SceneGeometry(size, np.array(studio.corners), scale, np.random.default_rng(config.seed))
    filters = [FILTERS[name](geometry) for name in config.disturbances]
    events: list[dict[str, object]] = []

    def generate_frames() -> Iterator[Picture]:
        for index, image in enumerate(_perform_steps(film, steps, events)):
            for apply_filter in filters:
                image = apply_filter(image, index / _FPS)
            yield image

    path.parent.mkdir(parents=True, exist_ok=True)
    frame_count = write_video(path, generate_frames(), _FPS)
    flags = ["--stand-ins"] * bool(config.stand_ins) + ["--mirror"] * ("mirror" in config.disturbances)
    truth = {
        "made_by": "scripts.films.sample; a render, not a photograph",
        "game": config.game,
        "players": config.players,
        "flags": flags + [word for key, value in config.options.items() for word in ("--option", f"{key}={value}")],
        "fps": _FPS,
        "frames": frame_count,
        "corners": studio.corners,
        "winner": config.players[end.outcome.winners[0]] if end.outcome and end.outcome.winners else None,
        "events": events,
    }
    path.with_suffix(".json").write_text(json.dumps(truth, indent=1), encoding="utf-8")
    return truth


def _plan_steps(position: Position, config: SampleConfig) -> tuple[list[_Step], Position]:
    """Return the steps of the game from `position`, and its final position."""
    rng, steps = Random(config.seed), []
    for number in range(1, max(config.length, len(config.moves)) + 1):
        if position.outcome:
            break
        side = position.turn % 2
        if config.foul_interval and number % config.foul_interval == 0:
            steps += _plan_foul(position, rng)
        if number <= len(config.moves):
            position = position.play(config.moves[number - 1])
        else:
            # The move that changes most among a few, so that captures are common.
            candidates = [position.after(rng.choice(position.actions)) for _ in range(4)]
            position = min(candidates, key=lambda after: len(after.bags))
        assert position.last
        steps.append(_Step(begin(position).table, side, Kind.LEGAL, position.last.action.notation))
    return steps, position


def _plan_foul(position: Position, rng: Random) -> list[_Step]:
    """Return an illegal move by the player due to an empty cell, and its undoing; no steps if none is found."""
    standing, side = begin(position), position.turn
    table, game = standing.table, position.game
    sources = sorted(cell for cell, bag in position.bags.items() if game.owner(position.state, cell, bag[0]) == side)
    targets = sorted(game.board.cells.keys() - table.keys())
    for _ in range(_MAX_FOUL_ATTEMPTS if sources and targets else 0):
        after = moved(table, f"{rng.choice(sources)}-{rng.choice(targets)}")
        _, verdict = judge(standing, Reading.of(after))
        if verdict and verdict.kind is Kind.ILLEGAL:
            return [_Step(after, side % 2, Kind.ILLEGAL, verdict.attempt), _Step(table, side % 2, Kind.RESTORED)]
    return []


def _perform_steps(film: Film, steps: Sequence[_Step], events: list[dict[str, object]]) -> Iterator[Picture]:
    """Yield every frame, and append to `events` each step's verdict and the frames at which its hand comes and goes."""
    yield from film.wait(_LEAD_IN_SECONDS)
    frame_count = round(_LEAD_IN_SECONDS * _FPS)
    for step in steps:
        hand_in = hand_out = frame_count
        for image in film.move(step.table, step.side):
            frame_count += 1
            hand_out = frame_count if film.hand_shows else hand_out
            yield image
        move = {"move": step.move} if step.move else {}
        events.append({"verdict": step.verdict.value, **move, "hand_in": hand_in, "hand_out": hand_out})
        yield from film.wait(_PAUSE_SECONDS)
        frame_count += round(_PAUSE_SECONDS * _FPS)


def main() -> None:
    parser = ArgumentParser(prog="python -m scripts.films.sample", description=__doc__)
    parser.add_argument("video", type=Path, help="the MP4 file to write")
    parser.add_argument("--game", required=True)
    parser.add_argument("--players", default="white,black")
    parser.add_argument("--option", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--stand-ins", type=StandInKind, choices=list(StandInKind), help="in place of pyramids")
    parser.add_argument("--moves", nargs="+", default=[], metavar="MOVE", help="the first moves; the rest are random")
    parser.add_argument("--disturbances", nargs="+", default=[], choices=FILTERS)
    for name, help_text in {
        "seed": "for the game, the set, the table and the light",
        "length": "the number of legal moves",
        "foul_interval": "legal moves between illegal ones; 0 for none",
        "elevation": "the camera's degrees above the table",
        "bearing": "degrees round the board; 0 is behind the first player",
        "height": "of the video, in pixels",
    }.items():
        default = getattr(SampleConfig, name)
        parser.add_argument(f"--{name.replace('_', '-')}", type=int, default=default, help=f"{help_text} ({default})")
    arguments = vars(parser.parse_args())
    path, players = arguments.pop("video"), tuple(arguments.pop("players").split(","))
    options = dict(option.partition("=")[::2] for option in arguments.pop("option"))
    try:
        truth = render_sample(SampleConfig(players=players, options=options, **arguments), path)
    except (BadInput, Illegal, Unreadable) as error:
        parser.error(str(error))
    print(f"{path}: {truth['frames']} frames, {len(truth['events'])} events")


if __name__ == "__main__":
    main()
