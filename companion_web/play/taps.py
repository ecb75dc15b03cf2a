"""Reads and replays a file of taps, for `pyramids watch`."""

import re
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from companion_web.play.session import Session
from rules.errors import BadInput, Illegal
from rules.files import read_text
from rules.records import MAX_RECORD_LENGTH
from rules.referee import Answer, Tapped, Verdict
from rules.text.notation import normalize_text


@dataclass(frozen=True)
class Tap:
    line: int
    frame: int | None
    event: Tapped | Answer


def read_taps(path: Path) -> deque[Tap]:
    taps: deque[Tap] = deque()
    for number, line in enumerate(read_text(path, MAX_RECORD_LENGTH).splitlines(), 1):
        if written := re.fullmatch(
            r"(?:@ ?(\d{1,9}) )?(?:answer (\d{1,9})|(.+))", normalize_text(line.partition("#")[0])
        ):
            frame, answer, notation = written.groups()
            event = Answer(int(answer) - 1) if answer else Tapped(notation)
            taps.append(Tap(number, int(frame) if frame else None, event))
    return taps


def make_due_taps(taps: deque[Tap], session: Session, frame: int) -> list[Verdict]:
    """Remove and apply the leading `taps` that are due at `frame`, and return their verdicts. Raises BadInput."""
    verdicts = []
    while taps and (not session.setting_up or _answers_question(taps[0], session)):
        try:
            if not _is_due(taps[0], session, frame):
                break
            verdicts += session.on_tap(taps[0].event)
        except BadInput as error:
            raise BadInput(f"Line {taps[0].line} of the taps: {error}") from None
        taps.popleft()
    return verdicts


def _answers_question(tap: Tap, session: Session) -> bool:
    return isinstance(tap.event, Answer) and bool(session.verdict and session.verdict.choices)


def _is_due(tap: Tap, session: Session, frame: int) -> bool:
    if tap.frame is not None:
        return frame >= tap.frame
    if isinstance(tap.event, Answer):
        return _answers_question(tap, session)
    try:
        session.position.play(tap.event.notation)
    except Illegal:
        return False
    return True
