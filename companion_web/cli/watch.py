"""`pyramids watch`: referees a camera, stream or video with no page and no help."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from companion_web.api import BadInput, Position, TimedVerdict, Verdict, Watch
from companion_web.cli.game_options import parse_options
from companion_web.cli.record_output import RecordOutput
from companion_web.cli.results import describe_result
from companion_web.cli.signals import interrupt_on_termination
from companion_web.json_types import Json
from rules.records import Record

_PROGRESS_BAR_FORMAT = "{percentage:3.0f}% |{bar}| {n:.0f} of {total:.0f} s, {remaining} left"


def run(arguments: Namespace) -> int:
    bar = None

    def show_progress(done: float, length: float) -> None:
        nonlocal bar
        if arguments.record and length:
            if bar is None:
                bar = tqdm(total=length, bar_format=_PROGRESS_BAR_FORMAT, mininterval=1, leave=False)
            bar.update(min(done, length) - bar.n)

    watch = Watch(
        arguments.source,
        arguments.game,
        arguments.players or (),
        parse_options(arguments.option),
        board=arguments.board,
        data=arguments.data,
        taps=arguments.taps,
        keep=arguments.keep,
        live=arguments.live,
        mirror=arguments.mirror,
        stand_ins=arguments.stand_ins,
        model=arguments.model,
        from_record=arguments.from_record,
        from_table=arguments.from_table,
        strict=arguments.strict,
        trace=arguments.trace,
        force=arguments.force,
        on_warning=lambda warning: tqdm.write(warning, file=sys.stderr),
        on_progress=show_progress,
    )
    output = _open_record_output(arguments, watch.position)
    try:
        with suppress(KeyboardInterrupt), interrupt_on_termination():
            for timed in watch:
                # Before it is said, so that a crash or a broken film loses no move.
                if output:
                    output.write(Record(watch.position, watch.notes))
                for line in serialize_verdict(timed):
                    tqdm.write(json.dumps(line) if arguments.json else _format_line(line, timed.verdict))
                del timed  # Its picture is large, and the next verdict may be minutes away.
    finally:
        if bar is not None:
            bar.close()
    if output:
        output.write(Record(watch.position, watch.notes))
    watch.warn_of_loose_ends()
    position = watch.position
    end = {"verdict": "end", **position.result, "time": round(watch.time, 2), "player": _get_player_due(position)}
    print(json.dumps(end) if arguments.json else describe_result(position))
    if output:
        output.check_written()
    return 0


def serialize_verdict(timed: TimedVerdict) -> Iterator[Json]:
    """One for each action. A reader takes back `withdrawn` actions and then plays `move`, so the first has them all."""
    verdict, players = timed.verdict, timed.position.game.players
    moves: list[tuple[str | None, str | None]] = [(it.action.notation, players[it.side]) for it in verdict.played]
    concerned = _get_player_due(timed.position) if verdict.side is None else players[verdict.side]
    for index, (move, player) in enumerate(moves or [(verdict.attempt, concerned)]):
        line: Json = {"frame": timed.frame, "verdict": verdict.kind, "move": move, "reason": verdict.reason or None}
        line |= {"time": round(timed.time, 2), "player": player}
        if index < verdict.replaces:
            line |= {"replaces": True, "withdrawn": 0 if index else verdict.replaces}
        if verdict.played and verdict.played[index].inferred:
            line["inferred"] = True
        yield line


def _get_player_due(position: Position) -> str | None:
    return None if position.outcome else position.game.players[position.turn]


def _open_record_output(arguments: Namespace, position: Position) -> RecordOutput | None:
    """Check `--record` before any frame is read. Raises BadInput."""
    if not (path := arguments.record):
        return None
    if path.resolve() in (
        Path(other).resolve() for other in (arguments.source, arguments.taps, arguments.trace) if other
    ):
        raise BadInput(f"The record would overwrite {path}. Give --record another file.")
    return RecordOutput(path, position, force=arguments.force)


def _format_line(line: Json, verdict: Verdict) -> str:
    choices = (f"({number}) {choice.words}" for number, choice in enumerate(verdict.choices, 1))
    parts = [
        line["move"],
        "(changed)" if "replaces" in line else None,
        "(inferred)" if "inferred" in line else None,
        verdict.reason,
        *choices,
    ]
    return f"{line['frame']:>6}  {verdict.kind:<10}  {' '.join(filter(None, parts))}".rstrip()
