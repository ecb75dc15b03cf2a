"""Runs `pyramids watch` on a rendered video, and scores its verdicts. After a miss, the game is corrected."""

import json
from collections import Counter, deque
from contextlib import redirect_stdout
from io import StringIO
from itertools import accumulate
from math import inf
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

from companion_web.cli import main
from companion_web.play.session import Session
from companion_web.play.taps import Tap, make_due_taps
from rules.games import find_game
from rules.position import Position
from rules.referee import Kind, Overruled, Verdict
from scripts.films.rendering import TAPS_NAME, TRUTH_NAME, VIDEO_NAME, Scenario

Line = dict[str, Any]

_CONFIRMING_KINDS = (Kind.LEGAL, Kind.RESTORED)
_QUESTION_KINDS = {Kind.UNSURE, Kind.LOST}


def score_video(scenario: Scenario, directory: Path, *flags: str) -> tuple[Counter[str], list[str]]:
    """Return the counts, and a description of each visit that did not get its expected verdict without a question."""
    truth = json.loads((directory / TRUTH_NAME).read_text(encoding="utf-8"))
    reported = Position.start(find_game(scenario.game)(scenario.players.split(",")))
    true_positions = list(accumulate(truth["record"], Position.play, initial=reported))
    if reported.game.shuffled(reported.state, Random(0)):
        reported = true_positions[1]  # The lay-out is read with the set-up. If it was misread, later verdicts go wrong.
    settled = {
        visit["until"]: true_positions[visit["length"]]
        for visit in truth["acts"]
        if visit["verdict"] in _CONFIRMING_KINDS
    }
    (*lines, end), corrected = _run_watch(scenario, directory, settled, flags)
    counts, misses, visit_start = Counter[str](), [], 0
    start_frame = next((line["frame"] for line in lines if line["verdict"] == Kind.READY), inf)
    # A correction would start the game by hand, and hide that the camera never accepted the set-up.
    if start_frame >= min(corrected, default=inf):
        counts["wrong"] += 1
        misses.append("The game never started: the camera did not accept the starting position.")
    for visit in truth["acts"]:
        visit_lines = [line for line in lines if visit_start <= line["frame"] < visit["until"]]
        kinds = {line["verdict"] for line in visit_lines} - {Kind.READY, Kind.UNFINISHED, Kind.ALLOWED}
        kinds -= {Kind.LOST} if visit.get("may lose track") else set()
        reported, expected, visit_start = (
            _apply_lines(reported, visit_lines),
            true_positions[visit["length"]],
            visit["until"],
        )
        is_match = _get_comparison_key(reported) == _get_comparison_key(expected)
        wrong = bool(kinds - {visit["verdict"], *_QUESTION_KINDS}) or (Kind.LEGAL in kinds and not is_match)
        right = is_match and kinds == {visit["verdict"]} - {None} and visit_start not in corrected
        counts.update(wrong=wrong, asked=bool(kinds & _QUESTION_KINDS), illegal=visit["verdict"] == Kind.ILLEGAL)
        counts.update(
            events=bool(visit["verdict"]), right=bool(visit["verdict"] and right), corrected=visit_start in corrected
        )
        reported = expected if visit_start in corrected else reported
        if not right:
            descriptions = [" ".join(str(value) for value in line.values() if value) for line in visit_lines]
            notation = expected.last and expected.last.action.notation
            misses.append(f"before frame {visit_start}: {visit['verdict']} at {notation}: {descriptions}")
    counts["wrong ending"] = end["winners"] != true_positions[-1].result["winners"]
    counts["ended"] = end["over"]
    return counts, misses


def _run_watch(
    scenario: Scenario, directory: Path, settled: dict[int, Position], flags: tuple[str, ...]
) -> tuple[list[Line], set[int]]:
    """Return the printed lines, and the end frames of the visits after which the game had to be corrected."""
    corrected, ends = set(), deque(sorted(settled))

    def tap_and_correct(taps: deque[Tap], session: Session, frame: int) -> list[Verdict]:
        # Of a still table, not every frame is read.
        end = ends.popleft() if ends and max(frame + 0.5, session.next_frame_time * scenario.fps) > ends[0] - 1 else -1
        verdicts, expected = make_due_taps(taps, session, frame), settled.get(end)
        is_blocked = session.verdict and session.verdict.kind in (Kind.UNSURE, Kind.ILLEGAL)
        last = session.position.last
        cards_not_followed = session.referee.pending_action_count and last and last.action.picks
        if expected and (
            is_blocked or cards_not_followed or _get_comparison_key(session.position) != _get_comparison_key(expected)
        ):
            session.overrule(Overruled(expected, "", misread=True))
            corrected.add(end)
        return verdicts

    game = ["--game", scenario.game, "--players", scenario.players, "--taps", str(directory / TAPS_NAME)]
    with redirect_stdout(StringIO()) as output, patch("companion_web.api.watching.make_due_taps", tap_and_correct):
        if main(["watch", str(directory / VIDEO_NAME), *game, "--json", *flags]):
            raise RuntimeError(f"pyramids watch refused {directory}.")
    return [json.loads(line) for line in output.getvalue().splitlines()], corrected


def _apply_lines(position: Position, visit_lines: list[Line]) -> Position:
    for line in (line for line in visit_lines if line["verdict"] in (Kind.LEGAL, Kind.ALLOWED, Kind.CORRECTED)):
        for _ in range(line.get("withdrawn", 0)):
            position = position.before or position
        position = position.play(line["move"]) if line["move"] else position
    return position


def _get_comparison_key(position: Position) -> object:
    """Return a key that is equal for positions with the same table, score, dice and cards.

    It omits the turn, which the table does not always show, as after a rosette. A wrong turn fails the next verdict.
    """
    rolls = (
        at.last.action.notation for at in position.back() if at.last and at.last.action.notation.startswith("roll")
    )
    cards = position.game.deck(position.state), position.game.lying(position.state)
    return position.bags, position.score, next(rolls, None), cards
